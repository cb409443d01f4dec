"""The semantic volume as arrays and as a coloured mesh."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from engine.export.common import Y_UP, ascii_word, turned, unused
from engine.tables.classes import label_colour
from engine.voxels.faces import exposed_faces
from engine.voxels.volume import Volume


def encode_npz(volume: Volume | Mapping[str, Volume]) -> bytes:
    """Arrays that `numpy.load` reads without pickle. `grid_to_room` takes (i, j, k, 1) to metres, Z up.

    For volumes by room, `rooms` has the names, and `prefixes` what each room's arrays start with.
    """
    if isinstance(volume, Volume):
        arrays = _arrays(volume)
    else:
        taken: set[str] = set()
        prefixes = [f"{unused(ascii_word(name)[:60], taken)}/" for name in volume]
        arrays = {"rooms": list(volume), "prefixes": prefixes}
        for prefix, own in zip(prefixes, volume.values(), strict=True):
            arrays |= {prefix + key: array for key, array in _arrays(own).items()}
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def _arrays(volume: Volume) -> dict[str, Any]:
    origin, *ends = volume.frame.to_room(np.eye(4, 3, -1))
    grid_to_room = np.eye(4)
    grid_to_room[:3] = np.column_stack([*(ends - origin), origin])
    arrays: dict[str, Any] = {
        "labels": volume.labels,
        "probabilities": volume.probabilities,
        "classes": ["empty", *volume.classes],
        "plan": volume.plan,
        "grid_to_room": grid_to_room,
    }
    if kinds := volume.by_kind:
        arrays["kind_labels"] = kinds.labels
        arrays["kind_probabilities"] = kinds.probabilities
        arrays["kinds"] = ["empty", *kinds.classes]
    if volume.sketch:
        arrays["sketch_names"] = [box.name for box in volume.sketch]
        arrays["sketch_boxes"] = [(box.low, box.high) for box in volume.sketch]
    return arrays


def encode_ply(volume: Volume | Mapping[str, Volume]) -> bytes:
    """The closed surface of each class in its legend colour. Y up, so it lies over the GLB and the OBJ."""
    import trimesh  # slow to import, and no other export needs it

    volumes: Iterable[Volume] = [volume] if isinstance(volume, Volume) else volume.values()
    vertices, colours = map(np.concatenate, zip(*map(_squares, volumes), strict=True))
    faces = np.arange(len(vertices)).reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    mesh = trimesh.Trimesh(vertices, faces, vertex_colors=colours, process=False)
    return trimesh.exchange.ply.export_ply(mesh)


def _squares(volume: Volume) -> tuple[np.ndarray, np.ndarray]:
    """The places and the colours [4 N, 3] of the corners of the voxels' N exposed faces."""
    sides = list(exposed_faces(volume.labels))
    corners = [side.voxels[:, None] + side.square for side in sides]
    channels = [volume.labels[tuple(side.voxels.T)] for side in sides]
    palette = np.array([(0, 0, 0), *map(label_colour, volume.classes)], np.uint8)
    vertices = turned(volume.frame.to_room(np.concatenate(corners).reshape(-1, 3)), Y_UP)
    return vertices, palette[np.concatenate(channels).repeat(4)]
