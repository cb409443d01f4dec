"""Pieces that are sound and well spaced, but poor to use. The ranking minds them."""

from collections.abc import Iterator

import shapely

from engine.geometry.footprints import aisle_of, is_near, plans_overlap
from engine.scene import Piece, Scene

LEAST_WORKTOP = 0.25  # metres of unit beside a sink or a stove
STANDING_ROOM, MOST_TAKEN = 0.5, 0.3  # metres before an appliance, and the share of that which a run may take
TALL = 1.5  # metres
ELBOW_ROOM = 0.15  # metres between a bed and a wardrobe
OUTLOOK = 1.7  # metres before a sofa that should hold no wall or dining table


def awkward_pieces(scene: Scene) -> Iterator[Piece]:
    """Boxed-in appliances, a sink or stove with no worktop, a bed at a wardrobe, a hemmed-in sofa."""
    standing = [piece for piece in scene.pieces if piece.on_floor]
    fitted = [piece for piece in standing if piece.rule.in_run or piece.rule.built_in]
    topped = (piece for piece in fitted if piece.rule.fills or piece.label == "dishwasher")
    worktops = [piece for piece in topped if piece.size[0] >= LEAST_WORKTOP]
    for piece in standing:
        if worktops and (piece.rule.built_in or (piece.rule.in_run and piece.size[2] > TALL)):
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
            if not shapely.contains_xy(scene.room.polygon, *ahead) or any(
                "dining_table" in other.names and plans_overlap(outlook, other) for other in standing
            ):
                yield piece
