"""Built-in closets, and the cabinets of bathrooms, offices and dining rooms."""

from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, Span, around, divide, fit, sizes
from engine.catalogue.furniture.insides import (
    BOARD,
    PLAY,
    case,
    fit_out,
    hanging_space,
    hinged,
    inset,
    sliding,
)
from engine.catalogue.furniture.joinery import (
    HANDLE,
    carcass,
    fronts,
    legs,
    open_case,
    plinth,
    posts,
)


def _closet(
    s: Sketch, frame: str = "lacquer", panel: str = "lacquer", rows: int = 3, stile: float = 0.06
) -> None:
    """Framed leaves that slide on two tracks, under a fascia."""
    xs, zs = (0.03 - s.x, s.x - 0.03), (0.02, s.h - 0.09)
    case(s, "lacquer", xs, (0.055 - s.y, s.y), (0, s.h))
    for side in SIDES:
        s.box("lacquer", (side * s.x, side * xs[1]), s.ys, (0, s.h), 0.002)
    s.box("lacquer", xs, (-s.y, 0.055 - s.y), (zs[1], s.h), 0.002)
    s.box("steel", xs, (-s.y, 0.055 - s.y), (0, zs[0]), 0)
    doors = divide(xs, max(2, fit(s.w, 0.8)))
    if s.opening:
        bays = divide(inset(xs, BOARD), len(doors))
        fit_out(s, "lining", bays, (0.06 - s.y, s.y - BOARD), (BOARD, s.h - BOARD), hanging_space)
        doors, zs = [inset(door, PLAY / 2) for door in doors], inset(zs, PLAY)
    for index, (left, right) in enumerate(doors):
        y, inner = 0.004 + 0.025 * (index % 2) - s.y, (left + stile, right - stile)
        with sliding(s, doors, index, y, zs):
            s.box(panel, inner, (y + 0.01, y + 0.02), zs, 0)
            for edge in ((left, inner[0]), (inner[1], right)):
                s.box(frame, edge, (y, y + 0.022), zs)
            for z, _ in (*divide((zs[0], zs[1] - stile), rows), (zs[1] - stile, 0)):
                s.box(frame, inner, (y, y + 0.02), (z, z + stile), 0.003)
            x = right - stile / 2 if index % 2 else left + stile / 2
            s.box("metal", around(x, 0.016), (y - 0.003, y), around(1.05, 0.16), 0)


def _linen_tower(s: Sketch) -> None:
    legs(s, "wood", 0.17, 0.06, 0.018, 0.01)
    fronts(s, "wood", *carcass(s, "wood", s.xs, (0.16, 0.85)), handle="high pull", panel="cane")
    open_case(s, "wood", s.xs, (0.85, s.h), 1, 3, "toiletries")


def _bath_cupboard(s: Sketch) -> None:
    plinth(s, "lacquer", 0.08)
    fronts(s, "lacquer", *carcass(s, "lacquer", s.xs, (0.08, 0.8)), handle="high pull")
    open_case(s, "wood", s.xs, (0.8, 1.08), 1, 1, "toiletries")
    fronts(s, "lacquer", *carcass(s, "lacquer", s.xs, (1.08, s.h)), handle="low pull")


def _filing(s: Sketch, finish: str = "enamel") -> None:
    plinth(s, "dark", 0.05)
    fronts(s, finish, *carcass(s, finish, s.xs, (0.05, s.h)), 1, fit(s.h, 0.33), "label")


def _office_shelves(s: Sketch) -> None:
    """Open shelves for binders, over cupboards."""
    split = s.h - 0.37 * (1 if s.h < 1.5 else 3)
    plinth(s, "lacquer", 0.06)
    fronts(s, "lacquer", *carcass(s, "lacquer", s.xs, (0.06, split)), fit(s.w, 0.4), 1, "high pull")
    open_case(s, "lacquer", s.xs, (split, s.h), fit(s.w, 0.7), fit(s.h - split, 0.37), "files")


def _office_cupboard(s: Sketch) -> None:
    """Doors beside a bay for binders."""
    split, zs = s.x - (0.4 if s.w < 1.4 else 0.75), (0.12, s.h)
    posts(s, "dark", 0.125, 0.025, 0.03)
    fronts(s, "wood", *carcass(s, "wood", (-s.x, split), zs), fit(split + s.x, 0.42), 1, "pull")
    open_case(s, "wood", (split, s.x), zs, 1, int((s.h - 0.12) / 0.32), "files")


