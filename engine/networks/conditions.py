"""What a planner is told besides the room."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

Box = tuple[int, int, int, int, int, int]
Plan = tuple[float, ...]  # a box from above: its low X and Y, and its high ones
Placed = tuple[int, Box]  # a kind and its box
Sizes = NDArray[np.bool_]  # [LONGEST, LONGEST]: the sizes along X and Y that a box may have


@dataclass(frozen=True, eq=False)
class Need:
    """A piece that must be there, of one of these kinds."""

    kinds: tuple[int, ...]
    sizes: Sizes | None = None
    bounds: Tensor | None = None  # [12], as `lift` gives them


@dataclass(frozen=True, eq=False)
class Brief:
    """What a request settles about a sketch."""

    given: Sequence[Placed] = ()  # one of the kind NONE is only in the way
    needs: Sequence[Need] = ()
    limits: Sequence[tuple[tuple[int, ...], int]] = ()  # kinds, and the most of them that may be added
    sizes: Mapping[int, Sizes] = field(default_factory=dict)  # by kind
    seen_empty: NDArray[np.bool_] | None = None  # [K, X, Y]: where no further piece is centred
    main: tuple[int, ...] = ()  # kinds whose places should vary the most
    supports: Mapping[int, tuple[int, ...]] = field(default_factory=dict)  # that a kind has to stand on
    solid: tuple[int, ...] = ()  # kinds that never share floor, whatever the views suggested
    adds_fixtures: bool = False  # radiators and the like too, as the rooms of the views have them
    leanings: Sequence[tuple[int, Plan, float]] = ()  # kinds, boxes to prefer, and weights
