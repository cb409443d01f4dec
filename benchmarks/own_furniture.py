"""Rearrange exactly the furniture of rooms that people furnished, judged by the independent checker."""

import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.plan_sheet import plan_sheet
from benchmarks.room_sets import furnished_by_people, outside_judge, spread
from engine.designer import Designer, Request
from engine.errors import RoomsmithError
from engine.room import Opening, Room
from engine.rules.alike import count_different
from engine.scene import Piece, Scene


def moving_house() -> Scene:
    """A 3.4 x 3.9 m bedroom with a chimney breast and a radiator, and its owner's bed and wardrobe."""
    outline = ((0, 0), (3.4, 0), (3.4, 1.4), (3.05, 1.4), (3.05, 2.6), (3.4, 2.6), (3.4, 3.9), (0, 3.9))
    openings = (
        Opening("door", (0.1, 0), (0.9, 0), 0, 2.05),
        Opening("window", (1.1, 3.9), (2.3, 3.9), 0.9, 2.1),
    )
    pieces = (
        Piece("radiator", "radiator", "", (1.7, 3.85, 0.15), (1.0, 0.1, 0.6), fixed=True),
        Piece("my_bed", "bed", "", (1.7, 2.0, 0), (1.6, 2.0, 0.9), owned=True),
        Piece("my_wardrobe", "cabinet", "", (1.7, 2.0, 0), (1.5, 0.6, 2.36), kind="wardrobe", owned=True),
    )
    return Scene(Room("bedroom", outline, 2.5, openings), pieces)


def is_built_in(piece: Piece) -> bool:
    """Radiators, stairs, and the sliding doors by which the data shows a closet."""
    is_a_front = piece.label == "cabinet" and piece.size[1] < 0.15 and piece.size[2] > 2
    return piece.rule.building or piece.label == "stairs" or is_a_front


def peoples_rooms(count: int, skip: int = 0) -> dict[str, Scene]:
    """At even steps through the file."""
    scenes = {}
    for number, scene in spread(dict(list(furnished_by_people().items())[skip:]), count).items():
        pieces = tuple(replace(piece, fixed=is_built_in(piece)) for piece in scene.pieces)
        scenes[f"{number} {scene.room.type}"] = Scene(scene.room, pieces)
    return scenes


def main(
    rooms: Annotated[int, typer.Option(help="So many of the 58, at even steps.")] = 58,
    skip: Annotated[int, typer.Option(help="Rooms to pass over at the start.")] = 0,
    seeds: int = 10,
    types: Annotated[list[str] | None, typer.Option("--type")] = None,
    sheet: Annotated[Path | None, typer.Option(help="Plans: the original, then each seed.")] = None,
) -> None:
    designer, judge, rows, seconds = Designer(device="cpu"), outside_judge(), {}, []
    cases = [("moving house, furnished", moving_house(), False), ("moving house", moving_house(), True)]
    cases += [(name, scene, True) for name, scene in peoples_rooms(rooms, skip).items()]
    for name, scene, rearrange in cases:
        if types and scene.room.type not in types:
            continue
        sizes, made, trouble = {(p.name, p.label, p.size) for p in scene.pieces}, list[Scene | None](), ""
        for seed in range(seeds):
            start = time.process_time()
            try:
                result = designer.design(
                    Request(scene.room, seed, keep=scene.pieces, rearrange=rearrange)
                ).scene
                held = {(piece.name, piece.label, piece.size) for piece in result.pieces}
                faults = judge(result) + [("pieces", "differ")] * (
                    held != sizes if rearrange else not held >= sizes
                )
                trouble = str(faults) if faults else trouble
                made.append(None if faults else result)
            except RoomsmithError as error:
                trouble = str(error)
                made.append(None)
            seconds.append(time.process_time() - start)
        sound, given = list(filter(None, made)), ", ".join(sorted({kind for kind, _ in judge(scene)}))
        print(
            f"{name}, {len(sizes)} pieces (as given: {given or 'sound'}): "
            f"{len(sound)} sound, {count_different(sound)} different. {trouble}"
        )
        rows[name] = scene.room, [scene, *made]
    print(f"median {median(seconds):.2f} s, slowest {max(seconds):.1f} s")
    if sheet:
        plan_sheet(rows).save(sheet)


if __name__ == "__main__":
    typer.run(main)
