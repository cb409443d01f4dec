"""Bathroom, hall and office furniture in its plainest form."""

from functools import partial

from engine.catalogue.blueprint import SIDES, Blueprint, Sketch, around, fit, sizes
from engine.catalogue.furniture.joinery import carcass, fronts


def _block(s: Sketch, finish: str = "ceramic") -> None:
    s.box(finish, s.xs, s.ys, (0, s.h))


def _toilet(s: Sketch) -> None:
    s.slab("ceramic", around(0, 0.36), s.ys, (0, 0.43), 0.17)
    s.box("ceramic", s.xs, (s.y - 0.16, s.y), (0, s.h))


def _tapped(s: Sketch, tap: float = 0.13, pedestal: bool = False) -> None:
    top = s.h - tap
    s.box("ceramic", s.xs, s.ys, (top - 0.15 if pedestal else 0, top))
    s.box("ceramic", around(0, 0.18), (s.y - 0.2, s.y - 0.01), (0, top - 0.1))
    s.rod("metal", (0, s.y - 0.04, top), (0, s.y - 0.04, s.h), 0.015)


def _shower(s: Sketch) -> None:
    s.box("ceramic", s.xs, s.ys, (0, 0.05))
    s.box("glass", s.xs, (-s.y, 0.008 - s.y), (0.05, s.h), 0)
    for side in SIDES:
        s.box("glass", (side * s.x, side * (s.x - 0.008)), s.ys, (0.05, s.h), 0)
    s.rod("metal", (0, s.y - 0.04, 1), (0, s.y - 0.04, s.h), 0.012)


def _case(s: Sketch) -> None:
    fronts(s, "lacquer", *carcass(s, "lacquer", s.xs, (0, s.h)), fit(s.w, 0.5), 1, "pull")


_TOILETS = ((0.36, 0.52, 0.78), (0.38, 0.6, 0.78), (0.4, 0.66, 0.78))
_BASINS = ((0.4, 0.28, 0.98), (0.5, 0.4, 0.98), (0.6, 0.46, 0.98))
_VANITIES = ((0.5, 0.36, 1.0), *sizes((0.6, 0.8, 1.0, 1.2), (0.46,), (1.0,)))
_BATHS = ((1.4, 0.7, 0.7), (1.5, 0.7, 0.7), (1.6, 0.7, 0.7), (1.7, 0.75, 0.7), (1.8, 0.8, 0.7))
_SHOWERS = tuple(
    (w, d, 2.0) for w, d in ((0.75, 0.75), (0.8, 0.8), (0.9, 0.9), (1, 0.8), (1.2, 0.8), (1.4, 0.9))
)
_MIRRORS = (
    (0.4, 0.03, 0.6),
    (0.5, 0.03, 0.7),
    (0.6, 0.03, 0.8),
    (0.8, 0.03, 0.6),
    (1.0, 0.03, 0.7),
    (1.2, 0.03, 0.7),
)
_mirror = partial(_block, finish="mirror")
_hung = partial(Blueprint, mount="wall", coarse=True)
_cabinet = partial(Blueprint, draw=_case, label="cabinet")
BLUEPRINTS = (
    Blueprint("toilet", "Toilet", _toilet, _TOILETS, "toilet", "toilet"),
    Blueprint("toilet-hung", "Wall-hung toilet", _toilet, ((0.5, 0.68, 1.1),), "toilet", "toilet"),
    Blueprint("basin-pedestal", "Pedestal basin", partial(_tapped, pedestal=True), _BASINS, "sink", "basin"),
    Blueprint("vanity", "Vanity", _tapped, _VANITIES, "sink", "vanity"),
    Blueprint("bath", "Bath", _tapped, _BATHS, "bathtub", "bathtub"),
    Blueprint("shower", "Shower", _shower, _SHOWERS, "shower", "shower"),
    Blueprint(
        "washer",
        "Washing machine",
        _block,
        sizes((0.6,), (0.45, 0.6), (0.85,)),
        "washing_machine",
        "washing_machine",
        top=True,
    ),
    Blueprint(
        "dishwasher",
        "Dishwasher",
        _block,
        sizes((0.45, 0.6), (0.6,), (0.9,)),
        "dishwasher",
        "dishwasher",
        top=True,
    ),
    _hung("mirror", "Mirror", _mirror, _MIRRORS, "mirror", "wall_mirror"),
    _hung(
        "mirror-tall",
        "Tall mirror",
        _mirror,
        sizes((0.45, 0.55, 0.7), (0.03,), (1.5,)),
        "mirror",
        "tall_mirror",
    ),
    _hung(
        "towel-rail",
        "Towel rail",
        _block,
        sizes((0.4, 0.5, 0.6), (0.1,), (0.8, 1.0, 1.2)),
        "radiator",
        "towel_rail",
    ),
    _hung(
        "coat-rack",
        "Coat rack",
        _block,
        ((0.45, 0.2, 0.95), (0.6, 0.2, 0.95), (0.8, 0.22, 0.95), (1.0, 0.25, 0.95)),
        "shelves",
        "coat_rack",
    ),
    Blueprint(
        "shoe-rack", "Shoe rack", _block, sizes((0.5, 0.7, 0.9, 1.1), (0.3,), (0.48,)), "shelves", "shoe_rack"
    ),
    _cabinet(
        "bath-cabinet",
        "Tall cabinet",
        sizes=((0.35, 0.33, 1.7), (0.42, 0.33, 1.75), (0.5, 0.33, 1.8)),
        kind="bath_cabinet",
    ),
    _cabinet(
        "closet",
        "Closet",
        sizes=sizes((0.8, 1.2, 1.8, 2.4, 3.0), (0.42, 0.6), (2.15, 2.4)),
        kind="closet",
        made_to_measure=True,
    ),
    _cabinet(
        "shoe-cabinet",
        "Shoe cabinet",
        sizes=((0.5, 0.22, 0.9), (0.8, 0.24, 0.95), (1.05, 0.28, 1.0)),
        kind="shoe_cabinet",
        top=True,
    ),
    _cabinet(
        "filing", "Filing cabinet", sizes=sizes((0.42,), (0.55,), (0.7, 1.3)), kind="filing_cabinet", top=True
    ),
    _cabinet(
        "office-cabinet",
        "Office cabinet",
        sizes=sizes((0.8, 1.2, 1.6), (0.42,), (1.1, 1.9)),
        kind="office_cabinet",
    ),
    _cabinet(
        "display", "Display cabinet", sizes=sizes((0.7, 1.0, 1.3), (0.4,), (1.85,)), kind="display_cabinet"
    ),
    Blueprint("bunk", "Bunk bed", _block, ((1.0, 2.05, 1.65),), "bed", "bunk"),
    Blueprint("cot", "Cot", _block, ((0.66, 1.26, 0.9), (0.76, 1.46, 0.9)), "bed", "cot"),
)
