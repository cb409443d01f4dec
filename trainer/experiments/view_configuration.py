"""The paper's figure 3: how well do random views of different rooms add up to whole rooms?"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray

from engine.errors import InputError
from engine.io.files import write_atomically
from engine.projection import render_labels, trace
from engine.rules.room_check import side_lengths
from engine.voxels.volume import INSIDE, LARGE_GRID, Volume
from trainer.data.co_occurrence import LEAST_PIXELS, co_occurrence_map
from trainer.evaluation.plots import save
from trainer.importing.classes import choose_table
from trainer.importing.preparation import drawable
from trainer.importing.records import Layout, Options
from trainer.importing.sources.layouts import open_source
from trainer.synth.rooms import sample_room
from trainer.synth.voxelise import voxelise

VIEW_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8)
ANGLES = (30, 50, 70, 90, 110, 130, 150, 180)
SECTOR = 10  # degrees; a panorama is a ring of such strips
STRIP = (3, 96)  # pixels, which reach 70 degrees up and down
EYE = 1.5  # metres
COMBINATIONS = 20_000


@dataclass(frozen=True)
class HeatMap:
    rooms: int
    differences: NDArray[np.float64]  # [ANGLES, VIEW_COUNTS]

    @property
    def best(self) -> tuple[int, int]:
        """The number of views, and their angle."""
        row, column = divmod(int(self.differences.argmin()), len(VIEW_COUNTS))
        return VIEW_COUNTS[column], ANGLES[row]


def synthetic_volumes(room_type: str, count: int, rng: np.random.Generator) -> Iterator[Volume]:
    return (voxelise(sample_room(room_type, rng)) for _ in range(count))


def volumes_in(path: Path, room_type: str, count: int) -> Iterator[Volume]:
    """Of the scene files of that type, with the classes that `import layouts` would keep."""
    table = choose_table(None, "layouts", room_type)
    finds = (find for _, job in open_source(path, Options(room_type)).jobs for find in job())
    scenes = (find.scene for find in finds if isinstance(find, Layout))
    fitting = (scene for scene in scenes if max(side_lengths(scene.room)) <= LARGE_GRID[0] * table.stride)
    for scene in islice(fitting, count):
        merged = replace(scene, pieces=drawable(scene.pieces, table))
        yield voxelise(merged, classes=table.classes, stride=table.stride, any_yaw=True)


def panorama(volume: Volume) -> NDArray[np.int64]:
    """[strips, C]: the pixels of each class, seen from the free place nearest to the room's centre."""
    layers, floor = volume.frame.shape[2], np.argwhere(volume.plan & INSIDE)
    eye = min(EYE / volume.frame.stride, layers - 0.5)
    distances = np.linalg.norm(floor - floor.mean(0), axis=1)
    x, y = floor[np.lexsort((distances, volume.labels[*floor.T, int(eye)] > 0))[0]] + 0.5
    cameras = torch.tensor([[x, y, eye, yaw, 0, SECTOR] for yaw in range(0, 360, SECTOR)]).float()
    rays = trace(cameras, torch.tensor(volume.plan)[None], layers, (1.0, 1.0, 1.0), size=STRIP)
    strips = render_labels(torch.tensor(volume.labels), rays)[1].flatten(1).numpy()
    return np.array([np.bincount(strip, minlength=1 + len(volume.classes))[1:] for strip in strips])


def heat_map(volumes: Iterable[Volume], rng: np.random.Generator) -> HeatMap:
    """The mean squared difference between the rooms' co-occurrence map and that of combinations of views."""
    held, panoramas = [], []
    for volume in volumes:
        if (volume.plan & INSIDE).any():
            held.append(np.isin(np.arange(1, 1 + len(volume.classes)), volume.labels))
            panoramas.append(panorama(volume))
    if len(held) < 2:
        raise InputError(f"A heat map needs two or more furnished rooms of its type, not {len(held)}.")
    truth, pixels = co_occurrence_map(np.array(held)), np.array(panoramas, np.int16)
    differences = []
    for angle in ANGLES:
        views = sum((np.roll(pixels, -start, 1) for start in range(1, angle // SECTOR)), pixels)
        seen = (views >= LEAST_PIXELS).reshape(-1, pixels.shape[2])
        drawn = seen[rng.integers(len(seen), size=(max(VIEW_COUNTS), COMBINATIONS))]
        maps = (co_occurrence_map(drawn[:count].max(0)) for count in VIEW_COUNTS)
        differences.append([np.square(found - truth).mean() for found in maps])
    return HeatMap(len(held), np.array(differences))


def write_heat_map(path: Path, found: HeatMap) -> None:
    """A picture, and its numbers as JSON beside it."""
    figure = Figure(figsize=(6.4, 4.6), layout="constrained")
    panel, shown = figure.subplots(), found.differences.clip(1e-4)
    scale = LogNorm(shown.min(), shown.max())
    panel.imshow(shown, cmap="turbo", norm=scale, aspect="auto")
    for (row, column), value in np.ndenumerate(shown):
        colour = "black" if 0.2 < float(scale(value)) < 0.8 else "white"
        panel.text(column, row, f"{100 * value:.2f}", ha="center", va="center", fontsize=8, color=colour)
    panel.set_xticks(range(len(VIEW_COUNTS)), map(str, VIEW_COUNTS))
    panel.set_yticks(range(len(ANGLES)), [f"{angle}°" for angle in ANGLES])
    panel.set(xlabel="views in a combination", ylabel="angle of each view")
    panel.set_title(f"Mean squared co-occurrence difference × 100, {found.rooms} rooms", fontsize=11)
    save(figure, path)
    numbers = {"rooms": found.rooms, "views": VIEW_COUNTS, "angles": ANGLES}
    text = json.dumps(numbers | {"differences": found.differences.round(6).tolist()})
    write_atomically(path.with_suffix(".json"), text.encode())
