"""Sofas, and the loose pillows that go on them."""

from collections.abc import Callable, Iterator
from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, Span, around, divide, fit, sizes
from engine.catalogue.furniture.joinery import legs, posts
from engine.room import Point2, Point3

SEAT = 0.44
RUN = 0.92  # depth of each run of a corner sofa


def _cushions(s: Sketch, finish: str, xs: Span, front: float, back: float, module: float = 0.8) -> None:
    """Seat and back cushions between the arms, leaning on a frame at `back`."""
    for across in divide(xs, fit(xs[1] - xs[0], module), 0.006):
        s.soft(finish, across, (front, back - 0.08), (SEAT - 0.16, SEAT), 0.045, puff=0.02)
        s.soft(finish, across, (back - 0.19, back + 0.01), (SEAT - 0.03, s.h), 0.06, puff=0.035, tilt=11)


def _frame(s: Sketch, finish: str, low: float, arm: float, arm_top: float, r: float) -> None:
    s.soft(finish, (0.02 - s.x, s.x - 0.02), (0.025 - s.y, s.y - 0.02), (low, SEAT - 0.14), 0.02)
    s.soft(finish, (0.01 - s.x, s.x - 0.01), (s.y - 0.13, s.y), (low, s.h - 0.1), r)
    for side in SIDES:
        s.soft(finish, (side * s.x, side * (s.x - arm)), (0.01 - s.y, s.y - 0.005), (low, arm_top), r)
    _cushions(s, finish, (arm - s.x, s.x - arm), -s.y, s.y - 0.12)


def _blanket(s: Sketch, x: float, front: float) -> None:
    """Folded over the edge of the seat, about `x`. It is left out of the shape that retrieval sees."""
    s.cloth("accent", around(x, 0.42), (front - 0.014, front + 0.5), (0.17, SEAT + 0.012), 0.04)
    s.blocks.pop()


def track(s: Sketch, finish: str = "fabric") -> None:
    """A sofa or armchair with narrow, square arms."""
    legs(s, "wood", 0.17, 0.08, 0.025)
    _frame(s, finish, 0.16, 0.11, 0.61, 0.035)


def _block(s: Sketch) -> None:
    posts(s, "dark", 0.05, 0.06, 0.05)
    _frame(s, "fabric", 0.04, 0.24, 0.57, 0.06)
    _blanket(s, s.x - 0.55, -s.y)


def _tuxedo(s: Sketch) -> None:
    legs(s, "metal", 0.15, 0.06, 0.014, 0)
    _frame(s, "leather", 0.14, 0.1, s.h - 0.1, 0.03)


def _rolled(s: Sketch) -> None:
    legs(s, "dark_wood", 0.13, 0.1, 0.032, 0)
    s.soft("fabric", (0.05 - s.x, s.x - 0.05), (0.03 - s.y, s.y - 0.02), (0.12, SEAT - 0.14), 0.025)
    s.soft("fabric", (0.05 - s.x, s.x - 0.05), (s.y - 0.15, s.y), (0.12, s.h - 0.08), 0.07)
    for side in SIDES:
        ys = (0.04 - s.y, s.y - 0.02)
        s.soft("fabric", (side * (s.x - 0.04), side * (s.x - 0.19)), ys, (0.12, 0.56), 0.03)
        s.soft("fabric", (side * s.x, side * (s.x - 0.21)), (ys[0] - 0.01, ys[1]), (0.46, 0.66), 0.098)
    _cushions(s, "fabric", (0.2 - s.x, s.x - 0.2), -s.y, s.y - 0.13)
    _blanket(s, 0.5 - s.x, -s.y)


def timber(s: Sketch, finish: str = "second") -> None:
    """A sofa or armchair with an open wooden frame."""
    posts(s, "wood", 0.56, 0.045, 0.008)
    s.box("wood", (0.02 - s.x, s.x - 0.02), (0.02 - s.y, s.y - 0.02), (0.22, SEAT - 0.15))
    s.box("wood", (0.05 - s.x, s.x - 0.05), (s.y - 0.045, s.y - 0.015), (0.6, 0.67))
    for left, _ in divide((0.07 - s.x, s.x + 0.02), fit(s.w, 0.14)):
        s.box("wood", (left, left + 0.035), (s.y - 0.04, s.y - 0.02), (0.28, 0.6), 0)
    for side in SIDES:
        s.box("wood", (side * s.x, side * (s.x - 0.065)), s.ys, (0.56, 0.588), 0.01)
    _cushions(s, finish, (0.06 - s.x, s.x - 0.06), 0.01 - s.y, s.y - 0.08)


def _modular(s: Sketch) -> None:
    for across in divide((0.17 - s.x, s.x - 0.17), fit(s.w - 0.34, 0.75)):
        s.soft("fabric", across, (-s.y, s.y - 0.1), (0, SEAT), 0.1, puff=0.02)
        s.soft("fabric", across, (s.y - 0.32, s.y), (0, s.h), 0.13)
    for side in SIDES:
        s.soft("fabric", (side * s.x, side * (s.x - 0.24)), (0.04 - s.y, s.y - 0.02), (0, 0.6), 0.115)


