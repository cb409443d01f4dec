"""Kitchen units and appliances. Units share one section, so that neighbours read as one run."""

from collections.abc import Iterable
from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, Span, arc, around, divide, fit, sizes
from engine.catalogue.furniture.insides import (
    BOARD,
    Inside,
    case,
    dropping,
    inset,
    plumbing,
    shelving,
    wire_rack,
)
from engine.catalogue.furniture.joinery import FRONT, HANDLE, REVEAL, Handle, fronts

WORKTOP = 0.9
SLAB = 0.035
KICK = 0.1
NARROWEST_DOOR = 0.2
_fronts = partial(fronts, overlay=BOARD)


def _depth(s: Sketch) -> Span:
    """Of a carcass. Doors that open stand just clear of it."""
    return HANDLE + FRONT + 0.001 * s.opening - s.y, s.y


def _body(s: Sketch, zs: Span, decks: Iterable[float] = (), bays: int = 1) -> None:
    case(s, "kitchen", s.xs, _depth(s), zs, decks=decks, walls=[x for x, _ in divide(s.xs, bays)[1:]])
    if zs[0] > 0:
        s.box("kick", s.xs, (0.09 - s.y, s.y), (0, zs[0]), 0)


def _worktop(s: Sketch, top: float) -> None:
    s.counter("worktop", s.xs, s.ys, (top - SLAB, top))


def _doors(s: Sketch, zs: Span, handle: Handle, inside: Inside = shelving) -> None:
    handle = handle if s.w >= NARROWEST_DOOR else "none"
    _fronts(s, "kitchen", s.xs, zs, fit(s.w, 0.52), 1, handle, opens="door", inside=inside)


def _base(s: Sketch, drawers: bool = False) -> None:
    """Cupboards under a row of drawers; with `drawers`, every other bay is all drawers."""
    bays, rail = divide(s.xs, fit(s.w, 0.58)), s.h - SLAB - 0.17
    _body(s, (KICK, s.h - SLAB), [rail], len(bays))
    _worktop(s, s.h)
    handle: Handle = "bar" if s.w >= NARROWEST_DOOR else "none"
    _fronts(s, "kitchen", s.xs, (rail, s.h - SLAB), len(bays), 1, handle)
    for index, bay in enumerate(bays):
        if drawers and index % 2 == 0:
            _fronts(s, "kitchen", bay, (KICK, rail), 1, 2, handle)
        else:
            _fronts(s, "kitchen", bay, (KICK, rail), 1, 1, handle, opens="door")


def _filler(s: Sketch) -> None:
    _body(s, (KICK, s.h - SLAB))
    _worktop(s, s.h)
    s.box("kitchen", s.xs, (HANDLE - s.y, HANDLE + FRONT - s.y), (KICK, s.h - SLAB), 0)


def _corner(s: Sketch) -> None:
    s.box("kick", s.xs, s.ys, (0, KICK), 0)
    s.box("kitchen", s.xs, s.ys, (KICK, s.h - SLAB), 0)
    _worktop(s, s.h)


def _wall_unit(s: Sketch) -> None:
    case(s, "kitchen_wall", s.xs, _depth(s), (0, s.h))
    handle: Handle = "low pull" if s.w >= NARROWEST_DOOR else "none"
    _fronts(s, "kitchen_wall", s.xs, (0, s.h), fit(s.w, 0.48), 1, handle)


def _tall(s: Sketch) -> None:
    _body(s, (KICK, s.h), [WORKTOP - SLAB])
    _doors(s, (KICK, WORKTOP - SLAB), "high pull")
    _doors(s, (WORKTOP - SLAB, s.h), "low pull")


def _oven(s: Sketch, xs: Span, zs: Span) -> None:
    face, inner, across, door = HANDLE - s.y, inset(xs, 0.03), inset(xs, 0.003), zs
    if s.opening:
        door = zs[0] + 0.002, zs[1] - 0.118
        s.box("steel", across, (face, face + FRONT), (door[1] + 0.003, zs[1]))
        _cavity(s, "dark", xs, (zs[0], door[1] + BOARD), rim=0)
    with dropping(s, xs, face, door[0]):
        s.box("steel", across, (face, face + FRONT), door)
        s.box("screen", inner, (face - 0.004, face), (zs[0] + 0.04, zs[1] - 0.12), 0)
        s.box("steel", inset(inner, 0.02), (-s.y, face), around(zs[1] - 0.16, 0.018))
        if s.opening:
            s.box("screen", inset(inner, 0.03), (face + FRONT, face + FRONT + 0.001), inset(door, 0.07), 0)
    for left, right in divide(inner, 4):
        x, z = (left + right) / 2, zs[1] - 0.06
        s.rod("dark", (x, 0.004 - s.y, z), (x, face, z), 0.016)


