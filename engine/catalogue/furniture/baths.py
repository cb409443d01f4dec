"""Baths. A long side is the front. Taps are in the middle of the back, so either end may meet a wall."""

from functools import partial

from engine.catalogue.blueprint import (
    SHUT,
    SIDES,
    Block,
    Blueprint,
    Ring,
    Sketch,
    around,
    divide,
    fit,
    sideways,
)
from engine.catalogue.furniture.bathware import (
    eased,
    hollow,
    hung_towel,
    mixer,
    pillar_taps,
    swan_neck,
)
from engine.room import Point3

TAP = 0.12


def _tub(s: Sketch, r: float) -> float:
    """An inset tub. Returns the height of the rim's underside."""
    top = s.h - TAP
    plan = Ring(s.xs, (0.006 - s.y, s.y), 0.012, 0.012)
    rim = Ring((0.075 - s.x, s.x - 0.075), (0.062 - s.y, s.y - 0.1), r, r)
    hollow(
        s,
        [
            *plan.profile((SHUT, 0.1), (0.035, 0.1), (0.035, top - 0.04)),
            *eased(plan, (top - 0.04, top), 0.012),
        ],
        rim,
        top - 0.14,
        0.13,
    )
    hung_towel(s, around(s.x * 0.4, 0.34), (-s.y, 0.082 - s.y), (top - 0.3, top + 0.014))
    return top - 0.04


def _casing(s: Sketch, finish: str, top: float, inset: float) -> None:
    """Four thin sides, since a block would fill the tub."""
    x, front = s.x - inset, 0.006 + inset - s.y
    for ys in ((front, front + 0.012), (s.y - 0.012, s.y)):
        s.box(finish, (-x, x), ys, (0, top), 0)
    for side in SIDES:
        s.box(finish, (side * x, side * (x - 0.012)), (front + 0.012, s.y - 0.012), (0, top), 0)


def _low_block(size: Point3) -> tuple[Block, ...]:
    x, y = size[0] / 2, size[1] / 2
    return ((-x, -y, 0, x, y, size[2] - TAP),)


def _tiled(s: Sketch) -> None:
    _casing(s, "tiled_wall", _tub(s, 0.14), 0.008)
    mixer(s, (0, s.y - 0.052, s.h - TAP), 0.15)


def _panelled(s: Sketch) -> None:
    top = _tub(s, 0.26)
    _casing(s, "kitchen", top, 0.018)
    x, face = s.x - 0.008, 0.014 - s.y
    for zs in ((0, 0.11), (top - 0.07, top)):
        s.box("kitchen", (-x, x), (face, face + 0.012), zs)
        for side in SIDES:
            s.box("kitchen", (side * x, side * (x - 0.012)), (face + 0.012, s.y), zs)
    for left, _ in (*divide((-x, x - 0.07), fit(s.w, 0.55)), (x - 0.07, x)):
        s.box("kitchen", (left, left + 0.07), (face, face + 0.012), (0.11, top - 0.07))
    for side in SIDES:
        for ys in ((face + 0.012, face + 0.07), (s.y - 0.07, s.y)):
            s.box("kitchen", (side * x, side * (x - 0.012)), ys, (0.11, top - 0.07))
    pillar_taps(s, (0, s.y - 0.052, s.h - TAP))


def _free_plan(s: Sketch) -> Ring:
    """It leaves room behind for a tap that stands on the floor."""
    r = s.y * 1.15
    return Ring(s.xs, (-s.y, s.y - 0.05), r, r, (s.y - 0.025) / r)


def _dress_free(s: Sketch, top: float) -> None:
    """The standing tap, and a board across the rim."""
    swan_neck(s, (0, s.y - 0.022, 0), 0.085)
    s.rod("metal", (-0.05, s.y - 0.022, top + 0.015), (0.05, s.y - 0.022, top + 0.015), 0.015)
    x = -s.x * 0.36
    s.box("wood", around(x, 0.18), (-s.y, s.y - 0.05), (top, top + 0.016))
    s.shelf(around(x, 0.18), (0.05 - s.y, s.y - 0.1), (top + 0.016, top + 0.3), "toiletries")


def _oval(s: Sketch) -> None:
    top, plan = s.h - TAP, _free_plan(s)
    outside = plan.profile(
        (0.12, 0), (0.085, 0.04), (0.048, top * 0.3), (0.018, top * 0.65), (0, top - 0.006), (0.005, top)
    )
    hollow(s, outside, plan.profile((0.018, 0))[0], top - 0.12, 0.16)
    _dress_free(s, top)


def _roll_top(s: Sketch) -> None:
    top, plan = s.h - TAP, _free_plan(s)
    belly = ((SHUT, 0.11), (0.17, 0.11), (0.1, 0.15), (0.06, 0.25), (0.036, top - 0.1), (0.026, top - 0.035))
    with s.intangible():  # its hull would fill the tub
        s.loft("kitchen", plan.profile(*belly))
    roll = [*plan.profile((0.03, top - 0.04)), *eased(plan, (top - 0.04, top), 0.018)]
    hollow(s, roll, plan.profile((0.042, 0))[0], top - 0.16, 0.16)
    for x in (-s.x * 0.6, s.x * 0.6):
        for side in SIDES:
            leg = ((0.075, 0.02), (0.1, 0.07), (0.1, 0.13), (0.13, 0.2))
            s.tube("metal", [(x, side * (s.y - inset) - 0.025, z) for inset, z in leg], 0.016, 0.042)
            s.ball("metal", (x, side * (s.y - 0.072) - 0.025, 0.026), 0.026)
    _dress_free(s, top)


_SIZES = ((1.4, 0.7, 0.7), (1.5, 0.7, 0.7), (1.6, 0.7, 0.7), (1.7, 0.75, 0.7), (1.8, 0.8, 0.7))
_bath = partial(Blueprint, label="bathtub", kind="bathtub", seen_as=_low_block)
BLUEPRINTS = (
    _bath("bath", "Tiled-in bath", _tiled, _SIZES),
    _bath("bath-panelled", "Panelled bath", _panelled, _SIZES),
    _bath("bath-oval", "Free-standing bath", _oval, _SIZES[3:]),
    _bath("bath-roll-top", "Roll-top bath", _roll_top, _SIZES[3:]),
    _bath("bath-low", "Low bath", _tiled, ((1.65, 0.72, 0.55), (1.6, 1.3, 0.6)), offered=False),
    _bath("bath-end-on", "Bath, end on", partial(sideways, draw=_tiled), ((0.72, 1.65, 0.6),), offered=False),
)
