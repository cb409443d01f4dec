"""The furniture of another program's plan: what each thing is, and what a room keeps of it."""

from engine.libraries.names import kinds_named
from engine.room import Point3
from engine.scene import Piece

BUILT_IN = {"toilet", "bathtub", "shower", "sink", "stove", "hood", "dishwasher", "radiator", "fireplace"}


def recognised(name: str, position: Point3, size: Point3, yaw: float, hint: str = "") -> Piece | None:
    """The `fixed` or `owned` piece that a thing of that name and size is; None if it is no furniture.

    `position`, `size` and `yaw` are a `Piece`'s. `hint` is a second name, such as that of its model.
    """
    kinds = kinds_named(name) or kinds_named(hint)
    if not kinds or min(size) <= 0:
        return None
    kind = min(kinds, key=lambda each: each.oddness(size))
    fixed = kind.label in BUILT_IN
    return Piece(name, kind.label, "", position, size, yaw, kind=kind.kind, fixed=fixed, owned=not fixed)
