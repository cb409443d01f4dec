"""From a group's recipe to things with sizes, colours and places, about the group's own origin."""

from collections.abc import Sequence
from math import cos, radians, sin
from random import Random
from typing import NamedTuple, TypeVar

from engine.catalogue.blueprint import Block
from engine.props.recipes import Group
from engine.props.sorts import SORTS
from engine.room import Point3

T = TypeVar("T")


class Thing(NamedTuple):
    """A small prop before it has a name and a host."""

    sort: str
    size: Point3
    finish: str
    at: Point3 = (0.0, 0.0, 0.0)  # the middle of its base
    turn: float = 0.0  # degrees
    on: int | None = None  # the index, in its group, of the one that it stands on
    late: float = 0.0  # 0 if it comes with its group, 1 if only at the most clutter

    @property
    def block(self) -> Block:
        """The upright box round it."""
        (x, y, z), w, d = self.at, self.size[0] / 2, self.size[1] / 2
        if (self.turn and w != d) or (self.turn and SORTS[self.sort].body[0].shape == "box"):
            c, s = abs(cos(radians(self.turn))), abs(sin(radians(self.turn)))
            w, d = w * c + d * s, w * s + d * c
        return x - w, y - d, z, x + w, y + d, z + self.size[2]

    @property
    def seat(self) -> float:
        """The height at which another stands on it."""
        return self.at[2] + self.size[2] * SORTS[self.sort].body[0].zs[1]


def pick(chance: Random, options: Sequence[T]) -> T:
    """By `random` alone, the one method whose numbers Python keeps from one version to the next."""
    return options[int(chance.random() * len(options))]


def drawn_group(group: Group, room: Point3, chance: Random) -> list[Thing]:
    """As much of a row or a pile as fits in `room`: width, depth and height. Empty if nothing does."""
    chosen: dict[str, Thing] = {}

    def draw(name: str) -> Thing | None:
        sizes = [s for s in SORTS[name].sizes if s[0] <= room[0] and s[1] <= room[1] and s[2] <= room[2]]
        if sizes and not (group.matched and name in chosen):
            chosen[name] = Thing(name, pick(chance, sizes), pick(chance, SORTS[name].finishes))
        return chosen.get(name)

    if group.things:
        return _set(group, [draw(name) for name, *_ in group.things], chance)
    least, most = group.count
    count = pick(chance, range((least + most + 1) // 2, most + 1))
    things = [thing for _ in range(count) if (thing := draw(pick(chance, group.row or group.pile)))]
    things = _row(things, group.gap, room[0]) if group.row else _pile(things, group.askew, room[2], chance)
    later = len(things) - least
    return [t._replace(late=(n - least + 1) / later) if n >= least else t for n, t in enumerate(things)]


def turned(things: Sequence[Thing], degrees: float) -> list[Thing]:
    """About the group's origin."""
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return [
        t._replace(at=(t.at[0] * c - t.at[1] * s, t.at[0] * s + t.at[1] * c, t.at[2]), turn=t.turn + degrees)
        for t in things
    ]


def _twist(most: float, chance: Random) -> int:
    return round(most * (2 * chance.random() - 1))


def _set(group: Group, drawn: Sequence[Thing | None], chance: Random) -> list[Thing]:
    things: list[Thing] = []
    for thing, (_, x, y, turn) in zip(drawn, group.things, strict=True):
        if thing is None:
            return []
        under = [n for n, t in enumerate(things) if (b := t.block)[0] < x < b[3] and b[1] < y < b[4]]
        on = under[-1] if under else None
        things.append(thing._replace(at=(x, y, 0 if on is None else things[on].seat), turn=turn, on=on))
    return turned(things, _twist(group.askew, chance)) if group.askew else things


def _row(things: Sequence[Thing], gap: float, width: float) -> list[Thing]:
    """Their fronts are in line."""
    row, x = [], 0.0
    for thing in things:
        if x + thing.size[0] > width:
            break
        row.append(thing._replace(at=(x + thing.size[0] / 2, thing.size[1] / 2, 0.0)))
        x += thing.size[0] + gap
    return row


def _pile(things: Sequence[Thing], askew: float, height: float, chance: Random) -> list[Thing]:
    """The largest is at the bottom."""
    pile: list[Thing] = []
    for thing in sorted(things, key=lambda thing: -thing.size[0] * thing.size[1]):
        z, on, turn = (pile[-1].seat, len(pile) - 1, _twist(askew, chance)) if pile else (0.0, None, 0)
        if z + thing.size[2] > height:
            break
        pile.append(thing._replace(at=(0.0, 0.0, z), turn=turn, on=on))
    return pile
