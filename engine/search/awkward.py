"""Pieces that are sound and well spaced, but poor to use. The ranking minds them."""

from collections.abc import Iterator, Sequence
from math import dist

import shapely

from engine.geometry.footprints import aisle_of, is_near, plans_overlap, to_local
from engine.rules.relations import is_at_table
from engine.scene import Piece, Scene

LEAST_WORKTOP = 0.25  # metres of unit beside a sink or a stove
STANDING_ROOM, MOST_TAKEN = 0.5, 0.3  # metres before an appliance, and the share of that which a run may take
HOLE = 0.75  # metres: two parts of a kitchen that are nearer are one run with a hole in it
TALL = 1.5  # metres
ELBOW_ROOM = 0.15  # metres between a bed and a wardrobe
IN_LINE = 0.08  # metres that a chair may be from the mirror image of another
OUTLOOK = 1.7  # metres before a sofa that should hold no wall or dining table


def awkward_pieces(scene: Scene) -> Iterator[Piece]:
    """Boxed-in or scattered appliances, those with no worktop, a bed at a wardrobe, a hemmed-in sofa."""
    standing = [piece for piece in scene.pieces if piece.on_floor]
    fitted = [piece for piece in standing if piece.rule.in_run or piece.rule.built_in]
    topped = (piece for piece in fitted if piece.rule.fills or piece.label == "dishwasher")
    worktops = [piece for piece in topped if piece.size[0] >= LEAST_WORKTOP]
    has_run = any(piece.rule.in_run for piece in fitted)
    yield from _scattered(fitted, worktops) if has_run else ()
    labels = {piece.label for piece in scene.pieces}
    if "toilet" in labels and "sink" not in labels:  # a mirror belongs over a basin
        yield from (piece for piece in scene.pieces if piece.label == "mirror")
    for piece in standing:
        if has_run and (piece.rule.built_in or (piece.rule.in_run and piece.size[2] > TALL)):
            front = aisle_of(piece, STANDING_ROOM).polygon
            taken = sum((front & other.polygon).area for other in fitted if other is not piece)
            is_worked_at = piece.rule.in_run and piece.rule.built_in and piece not in worktops
            is_alone = is_worked_at and not any(is_near(piece, unit, 0.05) for unit in worktops)
            if is_alone or taken > MOST_TAKEN * front.area:
                yield piece
        elif piece.label == "bed":
            if any(other.kind == "wardrobe" and is_near(piece, other, ELBOW_ROOM) for other in standing):
                yield piece
        elif piece.label == "sofa":
            ahead = piece.to_room(0, -piece.size[1] / 2 - OUTLOOK * (piece.footprint is None))
            outlook = aisle_of(piece, OUTLOOK / 2 if piece.footprint else OUTLOOK)
            tables = [p for p in standing if "dining_table" in p.names and plans_overlap(outlook, p)]
            if tables or not shapely.contains_xy(scene.room.polygon, *ahead):
                yield from (piece, *tables)
        elif "dining_table" in piece.names and _is_unevenly_laid(piece, standing):
            yield piece


def _is_unevenly_laid(table: Piece, standing: Sequence[Piece]) -> bool:
    """Whether it has more than two chairs, and they mirror each other neither along it nor across it."""
    seats = [to_local(table, p.position) for p in standing if p.rule.sits_at and is_at_table(p, table)]
    return len(seats) > 2 and not any(
        all(any(dist((a * x, b * y), other) < IN_LINE for other in seats) for x, y in seats)
        for a, b in ((1, -1), (-1, 1))
    )


def _scattered(fitted: Sequence[Piece], worktops: Sequence[Piece]) -> Iterator[Piece]:
    """A piece of each part of a kitchen but its largest, and a second that has worktop and stands clear."""
    joined = shapely.union_all([piece.polygon.buffer(0.02, join_style="mitre") for piece in fitted])
    largest, *others = sorted(shapely.get_parts(joined), key=lambda part: -part.area)
    for index, part in enumerate(others):
        members = [piece for piece in fitted if part.intersects(piece.polygon)]
        if index or part.distance(largest) < HOLE or not any(piece in worktops for piece in members):
            yield members[0]
