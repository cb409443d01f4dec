"""Every room of 52 real flats, furnished empty and judged by the independent checker."""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.hall_space import has_space
from benchmarks.plan_sheet import plan_grid
from benchmarks.room_sets import flat_scenes, outside_judge
from engine.designer import Designer, Request
from engine.errors import RoomsmithError
from engine.flaws import UNCLEAN, find_flaws
from engine.rules.room_check import side_lengths
from engine.scene import Scene
from engine.tables.room_types import room_types

FOR_COATS, FOR_SHOES = (
    {"coat_rack", "closet", "wardrobe"},
    {"shoe_rack", "shoe_cabinet", "closet", "wardrobe"},
)


def lacks(scene: Scene) -> list[str]:
    """What a hall or a bathroom should have, beyond being sound."""
    room, names = scene.room, {name for piece in scene.pieces for name in piece.names}
    wanted = {"lamp": {"lamp"}}
    if room.type == "hall":
        wanted |= {
            name if has_space(room, name) else f"{name}, with no space for them": any_of
            for name, any_of in (("coats", FOR_COATS), ("shoes", FOR_SHOES))
        }
    elif room.type == "bathroom" and room.polygon.area > 3.2 and min(side_lengths(room)) > 1.4:
        wanted |= {"basin": {"sink"}, "bath or shower": {"bathtub", "shower"}}
    return [name for name, any_of in wanted.items() if not names & any_of]


def main(
    types: Annotated[list[str] | None, typer.Option("--type")] = None,
    seed: int = 0,
    fixed: Annotated[bool, typer.Option(help="Keep the plans' own fixtures, as fixed pieces.")] = False,
    model: Annotated[list[Path] | None, typer.Option(help="Use this layout model.")] = None,
    sheets: Annotated[Path | None, typer.Option(help="A folder for a sheet of plans of each type.")] = None,
) -> None:
    designer, judge = Designer(device="cpu", models=model or ()), outside_judge()
    for room_type in types or room_types():
        given, scenes, seconds = flat_scenes(room_type), {}, []
        failures, lacking, flaws = {}, Counter[str](), Counter[str]()
        for name, scene in given.items():
            room = scene.room
            keep = tuple(replace(piece, fixed=True) for piece in scene.pieces if fixed)
            start = time.process_time()
            try:
                scenes[name] = made = designer.design(Request(room, seed, keep=keep)).scene
            except RoomsmithError as error:
                scenes[name], failures[name] = Scene(room, keep), str(error)
                continue
            seconds.append(time.process_time() - start)
            if found := judge(made):
                failures[name] = "; ".join(map(": ".join, found))
            lacking.update(lacks(made))
            flaws.update({f.kind for f in find_flaws(made, kept=keep) if f.pieces and f.cost >= UNCLEAN})
        pieces = sum(len(scene.pieces) for scene in scenes.values()) / len(seconds)
        print(f"{room_type}: sound {len(given) - len(failures)} of {len(given)}; {pieces:.1f} pieces a room")
        print(f"  median {median(seconds):.2f} s, slowest {max(seconds):.1f} s")
        print(f"  rooms that lack something: {dict(lacking)}; with a glaring flaw: {dict(flaws)}")
        for name, reason in failures.items():
            print(f"  {name}, {given[name].room.polygon.area:.1f} m²: {reason}")
        if sheets:
            sheets.mkdir(parents=True, exist_ok=True)
            plan_grid(scenes).save(sheets / f"{room_type}.png")


if __name__ == "__main__":
    typer.run(main)
