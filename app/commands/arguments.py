"""Arguments that `generate` and `export` read alike."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from engine.io.command_line import say
from engine.io.files import real_path

if TYPE_CHECKING:
    from engine.home import Home
    from engine.plans import Plan
    from engine.scene import Scene

Level = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Of a plan with several. Default: the one with the most rooms."),
]


def number(text: str) -> float:
    """With a decimal point or comma."""
    try:
        return float(str(text).replace(",", "."))
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a number.") from None


def words_of(lists: list[str] | None) -> list[str]:
    """The items of an option that may be repeated, and may hold a list."""
    return [
        word.strip() for text in lists or () for word in text.replace(";", ",").split(",") if word.strip()
    ]


def read_input(path: Path, level: str | None = None) -> Plan:
    """Any file that holds rooms, with its notes printed."""
    from engine.home import scenes_of
    from engine.plans import open_plan

    plan = open_plan(path, level)
    notes, scenes = [*plan.notes], scenes_of(plan.subject)
    if guesses := [f"{name or 'the room'} as {scenes[name].room.type}" for name in plan.guessed]:
        notes.append(f"The types are guesses, which --type changes: {', '.join(guesses)}.")
    if others := [repr(name) for name in plan.levels if name != plan.level and level is None]:
        notes.append(f"This is the level {plan.level!r}; --level opens {', '.join(others)}.")
    for note in notes:
        say(f"roomsmith: {path}: {note}", err=True)
    return plan


def retyped(subject: Scene | Home, types: str | None) -> Scene | Home:
    """As `--type` says: a type for a room, and NAME=TYPE,... for a home."""
    from engine.home import Home
    from engine.tables.reading import plain_name
    from engine.tables.room_types import name_meant

    if not isinstance(subject, Home):
        return replace(subject, room=replace(subject.room, type=types or subject.room.type))
    home, names = subject, {plain_name(name): name for name in subject.rooms}
    for item in words_of([types or ""]):
        word, _, kind = map(str.strip, item.rpartition("="))
        if not (name := word if word in home.rooms else names.get(plain_name(word))) or not kind:
            raise InputError(f"For a home, write --type ROOM=TYPE. Its rooms are {', '.join(home.rooms)}.")
        scene = home.rooms[name]
        home = home.with_scene(name, replace(scene, room=replace(scene.room, type=name_meant(kind))))
    return home


def refuse_equal_stems(paths: list[Path]) -> None:
    seen: dict[str, Path] = {}
    for path in paths:
        first = seen.setdefault(path.stem.casefold(), path)
        if real_path(first) != real_path(path):
            raise InputError(f"The scenes of {first} and {path} would have the same names: rename one.")


def check_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"--out {out} is a file, not a folder.")
