"""Move every built-in door and drawer through its range, and count what it hits.

python -m benchmarks.joints [--sizes 2] [--design wardrobe]
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from engine.catalogue.builtin import builtin_library
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.entry import Entry
from engine.catalogue.hulls import CORNERS
from engine.catalogue.surface import Floats, unit
from engine.geometry.mesh import Collider, Joint
from engine.scene import Piece

DEPTH = 0.001  # metres of penetration that count
SHARES = (0.0, 0.03, 0.08, 0.16, 0.3, 0.5, 0.75, 1.0)
STRETCH = 0.15


class Body(NamedTuple):
    """Triangles, or the corners of convex solids, [N, K, 3]; and each solid's face normals [N, F, 3]."""

    points: Floats
    normals: Floats

    def posed(self, matrix: Floats) -> "Body":
        return Body(self.points @ matrix[:3, :3].T + matrix[:3, 3], self.normals @ matrix[:3, :3].T)


def piece_of(entry: Entry) -> Piece:
    return Piece("piece", entry.label, entry.id, (0, 0, 0), entry.size)


def resized(entry: Entry, chance: np.random.Generator) -> Iterator[Piece]:
    """By turns at a corner of placement's stretch, and at an owner's size: 0.67 to 1.5 times a side."""
    while True:
        for scale in (1 + STRETCH * chance.choice((-1, 1), 3), 1.5 ** chance.uniform(-1, 1, 3)):
            width, depth, height = (scale * entry.size).tolist()
            width = 0.2 * 20 ** chance.uniform() if entry.made_to_measure else width
            yield replace(piece_of(entry), size=(width, depth, height))


def corners_of(collider: Collider) -> Floats:
    """[N, 3] in its node's frame. A cylinder gives a prism of 16 sides round it."""
    own = CORNERS * collider.half if collider.points is None else collider.points
    if collider.shape == "cylinder":
        ring = np.exp(2j * np.pi * np.arange(16) / 16) / np.cos(np.pi / 16)
        own = np.array([(way.real, way.imag, end) for way in ring for end in (-1, 1)]) * collider.half
    return own @ collider.matrix[:3, :3].T + collider.matrix[:3, 3]


def hits(catalogue: Catalogue, piece: Piece) -> list[str]:
    """Each joint that hits its own piece, by colliders or by meshes."""
    solids, triangles = defaultdict(list), defaultdict(list)
    for collider in catalogue.colliders(piece):
        solids[collider.joint].append(collider)
    for part in catalogue.parts(piece, None, opening=True):
        triangles[part.joint].append(part.vertices[part.faces].astype(float))
    meshes = {joint: Body(np.concatenate(each), np.zeros((0, 0, 3))) for joint, each in triangles.items()}
    return [
        *(
            f"colliders: {hit}"
            for hit in _sweep({key: _convex(each) for key, each in solids.items()}, _overlap)
        ),
        *(f"meshes: {hit}" for hit in _sweep(meshes, _cross)),
    ]


def _sweep(bodies: dict[Joint | None, Body], meet: Callable[[Body, Body], bool]) -> Iterator[str]:
    """Each alone; and each door with all the others open, and in step with them."""
    poses = {
        (joint, share): body.posed(joint.pose(share)) if joint else body
        for joint, body in bodies.items()
        for share in (SHARES if joint else SHARES[:1])
    }
    bounds = {key: (body.points.min((0, 1)) + DEPTH, body.points.max((0, 1))) for key, body in poses.items()}
    for joint in filter(None, bodies):
        for other in bodies.keys() - {joint}:
            doors = other and joint.name.startswith("door") and other.name.startswith("door")
            for share, then in {(s, t) for s in SHARES for t in ((0.0, s, 1.0) if doors else (0.0,))}:
                (low, high), (least, most) = bounds[joint, share], bounds[other, then]
                if (
                    (low < most).all()
                    and (least < high).all()
                    and meet(poses[joint, share], poses[other, then])
                ):
                    yield f"{joint.name} at {share} hits {other.name if other else 'the body'} at {then}"
                    break


