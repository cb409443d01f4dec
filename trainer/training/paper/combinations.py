"""Random combinations of real views, and the same cameras in a generated room (sections 4.2 and 4.3)."""

from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from engine.networks.paper_generator import centred
from engine.projection import project, room_masks
from engine.voxels.volume import INSIDE, Grid
from trainer.data.photography import trace_views
from trainer.data.view_set import DEPTH_STEPS, Views, ViewSet

LEAST_POOL = 128  # views to choose a combination from
SPARES = 3  # drawn for each view, as a camera may land outside an outline that is not its own


@dataclass(frozen=True)
class Combinations:
    """`each` real images in a row for every room to generate, with their cameras moved into that room."""

    views: Views
    each: int
    grid: Grid
    channels: int

    @cached_property
    def _centred(self) -> tuple[Tensor, Tensor]:
        return centred(self.views.plans[:: self.each], self.grid)

    @cached_property
    def rooms(self) -> Tensor:
        return room_masks(self._centred[0], self.views.layers[:: self.each], self.grid[2])

    def recorded(self) -> Tensor:
        labels = functional.one_hot(self.views.labels.long(), self.channels)
        return self._images(self.views.depths / DEPTH_STEPS, labels)

    def rendered(self, probabilities: Tensor) -> Tensor:
        """What the cameras see of volumes [B, X, Y, Z, 1 + C], differentiably."""
        plans, offsets = self._centred
        cameras = self.views.cameras + functional.pad(offsets, (0, 4)).repeat_interleave(self.each, 0)
        rays = trace_views(cameras, plans, self.views.layers[:: self.each])
        return self._images(*project(probabilities, rays))

    def _images(self, depths: Tensor, labels: Tensor) -> Tensor:
        """[B, each, H, W, depth + 1 + C]. Depth is -1 at the lens, and 1 half the grid away."""
        depths = depths[..., None] / (self.grid[0] / 4) - 1
        return torch.cat([depths, labels], -1).unflatten(0, (-1, self.each))


class CombinationSampler:
    """The first view of a combination lends its room. The others are of any rooms of that size.

    A camera thus keeps its distance and pose to the walls that it sees, as the paper asks. Where a size is
    rare, the nearest sizes join it, and cameras keep their places in proportion.
    """

    def __init__(self, view_set: ViewSet, each: int) -> None:
        self.view_set, self.views, self.each = view_set, view_set.training, each
        self.extents = self.views.extents()
        self.sizes, self.size_of = self.extents.unique(dim=0, return_inverse=True)
        self.counts = self.size_of.bincount()
        self.members = self.size_of.argsort(stable=True).split(self.counts.tolist())

    def pool(self, size: int) -> Tensor:
        nearest = (self.sizes - self.sizes[size]).square().sum(1).argsort(stable=True)
        enough = 1 + int((self.counts[nearest].cumsum(0) < LEAST_POOL).sum())
        return torch.cat([self.members[other] for other in nearest[:enough].tolist()])

    def draw(self, count: int, random: torch.Generator, rows: slice, device: torch.device) -> Combinations:
        """Some `rows` of a batch of `count`."""
        firsts = torch.randint(len(self.views), (count,), generator=random)[rows]
        picks = torch.randint(2**31, (count, SPARES * (self.each - 1)), generator=random)[rows]
        flips = (torch.rand(count, generator=random) < 0.5)[rows].repeat_interleave(self.each)
        pools = map(self.pool, self.size_of[firsts].tolist())
        others = torch.stack([pool[pick % len(pool)] for pool, pick in zip(pools, picks, strict=True)])
        # The first view's own camera is always in its room, so it also stands in when the spares run out.
        stand_ins = firsts[:, None].expand(-1, self.each)
        candidates = torch.cat([firsts[:, None], others, stand_ins], 1)

        cameras = self.views.cameras[candidates]
        cameras[..., :2] *= self.extents[firsts, None] / self.extents[candidates]
        x, y = cameras[..., :2].long().clamp(0, self.view_set.grid[0] - 1).unbind(-1)
        inside = (self.views.plans[firsts[:, None], x, y] & INSIDE).bool()
        inside &= cameras[..., 2] < self.views.layers[firsts, None]
        chosen = (~inside).byte().argsort(dim=1, stable=True)[:, : self.each]

        real = self.views[candidates.gather(1, chosen).flatten()]
        room = self.views[stand_ins.flatten()]
        cameras = cameras.take_along_dim(chosen[..., None], 1).flatten(0, 1)
        views = replace(room, depths=real.depths, labels=real.labels, cameras=cameras)
        subject = self.view_set.subject
        views = views if subject.handed else views.mirrored(flips)
        return Combinations(views.to(device), self.each, self.view_set.grid, 1 + len(subject.classes))
