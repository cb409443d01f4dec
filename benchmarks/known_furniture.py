"""Yardsticks for furnishing that share no code with it: volumes of known models, and a test on triangles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from engine.catalogue.catalogue import Catalogue
from engine.scene import Piece, Scene
from engine.tables.classes import rule_for
from engine.tables.room_types import room_types
from engine.voxels.gridding import floor_plan, frame_for
from engine.voxels.volume import Volume

Points = NDArray[np.float64]
SAMPLES = 4  # a side of a voxel


def turn_between(a: float, b: float) -> float:
    return abs((a - b + 180) % 360 - 180)


def is_recovered(truth: Piece, pieces: Sequence[Piece]) -> bool:
    """Whether a piece of its label stands where it did, facing its way if it has a front."""
    rule = rule_for(truth.label)
    has_front = rule.has_front or rule.at_window or (rule.sits_at and truth.kind != "stool")
    return any(
        piece.label == truth.label
        and piece.polygon.distance(truth.polygon.centroid) < 0.3
        and piece.bottom < truth.top + 0.2
        and truth.bottom < piece.top + 0.2
        and (not has_front or turn_between(piece.yaw, truth.yaw) < 23)
        for piece in pieces
    )


def rasterise(scene: Scene, catalogue: Catalogue) -> Volume:
    """Each voxel goes to the model that fills most of it, if that is a fifth or more."""
    kind = room_types()[scene.room.type]
    frame = frame_for(scene.room, kind.stride)
    shares = np.zeros((*frame.shape, len(kind.classes) + 1))
    shares[..., 0] = 0.2
    for piece in scene.pieces:
        if (entry := catalogue.entry(piece.model)) is None:
            continue
        corners = frame.to_grid(
            [(x, y, z) for x, y in piece.polygon.exterior.coords for z in (piece.bottom, piece.top)]
        )
        low = np.maximum(corners.min(0), 0).astype(int)
        high = np.minimum(np.ceil(corners.max(0)), frame.shape).astype(int)
        grid = (np.indices((high - low) * SAMPLES).reshape(3, -1).T + 0.5) / SAMPLES + low
        own = Rotation.from_euler("z", -piece.yaw, degrees=True).apply(frame.to_room(grid) - piece.position)
        cells = np.floor((own / piece.size + (0.5, 0.5, 0)) * 16).astype(int)
        filled = ((cells >= 0) & (cells < 16)).all(1) & catalogue.shapes([entry])[0][tuple((cells % 16).T)]
        x, y, z = high - low
        box = shares[low[0] : high[0], low[1] : high[1], low[2] : high[2]]
        box[..., kind.classes.index(piece.label) + 1] += filled.reshape(
            x, SAMPLES, y, SAMPLES, z, SAMPLES
        ).mean((1, 3, 5))
    return Volume.of_labels(
        shares.argmax(-1).astype(np.uint8), kind.classes, frame, floor_plan(scene.room, frame)
    )


def _triangles(piece: Piece, catalogue: Catalogue) -> Points:
    own = np.concatenate([part.vertices[part.faces] for part in catalogue.parts(piece, None)]).reshape(-1, 3)
    turned = Rotation.from_euler("z", piece.yaw, degrees=True).apply(own.astype(float))
    return (turned + piece.position).reshape(-1, 3, 3)


def _pierces(a: Points, b: Points) -> bool:
    """Whether an edge of one of the triangles `a` passes through its partner in `b` (Möller and Trumbore)."""
    start, ray = a, np.roll(a, 1, axis=1) - a
    origin, u_side, v_side = b[:, :1], b[:, 1:2] - b[:, :1], b[:, 2:] - b[:, :1]
    p, q = np.cross(ray, v_side), np.cross(start - origin, u_side)
    det = (u_side * p).sum(-1)
    det = np.where(np.abs(det) < 1e-12, np.nan, det)
    u, v, t = ((start - origin) * p).sum(-1) / det, (ray * q).sum(-1) / det, (v_side * q).sum(-1) / det
    return bool(((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0) & (t < 1)).any())


def meshes_intersect(guest: Piece, host: Piece, catalogue: Catalogue) -> bool:
    """The guest is lifted 2 mm, so that resting on the host does not count."""
    a, b = _triangles(guest, catalogue) + np.array([0, 0, 0.002]), _triangles(host, catalogue)
    b = b[((b.max(1) >= a.min((0, 1))) & (b.min(1) <= a.max((0, 1)))).all(1)]
    i, j = np.nonzero(((a.max(1)[:, None] >= b.min(1)) & (a.min(1)[:, None] <= b.max(1))).all(2))
    return _pierces(a[i], b[j]) or _pierces(b[j], a[i])
