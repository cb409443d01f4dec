"""Dining chairs, desk chairs, armchairs and stools."""

from functools import partial
from math import cos, radians, sin

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, arc, divide, rounds
from engine.catalogue.furniture import sofas
from engine.catalogue.furniture.joinery import legs, posts, rails
from engine.room import Point3

SEAT = 0.46


def _spindle(s: Sketch) -> None:
    legs(s, "wood", SEAT - 0.02, 0.075, 0.019, 0.055)
    s.slab("wood", s.xs, (-s.y, s.y - 0.04), (SEAT - 0.03, SEAT), 0.09)
    crest = arc((0, s.y - 0.11), (s.x - 0.005, 0.1), (20, 160), s.h, steps=6)
    s.band("wood", crest, 0.02, 0.07)
    for x, y, z in crest:
        s.rod("wood", (x * 0.8, y - 0.06, SEAT), (x * 0.96, y, z - 0.04), 0.008)


def _ladder(s: Sketch) -> None:
    posts(s, "wood", SEAT - 0.04, 0.034, 0.004)
    rails(s, "wood", (SEAT - 0.09, SEAT - 0.035), 0.02, 0.01)
    s.soft("fabric", s.xs, (-s.y, s.y - 0.04), (SEAT - 0.04, SEAT + 0.01), 0.02, puff=0.008)
    for side in SIDES:
        xs = (side * (s.x - 0.004), side * (s.x - 0.038))
        s.box("wood", xs, (s.y - 0.038, s.y - 0.004), (SEAT - 0.04, s.h))
    for zs in divide((SEAT + 0.1, s.h + 0.01), 3, 0.055):
        s.box("wood", (0.03 - s.x, s.x - 0.03), (s.y - 0.028, s.y - 0.012), zs)


def _upholstered(s: Sketch) -> None:
    legs(s, "dark_wood", SEAT - 0.07, 0.06, 0.02, 0.03)
    s.soft("second", s.xs, (-s.y, s.y - 0.05), (SEAT - 0.09, SEAT + 0.01), 0.035, puff=0.01)
    s.soft("second", s.xs, (s.y - 0.095, s.y - 0.03), (SEAT - 0.06, s.h), 0.03, tilt=8)


def _hoop(s: Sketch) -> None:
    legs(s, "wood", SEAT - 0.03, 0.055, 0.018, 0.025)
    s.slab("cane", (0.015 - s.x, s.x - 0.015), (-s.y, s.y - 0.03), (SEAT - 0.035, SEAT), 0.1)
    rail = arc((0, s.y - 0.16), (s.x - 0.012, 0.148), (0, 180), s.h, 0.02)
    s.band("wood", rail, 0.024, 0.085)
    for x, y, z in (rail[2], rail[-3]):
        s.rod("wood", (x * 0.92, y - 0.02, SEAT - 0.02), (x, y, z - 0.04), 0.014)


def _cantilever(s: Sketch) -> None:
    for side in SIDES:
        x, front, back = side * (s.x - 0.011), 0.011 - s.y, s.y - 0.011
        base = ((back, 0.011), (front + 0.04, 0.011), (front, 0.05), (front, SEAT - 0.07))
        seat = ((front + 0.04, SEAT - 0.03), (back - 0.08, SEAT - 0.03), (back - 0.04, SEAT))
        s.tube("steel", [(x, y, z) for y, z in (*base, *seat, (back, s.h - 0.02))], 0.011)
    s.rod("steel", (-s.x, s.y - 0.011, 0.011), (s.x, s.y - 0.011, 0.011), 0.011)
    s.soft("leather", s.xs, (0.02 - s.y, s.y - 0.08), (SEAT - 0.03, SEAT + 0.01), 0.018)
    s.soft("leather", s.xs, (s.y - 0.055, s.y - 0.02), (s.h - 0.2, s.h), 0.016, tilt=6)


def _star_base(s: Sketch, finish: str) -> None:
    for spoke in range(5):
        x, y = (s.x - 0.012) * sin(radians(72 * spoke)), -(s.y - 0.025) * cos(radians(72 * spoke))
        s.rod(finish, (0, 0, 0.12), (x, y, 0.065), 0.02, 0.013)
        s.rod("dark", (x - 0.018, y, 0.026), (x + 0.018, y, 0.026), 0.026)
    s.rod(finish, (0, 0, 0.09), (0, 0, SEAT - 0.05), 0.026, 0.02)


def _task(s: Sketch) -> None:
    _star_base(s, "dark")
    xs = (0.05 - s.x, s.x - 0.05)
    s.soft("second", xs, (0.02 - s.y, s.y - 0.1), (SEAT - 0.06, SEAT + 0.02), 0.038, puff=0.01)
    spine = ((0, SEAT - 0.07), (s.y - 0.08, SEAT - 0.07), (s.y - 0.035, SEAT), (s.y - 0.017, 0.78))
    s.tube("dark", [(0, y, z) for y, z in spine], 0.017)
    s.soft("second", (xs[0] + 0.02, xs[1] - 0.02), (s.y - 0.1, s.y - 0.04), (0.57, s.h), 0.03, tilt=7)


