"""From a retrieval to a finished design."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.catalogue.catalogue import Catalogue
from engine.design import Design
from engine.faults import find_faults, is_fixed, support_of
from engine.furnishing.furnish import Furnishing, furnish
from engine.furnishing.retrieval import Retrieval, retrieve
from engine.scene import Piece, Scene
from engine.volume import Volume
from engine.wishes import Wish


def finish(
    start: Scene,
    volume: Volume,
    catalogue: Catalogue,
    *,
    retrieval: Retrieval | None = None,
    skip: Collection[int] = (),
    previous: Furnishing | None = None,
) -> Design:
    """Furnish `volume` around the pieces of `start`, in its room and style and as its recipe says."""
    recipe = start.recipe
    assert recipe is not None
    retrieval = retrieval or retrieve(volume, catalogue, method=recipe.method)
    left_out = set(skip)
    while True:
        furnishing = furnish(
            retrieval,
            start.room,
            catalogue,
            collision_weight=recipe.collision_weight,
            keep=start.pieces,
            skip=frozenset(left_out),
            previous=previous,
        )
        # Furnishing again without them lets what stood on them find another place, or go too.
        surplus = {piece.name for piece in _surplus(furnishing.pieces, start.pieces, recipe.wishes)}
        if not (
            more := {index for name, index in furnishing.instance_of.items() if name in surplus} - left_out
        ):
            break
        left_out |= more
    scene = replace(start, room=furnishing.room, pieces=furnishing.pieces)
    return Design(scene, volume, retrieval, furnishing, find_faults(scene), catalogue=catalogue)


def _surplus(pieces: Sequence[Piece], kept: Sequence[Piece], wishes: Sequence[Wish]) -> list[Piece]:
    """The smallest of the generated pieces that there are too many of."""
    surplus = []
    for wish in wishes:
        if wish.most is not None and (excess := wish.count(pieces) - wish.most) > 0:
            generated = [piece for piece in pieces if wish.count([piece]) and piece not in kept]
            surplus += sorted(generated, key=lambda piece: piece.size[0] * piece.size[1])[:excess]
    return surplus


def with_supports(chosen: Collection[Piece], scene: Scene) -> tuple[Piece, ...]:
    """The chosen pieces and whatever they stand on: a kept lamp cannot float where its table was."""
    kept = set()
    for piece in chosen:
        support: Piece | None = piece
        while support and support not in kept:
            kept.add(support)
            support = None if is_fixed(support, scene.room) else support_of(support, scene.pieces)
    return tuple(piece for piece in scene.pieces if piece in kept)
