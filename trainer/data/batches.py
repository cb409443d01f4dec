"""Batches of views whose rooms are alike in size, so that little work goes on padding."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from engine.networks.kind_facts import SKETCHED
from engine.networks.plan_features import plan_features
from engine.networks.planned_generator import sketched_voxels
from engine.projection import Rays, transmittance
from trainer.data.evidence import rays_aimed, recorded_evidence, seen_share, thickened
from trainer.data.photography import trace_views
from trainer.data.view_set import Views, ViewSet

UNSEEN_WEIGHT = 0.05  # of a voxel in a box that no ray came near, against 1 for one that was seen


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


@dataclass(frozen=True)
class SketchedBatch(Batch):
    """Its labels are a `SketchGenerator`'s channels, and its features are `sketch_features`."""

    sketch: Tensor = field(default_factory=Tensor)

    @cached_property
    def features(self) -> Tensor:
        return self.sketch

    @property
    def thick_evidence(self) -> Tensor:
        """Only the sketch's boxes are guessed to go on behind what was seen."""
        evidence, boxes = super().thick_evidence, sketched_voxels(self.sketch)
        evidence[SKETCHED] = (evidence[SKETCHED] + UNSEEN_WEIGHT * (evidence.amax(0) == 0)) * boxes
        return evidence


@dataclass(frozen=True)
class LiftedViews(Views):
    """Views with what a planner learns from."""

    pieces: Tensor  # int8 [N, MOST_SEEN, 13], as `lift` gives them
    reached: Tensor  # int32 [N, X, Y], as in `Sightings`

    def cropped(self) -> Self:
        views = super().cropped()
        return replace(views, reached=self.reached[:, : views.plans.shape[1], : views.plans.shape[2]])

    def mirrored(self, flip: Tensor) -> Self:
        pieces = self.pieces.clone()
        pieces[..., [4, 1, 10, 7]] = self.extents()[:, :1, None].to(pieces) - self.pieces[..., 1::3]
        pieces = torch.where(flip[:, None, None], pieces, self.pieces)
        return replace(super().mirrored(flip), pieces=pieces, reached=self._flipped(self.reached, flip))

    def transposed(self) -> Self:
        pieces = self.pieces.clone()
        pieces[..., 1::3], pieces[..., 2::3] = self.pieces[..., 2::3], self.pieces[..., 1::3]
        return replace(super().transposed(), pieces=pieces, reached=self.reached.mT)


class Sampler:
    """Draws with replacement, so its only state is the random generator that it is given."""

    def __init__(self, view_set: ViewSet, device: torch.device, dtype: torch.dtype = torch.float32) -> None:
        self.views, self.subject, self.device, self.dtype = view_set.training, view_set.subject, device, dtype
        self.size_class = self.views.size_classes()
        self.members = self.size_class.argsort(stable=True).split(self.size_class.bincount().tolist())

    def draw(self, count: int, random: torch.Generator) -> Batch:
        """Half are mirrored, and half hide their openings, so that a model works with and without them."""
        views, (flip, hide) = self._alike(count, random), torch.rand(2, count, generator=random) < 0.5
        views = (views if self.subject.handed else views.mirrored(flip)).without_openings(hide)
        return Batch(views.to(self.device), 1 + len(self.subject.classes), self.dtype)

    def draw_turned(self, count: int, random: torch.Generator) -> Views:
        """In all eight orientations. A quarter hide their openings."""
        views, (first, second, hide) = self._alike(count, random), torch.rand(3, count, generator=random)
        views = views.mirrored(first < 0.5).transposed().mirrored(second < 0.5)
        views = views.transposed() if torch.rand((), generator=random) < 0.5 else views
        return views.without_openings(hide < 0.25).to(self.device)

    def _alike(self, count: int, random: torch.Generator) -> Views:
        members = self.members[self.size_class[torch.randint(len(self.views), (), generator=random)]]
        return self.views[members[torch.randint(len(members), (count,), generator=random)]].cropped()
