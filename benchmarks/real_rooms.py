"""How well requests for real rooms are met, judged by ../shared/check_scenes.py.

python -m benchmarks.real_rooms [--rooms 40] [--seeds 10] [--type bedroom] [--part measured]
"""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import mean, median
from typing import Annotated

import numpy as np
import shapely
import typer

from benchmarks.room_sets import (
    in_range,
    measured_rooms,
    outside_judge,
    simulator_rooms,
    usual_room,
    with_door,
)
from engine.designer import Design, Designer, Request
from engine.errors import CannotFurnishError, InputError
from engine.projection import Camera
from engine.room import Room
from engine.rules.faults import find_faults
from engine.rules.relations import check_relations
from engine.rules.supports import with_supports
from engine.scene import Piece, Scene
from engine.tables.room_types import room_types
from engine.wishes import parse_wishes

PARTS = ("measured", "simulators", "outlines", "wishes", "locks", "views")
# (require, forbid, the least floor area in square metres at which a person would call it feasible)
WISHES = {
    "bedroom": [
        ("desk,chair", "", 10), ("", "television", 0), ("night_stand:2", "", 10), ("wardrobe", "desk", 9),
        ("television", "", 10), ("lamp:3,picture", "", 10), ("desk,chair,television", "curtain", 14),
        ("", "chair,picture", 0),
    ],
    "living_room": [
        ("television", "", 12), ("", "television", 0), ("chair:4", "", 24), ("shelves", "", 14),
        ("chair,lamp:2", "shelves", 16), ("picture:2", "", 12), ("table:2,television", "", 22),
        ("", "chair", 0),
    ],
    "kitchen": [
        ("table,chair:2", "", 11), ("", "table,chair", 0), ("hood", "", 0), ("table,chair:4", "", 15),
        ("lamp", "curtain", 0), ("picture", "", 10),
    ],
}  # fmt: skip
SAME_LAYOUT = 0.5  # two layouts are clearly different below this overlap of like furniture


@dataclass
class Tally:
    designer: Designer
    verbose: bool
    seconds: list[float] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)
    judge = staticmethod(outside_judge())

    def sound(self, name: str, request: Request) -> Design | None:
        """The design, if there is one and the outside judge passes it."""
        start, design = time.perf_counter(), None
        try:
            design = self.designer.design(request)
        except CannotFurnishError as error:
            problem = str(error)
        self.seconds.append(time.perf_counter() - start)
        if design:
            problem = "; ".join(map(" ".join, self.judge(design.scene)))
        if problem:
            self.failures[name] += 1
            if self.verbose:
                print(f"    {request.room.type} {name} seed {request.seed}: {problem}")
        return None if problem else design


def layout_overlap(a: Scene, b: Scene) -> float:
    """Intersection over union of the floor that each label's standing pieces cover."""
    shared = total = 0.0
    for label in {piece.label for piece in (*a.pieces, *b.pieces)}:
        one, other = (
            shapely.union_all([p.polygon for p in scene.pieces if p.label == label and p.bottom < 0.05])
            for scene in (a, b)
        )
        shared, total = shared + (one & other).area, total + (one | other).area
    return shared / total


def different_layouts(scenes: Iterable[Scene]) -> int:
    kept: list[Scene] = []
    for scene in scenes:
        if all(layout_overlap(scene, other) < SAME_LAYOUT for other in kept):
            kept.append(scene)
    return len(kept)


def plain_rectangle(room: Room) -> Room:
    """The same floor area at about 7:6, with the openings left to the designer."""
    area, (least, most) = room.polygon.area, room_types()[room.type].sides
    depth = max((area * 6 / 7) ** 0.5, area / most, least)
    return Room.rectangle(room.type, max(area / depth, least), depth, room.height)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.1%})"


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
    layouts = [different_layouts(scenes) for scenes in by_room]
    print(f"  {title}: sound {share(sum(map(len, by_room)), len(rooms) * len(seeds))}")
    if pieces:
        print(f"    {mean(pieces):.1f} pieces a room, {sum(pieces) / sum(plain):.0%} of plain rectangles'")
        print(f"    relations hold {share(sum(relations), len(relations))}")
        half = share(sum(2 * count >= len(seeds) for count in layouts), len(layouts))
        print(f"    different layouts: median {median(layouts):g} of {len(seeds)}; half or more in {half}")


