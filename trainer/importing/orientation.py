"""Turn rooms alike: the main piece backs onto y = 0. A generator learns one orientation far faster."""

import numpy as np
from scipy.spatial.transform import Rotation

from engine.projection import IMAGE_SIZE
from engine.voxels.volume import INSIDE
from trainer.importing.capture import Floats
from trainer.importing.classes import ClassTable
from trainer.importing.cloud_voxels import Labels

LEAST_VOLUME = 0.05  # cubic metres of the main piece that tell where it stands
NEAR_WALL = 0.4  # metres
CLEAR_RISE = 0.3  # square metres, one voxel higher than the rest, that surely make a back


def quarter_turns(labels: Labels, plan: Labels, cameras: Floats, table: ClassTable, stride: float) -> int:
    """How many, counter-clockwise. Where no camera saw the main piece, it is taken to be behind them."""
    if not table.main:
        return 0
    main = np.isin(labels, [table.classes.index(name) + 1 for name in table.main])
    if main.sum() * stride**3 < LEAST_VOLUME:
        return max(range(4), key=lambda turns: np.sin(np.radians(cameras[:, 3] + 90 * turns)).sum())
    inside = (plan & INSIDE).astype(bool)
    contact = np.array([_contact(np.rot90(main, n), np.rot90(inside, n), stride) for n in range(4)])
    if not table.has_back:
        return int(contact.argmax())
    # A bed in a corner touches two walls, a sofa may touch none, and a narrow view may show only a foot.
    clear = _in_view(cameras, labels.shape) & inside[..., None] & (labels == 0)
    turned = [(np.rot90(main, turns), np.rot90(clear, turns)) for turns in range(4)]
    backs = [_lean(piece, stride) - _exposure(piece, free) for piece, free in turned]
    return int((backs + 0.3 * contact / max(contact.max(), 1e-9)).argmax())


def _in_view(cameras: Floats, shape: tuple[int, ...]) -> np.ndarray:
    seen, centres = np.zeros(shape, bool), np.moveaxis(np.indices(shape), 0, -1) + 0.5
    for camera in cameras:
        axes = Rotation.from_euler("ZY", (camera[3], -camera[4]), degrees=True).as_matrix()
        ahead, across, up = np.moveaxis((centres - camera[:3]) @ axes, -1, 0)
        reach = ahead * np.tan(np.radians(camera[5]) / 2)
        seen |= (np.abs(across) < reach) & (np.abs(up) < reach * IMAGE_SIZE[1] / IMAGE_SIZE[0])
    return seen


def _exposure(piece: np.ndarray, clear: np.ndarray) -> float:
    """The share of its edge towards -Y that has empty room in view beyond it, as a back would not."""
    x = np.flatnonzero(piece.any((1, 2)))
    y = piece.any(2).argmax(1)[x]
    z = piece.shape[2] - 1 - piece[x, y, ::-1].argmax(1)
    return float(((y >= 2) & clear[x, y - 2, z]).mean())


def _contact(piece: np.ndarray, inside: np.ndarray, stride: float) -> float:
    """How much of it stands close before a wall that faces +Y."""
    rows = np.arange(1, inside.shape[1] + 1)
    gaps = (rows - np.maximum.accumulate(rows * ~inside, axis=1) - 1).clip(0) * stride
    return float((piece.sum(2) * np.exp(-gaps / NEAR_WALL)).sum())


def _lean(piece: np.ndarray, stride: float) -> float:
    """From -1 to 1: how far towards -Y its parts that rise above the rest are."""
    tops = (piece * np.arange(1, piece.shape[2] + 1)).max(2)
    _, y = np.nonzero(tops)
    rises = (tops[tops > 0] - np.percentile(tops[tops > 0], 40)).clip(0) ** 2
    if not rises.any():
        return 0.0
    offset = ((y.min() + y.max()) / 2 - np.average(y, weights=rises)) / (np.ptp(y) + 1) * 2
    return float(offset * min(1, rises.sum() * stride**2 / CLEAR_RISE))


def turn_cameras(cameras: Floats, shape: tuple[int, ...], turns: int) -> Floats:
    """Cameras [N, 6] in a grid of `shape`, after `np.rot90` by `turns`."""
    cameras = cameras.copy()
    for turn in range(turns):
        cameras[:, :2] = np.column_stack([shape[1 - turn % 2] - cameras[:, 1], cameras[:, 0]])
    cameras[:, 3] = (cameras[:, 3] + 90 * turns + 180) % 360 - 180
    return cameras
