"""What views saw of their rooms' voxels. A column of voxels is a bit mask over its layers."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from torch import Tensor

from engine.projection import Rays
from engine.voxels.volume import GRID, INSIDE

Integers = NDArray[np.integer]
LAYER_BITS = 1 << np.arange(GRID[2], dtype=np.uint16)
# Not diagonally in plan, as two chairs stand at a table's corner.
NEIGHBOURS = np.array([(0, 0, 1), *((x, 1 - x, z) for x in (0, 1) for z in (-1, 0, 1))])


@dataclass(frozen=True)
class Fragments:
    """Boxes round what was hit of a piece, in voxels."""

    views: Integers  # [P]
    kinds: Integers  # [P], from 0
    low: Integers  # [P, 3]
    high: Integers  # [P, 3], exclusive

    def __getitem__(self, rows: NDArray) -> "Fragments":
        return Fragments(*(column[rows] for column in vars(self).values()))

    def joined(self, firsts: Integers, seconds: Integers) -> "Fragments":
        """With each of these pairs of rows in one box."""
        from scipy.sparse.csgraph import connected_components  # slow to import

        size = len(self.views)
        links = coo_matrix((np.ones(len(firsts), bool), (firsts, seconds)), (size, size))
        count, groups = connected_components(links, directed=False)
        rows, low, high = np.zeros(count, int), np.full((count, 3), GRID[0]), np.zeros((count, 3), int)
        rows[groups] = np.arange(size)
        np.minimum.at(low, groups, self.low)
        np.maximum.at(high, groups, self.high)
        return Fragments(self.views[rows], self.kinds[rows], low, high)

    def pairs(self) -> tuple[Integers, Integers]:
        """The rows of every two fragments of one view, both ways round."""
        a, b = np.nonzero((self.views[:, None] == self.views) & ~np.eye(len(self.views), dtype=bool))
        return a, b

    def spans(self, axis: int, length: int) -> NDArray[np.bool_]:
        """[P, length]: the rows, columns or layers that each box takes."""
        return (np.arange(length) >= self.low[:, axis, None]) & (np.arange(length) < self.high[:, axis, None])

    def footprints(self, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        """[P, X, Y]."""
        return self.spans(0, shape[0])[:, :, None] & self.spans(1, shape[1])[:, None]


@dataclass(frozen=True)
class Sightings:
    """For B views."""

    plans: NDArray[np.uint8]  # [B, X, Y]
    layers: Integers  # [B], under each ceiling
    reached: NDArray[np.uint16]  # [B, X, Y]: the voxels that a ray got into
    hits: NDArray[np.uint16]  # [B, K, X, Y]: those in which it met each kind
    fragments: Fragments  # of hits that touch

    @classmethod
    def of(
        cls, rays: Rays, depths: Tensor, labels: Tensor, plans: Tensor, layers: Tensor, kinds: int
    ) -> "Sightings":
        """`depths` [B, R] lie just inside the voxel that was hit. `labels` [B, R] count kinds from 1."""
        entered = (depths > rays.entries) & rays.live.bool()
        last = rays.voxels.gather(0, (entered.sum(0, keepdim=True) - 1).clamp_min(0))[0]
        reached = torch.zeros(rays.shape, dtype=torch.bool, device=depths.device)
        reached.view(-1)[rays.voxels[entered]] = True
        met = (labels > 0) & entered.any(0)
        cells, first = np.unique(last[met].cpu().numpy(), return_index=True)
        kind = labels[met].cpu().numpy()[first].astype(int) - 1
        view, *place = np.unravel_index(cells, rays.shape)
        hits = np.zeros((rays.shape[0], kinds, *rays.shape[1:3]), np.uint16)
        np.bitwise_or.at(hits, (view, kind, *place[:2]), LAYER_BITS[place[2]])

        low, links = np.stack(place, 1), []
        for step in NEIGHBOURS:
            beyond = np.searchsorted(cells, cells + step @ reached.stride()[1:]).clip(max=len(cells) - 1)
            joins = (low[beyond] == low + step).all(1) & (kind[beyond] == kind) & (view[beyond] == view)
            links.append(np.stack([np.flatnonzero(joins), beyond[joins]]))
        fragments = Fragments(view, kind, low, low + 1).joined(*np.concatenate(links, 1))
        columns = np.packbits(reached.cpu().numpy(), -1, "little").view("<u2")[..., 0]
        return cls(plans.cpu().numpy(), layers.cpu().numpy().astype(int), columns, hits, fragments)

    def refuted(self, fragments: Fragments) -> NDArray[np.uint16]:
        """[P, X, Y]: the voxels that cannot be of each fragment's kind: free, of another, or outside."""
        views = fragments.views
        others = self.reached[views] & ~self.hits[views, fragments.kinds]
        return np.where(self.plans[views] & INSIDE, others, np.uint16(0xFFFF))

    def refuted_layers(self, fragments: Fragments) -> NDArray[np.bool_]:
        """[P, 16]: the layers at which something else was seen within each fragment's footprint."""
        within = fragments.footprints(self.plans.shape[1:]) & (self.plans[fragments.views] & INSIDE > 0)
        return np.bitwise_or.reduce(self.refuted(fragments) * within, (1, 2))[:, None] & LAYER_BITS > 0
