"""The built-in model that draws a piece which names none, such as a scan's or a plan's."""

from functools import lru_cache
from math import log

from engine.catalogue.builtin import builtin_library
from engine.catalogue.entry import Entry
from engine.room import Point3
from engine.tables.classes import kind_for, rule_for

MOST_DISTORTED = 1.5  # no side of a model is stretched or shrunk by more
CUT_TO_WIDTH = 0.1  # a cost, beside the sum of the logarithms of the stretches


@lru_cache(maxsize=1024)
def look_alike(
    label: str, kind: str | None, size: Point3, on_floor: bool, room_type: str | None
) -> Entry | None:
    """The nearest in size (metres) of that label, and of that kind if there is one. None if none is near."""
    library, building = builtin_library(), rule_for(label, kind).building

    def stretches(entry: Entry) -> list[float]:
        return [abs(log(a / b)) for a, b in zip(size, entry.size, strict=True)][entry.made_to_measure :]

    def remoteness(entry: Entry) -> tuple[bool, float]:
        rooms = kind_for(label, entry.kind).rooms
        stray = room_type not in rooms if rooms else False  # such as a shoe cabinet outside a hall
        return stray, sum(stretches(entry)) + CUT_TO_WIDTH * entry.made_to_measure

    alike = [
        entry
        for entry in (*library.entries, *library.unoffered)
        if (entry.label, entry.mount == "floor", entry.footprint) == (label, on_floor, None)
        and kind in (None, entry.kind)
        and rule_for(label, entry.kind).building == building
        and (library.blueprints[entry.id].any_size or max(stretches(entry)) < log(MOST_DISTORTED))
    ]
    return min(alike, key=remoteness, default=None)
