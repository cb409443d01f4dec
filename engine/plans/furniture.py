"""What a thing in another program's plan is, by its name and size."""

from dataclasses import replace

from engine.libraries.kinds import kinds_of_label, suits_elevation
from engine.libraries.names import kinds_named
from engine.plans.names import meanings, tidy
from engine.room import Point3
from engine.rules.room_check import MAX_COORDINATE
from engine.scene import Piece
from engine.tables.library_kind import LibraryKind
from engine.tables.reading import read_table

LEEWAY = 1.6  # times the sizes of its kind, within which a thing is still what its name says
LONGEST = 12.0
ON_FLOOR = 0.12  # a base no higher was meant to stand on the floor
INSET = ("sink", "stove")  # these may be only a bowl or a hob, in a worktop


def recognised(name: str, position: Point3, size: Point3, yaw: float, hint: str = "") -> Piece | None:
    """The `fixed` or `owned` piece that a thing is; None if it is no furniture, or only dressing.

    `position`, `size` and `yaw` are a `Piece`'s; a height of 0 is the usual one. `hint` is a second name,
    such as that of its model.
    """
    sane = all(abs(value) <= MAX_COORDINATE for value in (*position, yaw))
    if not (sane and all(0 < side <= LONGEST for side in (*size[:2], size[2] or 1))):
        return None
    x, y, z = position
    thing = Piece(tidy(name or hint), "", "", (x, y, z * (z > ON_FLOOR) + 0.0), size, yaw % 360)
    piece, roles = _called(thing, name) or _called(thing, hint), read_table("plan_furniture")["roles"]
    if not piece or piece.names & {*roles["dressing"]}:
        return None
    fixed = bool(piece.names & {*roles["fixed"]})
    return replace(piece, fixed=fixed, owned=not fixed)


def _called(thing: Piece, name: str) -> Piece | None:
    words, others = meanings(name, "plan_furniture"), read_table("plan_furniture")["others"]
    if words and words[0] in others and (words[0] == "radiator" or not kinds_named(name)):
        least, (width, depth, height) = others[words[0]], thing.size
        size = width, depth, height or 1.3 * least[2]
        if any(side < at_least for side, at_least in zip(size, least, strict=True)):
            return None
        label, finer = ("cabinet", "closet") if words[0] == "closet" else (words[0], None)
        return (
            replace(thing, label=label, kind=finer, size=size)
            if thing.on_floor or label == "radiator"
            else None
        )
    named = (words and kinds_named(words[0])) or kinds_named(name)
    related = [
        kind for label in dict.fromkeys(kind.label for kind in named) for kind in kinds_of_label(label)
    ]

    def misfit(kind: LibraryKind) -> float:
        size = _sized(thing, kind)
        misplaced = bool(thing.size[2]) and not suits_elevation(kind, thing.bottom)
        return kind.oddness(size) + (not kind.holds(size)) + 1.5 * (kind not in named) + 2 * misplaced

    kind = min((kind for kind in related if _may_be(thing, kind, kind in named)), key=misfit, default=None)
    if not kind:
        return None
    (x, y, z), size = thing.position, _sized(thing, kind)
    if kind.label in INSET:
        z = 0.0
    elif not thing.size[2] and kind.mount == "wall":
        z = z or max(kind.height[1], 1.4) - kind.height[1] * (kind.label != "cabinet") / 2
    return replace(
        thing,
        label=kind.label,
        kind=None if kind.kind == kind.label != "sink" else kind.kind,
        position=(x, y, z),
        size=size,
    )


def _sized(thing: Piece, kind: LibraryKind) -> Point3:
    width, depth, height = thing.size
    return width, depth, (thing.top if height and kind.label in INSET else height) or kind.height[1]


def _may_be(thing: Piece, kind: LibraryKind, is_named: bool) -> bool:
    (width, depth, height), leeway = _sized(thing, kind), LEEWAY if is_named else 1.15
    width = min(width, kind.width[2]) if kind.made_to_measure else width
    sides = zip((width, depth, height), kind.ranges, strict=True)
    # A picture or a mirror may be modelled as a sheet.
    fits = all(
        (least < 0.02 or least / leeway <= side) and side <= most * leeway for side, (least, _, most) in sides
    )
    at_any_height = not thing.size[2] or kind.label in (*INSET, "television", "mirror")
    return fits and (at_any_height or suits_elevation(kind, thing.bottom))
