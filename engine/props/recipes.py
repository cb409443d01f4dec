"""What goes where, from `resources/props.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated

from engine.props.sorts import SORTS
from engine.tables.classes import known_names
from engine.tables.reading import Name, build, read_table
from engine.tables.room_types import room_types

SortName = Annotated[str, "sort"]
GroupName = Annotated[str, "group or sort"]
RoomType = Annotated[str, "room type"]
Spot = tuple[GroupName, float, float, float]  # across and back, from -1 to 1; the clutter that it appears at


@dataclass(frozen=True)
class Group:
    """Things that are laid together or not at all. It has one of `things`, `row` and `pile`."""

    # Sort, metres across and back, degrees. One whose middle is over an earlier one stands on it.
    things: tuple[tuple[SortName, float, float, float], ...] = ()
    row: tuple[SortName, ...] = ()  # side by side, each drawn from these
    pile: tuple[SortName, ...] = ()
    count: tuple[int, int] = (1, 1)  # of a row or a pile: at first, and at most
    gap: float = 0.012  # metres between those of a row
    matched: bool = False  # those of one sort have one size and colour
    askew: float = 0.0  # degrees by which it may be turned, or each thing of a pile


@dataclass(frozen=True)
class Arrangement:
    """What lies on some surfaces. Each surface takes the first arrangement that fits it."""

    on: tuple[str, ...]  # "top", "seat", "drawer", or what a shelf holds: "books", "shut clothes"
    hosts: tuple[Name, ...] = ()  # any, if none are named
    rooms: tuple[RoomType, ...] = ()
    spots: tuple[Spot, ...] = ()
    shared: tuple[Spot, ...] = ()  # once in a room: they are dealt among the hosts
    beside: Mapping[Name, tuple[Spot, ...]] | None = None  # among those next to such a piece, which is at 1
    seated: tuple[GroupName, ...] = ()  # the first of these that fits is laid before each chair
    seated_from: float = 0.0  # that clutter
    fill: tuple[GroupName, ...] = ()  # one for each slot of each surface
    slot: tuple[float, float] = (0.36, 1.0)  # metres across and back, roughly
    clutter: tuple[float, float] = (0.0, 1.0)  # slots are filled evenly between these; some never, past 1


@dataclass(frozen=True)
class Recipes:
    """The keys of the table, but for its `finishes`."""

    groups: Mapping[str, Group]
    arrangements: tuple[Arrangement, ...]

    @cached_property
    def shelf_uses(self) -> set[str]:
        """All that a shelf may hold."""
        return {use for each in self.arrangements for use in each.on} - {"top", "seat", "drawer"}


@cache
def recipes() -> Recipes:
    """A sort's name is also a group of one. Raises InputError, with the key, for a table that is wrong."""
    table = {key: value for key, value in read_table("props").items() if key != "finishes"}
    names = {"sort": SORTS, "group or sort": SORTS | table["groups"], "room type": room_types()}
    read = build(Recipes, table, "resources/props.toml:", {**known_names(), **names})
    singles = {name: Group(things=((name, 0, 0, 0),)) for name in SORTS}
    return Recipes({**singles, **read.groups}, read.arrangements)
