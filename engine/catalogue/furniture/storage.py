"""Wardrobes, chests, sideboards, television units, night stands and shelves."""

from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, around, divide, fit, sizes
from engine.catalogue.furniture.insides import BOARD, PLAY, fit_out, hanging_space, inset, sliding
from engine.catalogue.furniture.joinery import (
    FRONT,
    HANDLE,
    book_blocks,
    carcass,
    fronts,
    legs,
    open_case,
    plinth,
    posts,
    reeds,
)

BENCH = 0.45  # the floor of a media unit's niche
TOWER = 0.3  # the width of the shelves on each side of it


def _hinged(s: Sketch, finish: str = "lacquer", panel: str | None = None) -> None:
    plinth(s, finish, 0.07)
    opening = carcass(s, finish, s.xs, (0.07, s.h))
    fronts(s, finish, *opening, fit(s.w, 0.48), 1, "pull", panel=panel, inside=hanging_space)


def _sliding(s: Sketch) -> None:
    xs, zs = carcass(s, "wood", s.xs, (0, s.h), 0.03)
    doors, pitch = divide(xs, max(2, fit(s.w, 0.8))), 0.016
    if s.opening:
        fit_out(s, "lining", doors, (0.05 - s.y, s.y - BOARD), zs, hanging_space)
        doors, zs, pitch = [inset(door, PLAY / 2) for door in doors], inset(zs, PLAY), 0.02 + PLAY
    for index, door in enumerate(doors):
        y = -s.y + pitch * (index % 2)
        with sliding(s, doors, index, y, zs):
            s.box("mirror" if index % 3 == 1 else "wood", door, (y + 0.003, y + 0.018), zs, 0)
            for edge in (door[0] + 0.008, door[1] - 0.008):
                s.box("metal", around(edge, 0.016), (y, y + 0.02), zs, 0)


