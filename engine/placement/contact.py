"""How far one model can enter another's box before they touch, judged on their 16³ shapes."""

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.entry import SHAPE_CELLS
from engine.placement import tuning
from engine.room import Point3

Shape = NDArray[np.bool_]

EDGES = np.linspace(0, 1, SHAPE_CELLS + 1)


def _air_before(shape: Shape, depth: float) -> NDArray[np.float64]:
    """[x, z]: metres from the box's -Y face to the model; infinite where a ray passes through."""
    return np.where(shape.any(1), shape.argmax(1) * depth / SHAPE_CELLS, np.inf)


def _facing(own: NDArray[np.float64], other: NDArray[np.float64], margin: float) -> Shape:
    """[own cell, other cell]: whether they overlap, from their edges."""
    return (own[:-1, None] < other[None, 1:] + margin) & (own[1:, None] > other[None, :-1] - margin)


def room_to_enter(
    host: Shape, host_size: Point3, guest: Shape, guest_size: Point3, across: float, bottom: float
) -> float:
    """Metres that the guest's +Y face can pass the host's -Y face. Neither is turned.

    The guest is `across` from the host's middle, and `bottom` above its base. What the guest rests on
    (the cells that reach below its base) does not stop it.
    """
    heights, margin = EDGES * host_size[2], tuning.CONTACT_MARGIN
    host_air = _air_before(host, host_size[1])
    if bottom:
        host_air[:, heights[:-1] < bottom + margin] = np.inf
    guest_air = _air_before(guest[:, ::-1], guest_size[1])
    beside = _facing((EDGES - 0.5) * guest_size[0] + across, (EDGES - 0.5) * host_size[0], margin)
    level = _facing(EDGES * guest_size[2] + bottom, heights, 0.0 if bottom else margin)
    by_column = np.where(beside[:, :, None], host_air, np.inf).min(1)
    by_cell = np.where(level[None], by_column[:, None], np.inf).min(2)
    return float((by_cell + guest_air).min())
