"""The level surfaces of a piece, and what is in the way above them. Metres, in the piece's own frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from math import cos, dist, hypot, radians, sin, tau
from typing import NamedTuple

import numpy as np
import shapely

from engine.catalogue.blueprint import Block
from engine.catalogue.catalogue import Catalogue
from engine.geometry.footprints import to_local
from engine.geometry.mesh import Collider
from engine.room import Point3
from engine.scene import Piece

LEVEL = 0.0005  # heights that differ by less are one
NARROWEST = 0.055
EDGE = 0.012  # things keep this far in from the edge of a top
NEAR_LEVEL = 0.03  # a piece's tops lie within this of its highest, and its seats of its ledge
MATTRESS = 0.35  # a face that is as wide both ways may be one
TALLEST = 0.5  # of any thing
LARGEST = 12.0  # side of a piece that gets any
CUPBOARD = "cupboard"

built_in = cache(Catalogue)


class LevelSurface(NamedTuple):
    """Where things may stand."""

    use: str  # as `Arrangement.on`
    space: Block  # its floor is the surface
    sides: tuple[Point3, ...] = ()  # of one that is no rectangle: within it, a x + b y <= c for each
    inside: str | None = None  # as `Prop.inside`


def shelves_of(piece: Piece, room_type: str) -> tuple[LevelSurface, ...]:
    """Open, or behind doors. Their use is what their model says that they hold."""
    return tuple(
        LevelSurface(
            f"shut {shelf.holds}" if shelf.enclosed else shelf.holds,
            (shelf.xs[0], shelf.ys[0], shelf.z, shelf.xs[1], shelf.ys[1], shelf.z + shelf.headroom),
            inside=CUPBOARD if shelf.enclosed else None,
        )
        for shelf in built_in().shelves(piece, room_type)
    )


@lru_cache(maxsize=512)
def tops_of(piece: Piece, room_type: str) -> tuple[LevelSurface, ...]:
    """Its highest level faces, unless they are shelves, and those of its seat or mattress."""
    entry = built_in().entry_of(piece, room_type)
    solids = (each for each in _solids(piece, room_type) if not each[0].joint)
    faces = [face for solid, block in solids if (face := _level_face(solid, block))]
    highest = max((face.space[2] for face in faces), default=0)
    shelves = [shelf.space for shelf in shelves_of(piece, room_type)]
    found = [face for face in faces if face.space[2] > highest - NEAR_LEVEL]
    found = [face for face in found if not any(meet(face.space, shelf) for shelf in shelves)]
    if entry and entry.surface and entry.surface < 1:
        ledge = entry.surface * piece.size[2]
        found += [face._replace(use="seat") for face in faces if abs(face.space[2] - ledge) < NEAR_LEVEL]
    else:  # a cot or a bunk
        found += [
            face._replace(use="seat")
            for face in faces
            if min(face.space[3] - face.space[0], face.space[4] - face.space[1]) > MATTRESS
        ]
    return tuple(found)


@lru_cache(maxsize=512)
def drawers_of(piece: Piece, room_type: str) -> tuple[LevelSurface, ...]:
    """Their floors. Nothing stands higher than a drawer's sides, so that it slides out freely."""
    solids, found = _solids(piece, room_type), []
    for solid, block in solids:
        if solid.joint and solid.joint.name.startswith("drawer") and (face := _level_face(solid, block)):
            tops = (b[5] for other, b in solids if other.joint == solid.joint and b[5] > block[5] + LEVEL)
            found.append(
                LevelSurface("drawer", (*face.space[:5], min(tops, default=0)), inside=solid.joint.name)
            )
    return tuple(found)


@lru_cache(maxsize=512)
def blocks_of(piece: Piece, room_type: str) -> tuple[Block, ...]:
    """An upright box round each collider of a built-in model."""
    blocks = []
    for collider in built_in().colliders(piece, room_type):
        middle, half = collider.matrix[:3, 3], np.abs(collider.matrix[:3, :3]) @ collider.half
        blocks.append((*(middle - half).tolist(), *(middle + half).tolist()))
    return tuple(blocks)


def _solids(piece: Piece, room_type: str) -> list[tuple[Collider, Block]]:
    return list(zip(built_in().colliders(piece, room_type), blocks_of(piece, room_type), strict=True))