def _glazing(s: Sketch, finish: str, xs: Span, zs: Span, doors: int, stile: float) -> None:
    face, zs = 0.012 - s.y, inset(zs, PLAY * s.opening)
    for index, (left, right) in enumerate(divide(xs, doors, 0.003)):
        inner = (left + stile, right - stile)
        with hinged(s, (left, right), face, zs, on_left=index % 2 == 0):
            s.box("clear_glass", inner, (face + 0.008, face + 0.012), zs, 0)
            for edge in ((left, inner[0]), (inner[1], right)):
                s.box(finish, edge, (face, face + 0.02), zs, 0.002)
            for edge in ((zs[0], zs[0] + stile), (zs[1] - stile, zs[1])):
                s.box(finish, inner, (face, face + 0.02), edge, 0.002)
            x, z = left + stile / 2 if index % 2 else right - stile / 2, min(1.15, sum(zs) / 2)
            s.rod("metal", (x, -s.y, z), (x, face, z), 0.011, 0.006)


def _dresser(s: Sketch) -> None:
    """Glazed doors over cupboards."""
    doors = max(2, fit(s.w, 0.42))
    legs(s, "wood", 0.15, 0.07, 0.022)
    fronts(s, "wood", *carcass(s, "wood", s.xs, (0.14, 0.72)), doors, 1, "high pull")
    open_case(s, "wood", s.xs, (0.72, s.h), 1, 3, "china", 0.034 if s.opening else HANDLE)
    s.box("lacquer", around(0, s.w - 0.044), (s.y - 0.014, s.y - 0.01), (0.74, s.h - 0.02), 0)
    _glazing(s, "wood", around(0, s.w - 0.004), (0.722, s.h - 0.002), doors, 0.04)


def _vitrine(s: Sketch) -> None:
    """Steel, with glass on three sides."""
    xs, ys, zs = around(0, s.w - 0.004), (0.034 - s.y, s.y), (0.16, s.h - 0.02)
    for side in SIDES:
        s.box("clear_glass", around(side * (s.x - 0.01), 0.004), ys, zs, 0)
        for y in (ys[0], s.y - 0.02):
            s.box("dark", (side * s.x, side * (s.x - 0.02)), (y, y + 0.02), (0, zs[1]), 0.002)
    for level in ((zs[0] - 0.025, zs[0]), (zs[1], s.h)):
        s.box("dark", xs, (0.012 - s.y, s.y), level, 0.002)
    inner = around(0, s.w - 0.04)
    s.box("wood", inner, (s.y - 0.012, s.y), zs, 0)
    for low, high in divide(zs, 4):
        s.box("wood", inner, (ys[0] + 0.005, s.y - 0.012), (low, low + 0.018), 0)
        s.shelf(inner, (ys[0] + 0.005, s.y - 0.012), (low + 0.018, high), "china")
    _glazing(s, "dark", xs, zs, max(2, fit(s.w, 0.45)), 0.02)


_CLOSETS = ((0.8, 0.42, 2.15), (1.8, 0.42, 2.4), (1.2, 0.6, 2.15), (2.4, 0.6, 2.4))
_TOWERS = ((0.35, 0.33, 1.7), (0.42, 0.33, 1.75), (0.5, 0.33, 1.8))
_FILING = sizes((0.42,), (0.55,), (0.7, 1.3))
_OFFICE = sizes((0.8, 1.2, 1.6), (0.42,), (1.1, 1.9))
_DISPLAY = sizes((0.7, 1.0, 1.3), (0.4,), (1.85,))
_cabinet = partial(Blueprint, label="cabinet", coarse=True)
_built_in = partial(_cabinet, sizes=_CLOSETS, kind="closet", stores="clothes", made_to_measure=True)
_tower = partial(_cabinet, sizes=_TOWERS, kind="bath_cabinet", stores="toiletries")
_drawers = partial(_cabinet, sizes=_FILING, kind="filing_cabinet", top=True)
_office = partial(_cabinet, sizes=_OFFICE, kind="office_cabinet", stores="files")
_display = partial(_cabinet, sizes=_DISPLAY, kind="display_cabinet", stores="crockery")
BLUEPRINTS = (
    _built_in("closet", "Panelled closet", _closet),
    _built_in(
        "closet-screen",
        "Closet with screen doors",
        partial(_closet, frame="wood", panel="paper", rows=5, stile=0.035),
        finish="wood",
    ),
    _tower("bath-cabinet", "Bathroom cabinet", _bath_cupboard),
    _tower("bath-tower", "Linen tower", _linen_tower, finish="wood"),
    _drawers("filing", "Filing cabinet", _filing),
    _drawers("filing-timber", "Timber filing cabinet", partial(_filing, finish="wood"), finish="wood"),
    _office("office-cabinet", "Office shelves", _office_shelves, finish="paint"),
    _office("office-cupboard", "Office cupboard", _office_cupboard, finish="wood"),
    _display("display", "Display cabinet", _dresser, finish="wood"),
    _display("display-steel", "Steel vitrine", _vitrine),
)
