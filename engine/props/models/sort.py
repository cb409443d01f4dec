"""What is known of a sort of small thing, and the drawing that several sorts share."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from engine.catalogue.blueprint import Sketch, Span
from engine.room import Point2, Point3

MAIN = "main"  # stands in a sketch for the finish that varies from one thing to the next
TONES = ("tone_1", "tone_2", "tone_3", "tone_4", "tone_5")  # the style's palette, pale to dark
CLOTHS = ("second", "linen", "accent", "fabric", "coat")
GLAZES = ("ceramic", "tone_4", "ceramic", "tone_2")


class Lump(NamedTuple):
    """A collider, in shares of the thing's box: X and Y run from -1 to 1, and Z from 0 to 1."""

    shape: Literal["box", "cylinder"]
    zs: Span = (0, 1)
    xs: Span = (-1, 1)
    ys: Span = (-1, 1)


BLOCK, DRUM = (Lump("box"),), (Lump("cylinder"),)


class Sort(NamedTuple):
    """Such as a mug. Its name is the `kind` of its props."""

    draw: Callable[[Sketch], None]
    sizes: tuple[Point3, ...]  # metres
    mass: float  # kilograms, at the first size
    finishes: tuple[str, ...]  # that `MAIN` may be
    body: tuple[Lump, ...] = BLOCK  # other things stand on the first of these
    label: str | None = None  # its class, where that is not its name


def spun(s: Sketch, finish: str, outline: Sequence[Point2], x: float = 0.0) -> None:
    """A lathe whose (radius, height) pairs are shares of half the sketch's depth, and of its height."""
    s.lathe(finish, (x, 0), [(r * s.y, up * s.h) for r, up in outline])


def upright(diameter: float, *heights: float) -> tuple[Point3, ...]:
    """The sizes of a round thing."""
    return tuple((diameter, diameter, height) for height in heights)


def stemmed(share: float, up_to: float) -> tuple[Lump, ...]:
    """A body that is only the pot: leaves give way."""
    return (Lump("cylinder", (0, up_to), (-share, share), (-share, share)),)
