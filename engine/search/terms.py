"""Differentiable costs of a batch of volumes. Lower is better; 1 is about one spoiled piece."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import shapely
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor
from torch.nn import functional

from engine.geometry.footprints import zone_of
from engine.networks.drawing import RoomSampler
from engine.projection import IMAGE_SIZE, project, resampled, trace
from engine.rules.faults import MOST_HIDDEN, WINDOW_DEPTH
from engine.scene import Piece
from engine.tables.classes import rule_for
from engine.tables.reading import plain_name
from engine.view import View
from engine.voxels.volume import EMPTY, Frame

SHELL = {"empty", "wall", "floor", "ceiling", "door", "window"}  # where a ray leaves the room


class Drawn:
    """Volumes [B, X, Y, 1 + C, Z], with the summaries that several terms share."""

    def __init__(self, probabilities: Tensor) -> None:
        self.probabilities = probabilities

    @cached_property
    def plans(self) -> Tensor:
        """[B, C, X, Y]: each class seen from above."""
        return self.probabilities.amax(-1)[..., 1:].permute(0, 3, 1, 2).contiguous()

    @cached_property
    def areas(self) -> Tensor:
        """[B, C] in cells."""
        return self.plans.sum((2, 3))

    @cached_property
    def blobs(self) -> Tensor:
        """[B, C]: a soft count of each class's separate patches, as cells - edges + squares (Euler)."""
        plans = self.plans
        along_x = torch.minimum(plans[:, :, 1:], plans[:, :, :-1])
        along_y = torch.minimum(plans[..., 1:], plans[..., :-1])
        squares = torch.minimum(along_x[..., 1:], along_x[..., :-1])
        return self.areas - along_x.sum((2, 3)) - along_y.sum((2, 3)) + squares.sum((2, 3))

    def area(self, channel: int, layer: int) -> Tensor:
        """[B] in cells: of one channel, from a layer up."""
        if not layer:
            return self.areas[:, channel - 1]
        highest = self.probabilities.shape[-1] - 1
        return self.probabilities[:, :, :, channel, min(layer, highest) :].amax(-1).sum((1, 2))

    def pieces(self, units: Tensor) -> Tensor:
        """[B, C]: about how many pieces it will give, if one covers `units` [C] cells. A speck is none."""
        return torch.minimum(self.blobs, 1.3 * self.areas / units).relu()

    def within(self, voxels: Tensor) -> Tensor:
        """[B, N, 1 + C]: each channel's probability at the N `voxels` [N, 3]."""
        x, y, z = voxels.unbind(1)
        return self.probabilities.transpose(-1, -2)[:, x, y, z]


Term = Callable[[Drawn], Tensor]


def cells_under(piece: Piece, frame: Frame, margin: float = 0.0) -> NDArray[np.bool_]:
    """[X, Y]. A thin piece gets the row of cells that it lies in."""
    reach = max(margin, max(frame.pitch[:2]) * 0.55 - min(piece.size[:2]) / 2)
    return shapely.contains_xy(piece.polygon.buffer(reach, join_style="mitre"), *frame.centres)


def voxels_of(piece: Piece, sampler: RoomSampler) -> Tensor:
    """[N, 3]: indices of the room's voxels in a piece's box."""
    frame = sampler.frame
    first = min(max(round(piece.bottom / frame.stride), 0), frame.shape[2] - 1)
    mask = np.zeros(frame.shape, bool)
    mask[..., first : max(round(piece.top / frame.stride), first + 1)] = True
    mask &= (cells_under(piece, frame) & (sampler.plan(None) > 0))[..., None]
    return torch.from_numpy(np.argwhere(mask)).to(sampler.model.device)


def _tensor(values: ArrayLike, sampler: RoomSampler) -> Tensor:
    return torch.tensor(np.asarray(values), dtype=torch.float32, device=sampler.model.device)