def _cavity(s: Sketch, finish: str, xs: Span, zs: Span, rim: float) -> None:
    """An appliance's lining, with two racks; or, with a `rim`, two baskets."""
    xs, ys, zs = inset(xs, 0.01), (_depth(s)[0] + 0.002, s.y - 0.01), inset(zs, 0.01)
    case(s, finish, xs, ys, zs, board=0.025)
    for share in (0.08, 0.58) if rim else (0.33, 0.62):
        wire_rack(s, inset(xs, 0.025), inset(ys, 0.03), zs[0] + share * (zs[1] - zs[0]), rim)


def _oven_tower(s: Sketch) -> None:
    _body(s, (KICK, s.h), [WORKTOP - SLAB], fit(s.w, 0.6))
    _fronts(s, "kitchen", s.xs, (KICK, WORKTOP - SLAB), fit(s.w, 0.6), 2, "bar")
    first, *others = divide(s.xs, fit(s.w, 0.6))
    _oven(s, first, (WORKTOP - SLAB, 1.46))
    if s.opening:
        s.box("kitchen", inset(first, BOARD), inset(_depth(s), 0.002), (1.46, 1.46 + BOARD), 0)
    _fronts(s, "kitchen", first, (1.46, s.h), 1, 1, "low pull")
    for bay in others:
        _fronts(s, "kitchen", bay, (WORKTOP - SLAB, s.h), 1, 1, "low pull")


def _island(s: Sketch) -> None:
    """Drawers to the front, and an overhang for stools at the back."""
    inner, back = (SLAB - s.x, s.x - SLAB), max(0.56 - s.y, s.y - 0.28)
    s.box("kick", inner, (0.09 - s.y, back - 0.04), (0, KICK), 0)
    case(s, "kitchen", inner, (_depth(s)[0], back), (KICK, s.h - SLAB))
    _fronts(s, "kitchen", inner, (KICK, s.h - SLAB), fit(s.w, 0.6), 3, "bar", back=back)
    for side in SIDES:
        s.box("wood", (side * s.x, side * inner[1]), (0.01 - s.y, back), (0, s.h - SLAB))
    s.box("worktop", s.xs, s.ys, (s.h - SLAB, s.h))


def _sink(s: Sketch, bowl: str = "steel", apron: bool = False) -> None:
    """The worktop keeps its height whatever the unit's; the tap takes up the rest."""
    top = min(WORKTOP, s.h - 0.06)
    half, floor = min(s.x - 0.07, 0.4 if s.w > 0.95 else 0.29), top - 0.17
    xs, ys, slab = (-half, half), (-s.y if apron else 0.08 - s.y, s.y - 0.14), (top - SLAB, top)
    _body(s, (KICK, floor - 0.01))
    s.blocks.append((-s.x, -s.y, floor, s.x, s.y, top))
    rail = floor - 0.01 if apron else top - SLAB - 0.17
    _doors(s, (KICK, rail), "bar", plumbing)
    for side in SIDES:
        s.counter("worktop", (side * half, side * s.x), s.ys, slab)
        s.box("kitchen", (side * half, side * s.x), (HANDLE + 0.002 - s.y, s.y), (floor - 0.01, slab[0]), 0)
        s.box(bowl, (side * half, side * (half - 0.014)), ys, (floor, top + 0.002), 0)
    s.counter("worktop", xs, (ys[1], s.y), slab)
    s.box("kitchen", xs, (ys[1], s.y), (floor - 0.01, slab[0]), 0)
    if not apron:
        s.counter("worktop", xs, (-s.y, ys[0]), slab)
        _fronts(s, "kitchen", s.xs, (rail, slab[0]), 1, 1, "none", opens="never")
    between = (0.014 - half, half - 0.014)
    for y in (ys[0], ys[1] - 0.014):
        s.box(bowl, between, (y, y + 0.014), (floor, top + 0.002), 0)
    s.box(bowl, xs, ys, (floor - 0.01, floor), 0)
    if half > 0.35:
        s.box(bowl, around(0.1, 0.02), ys, (floor, top - 0.01), 0)
    s.disc("dark", (0, sum(ys) / 2), 0.03, (floor, floor + 0.003))
    y, reach = s.y - 0.075, min(0.085, (s.h - top) / 2)
    neck = [
        (0.0, v, w) for v, w, _ in arc((y - reach, s.h - reach - 0.011), (reach, reach), (0, 190), 0, steps=7)
    ]
    s.tube("metal", [(0, y, top), *neck], 0.011)
    s.rod("metal", (0, y, top), (0, y, top + 0.05), 0.02)
    s.rod("metal", (0, y, top + 0.035), (0.07, y, top + 0.055), 0.006)