def _corner(s: Sketch, hand: int, backed: bool) -> None:
    """The return runs along the `hand` side; with no back of its own it is a chaise."""
    front, inner, low, arm = s.y - RUN, s.x - RUN, 0.09, 0.16

    def xs(a: float, b: float) -> Span:
        return min(hand * a, hand * b), max(hand * a, hand * b)

    feet = ((-s.x, front), (-s.x, s.y - 0.16), (s.x - 0.16, s.y - 0.16), (s.x - 0.16, -s.y), (inner, -s.y))
    for x, y in feet:
        s.rod("dark_wood", (hand * (x + 0.08), y + 0.08, 0), (hand * (x + 0.08), y + 0.08, 0.1), 0.018, 0.026)
    s.soft("fabric", xs(0.02 - s.x, inner + 0.1), (front + 0.025, s.y - 0.02), (low, SEAT - 0.14), 0.02)
    s.soft("fabric", xs(inner + 0.02, s.x - 0.02), (0.02 - s.y, s.y - 0.02), (low, SEAT - 0.14), 0.02)
    s.soft("fabric", (0.01 - s.x, s.x - 0.01), (s.y - 0.13, s.y), (low, s.h - 0.1))
    s.soft("fabric", xs(-s.x, arm - s.x), (front + 0.01, s.y - 0.005), (low, 0.6))
    _cushions(s, "fabric", xs(arm - s.x, inner), front + 0.015, s.y - 0.12)
    _blanket(s, hand * (0.48 - s.x), front + 0.015)
    if not backed:
        s.soft("fabric", xs(s.x - arm, s.x), (front + 0.01, s.y - 0.005), (low, 0.6))
        s.soft("fabric", xs(s.x - arm - 0.03, s.x - 0.01), (0.005 - s.y, front + 0.03), (0.28, SEAT - 0.02))
        _cushions(s, "fabric", xs(inner, s.x - arm), -s.y, s.y - 0.12)
        return
    s.soft("fabric", xs(s.x - 0.13, s.x), (0.01 - s.y, s.y - 0.005), (low, s.h - 0.1))
    s.soft("fabric", xs(inner + 0.01, s.x - 0.005), (-s.y, arm - s.y), (low, 0.6))
    _cushions(s, "fabric", xs(inner, s.x - 0.13), front, s.y - 0.12)
    for ys in divide((arm - s.y, front), fit(front + s.y - arm, 0.75), 0.006):
        s.soft("fabric", xs(inner, s.x - 0.2), ys, (SEAT - 0.16, SEAT), 0.045, puff=0.02)
    for ys in divide((arm - s.y, s.y - 0.33), fit(s.d - arm - 0.33, 0.75), 0.006):
        s.soft("fabric", xs(s.x - 0.32, s.x - 0.11), ys, (SEAT - 0.03, s.h), 0.06, puff=0.035)


def _corner_plan(size: Point3, hand: int) -> tuple[Point2, ...]:
    x, y = size[0] / 2, size[1] / 2
    plan = ((-x, y), (-x, y - RUN), (x - RUN, y - RUN), (x - RUN, -y), (x, -y), (x, y))
    return tuple((round(hand * a, 4), round(b, 4)) for a, b in plan[::hand])


def _loose(s: Sketch, finish: str) -> None:
    s.pillow(finish, (0, 0, s.h / 2), (s.w, s.d * 0.8, s.h * 1.04), tilt=17)


def _bolster(s: Sketch) -> None:
    s.soft("second", s.xs, s.ys, (0, s.h), min(s.d, s.h) * 0.48)


def _straight(
    name: str, title: str, draw: Callable[[Sketch], None], depth: float, height: float
) -> Blueprint:
    offered = sizes((1.45, 1.8, 2.2, 2.6, 3.1), (depth,), (height,))
    return Blueprint(name, title, draw, offered, "sofa", "straight", ledge=SEAT)


def _both_hands(name: str, title: str, offered: tuple[Point3, ...], *, backed: bool) -> Iterator[Blueprint]:
    for side, hand in (("left", -1), ("right", 1)):
        draw, plan = partial(_corner, hand=hand, backed=backed), partial(_corner_plan, hand=hand)
        names = f"{name}-{side}", f"{title}, {side}-hand"
        yield Blueprint(*names, draw, offered, "sofa", "corner", ledge=SEAT, footprint=plan)


_pillow = partial(Blueprint, label="pillow", kind="pillow", mount="surface", coarse=True)
_SQUARES = ((0.4, 0.17, 0.36), (0.48, 0.2, 0.43))
BLUEPRINTS = (
    _straight("sofa-track", "Track-arm sofa", track, 0.88, 0.84),
    _straight("sofa-block", "Block sofa", _block, 1.0, 0.8),
    _straight("sofa-tuxedo", "Leather tuxedo sofa", _tuxedo, 0.9, 0.8),
    _straight("sofa-rolled", "Rolled-arm sofa", _rolled, 0.92, 0.85),
    _straight("sofa-timber", "Timber-frame sofa", timber, 0.8, 0.82),
    _straight("sofa-modular", "Modular sofa", _modular, 1.0, 0.78),
    *_both_hands("sofa-chaise", "Chaise sofa", sizes((2.2, 2.7, 3.3), (1.55,), (0.84,)), backed=False),
    *_both_hands("sofa-corner", "Corner sofa", sizes((2.3, 2.9, 3.6), (1.95, 2.5), (0.84,)), backed=True),
    _pillow("pillow-square", "Square cushion", partial(_loose, finish="accent"), _SQUARES),
    _pillow("pillow-woven", "Striped cushion", partial(_loose, finish="pattern"), _SQUARES),
    _pillow("pillow-lumbar", "Lumbar cushion", partial(_loose, finish="second"), ((0.55, 0.17, 0.35),)),
    _pillow("pillow-bolster", "Bolster", _bolster, ((0.75, 0.19, 0.19),)),
)
