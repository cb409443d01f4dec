"""What must and must not be in a room."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from engine.errors import InputError
from engine.tables.reading import plain_name

MAX_COUNT = 50
_ITEM = re.compile(r"(?P<name>[^:=]+?)\s*(?:[:=]\s*(?P<count>[0-9]{1,9}))?")


class Named(Protocol):
    @property
    def names(self) -> set[str]: ...


@dataclass(frozen=True)
class Wish:
    """Between `least` and `most` pieces whose label, or finer kind such as "wardrobe", is `name`."""

    name: str
    least: int = 1
    most: int | None = None

    @classmethod
    def forbid(cls, name: str) -> "Wish":
        return cls(name, 0, 0)

    def miss(self, found: int) -> int:
        """How many pieces too few or too many `found` is."""
        return max(self.least - found, 0 if self.most is None else found - self.most, 0)

    def count(self, pieces: Iterable[Named]) -> int:
        return sum(self.name in piece.names for piece in pieces)

    def __str__(self) -> str:
        thing = self.name.replace("_", " ")
        if self.most == 0:
            return f"no {thing}"
        if self.most is None:
            return f"at least {self.least} × {thing}"
        if self.least == 0:
            return f"at most {self.most} × {thing}"
        count = self.least if self.least == self.most else f"{self.least} to {self.most}"
        return f"{count} × {thing}"


def parse_wishes(require: str = "", forbid: str = "") -> tuple[Wish, ...]:
    """Read lists such as "desk, chair:4". Requiring 4 means 4 or more; forbidding 4 allows up to 3."""
    least = dict(_items(require))
    most = {name: count - 1 for name, count in _items(forbid)}
    wishes = []
    for name in least | most:
        if least.get(name) == 0:  # "chair:0" can only mean none
            most[name] = 0
        wish = Wish(name, least.get(name, 0), max(most[name], 0) if name in most else None)
        if wish.most is not None and wish.most < wish.least:
            raise InputError(f"'{name}' is both required and forbidden.")
        wishes.append(wish)
    return tuple(wishes)


def _items(text: str) -> Iterable[tuple[str, int]]:
    for item in filter(None, map(str.strip, re.split(r"[,;]", text))):
        match = _ITEM.fullmatch(item)
        if not match or int(match["count"] or 1) > MAX_COUNT:
            raise InputError(
                f"Cannot read the wish '{item}': write it like desk or chair:4 (up to {MAX_COUNT})."
            )
        yield plain_name(match["name"]), int(match["count"] or 1)
