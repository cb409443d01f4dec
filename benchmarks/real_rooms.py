"""How well requests for real rooms are met, judged by ../shared/check_scenes.py.

python -m benchmarks.real_rooms [--rooms 40] [--seeds 10] [--type bedroom] [--part measured]
"""

from dataclasses import replace
from itertools import islice
from statistics import mean, median
from typing import Annotated

import numpy as np
import shapely
import typer

from benchmarks.room_sets import (
    in_range,
    measured_rooms,
    simulator_rooms,
    spread,
    usual_room,
    with_door,
)
from benchmarks.tally import Tally, share
from engine.designer import Designer, Request
from engine.errors import InputError
from engine.projection import Camera
from engine.room import Room
from engine.rules.relations import check_relations
from engine.tables.room_types import room_types

PARTS = ("measured", "simulators", "outlines", "views")


def plain_rectangle(room: Room) -> Room:
    """The same floor area at about 7:6, with the openings left to the designer."""
    area, (least, most) = room.polygon.area, room_types()[room.type].sides
    depth = max((area * 6 / 7) ** 0.5, area / most, least)
    return Room.rectangle(room.type, max(area / depth, least), depth, room.height)


def report_rooms(tally: Tally, title: str, rooms: dict[str, Room], seeds: range) -> None:
    by_room = [
        [design.scene for seed in seeds if (design := tally.sound(name, Request(room, seed)))]
        for name, room in rooms.items()
    ]
    pieces, plain = [], []
    for room, scenes in zip(rooms.values(), by_room, strict=True):
        rectangles = [tally.sound("rectangle", Request(plain_rectangle(room), seed)) for seed in seeds[:4]]
        if scenes and any(rectangles):
            pieces.append(mean(len(scene.pieces) for scene in scenes))
            plain.append(mean(len(design.scene.pieces) for design in rectangles if design))
    relations = [
        relation.holds for scenes in by_room for scene in scenes for relation in check_relations(scene)
    ]
    print(f"  {title}: sound {share(sum(map(len, by_room)), len(rooms) * len(seeds))}")
    if pieces:
        print(f"    {mean(pieces):.1f} pieces a room, {sum(pieces) / sum(plain):.0%} of plain rectangles'")
        print(f"    relations hold {share(sum(relations), len(relations))}")


def report_outlines(tally: Tally, rooms: dict[str, Room], seeds: range) -> None:
    sound = asked = refused = told = 0
    for name, room in rooms.items():
        try:
            found = [tally.sound(name, Request(replace(room, openings=None), seed)) for seed in seeds]
            sound, asked = sound + sum(map(bool, found)), asked + len(found)
        except InputError as error:
            refused, told = refused + 1, told + ("range" in str(error))
    print(f"  outlines alone: sound {share(sound, asked)}; {told} of {refused} refusals state the range")


def report_views(tally: Tally, rooms: dict[str, Room]) -> None:
    """Each view is of one design; rooms from another seed are compared with it, with and without the view."""
    guided: list[float] = []
    blind: list[float] = []
    for name, room in rooms.items():
        if not (original := tally.sound(name, Request(room, 1000))):
            continue
        (x, y), centre = room.walls[0].start, room.polygon.point_on_surface()
        spot = shapely.shortest_line(room.polygon.buffer(-0.6), shapely.Point(x, y)).coords[0]
        camera = Camera((spot[0], spot[1], 1.55), np.degrees(np.arctan2(centre.y - y, centre.x - x)), -12)
        view = tally.designer.look(original, camera)
        for scores, request in ((guided, Request(room, view=view)), (blind, Request(room))):
            design = tally.sound(f"{name} view", request)
            seen = tally.designer.look(design, camera).labels if design else np.zeros_like(view.labels)
            scores.append(((seen == view.labels) & (seen > 0)).sum() / max((seen | view.labels > 0).sum(), 1))
    print(f"  views: furniture pixels agree {mean(guided):.0%} (IoU), against {mean(blind):.0%} without")


def main(
    rooms: Annotated[int, typer.Option(help="The most rooms of each set.")] = 60,
    seeds: int = 10,
    types: Annotated[list[str] | None, typer.Option("--type")] = None,
    parts: Annotated[list[str] | None, typer.Option("--part", help=", ".join(PARTS))] = None,
    verbose: Annotated[bool, typer.Option(help="Print every failure.")] = False,
) -> None:
    designer, chosen = Designer(), parts or PARTS
    for room_type in types or filter(measured_rooms, room_types()):
        print(room_type)
        tally = Tally(designer, verbose)
        designer.raw(usual_room(room_type), 0)  # load the model
        measured = spread(measured_rooms(room_type), rooms)
        simulated = dict(islice(simulator_rooms(room_type), rooms))
        if "measured" in chosen:
            report_rooms(tally, "measured rooms", measured, range(seeds))
        if "simulators" in chosen:
            usable = {name: with_door(room) for name, room in simulated.items() if in_range(room)}
            report_rooms(tally, "simulators' rooms, with a door added", usable, range(seeds))
        if "outlines" in chosen:
            report_outlines(tally, simulated, range(min(seeds, 3)))
        if "views" in chosen:
            report_views(tally, measured)
        times = tally.seconds
        print(f"  {len(times)} requests: median {median(times):.3f} s, slowest {max(times):.2f} s")
        if tally.failures:
            print("  most failures: " + ", ".join(f"{name} {n}" for name, n in tally.failures.most_common(6)))


if __name__ == "__main__":
    typer.run(main)