def _armoire(s: Sketch) -> None:
    legs(s, "wood", 0.15, 0.07, 0.025)
    xs, (low, high) = carcass(s, "wood", s.xs, (0.14, s.h))
    doors = fit(s.w, 0.48)
    fronts(s, "wood", xs, (low, low + 0.4), max(1, doors // 2), 2)
    fronts(s, "wood", xs, (low + 0.4, high), doors, 1, "pull", panel="cane", inside=hanging_space)
    if s.opening:
        s.box("lining", xs, (HANDLE + FRONT + PLAY - s.y, s.y - BOARD), (low + 0.4 - BOARD, low + 0.4), 0)


def _drawers(s: Sketch, face: str = "wood") -> None:
    legs(s, "wood", 0.15, 0.07, 0.022)
    fronts(s, face, *carcass(s, "wood", s.xs, (0.14, s.h)), fit(s.w, 0.7), fit(s.h - 0.14, 0.21))


def _painted_chest(s: Sketch) -> None:
    plinth(s, "lacquer", 0.06)
    opening = carcass(s, "lacquer", (0.008 - s.x, s.x - 0.008), (0.06, s.h - 0.022))
    fronts(s, "lacquer", *opening, fit(s.w, 0.7), fit(s.h - 0.08, 0.22), "bar")
    s.box("wood", s.xs, (0.008 - s.y, s.y), (s.h - 0.022, s.h))


def _credenza(s: Sketch) -> None:
    legs(s, "wood", 0.19, 0.09, 0.022, 0.03)
    (left, right), zs = carcass(s, "wood", s.xs, (0.18, s.h))
    split = right - s.w / 3
    fronts(s, "wood", (left, split), zs, max(2, fit(split - left, 0.45)), 1, "high pull")
    fronts(s, "lacquer", (split, right), zs, 1, fit(s.h - 0.18, 0.2))
    if s.opening:
        s.box("lining", around(split, 0.012), (HANDLE + FRONT + PLAY - s.y, s.y - BOARD), zs, 0)


def _reeded(s: Sketch) -> None:
    legs(s, "dark", 0.15, 0.07, 0.014, 0)
    xs, zs = carcass(s, "wood", s.xs, (0.14, s.h))
    reeds(s, "wood", xs, zs)


def _caned(s: Sketch) -> None:
    posts(s, "wood", 0.13, 0.035, HANDLE)
    fronts(s, "wood", *carcass(s, "wood", s.xs, (0.12, s.h)), fit(s.w, 0.45), 1, "high pull", panel="cane")


def _tv_bench(s: Sketch) -> None:
    legs(s, "wood", 0.14, 0.08, 0.02)
    left, middle, right = divide(s.xs, 3)
    for xs in (left, right):
        fronts(s, "lacquer", *carcass(s, "wood", xs, (0.13, s.h)))
    open_case(s, "wood", middle, (0.13, s.h), 1, 2, "media")
    s.blocks.append((-s.w / 10, -0.1, 0.152, s.w / 10, 0.1, 0.195))  # a player, for retrieval


def _media_unit(s: Sketch) -> None:
    plinth(s, "dark", 0.05)
    fronts(s, "lacquer", *carcass(s, "wood", s.xs, (0.05, BENCH)), fit(s.w, 0.6), 1, "bar")
    for xs in ((-s.x, TOWER - s.x), (s.x - TOWER, s.x)):
        open_case(s, "wood", xs, (BENCH, s.h), 1, fit(s.h - BENCH, 0.38))
    niche = (TOWER - s.x, s.x - TOWER)
    s.box("lacquer", niche, (s.y - 0.012, s.y), (BENCH, s.h - 0.3), 0)
    fronts(s, "lacquer", *carcass(s, "wood", niche, (s.h - 0.3, s.h)), fit(s.w - 2 * TOWER, 0.6), 1, "none")


def _night_stand(s: Sketch) -> None:
    legs(s, "wood", s.h * 0.3, 0.06, 0.018, 0.025)
    fronts(s, "wood", *carcass(s, "wood", s.xs, (s.h * 0.29, s.h)), 1, 2)


def _niche_stand(s: Sketch) -> None:
    legs(s, "wood", 0.13, 0.06, 0.018)
    open_case(s, "wood", s.xs, (0.12, s.h - 0.16), 1, 1)
    book_blocks(s, 0, 0.142, 2)
    fronts(s, "lacquer", *carcass(s, "wood", s.xs, (s.h - 0.16, s.h)))


def _frame_stand(s: Sketch) -> None:
    posts(s, "dark", s.h - 0.15, 0.016, HANDLE)
    s.box("wood", (0.026 - s.x, s.x - 0.026), (0.026 - s.y, s.y - 0.026), (0.12, 0.138))
    s.shelf(around(0, s.w - 0.08), around(0, s.d - 0.08), (0.138, s.h - 0.16), "books")
    book_blocks(s, 0, 0.138, 3)
    fronts(s, "wood", *carcass(s, "wood", s.xs, (s.h - 0.16, s.h)), handle="bar")


def _bookcase(s: Sketch, finish: str = "wood", bay: float = 0.75) -> None:
    s.box(finish, s.xs, (0.005 - s.y, s.y), (0, 0.06))
    open_case(s, finish, s.xs, (0.06, s.h), fit(s.w, bay), fit(s.h, 0.38))


def _etagere(s: Sketch) -> None:
    posts(s, "dark", s.h, 0.02)
    tiers = divide((0.1, s.h - 0.024), fit(s.h, 0.42))
    for z in (0.1, *(high for _, high in tiers)):
        s.box("wood", (0.003 - s.x, s.x - 0.003), (0.003 - s.y, s.y - 0.003), (z, z + 0.023))
    for low, high in tiers:
        s.shelf((0.02 - s.x, s.x - 0.02), s.ys, (low + 0.023, high), "books")


def _wall_shelves(s: Sketch) -> None:
    for side in SIDES:
        s.box("metal", around(side * (s.x - 0.1), 0.018), (s.y - 0.012, s.y), (0, s.h), 0)
    for low, high in divide((0.03, s.h), fit(s.h, 0.33)):
        s.box("wood", s.xs, s.ys, (low, low + 0.025))
        s.shelf(s.xs, (-s.y, s.y - 0.012), (low + 0.025, high), "books")


_WARDROBES = sizes((1.0, 1.5, 2.0, 2.7), (0.6,), (2.0, 2.35))
_SLIDING = sizes((1.6, 2.4, 3.2), (0.62,), (2.2,))
_ARMOIRES = sizes((0.7, 1.0, 1.45), (0.56,), (1.65, 2.0))
_WALL_SHELVES = sizes((0.7, 0.95, 1.25), (0.24,), (0.33, 0.68))
_CHESTS = ((0.5, 0.42, 1.1), (0.8, 0.45, 0.8), (0.8, 0.45, 1.15), (1.05, 0.48, 0.9), (1.35, 0.48, 0.8))
_SIDEBOARDS = sizes((1.0, 1.3, 1.65, 2.1), (0.44,), (0.78,))
_BENCHES = sizes((1.1, 1.4, 1.8, 2.3), (0.4,), (0.48,))
_STANDS = ((0.33, 0.32, 0.46), (0.39, 0.36, 0.5), (0.47, 0.4, 0.53), (0.58, 0.44, 0.58))
_BOOKCASES = sizes((0.6, 0.8, 1.05, 1.4, 1.85, 2.4), (0.33,), (1.95,)) + sizes(
    (0.8, 1.4), (0.33,), (1.2, 1.55)
)
_CUBES = sizes((0.8, 1.15, 1.5), (0.38,), (0.82, 1.55))
_wardrobe = partial(Blueprint, label="cabinet", kind="wardrobe", stores="clothes", made_to_measure=True)
_chest = partial(Blueprint, label="cabinet", kind="chest", top=True, finish="wood")
_sideboard = partial(Blueprint, label="cabinet", kind="sideboard", stores="crockery", top=True, finish="wood")
_bench = partial(Blueprint, label="cabinet", kind="tv_stand", top=True, finish="wood")
_media = partial(Blueprint, label="cabinet", kind="media_unit", ledge=BENCH)
_stand = partial(Blueprint, label="night_stand", kind="night_stand", top=True, finish="wood")
_shelves = partial(Blueprint, label="shelves", kind="shelves")
BLUEPRINTS = (
    _wardrobe("wardrobe", "Wardrobe", _hinged, _WARDROBES),
    _wardrobe("wardrobe-shaker", "Panelled wardrobe", partial(_hinged, panel="lacquer"), _WARDROBES),
    _wardrobe(
        "wardrobe-timber", "Timber wardrobe", partial(_hinged, finish="wood"), _WARDROBES, finish="wood"
    ),
    _wardrobe("wardrobe-sliding", "Sliding wardrobe", _sliding, _SLIDING, finish="wood"),
    _wardrobe("wardrobe-cane", "Cane armoire", _armoire, _ARMOIRES, finish="wood"),
    _chest("chest", "Chest of drawers", _drawers, _CHESTS),
    _chest("chest-painted", "Painted chest", _painted_chest, (*_CHESTS, (0.62, 0.42, 0.8)), finish="paint"),
    _sideboard("sideboard", "Sideboard", _credenza, _SIDEBOARDS),
    _sideboard("sideboard-reeded", "Slatted sideboard", _reeded, _SIDEBOARDS[1:]),
    _sideboard("sideboard-cane", "Cane sideboard", _caned, sizes((0.9, 1.35, 1.8), (0.4,), (0.95,))),
    _bench("tv-bench", "TV bench", _tv_bench, _BENCHES),
    _bench("tv-reeded", "Slatted TV bench", _reeded, _BENCHES),
    _bench(
        "tv-low", "Lowboard", _painted_chest, sizes((1.6, 2.1, 2.8), (0.45,), (0.4, 0.58)), finish="paint"
    ),
    _media("media-unit", "Media wall", _media_unit, sizes((1.9, 2.4, 3.0), (0.42,), (1.9,))),
    _stand("night-stand", "Night stand", _night_stand, _STANDS),
    _stand("night-niche", "Night stand with niche", _niche_stand, _STANDS),
    _stand("night-frame", "Steel-frame night stand", _frame_stand, _STANDS),
    _stand(
        "night-painted", "Bedside chest", _painted_chest, (*_STANDS[1:], (0.66, 0.5, 0.66)), finish="paint"
    ),
    _shelves("bookcase", "Bookcase", _bookcase, _BOOKCASES),
    _shelves(
        "shelves-cube", "Cube shelves", partial(_bookcase, finish="lacquer", bay=0.38), _CUBES, top=True
    ),
    _shelves("shelves-steel", "Open shelving", _etagere, sizes((0.7, 0.95, 1.25), (0.36,), (1.35, 1.8))),
    _shelves("shelves-wall", "Wall shelves", _wall_shelves, _WALL_SHELVES, mount="wall"),
)
