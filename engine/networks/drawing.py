"""Run the generator for a room in any of its eight turns and mirrors.

Orientation `o` says how a latent's layout is put into the room: mirrored along the grid's X axis if `o >= 4`,
then turned anticlockwise by `o % 4` quarters.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from math import cos, pi, sin

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import InputError
from engine.networks.conditions import Brief, Need, Placed, Plan
from engine.networks.model_file import LayoutModel
from engine.networks.sketching import Sketcher
from engine.room import Opening, Room
from engine.scene import Draw
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import EMPTY, Sketch, SketchBox, Volume

ORIENTATIONS = 8
Openings = tuple[Opening, ...] | None
Leaning = tuple[str, Plan, float]  # a kind, a box that it prefers, and a weight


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


def leaning_to(volume: Volume, orientation: int = 0) -> tuple[Leaning, ...]:
    """To its sketch in an orientation; to nothing if an oblong grid would have to turn by a quarter."""
    nx, ny, _ = volume.frame.shape
    if orientation % 2 and nx != ny:
        return ()
    leanings = []
    for name, (x0, y0, _), (x1, y1, _) in volume.sketch:
        cells = torch.zeros(nx, ny, dtype=torch.bool)
        cells[x0:x1, y0:y1] = True
        at = to_room(cells, orientation).nonzero()
        leanings.append((name, (*at.amin(0).tolist(), *(at.amax(0) + 1).tolist()), 1.0))
    return tuple(leanings)


def as_latent(values: NDArray[np.floating] | Tensor) -> tuple[float, ...]:
    """Rounded, so that a scene file holds it briefly and exactly."""
    return tuple(round(value, 4) for value in values.tolist())


def varied(latent: Sequence[float], noise: NDArray[np.float64], strength: float) -> tuple[float, ...]:
    """A quarter circle from `latent` to `noise`: every point on it is as likely a latent as its ends."""
    return as_latent(cos(strength * pi / 2) * np.array(latent) + sin(strength * pi / 2) * noise)


class RoomSampler:
    """A model and the grid of one room. Set `brief` before it sketches."""

    def __init__(self, model: LayoutModel, room: Room) -> None:
        self.model, self.room, self.classes, self.brief = model, room, model.labels, Brief()
        self.frame = frame_for(room, model.card.stride, highest=model.card.heights[1], grid=model.card.grid)
        self._plans: dict[Openings, NDArray[np.uint8]] = {}
        self._sketchers: dict[tuple[Openings, Brief], Sketcher] = {}

    def plan(self, openings: Openings) -> NDArray[np.uint8]:
        if openings not in self._plans:
            self._plans[openings] = floor_plan(replace(self.room, openings=openings), self.frame)
        return self._plans[openings]

    def sketched(
        self, draw: Draw, leanings: Sequence[Leaning] = (), *, partly: bool = False, spread: bool = True
    ) -> Draw:
        """With a sketch, if its model has a planner. One that it has and that suits the room is kept.

        A kind that `leanings` lack is unlikely, or with `partly` as likely as ever. Unless they are
        `spread`, the main pieces keep to likely places as others do.
        """
        if not self.model.generator.planner or self._placed(draw.sketch) is not None:
            return draw
        own, names = self.model.card.architecture.latent_size, self.model.card.classes
        sketcher = copy(self._sketcher(draw.openings))
        known = [(names.index(name), at, weight) for name, at, weight in leanings if name in names]
        if known and not partly:
            known += [
                (kind, (0.0,) * 4, 0.0) for kind in range(len(names)) if all(k != kind for k, *_ in known)
            ]
        sketcher.brief = replace(self.brief, leanings=known, main=self.brief.main * spread)
        with self._running():
            boxes = sketcher.sketch(np.array(draw.latent[own:]), draw.orientation)
        return replace(draw, sketch=tuple(SketchBox(names[kind], box[:3], box[3:]) for kind, box in boxes))

    def volume(self, draw: Draw) -> Volume:
        draw, plan = self.sketched(draw), torch.from_numpy(self.plan(draw.openings))
        boxes = self._placed(draw.sketch) if self.model.generator.planner else None
        orientation = draw.orientation if boxes is None else 0  # a sketch is in the room's own
        with self._running():
            drawn = self.model.probabilities(
                torch.tensor([draw.latent]),
                to_model(plan, orientation)[None],
                self.frame.shape[2],
                None if boxes is None else [boxes],
            )
            array = to_room(drawn[0], orientation).contiguous().cpu().numpy()
        volume = Volume(array, self.model.card.classes, self.frame, self.plan(self.room.openings))
        return (
            replace(volume, sketch=draw.sketch or ()).merged(self.classes)
            if self.model.knows_kinds
            else volume
        )

    def odds_of(self, need: Need) -> NDArray[np.float64]:
        """[X, Y]: the odds of each centre for it, as shares of the best."""
        with self._running():
            odds = self._sketcher(self.room.openings).odds_of(need)
        return odds / max(odds.max(), 1e-300)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """A planned model's steps are so small that more threads only spin, and bookkeeping counts."""
        before = torch.get_num_threads()
        torch.set_num_threads(1 if self.model.generator.planner else before)
        try:
            with torch.inference_mode(self.model.device.type == "cpu"), torch.no_grad():
                yield
        finally:
            torch.set_num_threads(before)

    def _sketcher(self, openings: Openings) -> Sketcher:
        planner = self.model.generator.planner
        assert planner
        if (key := (openings, self.brief)) not in self._sketchers:
            with self._running():
                self._sketchers[key] = Sketcher(planner, self.plan(openings), self.frame.shape[2], self.brief)
        return self._sketchers[key]

    def _placed(self, sketch: Sketch | None) -> list[Placed] | None:
        """None unless it is a sketch of this model's, within this room's grid."""
        names = self.model.card.classes
        if sketch is None or not all(
            box.name in names and np.less_equal(box.high, self.frame.shape).all() for box in sketch
        ):
            return None
        return [(names.index(box.name), (*box.low, *box.high)) for box in sketch]


def cross_faded(parts: Sequence[tuple[Volume, float]]) -> Volume:
    """The weighted sum of some volumes of one room."""
    if len(parts) == 1:
        return parts[0][0]
    if len({volume.frame for volume, _ in parts}) > 1:
        raise InputError("Layout models that differ in their voxels cannot be blended.")
    classes = tuple(dict.fromkeys(name for volume, _ in parts for name in volume.classes))
    total = np.zeros((*parts[0][0].frame.shape, 1 + len(classes)), np.float32)
    for volume, weight in parts:
        total[..., [EMPTY, *(1 + classes.index(name) for name in volume.classes)]] += (
            weight * volume.probabilities
        )
    return Volume(total, classes, parts[0][0].frame, parts[0][0].plan)
