"""Several pieces moved or turned as one. They keep their places among each other, but for the walls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine.editing.clearances import Clearance, clearances
from engine.editing.pieces import Entries, all_posed, carried, carried_by, dragged, settled, spun
from engine.geometry.footprints import to_local
from engine.props import is_small
from engine.room import Point2
from engine.scene import Piece, Prop, Scene


def box_around(chosen: Sequence[Piece]) -> Piece:
    """One piece that stands for them all: the largest, grown in plan to hold the others."""
    if len(chosen) == 1:
        return chosen[0]
    largest = max(chosen, key=lambda piece: np.prod(piece.size))
    corners = np.array([to_local(largest, corner) for piece in chosen for corner in piece.corners])
    x, y = ((corners.min(0) + corners.max(0)) / 2).tolist()
    width, depth = np.ptp(corners, axis=0).tolist()
    position = (*largest.to_room(x, y), largest.bottom)
    return replace(largest, position=position, size=(width, depth, largest.size[2]), footprint=None)


def bearers(scene: Scene, chosen: Sequence[Piece]) -> list[Piece]:
    """Those to move: not those that another of them carries, nor a fixed piece among furniture."""
    loose = [piece for piece in chosen if not piece.fixed] or chosen
    riding = {name for piece in loose for name in carried(scene, piece) - {piece.name}}
    hosts = {piece.name for piece in loose}
    riding |= {p.name for p in loose if isinstance(p, Prop) and is_small(p) and p.host in hosts}
    return [piece for piece in loose if piece.name not in riding]


def gaps_around(scene: Scene, chosen: Sequence[Piece]) -> list[Clearance]:
    """Of them all as one."""
    own = bearers(scene, chosen)
    return clearances(scene, box_around(own), {name for piece in own for name in carried(scene, piece)})


def moved_by(scene: Scene, chosen: Sequence[Piece], shift: Point2, entries: Entries, *, snap: bool) -> Scene:
    """By `shift` metres, or as far as the walls allow. For `snap`, see `pieces.dragged`."""

    def move(box: Piece) -> Piece:
        point = box.position[0] + shift[0], box.position[1] + shift[1]
        return dragged(scene, box, point, entries) if snap else settled(scene, box, point, entries, 0.0)

    return _together(scene, chosen, move, entries)


def turned_by(scene: Scene, chosen: Sequence[Piece], degrees: float, entries: Entries) -> Scene:
    """Counter-clockwise about their middle, and pushed out of any wall that they then enter."""
    return _together(scene, chosen, lambda box: spun(scene, box, degrees, entries), entries)


def _together(
    scene: Scene, chosen: Sequence[Piece], move: Callable[[Piece], Piece], entries: Entries
) -> Scene:
    own = bearers(scene, chosen)
    old = box_around(own)
    new = move(old)
    if len(own) == 1:
        return all_posed(scene, {old: new})
    taken = {piece: carried_by(piece, old, new) for piece in own}
    return all_posed(
        scene, {p: settled(scene, to, to.position[:2], entries, 0.0, like=p) for p, to in taken.items()}
    )
