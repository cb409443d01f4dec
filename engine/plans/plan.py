"""What opening a file gives."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.errors import InputError
from engine.home import Home
from engine.scene import Scene
from engine.scene_file.homes import Pins


@dataclass(frozen=True)
class Plan:
    """One level of a file that holds rooms. `subject` has the same `notes`."""

    subject: Scene | Home
    levels: tuple[str, ...] = ()  # those that have rooms, from the lowest; empty if there is no choice
    level: str | None = None  # the one that was opened
    guessed: tuple[str, ...] = ()  # keys of `scenes_of(subject)` whose type the file does not give
    notes: tuple[str, ...] = ()
    pins: tuple[Scene | None, ...] | Pins = ()  # of a scene file, or by room of a home file
    imported: bool = False  # it is another program's file, so it must not be saved over


def chosen_level(rooms: Mapping[str, int], wanted: str | None) -> str:
    """The level called `wanted`, in any letter case, or else the first with the most `rooms`."""
    if wanted is None:
        return max(rooms, key=rooms.__getitem__)
    for name in sorted(rooms, key=lambda name: name != wanted):
        if name.casefold() == wanted.strip().casefold():
            return name
    choice = f"choose from {', '.join(map(repr, rooms))}" if len(rooms) > 1 else "it has only one"
    raise InputError(f"It has no level {wanted!r} with rooms: {choice}.")
