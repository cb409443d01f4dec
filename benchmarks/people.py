"""Rooms that people furnished, each beside our design for the same empty room. Seed 0, never picked.

The people's are Sweet Home 3D's examples, by Véronique and Emmanuel Puybaret, © eTeks, CC BY 3.0.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.plan_sheet import plan_grid
from benchmarks.room_sets import furnished_by_people, spread
from engine.designer import Designer, Request
from engine.errors import RoomsmithError
from engine.scene import Scene


def main(
    out: Path,
    rooms: Annotated[int, typer.Option(help="So many, at even steps through the file.")] = 58,
    types: Annotated[list[str] | None, typer.Option("--type")] = None,
) -> None:
    designer, plans = Designer(device="cpu"), {}
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for number, theirs in spread(furnished_by_people(), rooms).items():
        if types and theirs.room.type not in types:
            continue
        room = theirs.room
        fixed = tuple(replace(piece, fixed=True) for piece in theirs.pieces if piece.rule.building)
        try:
            ours = designer.design(Request(room, keep=fixed)).scene
        except RoomsmithError as error:
            ours = Scene(room, fixed)
            print(f"{number}, {room.type}: {error}")
        for who, scene in (("people", theirs), ("Roomsmith", ours)):
            plans[f"{number} {room.type.replace('_', ' ')}: {who}"] = scene
            counts[room.type, who].update({piece.label for piece in scene.pieces})
    for (room_type, who), count in counts.items():
        print(f"{room_type}, {who}: rooms with each class: {dict(count.most_common())}")
    plan_grid(plans, 8 if rooms > 12 else 6).save(out)


if __name__ == "__main__":
    typer.run(main)
