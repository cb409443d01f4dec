"""Other models for a piece as it stands now."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.catalogue.catalogue import Catalogue
from engine.design import Design
from engine.editing.own_furniture import stretch
from engine.editing.pieces import alike, find
from engine.placement.furnish import Alternative
from engine.placement.tuning import RUNNERS_UP
from engine.retrieval.instances import Instance
from engine.retrieval.matching import Mask
from engine.retrieval.stock import SOLID, stock_of
from engine.retrieval.voxel_models import voxelise_model
from engine.rules.supports import may_nest, riders
from engine.scene import Piece, Scene
from engine.tables.classes import rule_for
from engine.tables.room_types import room_type_for

AROUND = 8  # voxels beside and above a piece in which a larger model could meet a neighbour


def alternatives(design: Design, name: str, catalogue: Catalogue) -> tuple[Alternative, ...]:
    """The piece's own model, then the runners-up by equation 3.

    While the pieces are as they were furnished, the terms are those of the generated blob. After any edit the
    piece's own voxels are the blob, and its neighbours' boxes the other voxels.
    """
    scene, furnishing = design.scene, design.furnishing
    if not (piece := find(scene, name)):
        return ()
    if furnishing and name in furnishing.alternatives and not piece.owned:
        made = {each.name: each for each in furnishing.pieces}
        if len(made) == len(scene.pieces) and all(alike(each, made.get(each.name)) for each in scene.pieces):
            return furnishing.alternatives[name]
    stride = design.volume.frame.stride if design.volume else room_type_for(scene.room.type).stride
    if piece.rule.building or not (stock := stock_of(catalogue, piece.label, stride, "shape")):
        return ()
    own = catalogue.entry_of(piece, scene.room.type)
    blob = voxelise_model(catalogue.shapes([own])[0] if own else SOLID, piece.size, stride)
    others = _neighbours(scene, piece, blob.shape, stride)
    chamfer, collision = (terms[:, 0] for terms in stock.match(_instance(piece, blob), others))
    kind = piece.kind or (own.kind if own else None)
    suits = stock.of_kind(kind)
    if not piece.rule.in_run:  # a double bed that is made narrow may become a single one
        suits = stock.suiting(kind) | stock.where(
            ("ruled", kind), lambda _, rule: rule == rule_for(piece.label, kind)
        )
    if own:
        suits = suits & stock.mounted(own.mount)
    weight = scene.recipe.collision_weight if scene.recipe else 1.0
    # Voxels are too coarse to tell near sizes apart.
    scores = chamfer + weight * collision + [stretch(entry, piece.size) for entry in stock.entries]
    rows = [row for row in scores.argsort(kind="stable") if suits[row] and stock.entries[row] != own]
    if piece.owned:  # it keeps its size, so the sizes of one design would look the same
        first = {stock.entries[row].design: row for row in reversed(rows)}
        rows = [
            row
            for row in rows
            if row in first.values() and not (own and own.design == stock.entries[row].design)
        ]
    rows = [*([stock.row_of[own.id]] if own and own.id in stock.row_of else []), *rows[:RUNNERS_UP]]
    return tuple(Alternative(stock.entries[row], float(chamfer[row]), float(collision[row])) for row in rows)


def _instance(piece: Piece, blob: Mask) -> Instance:
    """In the grid of `_neighbours`."""
    low = (AROUND, AROUND, 0)
    high = (AROUND + blob.shape[0], AROUND + blob.shape[1], blob.shape[2])
    box = (piece.corners, piece.position, piece.bottom, piece.top)
    return Instance(piece.label, piece.kind, 0, False, blob, low, low, high, piece.rule.mounts, *box, ())


def _neighbours(scene: Scene, piece: Piece, shape: Sequence[int], stride: float) -> Mask:
    """[X, Y, Z] in the piece's own frame: other pieces' voxels, but for what it carries or nests with."""
    x, y = ((np.arange(-AROUND, count + AROUND) + 0.5 - count / 2) * stride for count in shape[:2])
    heights = piece.bottom + (np.arange(shape[2] + AROUND) + 0.5) * stride
    points = np.array([[piece.to_room(across, back) for back in y] for across in x])
    taken, its_own = (
        np.zeros((len(x), len(y), len(heights)), bool),
        (piece, *riders(scene.pieces, piece.name)),
    )
    for other in scene.pieces:
        if not (other in its_own or may_nest(piece, other) or may_nest(other, piece)):
            plan = shapely.contains_xy(other.polygon, points[..., 0], points[..., 1])
            taken |= plan[..., None] & (other.bottom < heights) & (heights < other.top)
    return taken
