"""The unit that a drawing is really in. Its header often says none, or the wrong one."""

from math import log

import numpy as np

from engine.io.lengths import FOOT, INCH
from engine.plans.dxf_marks import Marks
from engine.plans.dxf_openings import radii, sweeps

# By the header's $INSUNITS.
UNITS = {
    4: ("millimetres", 0.001),
    5: ("centimetres", 0.01),
    6: ("metres", 1.0),
    1: ("inches", INCH),
    2: ("feet", FOOT),
    14: ("decimetres", 0.1),
}
# A usual length in metres, and the standard deviation of its logarithm.
_LEAF, _WALL = (0.82, 0.22), (2.8, 0.55)
_TRUST, _RARE = (
    2.5,
    2.0,
)  # the misfits that the header's word is worth, and that feet and decimetres start with


def unit_of(marks: Marks, stated: int) -> tuple[float, str | None]:
    """Metres in a unit of the drawing, and a note unless that is what the header has `stated`."""
    named = marks.arcs_of("door", "opening")
    arcs = named if len(named) else marks.arcs_of("other", "wall")
    leaves = radii(arcs[abs(sweeps(arcs) - 90) < 10])
    walls = marks.lines_of("wall") if len(marks.lines_of("wall")) else marks.lines_of("other", "room")
    lengths = np.sort(np.linalg.norm(walls[:, 1] - walls[:, 0], axis=1))
    wall = lengths[np.searchsorted(lengths.cumsum(), lengths.sum() / 2)] if lengths.sum() else None

    def misfit(code: int) -> float:
        metres = UNITS[code][1]
        total = _RARE * (code in (2, 14)) - _TRUST * (code == stated)
        if wall:
            total += (log(wall * metres / _WALL[0]) / _WALL[1]) ** 2 / 2
        if len(leaves):  # an arc may also be a rounded corner, so each counts only so much
            offs = np.minimum((np.log(leaves * metres / _LEAF[0] + 1e-12) / _LEAF[1]) ** 2 / 2, 4)
            total += min(len(leaves), 3) * float(offs.mean())
        return total

    name, metres = UNITS[code := min(UNITS, key=misfit)]
    if code == stated:
        return metres, None
    claim = (
        f"says that it is in {UNITS[stated][0]}"
        if stated in UNITS
        else "names no unit that a plan is drawn in"
    )
    judged = "doors and walls" if len(leaves) else "walls"
    return metres, f"The drawing {claim}. Going by the sizes of its {judged}, it was read in {name}."
