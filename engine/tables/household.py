"""What makes rooms one home: `resources/household.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from engine.tables.classes import known_names
from engine.tables.reading import Name, build, plain_name, read_table


@dataclass(frozen=True)
class Host:
    """A room of this type and of more than `over` square metres."""

    type: str
    over: float = 0.0


@dataclass(frozen=True)
class OneOf:
    """A home has one such piece, in the first of these rooms that it suits."""

    name: Name
    rooms: tuple[Host, ...]


@dataclass(frozen=True)
class Requirement:
    name: Name
    over: float = 0.0  # square metres


@dataclass(frozen=True)
class Role:
    """What a room is for, among others of its type."""

    require: tuple[Requirement, ...] = ()
    forbid: tuple[Name, ...] = ()


@dataclass(frozen=True)
class Household:
    outdoors: tuple[str, ...]  # types of room that have no roof
    thoroughfares: tuple[str, ...]  # types that a way may lead through, the likeliest first
    one_of: tuple[OneOf, ...]
    roles: Mapping[str, Role]


@cache
def household() -> Household:
    return build(Household, read_table("household"), "resources/household.toml:", known_names())


def is_outdoors(room_type: str) -> bool:
    """Whether it is a balcony or the like."""
    return plain_name(room_type) in household().outdoors