def report_outlines(tally: Tally, rooms: dict[str, Room], seeds: range) -> None:
    sound = asked = refused = told = 0
    for name, room in rooms.items():
        try:
            found = [tally.sound(name, Request(replace(room, openings=None), seed)) for seed in seeds]
            sound, asked = sound + sum(map(bool, found)), asked + len(found)
        except InputError as error:
            refused, told = refused + 1, told + ("range" in str(error))
    print(f"  outlines alone: sound {share(sound, asked)}; {told} of {refused} refusals state the range")


def report_wishes(tally: Tally, room_type: str, rooms: dict[str, Room], seeds: range) -> None:
    met: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for index, (name, room) in enumerate(rooms.items()):
        feasible = [row for row in WISHES[room_type] if room.polygon.area >= row[2]]
        for seed in seeds:
            require, forbid, _ = feasible[(index + seed) % len(feasible)]
            wishes, title = parse_wishes(require, forbid), f"+{require or '()'} -{forbid or '()'}"
            design = tally.sound(f"{name} {title}", Request(room, seed, wishes))
            asked[title] += 1
            met[title] += bool(
                design and not any(wish.miss(wish.count(design.scene.pieces)) for wish in wishes)
            )
    print(f"  wishes met: {share(met.total(), asked.total())}")
    print("    " + "; ".join(f"{title} {met[title]}/{count}" for title, count in asked.items()))


def locked_pieces(scene: Scene, seed: int) -> Sequence[Piece]:
    """In turn: the largest piece, that piece pushed along its wall, and a random half of the room."""
    largest = max(scene.pieces, key=lambda piece: piece.size[0] * piece.size[1])
    chosen = [largest]
    if seed % 3 == 1:
        pushed = (replace(largest, position=(*largest.to_room(x, 0), largest.bottom)) for x in (0.35, -0.35))
        sound = (p for p in pushed if not any(f.pieces for f in find_faults(Scene(scene.room, (p,)))))
        chosen = [next(sound, largest)]
    elif seed % 3 == 2:
        rng = np.random.default_rng(seed)
        chosen = list(with_supports([piece for piece in scene.pieces if rng.random() < 0.5], scene))
    return [replace(piece, locked=True) for piece in chosen]


def report_locks(tally: Tally, rooms: dict[str, Room], seeds: range) -> None:
    asked = moved = 0
    ratios = []
    for name, room in rooms.items():
        first = tally.sound(name, Request(room, 1000))
        for seed in seeds if first else ():
            assert first is not None
            keep = tuple(locked_pieces(first.scene, seed))
            asked += 1
            if design := tally.sound(f"{name} locked", Request(room, seed, keep=keep)):
                moved += not set(keep) <= set(design.scene.pieces)
                ratios.append(len(design.scene.pieces) / len(first.scene.pieces))
    fill = mean(ratios or [0])
    print(f"  locks: sound {share(len(ratios), asked)}; {moved} with a lock moved; {fill:.0%} as many pieces")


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
    for room_type in types or room_types():
        print(room_type)
        tally = Tally(designer, verbose)
        designer.raw(usual_room(room_type), 0)  # load the model
        everything = list(measured_rooms(room_type).items())
        measured = dict(everything[:: max(1, len(everything) // rooms)][:rooms])
        simulated = dict(islice(simulator_rooms(room_type), rooms))
        if "measured" in chosen:
            report_rooms(tally, "measured rooms", measured, range(seeds))
        if "simulators" in chosen:
            usable = {name: with_door(room) for name, room in simulated.items() if in_range(room)}
            report_rooms(tally, "simulators' rooms, with a door added", usable, range(seeds))
        if "outlines" in chosen:
            report_outlines(tally, simulated, range(min(seeds, 3)))
        if "wishes" in chosen:
            report_wishes(tally, room_type, measured, range(min(seeds, 4)))
        if "locks" in chosen:
            report_locks(tally, measured, range(min(seeds, 3)))
        if "views" in chosen:
            report_views(tally, measured)
        times = tally.seconds
        print(f"  {len(times)} requests: median {median(times):.3f} s, slowest {max(times):.2f} s")
        if tally.failures:
            print("  most failures: " + ", ".join(f"{name} {n}" for name, n in tally.failures.most_common(6)))


if __name__ == "__main__":
    typer.run(main)
