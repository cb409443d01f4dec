"""Tell what a person did to a design from what was generated, and choose models again around it."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from math import dist

import numpy as np

from engine.design import Design
from engine.designer import Designer
from engine.editing.pieces import alike, fingerprint, yaw_difference
from engine.pipeline import furnish_volume
from engine.placement.model_order import scrambled, tie_break, tie_key_of
from engine.props import carrying_props
from engine.retrieval.retrieve import Match, Retrieval
from engine.rules.faults import find_faults
from engine.rules.supports import locked_pieces, with_supports
from engine.scene import Piece, Recipe
from engine.voxels.volume import Volume

LEADING = 3  # of the unexplained pieces, around which the others are tried again
SAME_PLACE = 0.4  # metres that another model's centre may lie from the one that it replaces


def made_by_hand(designer: Designer, design: Design) -> frozenset[str]:
    """The names of a reopened design's pieces that its volume does not account for.

    A piece counts as generated if its `generated` mark still fits it, or if furnishing the volume again gives
    that model in just that place, with near ties broken as they are now or as they were up to 0.2.0.
    """
    scene = design.scene
    if not design.retrieval:
        return frozenset(piece.name for piece in scene.pieces)
    recipe, volume = design.drawn()
    doubtful = [piece for piece in scene.pieces if piece.generated != fingerprint(piece)]

    def unexplained(retrieval: Retrieval) -> list[Piece]:
        def offered(keep: tuple[Piece, ...]) -> tuple[Piece, ...]:
            start = replace(scene, pieces=keep)
            again = furnish_volume(start, volume, designer.catalogue, retrieval=retrieval)
            return again.scene.pieces[len(keep) :]

        # It was furnished before the locks were set, or around them.
        offers = [offer for keep in {(), locked_pieces(scene)} for offer in offered(keep)]
        models, left = {offer.model for offer in offers}, _unlike(doubtful, offers)
        # A sofa that differs takes its table with it. Only places are explained so, and never models.
        for count in range(1, LEADING + 1):
            if len(left) > count:
                around = offered(with_supports([*left[:count], *locked_pieces(scene)], scene))
                left = _unlike(left, [offer for offer in around if offer.model in models])
        return left

    # One tie-break for the whole scene, or a model that was swapped in might pass as the other's choice.
    left = doubtful and unexplained(design.retrieval)
    left = left and min(left, unexplained(_with_old_ties(design.retrieval, volume, recipe)), key=len)
    return frozenset(piece.name for piece in left)


def _unlike(pieces: Sequence[Piece], offers: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if not any(alike(piece, offer) for offer in offers)]


def _with_old_ties(retrieval: Retrieval, volume: Volume, recipe: Recipe) -> Retrieval:
    """Distances that cancel today's tie-break and add that of 0.1.0 and 0.2.0, a hash of the voxels."""
    salt, key = np.uint64(zlib.crc32(volume.labels.tobytes())), tie_key_of(recipe)

    def retied(match: Match) -> Match:
        designs = match.stock.designs
        old = (scrambled(designs + salt) >> np.uint64(48)).astype(np.float32) / 2**16
        change = (old - tie_break(designs, key)).astype(np.float32)
        return replace(match, chamfer=match.chamfer + match.stock.rule.tie_margin * change[:, None])

    return replace(retrieval, matches=tuple(map(retied, retrieval.matches)))


def refurnished(
    designer: Designer, design: Design, collision_weight: float, edited: Collection[str]
) -> Design:
    """Other models for the generated pieces, at that λ. No piece comes or goes, and no fault is added.

    The `edited`, locked, fixed and owned pieces stay as they are. So does any other whose instance offers
    nothing in its place. Names and order are those of `design`.
    """
    scene = design.scene
    known = {(fault.kind, fault.pieces) for fault in find_faults(scene)}
    held = {piece.name for piece in scene.pieces if piece.stays or piece.owned or piece.name in edited}
    skip: set[int] = set()
    while True:
        keep = with_supports([piece for piece in scene.pieces if piece.name in held], scene)
        fresh = designer.refurnish(design, collision_weight, keep=keep, skip=skip)
        assert fresh.furnishing
        design = replace(design, retrieval=fresh.retrieval, catalogue=fresh.catalogue)
        loose = [piece for piece in scene.pieces if piece not in keep]
        offers = fresh.furnishing.pieces[len(keep) :]
        pairs = _paired(loose, offers)
        pieces = tuple(replace(pairs[p], name=p.name, look=p.look) if p in pairs else p for p in scene.pieces)
        result = replace(fresh.scene, room=scene.room, pieces=pieces)
        stuck = {piece.name for piece in loose if piece not in pairs}
        spare = {fresh.furnishing.instance_of[offer.name] for offer in offers if offer not in pairs.values()}
        if not (stuck or spare):
            for fault in find_faults(result):
                if (fault.kind, fault.pieces) not in known:
                    changed = {piece.name for piece in loose if not alike(piece, pairs[piece])}
                    stuck |= (changed & set(fault.pieces)) or changed
        if not (stuck or spare):
            names = {offer.name: piece.name for piece, offer in pairs.items()}
            furnishing = replace(
                fresh.furnishing,
                pieces=pieces,
                instance_of={names[n]: i for n, i in fresh.furnishing.instance_of.items() if n in names},
                alternatives={names[n]: found for n, found in fresh.furnishing.alternatives.items()},
            )
            return designer.edited(
                replace(fresh, furnishing=furnishing, notes=design.notes), carrying_props(scene, result)
            )
        held |= stuck
        skip |= spare


def _paired(pieces: Sequence[Piece], offers: Sequence[Piece]) -> dict[Piece, Piece]:
    """Each piece with the offer that stands in its place, nearest first."""
    gaps = {
        (piece, offer): dist(piece.position, offer.position)
        for piece in pieces
        for offer in offers
        if piece.label == offer.label and yaw_difference(piece, offer) < 45
    }
    pairs: dict[Piece, Piece] = {}
    for piece, offer in sorted(gaps, key=gaps.__getitem__):
        if gaps[piece, offer] <= SAME_PLACE and piece not in pairs and offer not in pairs.values():
            pairs[piece] = offer
    return pairs
