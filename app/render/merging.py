"""Many nodes as one, with a part for each material: a frame's cost goes by the number of actors."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.geometry.mesh import Node, Part

Member = tuple[Node, tuple[Part, ...]]  # and what is shown of it


class _Merged(NamedTuple):
    sources: list[tuple[Part, ...]]
    matrices: NDArray[np.float64]  # [N, 4, 4], to the frame of the first
    parts: tuple[Part, ...]


class Merger:
    """A group keeps its merged parts for as long as its members only move together."""

    def __init__(self) -> None:
        self._last: dict[Hashable, _Merged] = {}

    def merge(self, groups: Mapping[Hashable, Sequence[Member]]) -> list[Node]:
        """Each group as its first node, with the parts of all."""
        earlier, self._last, nodes = self._last, {}, []
        for key, members in groups.items():
            first, parts = members[0]
            if len(members) > 1:
                sources = [parts for _, parts in members]
                matrices = np.linalg.inv(first.matrix) @ np.array([node.matrix for node, _ in members])
                old = earlier.get(key)
                is_same = old and old.sources == sources and np.allclose(old.matrices, matrices, 0, 1e-5)
                self._last[key] = (
                    old if old and is_same else _Merged(sources, matrices, _by_material(sources, matrices))
                )
                parts = self._last[key].parts
            nodes.append(first if parts is first.parts else replace(first, parts=parts))
        return nodes


def _by_material(sources: Sequence[Sequence[Part]], matrices: NDArray[np.float64]) -> tuple[Part, ...]:
    groups = defaultdict(list)
    for parts, matrix in zip(sources, matrices.astype(np.float32), strict=True):
        for part in parts:
            groups[part.material, part.uv is None].append((part, matrix[:3, :3].T, matrix[:3, 3]))
    merged = []
    for (material, is_plain), group in groups.items():
        starts = np.cumsum([0, *(len(part.vertices) for part, _, _ in group)], dtype=np.int32)
        merged.append(
            Part(
                np.concatenate([part.vertices @ turn + shift for part, turn, shift in group]),
                np.concatenate(
                    [part.faces + start for (part, _, _), start in zip(group, starts, strict=False)]
                ),
                np.concatenate([part.normals @ turn for part, turn, _ in group]),
                material,
                None if is_plain else np.concatenate([part.uv for part, _, _ in group]),
            )
        )
    return tuple(merged)
