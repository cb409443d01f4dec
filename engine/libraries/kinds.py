"""The kinds that a library's model may be."""

from functools import cache

from engine.tables.classes import furniture_classes
from engine.tables.library_kind import LibraryKind
from engine.tables.reading import read_table


@cache
def known_kinds() -> dict[str, LibraryKind]:
    """The `library` tables of all classes, by name."""
    return {name: kind for each in furniture_classes().values() for name, kind in each.library.items()}


def own_kind(label: str) -> LibraryKind:
    """A user's own class, of which nothing is known but that it fits in a room."""
    side = (0.002, 1.0, 6.0)
    return LibraryKind(label, label, side, side, side)


def kinds_of_label(label: str) -> tuple[LibraryKind, ...]:
    """Empty for a class that is not known."""
    return tuple(kind for kind in known_kinds().values() if kind.label == label)


def suits_elevation(kind: LibraryKind, elevation: float) -> bool:
    """Whether its mount allows a base so many metres above the floor."""
    least, most = read_table("library_names")["elevations"][kind.mount]
    return least <= elevation <= most
