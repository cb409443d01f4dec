"""Which voxels of a design are shown, in what colour, and which one a ray meets."""

import colorsys
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from app.render.voxel_mesh import palette
from engine.design import Design
from engine.tables.classes import label_and_kind
from engine.voxels.volume import EMPTY, LARGE_GRID, Frame, Sketch, Volume

Cell = tuple[int, int, int]
Colouring = Literal["class", "instance", "confidence"]

SPECK_COLOUR = (130, 130, 130)
LEAST_CONFIDENCE = 0.4
CONFIDENCE_RAMP = np.array([(214, 72, 56), (244, 196, 86), (120, 190, 160), (31, 110, 140)])  # unsure to sure


@dataclass(frozen=True)
class VoxelOptions:
    colouring: Colouring = "class"
    hidden: frozenset[str] = frozenset()
    layers: int = LARGE_GRID[2]  # the height slice: how many to show, from the floor
    specks: bool = False
    sketch: bool = False


def ramp(shares: NDArray[np.floating], stops: NDArray[np.integer]) -> NDArray[np.uint8]:
    places = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(shares, places, channel) for channel in stops.T], -1).astype(np.uint8)


def coloured_voxels(design: Design, options: VoxelOptions) -> tuple[NDArray[np.bool_], NDArray[np.uint8]]:
    """A mask [X, Y, Z] and colours [X, Y, Z, 3]."""
    volume, retrieval = design.volume, design.retrieval
    assert volume and retrieval
    shown = np.array([False, *(name not in options.hidden for name in volume.classes)])[volume.labels]
    shown[:, :, options.layers :] = False
    for speck in () if options.specks else retrieval.specks:
        shown[tuple(speck.voxels.T)] = False
    if options.colouring == "confidence":
        return shown, ramp(
            (volume.probabilities.max(-1) - LEAST_CONFIDENCE) / (1 - LEAST_CONFIDENCE), CONFIDENCE_RAMP
        )
    if options.colouring == "class":
        return shown, palette(volume.classes)[volume.labels]
    colours = np.full((*shown.shape, 3), SPECK_COLOUR, np.uint8)
    for number, instance in enumerate(retrieval.instances):
        hue = number * 0.618 % 1  # the golden ratio keeps neighbours apart
        colours[tuple(instance.voxels.T)] = np.multiply(
            colorsys.hsv_to_rgb(hue, 0.55, 0.9 - number % 2 * 0.15), 255
        )
    return shown, colours


def shown_sketch(volume: Volume, options: VoxelOptions) -> Sketch:
    """The boxes of the classes on show, cut off at the height slice as the voxels are."""
    return tuple(
        box._replace(high=(*box.high[:2], min(box.high[2], options.layers)))
        for box in (volume.sketch if options.sketch else ())
        if label_and_kind(box.name)[0] not in options.hidden and box.low[2] < options.layers
    )


def class_counts(design: Design) -> dict[str, tuple[int, int]]:
    """The instances and the voxels of each class."""
    if not design.volume or not design.retrieval:
        return {}
    voxels = np.bincount(design.volume.labels.ravel(), minlength=len(design.volume.classes) + 1)
    labels = [instance.label for instance in design.retrieval.instances]
    return {
        name: (labels.count(name), int(n)) for name, n in zip(design.volume.classes, voxels[1:], strict=True)
    }


def voxel_on(frame: Frame, shown: NDArray[np.bool_], origin: NDArray, direction: NDArray) -> Cell | None:
    """The first shown voxel that a ray enters."""
    start, ahead = frame.to_grid([origin, origin + direction])
    step, cells = np.where(np.abs(ahead - start) < 1e-9, 1e-9, ahead - start), np.argwhere(shown)
    near, far = np.sort([(cells - start) / step, (cells + 1 - start) / step], 0)
    entries = np.where((near.max(1) <= far.min(1)) & (near.max(1) > 0), near.max(1), np.inf)
    if not np.isfinite(entries).any():
        return None
    x, y, z = cells[entries.argmin()].tolist()
    return x, y, z


def voxel_text(volume: Volume, cell: Cell) -> str:
    """Its likeliest kinds, or classes if the model knows no kinds."""
    volume = volume.by_kind or volume
    chances = volume.probabilities[cell]
    names = [name.replace("_", " ") for name in volume.classes]
    names.insert(EMPTY, "empty")
    likeliest = [f"{names[i]} {chances[i]:.0%}" for i in np.argsort(-chances)[:3] if chances[i] >= 0.005]
    return f"Voxel {cell[0]}, {cell[1]}, {cell[2]}:  " + "  ·  ".join(likeliest)