def _dishwasher(s: Sketch, finish: str = "steel") -> None:
    """Under the run's worktop, with a steel door or one that matches the units."""
    face, rail = HANDLE - s.y, s.h - SLAB - 0.1
    _body(s, (KICK, s.h - SLAB))
    _worktop(s, s.h)
    with dropping(s, s.xs, face, KICK + REVEAL / 2):
        _fronts(s, finish, s.xs, (KICK, rail), handle="none", opens="never")
        _fronts(s, "steel", s.xs, (rail, s.h - SLAB), handle="none", opens="never")
        s.box("screen", around(0, s.w * 0.36), (face - 0.002, face), around(rail + 0.05, 0.036), 0)
        for side in SIDES:
            x = side * s.w * 0.33
            s.rod("dark", (x, face - 0.008, rail + 0.05), (x, face, rail + 0.05), 0.012)
        s.box("metal", around(0, s.w - 0.12), (-s.y, face), around(rail - 0.06, 0.014))
        if s.opening:
            s.box("steel", inset(s.xs, 0.04), (face + 0.012, face + 0.028), inset((KICK, s.h - SLAB), 0.045))
    if s.opening:
        _cavity(s, "drum", s.xs, (KICK, s.h - SLAB), rim=0.11)


def _burners(s: Sketch) -> list[tuple[float, float]]:
    columns = divide((0.05 - s.x, s.x - 0.05), 2 if s.w < 0.85 else 3)
    return [(sum(xs) / 2, y) for xs in columns for y in (-0.115, 0.115)]


def _hob(s: Sketch) -> None:
    """An induction hob set into the worktop, over an oven."""
    _body(s, (KICK, s.h - SLAB), [0.27])
    s.counter("worktop", s.xs, s.ys, (s.h - SLAB, s.h - 0.002))
    s.box("screen", (0.025 - s.x, s.x - 0.025), (0.05 - s.y, s.y - 0.05), (s.h - 0.01, s.h - 0.001), 0)
    for index, at in enumerate(_burners(s)):
        r = 0.09 if index % 3 == 0 else 0.07
        s.lathe("steel", at, ((r, s.h), (r - 0.006, s.h)))
    _fronts(s, "kitchen", s.xs, (KICK, 0.27), 1, 1, "bar")
    _oven(s, s.xs, (0.273, s.h - SLAB))


def _cooker(s: Sketch) -> None:
    """A free-standing gas range."""
    top = s.h - 0.025
    s.box("dark", s.xs, (0.07 - s.y, s.y), (0, 0.08), 0)
    case(s, "steel", s.xs, _depth(s), (0.08, top - 0.03), 0.004, decks=[0.24])
    s.box("steel", s.xs, (0.008 - s.y, s.y), (top - 0.03, top))
    _fronts(s, "steel", s.xs, (0.08, 0.24), 1, 1, "none", opens="drawer")
    for xs in divide(s.xs, 1 if s.w < 0.85 else 2):
        _oven(s, xs, (0.245, top - 0.035))
    for x, y in _burners(s):
        s.disc("dark", (x, y), 0.042, (top, top + 0.014))
        s.box("dark", around(x, 0.2), around(y, 0.012), (top + 0.012, s.h), 0)
        s.box("dark", around(x, 0.012), around(y, 0.2), (top + 0.012, s.h), 0)