def tidiness(drawn: Drawn) -> Tensor:
    """Undecided cells and dented outlines, which retrieval has no model for."""
    plans = drawn.plans
    doubt = (plans * (1 - plans)).sum((1, 2, 3))
    filled = 4 * functional.avg_pool2d(plans, 2, 1)
    dents = (1 - 2 * (filled - 3).abs()).relu().sum((1, 2, 3))  # three cells of a square of four
    return (doubt + dents) * 0.75 / drawn.areas.sum(1).clamp_min(1).sqrt()


def fullness(units: Tensor, usual: Tensor, aim: float | None) -> Term:
    """A reward for pieces, up to each class's `usual`, which fades beyond `aim` so that none is crammed."""

    def cost(drawn: Drawn) -> Tensor:
        surplus = (drawn.pieces(units) - usual).relu().sum(1)
        pieces = drawn.pieces(units).sum(1) - surplus
        return 1.5 * surplus + (4 * functional.softplus(1.1 * aim - pieces) / aim if aim else -0.15 * pieces)

    return cost


def inventory(wanted: Tensor, units: Tensor, usual: Tensor, weights: Tensor) -> Term:
    """Other numbers of pieces than are `wanted` of each class. A first piece counts most, as does a lack."""

    def amounts(pieces: Tensor) -> Tensor:
        pieces = pieces.minimum(usual)
        return (2 * pieces - 0.5).clamp(0, 1) + 0.7 * (pieces - 1).clamp(0, 3)

    def cost(drawn: Drawn) -> Tensor:
        more = amounts(drawn.pieces(units)) - amounts(wanted)
        return (1.3 * more.relu() + 2 * (-more).relu()) @ weights

    return cost


def at_least(channel: int, area: float, weight: float, layer: int = 0) -> Term:
    """The logarithm keeps a gradient where the class is all but absent."""
    return lambda drawn: weight * (np.log(area) - drawn.area(channel, layer).clamp_min(1e-6).log()).relu()


def apart(channel: int, count: int, weight: float) -> Term:
    """Separate blobs: by area alone, one wide picture would do for two."""
    return lambda drawn: weight * (count - drawn.blobs[:, channel - 1]).relu() / count


def some(channel: int, area: float, weight: float, layer: int = 0) -> Term:
    """A preference for a class, which costs no more than `weight` to go without."""
    return lambda drawn: weight * (1 - drawn.area(channel, layer) / area).relu()


def at_most(channel: int, area: float, unit: float, weight: float) -> Term:
    """More than `area` cells of a class, of which one piece covers `unit`."""
    return lambda drawn: weight * ((drawn.areas[:, channel - 1] - area).relu() / unit * 2).log1p()


def clear_doors(sampler: RoomSampler) -> Term:
    """Anything solid in the space that doors need."""
    zones = [voxels_of(zone_of(door, door.clearance), sampler) for door in sampler.room.doorways]
    voxels = torch.cat(zones)
    cube = float(np.prod(sampler.frame.pitch))
    return lambda drawn: ((1 - drawn.within(voxels)[..., EMPTY]).sum(1) * cube / 0.08).log1p()


def clear_windows(sampler: RoomSampler) -> Term:
    """Nothing tall before a window, and whatever belongs at windows nowhere else."""
    dressing = _tensor([rule_for(label).at_window for label in sampler.model.card.classes], sampler)
    windows = sampler.room.windows
    zones = [voxels_of(zone_of(window, WINDOW_DEPTH), sampler) for window in windows]
    near = np.zeros(sampler.frame.shape[:2], bool)
    for window in windows:
        near |= cells_under(zone_of(window, 0.05), sampler.frame, margin=0.6)  # curtains reach past its ends
    elsewhere = _tensor(~near, sampler) * dressing[:, None, None] * sampler.frame.stride

    def cost(drawn: Drawn) -> Tensor:
        total = 0.7 * (drawn.plans * elsewhere).sum((1, 2, 3)).log1p()
        for voxels in filter(len, zones):
            hidden = (drawn.within(voxels)[..., 1:] @ (1 - dressing)).mean(1)
            total = total + (4 * (hidden - MOST_HIDDEN / 3).relu()).log1p()
        return total

    return cost


