"""The voxels that one frame's furniture fills."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt, label

from engine.voxels.volume import INSIDE, Frame
from trainer.importing.capture import Integers
from trainer.importing.classes import CEILING, DROPPED, FLOOR, UNLABELLED, WALL
from trainer.importing.cloud import Cloud

BEYOND = 1.25  # voxels; a point further outside the room was seen through a door or in a mirror
PROBES = np.array(list(product((1 / 6, 1 / 2, 5 / 6), repeat=3)))
MOSTLY_AIR = 0.65  # share of a voxel's rays that do not end on its piece
STRAY = 0.01  # a blob with less of its class's pixels is that label spilling over an outline
WIDEST_GAP = 0.8  # metres

Labels = NDArray[np.uint8]


def voxelise_cloud(cloud: Cloud, frame: Frame, plan: Labels) -> Labels:
    """Channels [*frame.shape]. What is dropped, unlabelled or has no depth leaves no voxel."""
    inside = (plan & INSIDE).astype(bool)
    labels, votes = _vote(cloud, frame, inside)
    _carve(labels, votes, cloud, frame)
    _close_gaps(labels, cloud, frame)
    labels[~inside] = 0
    return labels


def _vote(cloud: Cloud, frame: Frame, inside: NDArray[np.bool_]) -> tuple[Labels, Integers]:
    """Each voxel's commonest class, and how many pixels gave it."""
    kept = cloud.codes > 0
    points, codes, limit = cloud.points[kept], cloud.codes[kept], np.array(frame.shape) - 1
    outside, nearest = distance_transform_edt(~inside, return_indices=True)
    at = frame.to_grid(points)
    x, y, _ = np.floor(at).clip(0, limit).astype(int).T
    in_room = (outside[x, y] < BEYOND) & ((at > -BEYOND) & (at < limit + 1 + BEYOND)).all(1)
    # Half a voxel behind the surface, so that a face goes to the nearest plane of the grid. Marking the voxel
    # that holds the surface would swell each piece by a voxel.
    at = frame.to_grid(points - cloud.normals[kept] * frame.stride / 2)[in_room]
    x, y, z = np.floor(at).clip(0, limit).astype(int).T
    cells = np.ravel_multi_index((*nearest[:, x, y], z), frame.shape)
    channels = int(codes.max(initial=0)) + 1
    votes = np.bincount(cells * channels + codes[in_room], minlength=np.prod(frame.shape) * channels)
    votes = votes.reshape(*frame.shape, channels)
    labels = votes.argmax(-1).astype(np.uint8)
    for channel in np.unique(labels[labels > 0]):
        blobs, _ = label(labels == channel, np.ones((3, 3, 3)))
        support = np.bincount(blobs.ravel(), votes[..., channel].ravel())
        labels[(blobs > 0) & (support < STRAY * support.sum())[blobs]] = 0
    return labels, votes.max(-1)


def _carve(labels: Labels, votes: Integers, cloud: Cloud, frame: Frame) -> None:
    """Empty the voxels that a piece's edge or a stray pixel only grazes."""
    cells = np.argwhere(labels)
    probes, eye = cells[:, None] + PROBES, frame.to_grid(cloud.position)
    own, measured, codes = cloud.look_up(frame.to_room(probes))
    ends = eye + (probes - eye) * (measured / own.clip(1e-6))[..., None]
    # A blind in a window's recess is beyond the wall, and stands for the voxel before it.
    recessed = (codes > 0) & ((ends < 0) | (ends > frame.shape)).any(-1)
    bare = np.isin(codes, (FLOOR, WALL, CEILING)) & (measured > own)
    passed = (bare | (measured > own + 1.2 * frame.stride) & ~recessed).sum(1)
    # Noise scatters a few points of a surface into the voxel before it, which far more lie behind.
    behind = cells[:, None] + np.sign(cells + 0.5 - eye).astype(int)[:, None] * np.eye(3, dtype=int)
    support = np.pad(votes, 1)[tuple(np.moveaxis(behind + 1, -1, 0))].max(1)
    passed = np.where(support > 3 * votes[tuple(cells.T)], (measured > own).sum(1), passed)
    labels[tuple(cells[passed > MOSTLY_AIR * (measured > 0).sum(1)].T)] = 0


def _close_gaps(labels: Labels, cloud: Cloud, frame: Frame) -> None:
    """Mend a piece behind clutter: clothes on a bed must not leave a hole down to the floor."""
    widest = round(WIDEST_GAP / frame.stride)
    for channel in np.unique(labels[labels > 0]):
        cells = np.argwhere(_gaps_in(labels == channel, widest) & (labels == 0))
        own, measured, codes = cloud.look_up(frame.to_room(cells + 0.5))
        cluttered = np.isin(codes, (DROPPED, UNLABELLED)) & (measured < own + frame.stride / 2)
        labels[tuple(cells[cluttered | (measured == 0)].T)] = channel


def _gaps_in(piece: NDArray[np.bool_], widest: int) -> NDArray[np.bool_]:
    """Runs of at most `widest` voxels, along any axis, that have some of the piece at both ends."""
    gaps, cells = np.zeros_like(piece), np.argwhere(piece)
    for step in np.eye(3, dtype=int):
        lines = cells[np.lexsort((cells @ step, *cells.T[step == 0]))]
        jumps = np.diff(lines, axis=0)
        lengths = jumps @ step * ~jumps[:, step == 0].any(1) - 1
        for offset in range(1, widest + 1):
            gaps[tuple((lines[:-1][(offset <= lengths) & (lengths <= widest)] + offset * step).T)] = True
    return gaps
