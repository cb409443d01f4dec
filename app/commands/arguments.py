"""Arguments that `generate` and `export` read alike."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.io.command_line import say
from engine.io.files import real_path

if TYPE_CHECKING:
    from engine.scene import Scene


def words_of(lists: list[str] | None) -> list[str]:
    """The items of an option that may be repeated, and may hold a list."""
    return [
        word.strip() for text in lists or () for word in text.replace(";", ",").split(",") if word.strip()
    ]


def read_input(path: Path) -> tuple[Scene, tuple[Scene | None, ...]]:
    """A scene and its pins, with its notes printed."""
    from engine.scene_file import read_scene_with_pins

    scene, pins = read_scene_with_pins(path)
    for note in scene.notes:
        say(f"roomsmith: {path}: {note}", err=True)
    return scene, pins


def refuse_equal_stems(paths: list[Path]) -> None:
    seen: dict[str, Path] = {}
    for path in paths:
        first = seen.setdefault(path.stem.casefold(), path)
        if real_path(first) != real_path(path):
            raise InputError(f"The scenes of {first} and {path} would have the same names: rename one.")


def check_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"--out {out} is a file, not a folder.")