def _swivel(s: Sketch) -> None:
    _star_base(s, "steel")
    s.soft("leather", (0.05 - s.x, s.x - 0.05), (0.02 - s.y, s.y - 0.07), (SEAT - 0.06, SEAT + 0.02), 0.038)
    shell = arc((0, s.y - 0.2), (s.x - 0.04, 0.175), (5, 175), s.h, 0.1)
    s.band("leather", shell, 0.045, s.h - SEAT - 0.02)


def _tub(s: Sketch) -> None:
    legs(s, "wood", 0.2, 0.17, 0.022, 0.04)
    curve = arc((0, 0), (s.x - 0.055, s.y - 0.055), (0, 180), s.h, 0.07)
    arm = (0.13 - s.y, s.h - 0.12)
    s.band("accent", [(s.x - 0.055, *arm), *curve, (0.055 - s.x, *arm)], 0.11, s.h - 0.27)
    s.slab("accent", (0.04 - s.x, s.x - 0.04), (0.04 - s.y, s.y - 0.04), (0.18, 0.32), 0.24)
    s.soft("accent", (0.11 - s.x, s.x - 0.11), (-s.y, s.y - 0.15), (0.29, sofas.SEAT), 0.06, puff=0.02)


def _wing(s: Sketch) -> None:
    legs(s, "dark_wood", 0.22, 0.1, 0.024, 0.03)
    inner = (0.09 - s.x, s.x - 0.09)
    s.soft("second", (0.02 - s.x, s.x - 0.02), (0.03 - s.y, s.y - 0.08), (0.2, 0.33), 0.03)
    s.soft("second", inner, (-s.y, s.y - 0.2), (0.31, sofas.SEAT), 0.045, puff=0.02)
    s.soft("second", inner, (s.y - 0.2, s.y - 0.055), (0.28, s.h), 0.06, puff=0.02, tilt=9)
    for side in SIDES:
        xs = (side * s.x, side * (s.x - 0.1))
        s.soft("second", xs, (0.04 - s.y, s.y - 0.08), (0.2, 0.6), 0.048)
        s.soft("second", xs, (s.y - 0.32, s.y - 0.04), (0.52, s.h - 0.04), 0.048, tilt=9)


def _pouffe(s: Sketch) -> None:
    outline = ((0, 0), (0.8, 0), (0.95, 0.1), (1, 0.3), (1, 0.7), (0.94, 0.88), (0.76, 0.98), (0, 1))
    s.lathe("accent", (0, 0), [(r * s.x, z * s.h) for r, z in outline], s.d / s.w)


def _legged(s: Sketch, frame: str = "wood", seat: str = "wood") -> None:
    legs(s, frame, s.h - 0.03, 0.1, 0.018, 0.085)
    s.disc(seat, (0, 0), s.x - 0.015, (s.h - 0.04, s.h), s.d / s.w)
    x, y, z = s.x - 0.044, s.y - 0.044, s.h * 0.33
    for a, b in ((1, 1), (-1, -1)):
        s.rod(frame, (a * x, b * y, z), (-a * x, b * y, z), 0.009)
        s.rod(frame, (a * x, b * y, z), (a * x, -b * y, z), 0.009)


def _two(width: float, depth: float, height: float) -> tuple[Point3, ...]:
    """A size, and a slightly more generous one."""
    return (width, depth, height), (round(width * 1.13, 2), round(depth * 1.1, 2), round(height * 1.04, 2))


_dining = partial(Blueprint, label="chair", kind="dining")
_desk = partial(Blueprint, label="chair", kind="desk")
_armchair = partial(Blueprint, label="chair", kind="armchair", ledge=sofas.SEAT)
_stool = partial(Blueprint, label="chair", kind="stool")
BLUEPRINTS = (
    _dining("chair-spindle", "Spindle chair", _spindle, _two(0.44, 0.48, 0.84)),
    _dining("chair-ladder", "Ladder-back chair", _ladder, _two(0.42, 0.44, 0.88)),
    _dining("chair-padded", "Upholstered chair", _upholstered, _two(0.45, 0.52, 0.86)),
    _dining("chair-hoop", "Hoop-back chair", _hoop, _two(0.47, 0.47, 0.78)),
    _dining("chair-cantilever", "Cantilever chair", _cantilever, _two(0.45, 0.53, 0.82)),
    _desk("chair-task", "Task chair", _task, _two(0.54, 0.56, 0.94)),
    _desk("chair-swivel", "Swivel chair", _swivel, _two(0.54, 0.54, 0.84)),
    _armchair("armchair-tub", "Tub chair", _tub, _two(0.72, 0.7, 0.78)),
    _armchair("armchair-wing", "Wing chair", _wing, _two(0.74, 0.78, 0.96)),
    _armchair("armchair-club", "Club chair", partial(sofas.track, finish="second"), _two(0.84, 0.84, 0.82)),
    _armchair(
        "armchair-timber", "Easy chair", partial(sofas.timber, finish="leather"), _two(0.68, 0.76, 0.8)
    ),
    _stool("stool-pouffe", "Pouffe", _pouffe, rounds((0.42, 0.55), (0.42,))),
    _stool("stool-timber", "Timber stool", _legged, rounds((0.37,), (0.46, 0.64))),
    _stool(
        "stool-bar",
        "Bar stool",
        partial(_legged, frame="dark", seat="leather"),
        rounds((0.37,), (0.64, 0.75)),
    ),
)
