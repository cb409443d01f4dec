"""Run the generator for a room in any of its eight turns and mirrors.

A model learns rooms that face one way. Orientation `o` says how its volume is put into the room: mirrored
along the grid's X axis if `o >= 4`, then turned anticlockwise by `o % 4` quarters.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import cos, pi, sin

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import InputError
from engine.networks.model_file import LayoutModel
from engine.room import Opening, Room
from engine.scene import Draw
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import Volume

ORIENTATIONS = 8


def to_room(cells: Tensor, orientation: int) -> Tensor:
    """[X, Y, ...] from the model's orientation to the room's."""
    cells = cells.flip(0) if orientation >= 4 else cells
    return cells.rot90(orientation % 4, (0, 1)) if orientation % 4 else cells


def to_model(cells: Tensor, orientation: int) -> Tensor:
    """The inverse of `to_room`."""
    cells = cells.rot90(-(orientation % 4), (0, 1))
    return cells.flip(0) if orientation >= 4 else cells


def turned(orientation: int, quarter_turns: int, mirror: bool) -> int:
    """The orientation of a layout after it is mirrored, if asked, and then turned."""
    mirrored, turns = divmod(orientation, 4)
    return 4 * (mirrored ^ mirror) + ((-turns if mirror else turns) + quarter_turns) % 4


def as_latent(values: NDArray[np.floating] | Tensor) -> tuple[float, ...]:
    """Rounded, so that a scene file holds it briefly and exactly."""
    return tuple(round(value, 4) for value in values.tolist())


def varied(latent: Sequence[float], noise: NDArray[np.float64], strength: float) -> tuple[float, ...]:
    """A quarter circle from `latent` to `noise`: every point on it is as likely a latent as its ends."""
    return as_latent(cos(strength * pi / 2) * np.array(latent) + sin(strength * pi / 2) * noise)


class RoomSampler:
    """A model and the grid of one room."""

    def __init__(self, model: LayoutModel, room: Room) -> None:
        self.model, self.room = model, room
        self.frame = frame_for(room, model.card.stride, highest=model.card.heights[1], grid=model.card.grid)
        self._plans: dict[tuple[Opening, ...] | None, NDArray[np.uint8]] = {}

    def plan(self, openings: tuple[Opening, ...] | None) -> NDArray[np.uint8]:
        if openings not in self._plans:
            self._plans[openings] = floor_plan(replace(self.room, openings=openings), self.frame)
        return self._plans[openings]

    def latents(self, draws: Sequence[Draw]) -> Tensor:
        return torch.tensor([draw.latent for draw in draws], device=self.model.device)

    def probabilities(self, draws: Sequence[Draw], latents: Tensor | None = None) -> Tensor:
        """[B, X, Y, 1 + C, Z] in the room's grid; differentiable in `latents`, if given for the draws'."""
        latents = self.latents(draws) if latents is None else latents
        plans = [to_model(torch.from_numpy(self.plan(d.openings)), d.orientation) for d in draws]
        volumes = {}
        for shape in dict.fromkeys(plan.shape for plan in plans):  # a quarter turn swaps the sides
            rows = [row for row, plan in enumerate(plans) if plan.shape == shape]
            drawn = self.model.probabilities(
                latents[rows], torch.stack([plans[row] for row in rows]), self.frame.shape[2]
            )
            for row, volume in zip(rows, drawn.transpose(-1, -2), strict=True):
                volumes[row] = to_room(volume, draws[row].orientation)
        return torch.stack([volumes[row] for row in range(len(draws))])

    def volume(self, probabilities: Tensor) -> Volume:
        """One row of `probabilities`."""
        array = probabilities.detach().transpose(-1, -2).contiguous().cpu().numpy()
        return Volume(array, self.model.card.classes, self.frame, self.plan(self.room.openings))


def volume_of(passes: Sequence[tuple[LayoutModel, Draw]], room: Room) -> Volume:
    """The weighted sum of what each model draws."""
    samplers = [RoomSampler(model, room) for model in dict.fromkeys(model for model, _ in passes)]
    if len({(sampler.model.card.classes, sampler.frame) for sampler in samplers}) > 1:
        raise InputError("Layout models that differ in their classes or their voxels cannot be blended.")
    parts = []
    for sampler in samplers:
        draws = [draw for model, draw in passes if model is sampler.model]
        drawn = sampler.probabilities(draws)
        parts.append(torch.tensordot(drawn.new_tensor([draw.weight for draw in draws]), drawn, 1))
    return samplers[0].volume(torch.stack(parts).sum(0))
