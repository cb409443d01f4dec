"""Bounding boxes, so that most triangles need not be looked at."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.geometry.mesh import Node, Part

_BOXES: WeakKeyDictionary[Part, NDArray[np.float32]] = WeakKeyDictionary()


def box_of(node: Node) -> NDArray[np.float32]:
    """[2, 3]: its lowest and highest corner, in its own frame."""
    for part in node.parts:
        if part not in _BOXES:
            _BOXES[part] = np.array([part.vertices.min(0), part.vertices.max(0)])
    boxes = np.array([_BOXES[part] for part in node.parts] or np.zeros((1, 2, 3), np.float32))
    return np.array([boxes[:, 0].min(0), boxes[:, 1].max(0)])
