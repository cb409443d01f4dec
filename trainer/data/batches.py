"""Batches of views whose rooms are alike in size, so that little work goes on padding."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from engine.networks.plan_features import plan_features
from engine.projection import Rays, transmittance
from trainer.data.evidence import rays_aimed, recorded_evidence, seen_share, thickened
from trainer.data.photography import trace_views
from trainer.data.view_set import Views, ViewSet


@dataclass(frozen=True)
class Batch:
    """Real views. Generated rooms take their rooms' shapes and are seen through the same rays."""

    views: Views
    channels: int
    dtype: torch.dtype = torch.float32

    @cached_property
    def features(self) -> Tensor:
        return plan_features(self.views.plans, self.views.layers.long())

    @cached_property
    def rays(self) -> Rays:
        return trace_views(self.views.cameras, self.views.plans, self.views.layers)

    @cached_property
    def aimed(self) -> Tensor:
        return rays_aimed(self.rays)

    @cached_property
    def evidence(self) -> Tensor:
        return recorded_evidence(self.views, self.rays, self.aimed, self.channels, self.dtype)

    @property
    def thick_evidence(self) -> Tensor:
        return thickened(self.evidence, self.views, self.rays)

    def evidence_of(self, volumes: Tensor, occupancy: Tensor) -> Tensor:
        """What these cameras would record of generated volumes, differentiably."""
        reached = transmittance(occupancy.float().movedim(0, -1), self.rays)
        return volumes * seen_share(reached[:-1], self.rays, self.aimed).to(volumes.dtype)


def mirrored(views: Views, flip: Tensor) -> Views:
    """The views where `flip` holds, as they would be if their rooms were mirrored in X."""
    width = views.extents()[:, 0]
    columns = torch.arange(views.plans.shape[1], device=flip.device)
    sources = torch.where(flip[:, None] & (columns < width[:, None]), width[:, None] - 1 - columns, columns)
    cameras = views.cameras.clone()
    cameras[:, 0] = torch.where(flip, width - cameras[:, 0], cameras[:, 0])
    cameras[:, 3] = torch.where(flip, 180 - cameras[:, 3], cameras[:, 3])
    depths, labels = (torch.where(flip[:, None, None], a.flip(2), a) for a in (views.depths, views.labels))
    return Views(depths, labels, cameras, views.plans.take_along_dim(sources[..., None], 1), views.layers)


class Sampler:
    """Draws with replacement, so its only state is the random generator that it is given."""

    def __init__(self, view_set: ViewSet, device: torch.device, dtype: torch.dtype = torch.float32) -> None:
        self.views, self.subject, self.device, self.dtype = view_set.training, view_set.subject, device, dtype
        self.size_class = self.views.size_classes()
        self.members = self.size_class.argsort(stable=True).split(self.size_class.bincount().tolist())

    def draw(self, count: int, random: torch.Generator) -> Batch:
        """Half are mirrored, and half hide their openings, so that a model works with and without them."""
        members = self.members[self.size_class[torch.randint(len(self.views), (), generator=random)]]
        views = self.views[members[torch.randint(len(members), (count,), generator=random)]].cropped()
        flip, hide = torch.rand(2, count, generator=random) < 0.5
        views = (views if self.subject.handed else mirrored(views, flip)).without_openings(hide)
        return Batch(views.to(self.device), 1 + len(self.subject.classes), self.dtype)