def _chimney_hood(s: Sketch) -> None:
    s.box("steel", s.xs, s.ys, (0, 0.06))
    s.box("screen", around(0, 0.18), (-s.y - 0.001, 0.01 - s.y), (0.02, 0.04), 0)
    s.taper("steel", (0.004 - s.x, s.x - 0.004), (0.004 - s.y, s.y), (0.06, 0.22), (0.26, 0.25))
    s.box("steel", around(0, 0.26), (s.y - 0.25, s.y), (0.22, s.h))


def _mantel_hood(s: Sketch) -> None:
    s.box("wood", s.xs, s.ys, (0, 0.08))
    s.taper("kitchen_wall", (0.01 - s.x, s.x - 0.01), (0.01 - s.y, s.y), (0.08, s.h), (s.w - 0.16, 0.3))


def _visor_hood(s: Sketch) -> None:
    s.box("steel", s.xs, s.ys, (0, 0.045))
    s.box("steel", s.xs, (-s.y * 0.3, s.y), (0.045, s.h))


_RUNS = sizes((0.4, 0.6, 1.2, 1.8, 2.4), (0.6,), (WORKTOP,))
_ISLANDS = sizes((1.2, 1.6, 2.1), (0.7, 0.9, 1.15), (WORKTOP,))
_WALL_UNITS = sizes((0.6, 1.2, 1.8, 2.4), (0.35,), (0.7, 0.9))
_TALL = sizes((0.6, 1.2), (0.6,), (2.15,))
_SINKS = sizes((0.6, 0.8, 1.0, 1.2), (0.6,), (1.14,))
_STOVES = (0.6, 0.75, 0.9)
_DISHWASHERS = sizes((0.45, 0.6), (0.6,), (WORKTOP,))
_unit = partial(Blueprint, label="cabinet", made_to_measure=True, stores="crockery")
_counter = partial(_unit, top=True)
_hood = partial(Blueprint, label="hood", kind="hood", mount="wall", coarse=True)
_washer = partial(Blueprint, label="dishwasher", kind="dishwasher", top=True)
BLUEPRINTS = (
    _counter("kitchen-base", "Base cupboards", _base, _RUNS, kind="kitchen_base"),
    _counter("kitchen-drawers", "Base drawers", partial(_base, drawers=True), _RUNS[1:], kind="kitchen_base"),
    _counter("kitchen-filler", "Filler", _filler, ((0.3, 0.6, WORKTOP),), kind="filler"),
    _counter("kitchen-corner", "Corner unit", _corner, ((0.6, 0.6, WORKTOP),), kind="kitchen_corner"),
    _counter("kitchen-island", "Island", _island, _ISLANDS, kind="kitchen_island"),
    _unit("kitchen-wall", "Wall cupboards", _wall_unit, _WALL_UNITS, kind="kitchen_wall", mount="wall"),
    _unit("kitchen-tall", "Larder", _tall, _TALL, kind="kitchen_tall", stores="food"),
    _unit("kitchen-ovens", "Oven tower", _oven_tower, _TALL, kind="kitchen_tall", stores="food"),
    Blueprint("sink-inset", "Inset sink", _sink, _SINKS, "sink", "sink"),
    Blueprint(
        "sink-apron", "Apron sink", partial(_sink, bowl="ceramic", apron=True), _SINKS[:3], "sink", "sink"
    ),
    Blueprint("stove-hob", "Hob and oven", _hob, sizes(_STOVES, (0.6,), (WORKTOP,)), "stove", "stove"),
    Blueprint(
        "stove-range", "Gas range", _cooker, sizes((*_STOVES, 1.05), (0.6,), (0.925,)), "stove", "stove"
    ),
    _washer("dishwasher", "Dishwasher", _dishwasher, _DISHWASHERS),
    _washer(
        "dishwasher-panelled", "Built-in dishwasher", partial(_dishwasher, finish="kitchen"), _DISHWASHERS
    ),
    _hood("hood-chimney", "Chimney hood", _chimney_hood, sizes(_STOVES, (0.48,), (0.65, 0.85, 1.05))),
    _hood("hood-mantel", "Canopy hood", _mantel_hood, sizes(_STOVES, (0.48,), (0.45, 0.65))),
    _hood("hood-visor", "Slim hood", _visor_hood, sizes(_STOVES, (0.48,), (0.2,))),
)
