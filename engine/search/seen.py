"""A given view in a room's grid: the pieces that it shows, and how well a volume agrees with it."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from engine.networks.conditions import Need
from engine.networks.drawing import RoomSampler
from engine.networks.kind_facts import SKETCHED
from engine.networks.lifting import LONGEST, lift
from engine.networks.planner import Planner, heights_between, spans_between
from engine.networks.sightings import Sightings
from engine.projection import IMAGE_SIZE, project, resampled, trace
from engine.tables.classes import label_and_kind
from engine.tables.reading import plain_name
from engine.view import View
from engine.voxels.volume import EMPTY, Volume

SHELL = {"empty", "wall", "floor", "ceiling", "door", "window"}  # where a ray leaves the room
INTO_THE_SURFACE = 0.15  # voxels, as a measured depth may fall just short of its voxel
DETAIL = 4  # times the pixels of a training view


class SeenRoom:
    def __init__(self, view: View, sampler: RoomSampler) -> None:
        height, width = view.depth.shape
        scale = min(1.0, np.sqrt(DETAIL * np.prod(IMAGE_SIZE) / (width * height)))
        size, frame = (max(1, round(width * scale)), max(1, round(height * scale))), sampler.frame
        self.sampler, self.plan = sampler, torch.from_numpy(sampler.plan(None))[None]
        self.depth = torch.tensor(resampled(view.depth, size[::-1]).ravel())
        self.channels = torch.tensor(resampled(view_channels(view, sampler.classes), size[::-1]).ravel())
        camera, layers = view.camera.in_grid(frame)[None], sampler.model.card.grid[2]
        self.rays = trace(camera, self.plan, frame.shape[2], frame.pitch, size=size, height=layers)

    def disagreement(self, volume: Volume) -> float:
        """0 if the volume's projection is the view. Small classes count nearly as much as large ones."""
        above = self.rays.shape[3] - volume.frame.shape[2]
        padded = torch.nn.functional.pad(torch.tensor(volume.probabilities), (0, 0, 0, above))
        depths, labels = project(padded[None], self.rays)
        right = labels.flatten(0, 2).gather(1, self.channels.clamp_min(0)[:, None])[:, 0]
        off = ((depths.flatten() - self.depth).abs() * (self.depth > 0)).clamp_max(2)
        weights = (self.channels >= 0) / (self.channels + 1).bincount()[self.channels + 1].sqrt()
        return float(10 * ((off - (right + 0.02).log()) * weights).sum() / weights.sum().clamp_min(1e-9))

    @torch.no_grad()
    def pieces(self, planner: Planner) -> tuple[list[Need], NDArray[np.bool_]]:
        """The pieces that it shows, and for each kind the cells [K, X, Y] on which it would show one."""
        facts, classes, frame = planner.facts, self.sampler.classes, self.sampler.frame
        labels = [label_and_kind(name)[0] for name in self.sampler.model.card.classes]
        planned = (facts.added & (facts.channel == SKETCHED)).tolist()
        kinds = [[k for k, own in enumerate(labels) if own == label and planned[k]] for label in classes]
        hollow = np.array([facts.hollow[some].any(0).tolist() for some in kinds])
        longest = np.array([np.max(facts.longest[some].cpu().numpy(), 0, initial=0) for some in kinds])
        depths, layers = (
            (self.depth + INTO_THE_SURFACE * frame.stride) * (self.depth > 0),
            torch.tensor(frame.shape[2:]),
        )
        seen = Sightings.of(self.rays, depths[None], self.channels[None], self.plan, layers, len(classes))
        pieces = torch.from_numpy(lift(seen, hollow, longest)[0]).long()
        pieces = pieces[pieces[:, 0] >= 0]
        device = planner.kind_odds.device
        needs = [
            Need(
                (max(zip(self._fits(planner, piece[1:].to(device), some), some, strict=True))[1],),
                bounds=piece[1:],
            )
            for piece in pieces
            for some in [kinds[piece[0]]]
        ]
        in_sight = facts.in_sight(torch.from_numpy(seen.reached).int().to(device), layers.to(device))
        return needs, in_sight[0].cpu().numpy() > 0

    def _fits(self, planner: Planner, bounds: torch.Tensor, kinds: list[int]) -> Iterator[float]:
        """A view names only classes, so each kind's odds of a box within the bounds decide among them."""
        layout = planner.empty(self.plan.to(bounds.device), bounds.new_tensor(self.sampler.frame.shape[2:]))
        along_x, along_y = (
            spans_between(bounds[None], axis, self.plan.shape[1 + axis])[0] for axis in (0, 1)
        )
        x, y = (along_x.any(1)[:, None] & along_y.any(1)).nonzero().unbind(1)
        features, _ = planner.read(layout.cells[0, x, y])
        allowed = (along_x[x, :, None] & along_y[y, None]).view(-1, LONGEST**2)
        for kind in kinds:
            rows = torch.full_like(x, kind)
            sizes, hidden = planner.size_logits(features, layout.walls[0, x, y], rows)
            sizes, size = sizes.masked_fill(~allowed, -1e4).max(1)
            heights = planner.height_logits(hidden, rows, size, layout.layers.expand_as(x))
            yield float(
                (sizes + heights.masked_fill(~heights_between(bounds[None]), -1e4).logsumexp(1)).max()
            )


def view_channels(view: View, classes: Sequence[str]) -> NDArray[np.int64]:
    """The view's labels as a volume's channels; -1 for a class that it lacks."""
    known = dict.fromkeys(SHELL, EMPTY) | {plain_name(label): i for i, label in enumerate(classes, 1)}
    names = map(plain_name, view.classes)
    return np.array([EMPTY, *(known.get(n, known.get(label_and_kind(n)[0], -1)) for n in names)])[view.labels]