def _convex(colliders: list[Collider]) -> Body:
    corners = [corners_of(collider) for collider in colliders]
    normals = [
        collider.matrix[:3, :3].T if collider.shape == "box" else ConvexHull(points).equations[:, :3]
        for collider, points in zip(colliders, corners, strict=True)
    ]
    return Body(
        *(np.stack([np.resize(a, (max(map(len, all)), 3)) for a in all]) for all in (corners, normals))
    )


def _near(a: Floats, b: Floats, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of rows whose bounds overlap by that margin."""
    (low, high), (least, most) = (a.min(1) + margin, a.max(1)), (b.min(1) + margin, b.max(1))
    (near,) = ((least < high.max(0)) & (low.min(0) < most)).all(1).nonzero()
    rows, columns = ((low[:, None] < most[near]) & (least[near] < high[:, None])).all(2).nonzero()
    return rows, near[columns]


def _overlap(a: Body, b: Body) -> bool:
    """Whether no face parts some two solids. Edges are not tried, so it errs towards a hit."""
    i, j = _near(a.points, b.points, DEPTH)
    axes = np.concatenate([a.normals[i], b.normals[j]], 1).transpose(0, 2, 1)
    first, second = a.points[i] @ axes, b.points[j] @ axes
    return bool((np.minimum(first.max(1) - second.min(1), second.max(1) - first.min(1)) > DEPTH).all(1).any())


def _cross(a: Body, b: Body) -> bool:
    """Whether an edge of either goes through a triangle of the other."""
    i, j = _near(a.points, b.points, DEPTH)
    starts, faces = np.concatenate([a.points[i], b.points[j]]), np.concatenate([b.points[j], a.points[i]])
    sides = np.roll(faces, -1, 1) - faces
    normals = unit(np.cross(sides[:, 0], sides[:, 1]))
    above = ((starts - faces[:, :1]) * normals[:, None]).sum(2)
    below = np.roll(above, -1, 1)
    row, edge = ((above * below < 0) & (np.minimum(abs(above), abs(below)) > DEPTH)).nonzero()
    share = above[row, edge] / (above[row, edge] - below[row, edge])
    at = starts[row, edge] + share[:, None] * (starts[row, (edge + 1) % 3] - starts[row, edge])
    inwards = unit(np.cross(normals[row, None], sides[row]))
    return bool((((at[:, None] - faces[row]) * inwards).sum(2) > DEPTH / 2).all(1).any())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, default=2, help="to try for each entry, beside its own")
    parser.add_argument("--design", action="append")
    options, library, catalogue = parser.parse_args(), builtin_library(), Catalogue()
    entries = [
        e for e in (*library.entries, *library.unoffered) if e.design in (options.design or [e.design])
    ]
    counts = [len(catalogue.colliders(piece_of(entry))) for entry in entries]
    median, most = np.quantile(counts, (0.5, 0.95))
    print(f"Colliders a piece: median {median:.0f}, 95th percentile {most:.0f}, most {max(counts)}")
    jointed = {entry: len(joints) for entry in entries if (joints := catalogue.joints(piece_of(entry)))}
    designs = len({entry.design for entry in jointed})
    print(
        f"{len(jointed)} of {len(entries)} entries, in {designs} designs, have {sum(jointed.values())} joints"
    )
    chance, tried, faulty = np.random.default_rng(0), 0, 0
    for entry in jointed:
        others = resized(entry, chance)
        for piece in (piece_of(entry), *(next(others) for _ in range(options.sizes))):
            tried += len(catalogue.joints(piece))
            if found := hits(catalogue, piece):
                faulty += 1
                print(entry.id, np.round(piece.size, 3), len(found), found[0], "...", found[-1], flush=True)
    print(f"{tried} joints were moved; {faulty} pieces hit themselves")


if __name__ == "__main__":
    main()
