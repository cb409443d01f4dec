"""Rooms whose openings cross corners of the outline, as those of measured, scanned and curved walls do."""

from math import cos, sin, tau

import numpy as np
from hypothesis import strategies as st
from shapely import LinearRing

from engine.room import Opening, Room


@st.composite
def uneven_rooms(draw):
    """A round room, or a wall that is split, wobbly or bowed, with one opening, anywhere in the plane."""
    if draw(st.booleans()):
        radius, angles = draw(st.floats(2, 4)), np.linspace(0, tau, draw(st.integers(16, 60)), endpoint=False)
        corners = radius * np.c_[np.cos(angles), np.sin(angles)]
    else:
        xs, bow = np.linspace(0, 4, draw(st.integers(3, 14))), draw(st.sampled_from((0, 0.3, -0.3)))
        wobble = draw(st.lists(st.sampled_from((0, 0.012, -0.008)), min_size=len(xs), max_size=len(xs)))
        corners = np.array([*np.c_[xs, bow * np.sin(xs * tau / 8) + wobble], (4, 3), (0, 3)])
    turn, shift = draw(st.floats(0, 7)), draw(st.floats(-500, 500))
    ring = LinearRing(corners @ [[cos(turn), sin(turn)], [-sin(turn), cos(turn)]] + shift)
    along, width = draw(st.floats(0.2, 2)), draw(st.floats(0.7, 1.6))
    ends = [ring.interpolate(at).coords[0] for at in (along, along + width)][
        :: draw(st.sampled_from((1, -1)))
    ]
    hung = draw(st.sampled_from(("in", "out", "slide"))), draw(st.sampled_from(("start", "end", "both")))
    kinds = (("door", 0, 2.05, *hung), ("window", 0.9, 2.1), ("passage", 0, 2.1), ("passage", 0, 2.5))
    kind, *rest = draw(st.sampled_from(kinds))
    outline = tuple(ring.coords[:-1])[:: draw(st.sampled_from((1, -1)))]
    return Room("bedroom", outline, 2.5, (Opening(kind, *ends, *rest),))
