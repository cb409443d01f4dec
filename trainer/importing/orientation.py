"""Turn rooms alike: the main piece backs onto y = 0. A generator learns one orientation far faster."""

import numpy as np

from engine.volume import INSIDE
from trainer.importing.classes import ClassTable
from trainer.importing.records import Floats
from trainer.importing.voxels import Labels

LEAST_VOLUME = 0.05  # cubic metres of the main piece that tell where it stands
NEAR_WALL = 0.4  # metres


def quarter_turns(labels: Labels, plan: Labels, cameras: Floats, table: ClassTable, stride: float) -> int:
    """How many, counter-clockwise. Where no camera saw the main piece, it is taken to be behind them."""
    if not table.main:
        return 0
    main = np.isin(labels, [table.classes.index(name) + 1 for name in table.main])
    if main.sum() * stride**3 < LEAST_VOLUME:
        return max(range(4), key=lambda turns: np.sin(np.radians(cameras[:, 3] + 90 * turns)).sum())
    inside = (plan & INSIDE).astype(bool)
    turned = [(np.rot90(main, turns), np.rot90(inside, turns)) for turns in range(4)]
    contact = np.array([_contact(piece, floor, stride) for piece, floor in turned])
    scores = contact / max(contact.max(), 1e-9)
    if table.has_back:
        # A bed in a corner touches two walls, and a sofa may touch none.
        scores = np.minimum(scores, 0.4) + [_lean(piece) for piece, _ in turned] + 0.01 * scores
    return int(scores.argmax())


def _contact(piece: np.ndarray, inside: np.ndarray, stride: float) -> float:
    """How much of it stands close before a wall that faces +Y."""
    rows = np.arange(1, inside.shape[1] + 1)
    gaps = (rows - np.maximum.accumulate(rows * ~inside, axis=1) - 1).clip(0) * stride
    return float((piece.sum(2) * np.exp(-gaps / NEAR_WALL)).sum())


def _lean(piece: np.ndarray) -> float:
    """From -1 to 1: how far towards -Y its parts that rise above the rest are."""
    tops = (piece * np.arange(1, piece.shape[2] + 1)).max(2)
    _, y = np.nonzero(tops)
    rises = (tops[tops > 0] - np.percentile(tops[tops > 0], 40)).clip(0) ** 2
    if not rises.any():
        return 0.0
    return float(((y.min() + y.max()) / 2 - np.average(y, weights=rises)) / (np.ptp(y) + 1) * 2)


def turn_cameras(cameras: Floats, shape: tuple[int, ...], turns: int) -> Floats:
    """Cameras [N, 6] in a grid of `shape`, after `np.rot90` by `turns`."""
    cameras = cameras.copy()
    for turn in range(turns):
        cameras[:, :2] = np.column_stack([shape[1 - turn % 2] - cameras[:, 1], cameras[:, 0]])
    cameras[:, 3] = (cameras[:, 3] + 90 * turns + 180) % 360 - 180
    return cameras