def shape_of(piece: Piece) -> Piece:
    """Without its name and place, so that twins and a moved piece share what is cached."""
    return Piece(
        "", piece.label, piece.model, (0, 0, piece.bottom), piece.size, 0, piece.footprint, piece.kind
    )


def _level_face(collider: Collider, block: Block) -> LevelSurface | None:
    left, front, _, right, back, z = block
    if min(right - left, back - front) < NARROWEST:
        return None
    turn, middle = collider.matrix[:3, :3], collider.matrix[:3, 3]
    space = (left + EDGE, front + EDGE, z, right - EDGE, back - EDGE, z + TALLEST)
    if collider.shape == "box":
        return LevelSurface("top", space) if np.abs(turn).max(0).min() > 1 - 1e-9 else None
    if collider.points is not None:
        points = collider.points @ turn.T + middle
        plan = points[points[:, 2] > z - LEVEL, :2]
    elif abs(turn[2, 2]) > 1 - 1e-9:
        angles = np.arange(24) * tau / 24
        plan = middle[:2] + collider.half[0] * np.c_[np.cos(angles), np.sin(angles)]
    else:
        return None
    outline = shapely.multipoints(plan).convex_hull
    if outline.area < NARROWEST * outline.length / 4 or not outline.area:
        return None
    ring = shapely.get_coordinates(outline)  # clockwise
    outward = np.diff(ring, axis=0)[:, ::-1] * (-1, 1)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    sides = np.c_[outward, (outward * ring[1:]).sum(1) - EDGE]
    return LevelSurface("top", space, tuple(map(tuple, sides.tolist())))


def blocks_about(host: Piece, pieces: Iterable[Piece], room_type: str) -> Iterator[Block]:
    """What other pieces put in the way of things on `host`, in its frame. Chairs are only tucked under."""
    width, depth, height = host.size
    reach = (
        0.005 - width / 2,
        0.005 - depth / 2,
        0.005,
        width / 2 - 0.005,
        depth / 2 - 0.005,
        height + TALLEST,
    )
    for piece in pieces:
        if piece is host or piece.rule.sits_at or not host.bottom < piece.top:
            continue
        x, y, z = piece.size
        if 2 * dist(piece.position[:2], host.position[:2]) > hypot(x, y) + hypot(width, depth):
            continue
        (whole,) = moved_blocks([(-x / 2, -y / 2, 0, x / 2, y / 2, z)], piece, host)
        if not meet(whole, reach):
            continue
        # A lamp's foot is narrower than its box, and a corner sofa leaves a corner free.
        slim = (piece.rule.stands_on or piece.footprint) and built_in().entry_of(piece, room_type)
        blocks = moved_blocks(blocks_of(shape_of(piece), room_type), piece, host) if slim else [whole]
        yield from (block for block in blocks if meet(block, reach))


def moved_blocks(blocks: Sequence[Block], owner: Piece, host: Piece) -> list[Block]:
    """From the frame of `owner` to boxes round them in that of `host`, to the millimetre."""
    turn = radians(owner.yaw - host.yaw)
    c, s, (u, v), up = cos(turn), sin(turn), to_local(host, owner.position), owner.bottom - host.bottom
    moved = []
    for left, front, low, right, back, high in blocks:
        x, y, w, d = (left + right) / 2, (front + back) / 2, (right - left) / 2, (back - front) / 2
        x, y, w, d = u + x * c - y * s, v + x * s + y * c, abs(w * c) + abs(d * s), abs(w * s) + abs(d * c)
        # The nudge keeps halves of a millimetre from rounding by chance as the two are moved together.
        a, b, e, f, g, h = (round(at + 1e-7, 3) for at in (x - w, y - d, low + up, x + w, y + d, high + up))
        moved.append((a, b, e, f, g, h))
    return moved


def meet(a: Block, b: Block) -> bool:
    """Whether two boxes overlap by more than a touch."""
    return (
        a[0] < b[3]
        and b[0] < a[3]
        and a[1] < b[4]
        and b[1] < a[4]
        and a[2] + LEVEL < b[5]
        and b[2] + LEVEL < a[5]
    )


def with_kind(piece: Piece, room_type: str) -> Piece | None:
    """With the kind of its built-in model, which files need not state. None if it can hold nothing."""
    entry = built_in().entry_of(piece, room_type)
    if not entry or max(piece.size) > LARGEST:
        return None
    return piece if piece.kind == entry.kind else replace(piece, kind=entry.kind)