def around(piece: Piece, sampler: RoomSampler) -> Term:
    """The volume draws a kept piece where it stands, so that what belongs with it comes near."""
    classes, voxels = sampler.model.card.classes, voxels_of(piece, sampler)
    if not len(voxels):
        return lambda drawn: torch.zeros_like(drawn.areas[:, 0])
    cells = _tensor(cells_under(piece, sampler.frame) & (sampler.plan(None) > 0), sampler)
    weight = float(np.clip(piece.polygon.area, 0.15, 3.0))
    own = classes.index(piece.label) + 1 if piece.label in classes else EMPTY
    allowed = {piece.label, *piece.rule.nests_in}
    clashes = (label not in allowed and piece.label not in rule_for(label).nests_in for label in classes)
    clashing = _tensor([False, *clashes], sampler)

    def cost(drawn: Drawn) -> Tensor:
        clash = (drawn.within(voxels) @ clashing).mean(1)
        if own == EMPTY:
            return 3 * weight * clash
        covered = (drawn.plans[:, own - 1] * cells).sum((1, 2)) / cells.sum()
        return weight * (3 * clash + 2 * (1 - covered))

    return cost


def nowhere_else(label: str, kept: Sequence[Piece], sampler: RoomSampler) -> Term:
    """None of a class outside its kept pieces: it would be dropped, and leave a hole."""
    channel = sampler.model.card.classes.index(label) + 1
    taken = np.any([cells_under(piece, sampler.frame) for piece in kept], 0)
    elsewhere = _tensor(~taken * np.prod(sampler.frame.pitch[:2]), sampler)  # square metres
    return lambda drawn: 2 * (drawn.plans[:, channel - 1] * elsewhere).sum((1, 2))


def agreement(view: View, sampler: RoomSampler) -> Term:
    """How far the volume's projection is from a view, with small classes counting nearly as much as big."""
    height, width = view.depth.shape
    scale = min(1.0, np.sqrt(np.prod(IMAGE_SIZE) / (width * height)))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    depth = _tensor(resampled(view.depth, size[::-1]).ravel(), sampler)
    seen = resampled(view_channels(view, sampler.model.card.classes), size[::-1]).ravel()
    shares = np.where(seen >= 0, 1 / np.sqrt(np.bincount(seen + 1)[seen + 1]), 0)
    weights = _tensor(shares / max(shares.sum(), 1e-9), sampler)
    channels = _tensor(seen.clip(0), sampler).long()
    frame, device = sampler.frame, sampler.model.device
    plan = torch.from_numpy(sampler.plan(None))[None].to(device)
    rays = trace(view.camera.in_grid(frame)[None].to(device), plan, frame.shape[2], frame.pitch, size=size)

    def cost(drawn: Drawn) -> Tensor:
        costs = []
        for volume in drawn.probabilities.transpose(-1, -2):
            depths, labels = project(volume[None], rays)
            right = labels.flatten(0, 2).gather(1, channels[:, None])[:, 0]
            off = ((depths.flatten() - depth).abs() * (depth > 0)).clamp_max(2)
            costs.append(((off - (right + 0.02).log()) * weights).sum())
        return 10 * torch.stack(costs)

    return cost


def view_channels(view: View, classes: Sequence[str]) -> NDArray[np.int64]:
    """The view's labels as a model's channels; -1 for a class that the model lacks."""
    known = dict.fromkeys(SHELL, EMPTY) | {plain_name(label): i for i, label in enumerate(classes, 1)}
    return np.array([EMPTY, *(known.get(plain_name(label), -1) for label in view.classes)])[view.labels]
