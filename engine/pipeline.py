"""From a retrieval to a design: placement, then the limits of the wishes, then the flaws."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.catalogue.catalogue import Catalogue
from engine.design import Design
from engine.flaws import find_flaws
from engine.geometry.footprints import boxes_meet
from engine.placement.belongings import Belongings
from engine.placement.furnish import Furnishing, furnish
from engine.placement.model_order import tie_key_of
from engine.retrieval.retrieve import Retrieval, retrieve, with_kind
from engine.rules.faults import find_faults, missing_labels
from engine.rules.relations import check_relations
from engine.rules.supports import is_mounted, riders, support_of
from engine.scene import Piece, RetrievalMethod, Scene
from engine.tables.classes import label_and_kind
from engine.voxels.volume import Volume
from engine.wishes import Wish

WORTH_DROPPING = 0.8  # how much less flawed a room must be without a piece, for that piece to be left out


def furnish_volume(
    start: Scene,
    volume: Volume,
    catalogue: Catalogue,
    *,
    retrieval: Retrieval | None = None,
    own: Belongings | None = None,
    skip: Collection[int] = (),
    previous: Furnishing | None = None,
    raw: bool = False,
) -> Design:
    """Furnish `volume` around the pieces of `start`, in its room and style and as its recipe says.

    `own` are those pieces, if some that seek a place have found one.
    """
    recipe = start.recipe
    assert recipe is not None
    retrieval = retrieval or retrieve(volume, catalogue, method=recipe.method)
    for wish in recipe.wishes if volume.by_kind else ():
        label, kind = label_and_kind(wish.name)
        if (
            kind and volume.by_kind and wish.name not in volume.by_kind.classes
        ):  # the model draws no such kind
            retrieval = with_kind(retrieval, label, kind, max(0, wish.least - wish.count(start.pieces)))
    own = own or belongings_in(start, (volume.by_kind or volume).classes, catalogue)
    left_out = set(skip)
    while True:
        furnishing = furnish(
            retrieval,
            start.room,
            catalogue,
            collision_weight=recipe.collision_weight,
            keep=own.stand_ins,
            adds=not recipe.rearranged,
            skip=frozenset(left_out),
            reserved=[piece.name for piece in start.pieces],
            previous=previous,
            wishes=recipe.wishes,
            tie_key=tie_key_of(recipe),
        )
        furnishing = replace(furnishing, pieces=own.restored(furnishing.pieces))
        given = {piece.name for piece in start.pieces}
        kept = [piece for piece in furnishing.pieces if piece.name in given]
        # Furnishing again without them lets what stood on them find another place, or go too.
        surplus = {piece.name for piece in _surplus(furnishing.pieces, kept, recipe.wishes)}
        surplus |= {p.name for p in furnishing.pieces if p not in kept and _meets_a_rider(p, kept)}
        needless = {index for name, index in furnishing.instance_of.items() if name in surplus}
        if needless <= left_out:
            break
        left_out |= needless
    scene = replace(start, room=furnishing.room, pieces=furnishing.pieces)
    if not (raw or recipe.rearranged) and (spare := _most_harmful(scene, furnishing, recipe.wishes, kept)):
        furnishing = furnishing.without(spare)
        scene = replace(scene, pieces=furnishing.pieces)
    return Design(scene, volume, retrieval, furnishing, find_faults(scene), catalogue=catalogue, raw=raw)


def belongings_in(scene: Scene, roles: Sequence[str], catalogue: Catalogue) -> Belongings:
    """All the scene's pieces, as a model that draws those classes and kinds can place them."""
    return Belongings(
        scene.pieces, scene.room, roles, catalogue, bool(scene.recipe and scene.recipe.rearranged)
    )


def refurnish_volume(
    design: Design,
    catalogue: Catalogue,
    collision_weight: float,
    method: RetrievalMethod,
    keep: tuple[Piece, ...],
    skip: Collection[int] = (),
) -> Design:
    """The design's volume furnished again, from its retrieval if that still holds.

    Its owned pieces stay where they are, unless `keep` gives them anew.
    """
    old, volume = design.drawn()
    recipe = replace(old, collision_weight=collision_weight, method=method)
    retrieval = design.retrieval if method == old.method and design.catalogue is catalogue else None
    owned = [piece for piece in design.scene.pieces if piece.owned or recipe.rearranged]
    named = {piece.name for piece in keep}
    start = replace(design.scene, pieces=(*keep, *(p for p in owned if p.name not in named)), recipe=recipe)
    # What stands on a generated piece has to follow that piece's new model.
    settled = [piece for piece in owned if is_mounted(piece, start.room) or support_of(piece, start.pieces)]
    own = belongings_in(start, (volume.by_kind or volume).classes, catalogue)
    own = replace(own, settled=owned if recipe.rearranged else settled)
    fresh = furnish_volume(start, volume, catalogue, retrieval=retrieval, own=own, skip=skip, raw=design.raw)
    looks = {piece.name: piece.look for piece in design.scene.pieces if piece.look}
    pieces = (replace(p, look=p.look or looks[p.name]) if p.name in looks else p for p in fresh.scene.pieces)
    return replace(fresh, scene=replace(fresh.scene, pieces=tuple(pieces)))


def _most_harmful(
    scene: Scene, furnishing: Furnishing, wishes: Sequence[Wish], kept: Sequence[Piece]
) -> str | None:
    """The name of the one generated piece that the room is much better without, if there is one."""
    flaws = find_flaws(scene, wishes, kept)
    blame: defaultdict[Piece, float] = defaultdict(float)
    for flaw in flaws:
        if flaw.pieces and not any(piece in kept for piece in flaw.pieces):
            blame[flaw.pieces[0]] += flaw.cost
    instances = Counter(furnishing.instance_of.values())
    for piece in sorted((p for p in blame if blame[p] >= WORTH_DROPPING), key=lambda p: -blame[p]):
        rest = replace(scene, pieces=tuple(other for other in scene.pieces if other is not piece))
        rule = piece.rule
        if (
            not (rule.in_run or rule.built_in or riders(scene.pieces, piece.name))
            and instances[furnishing.instance_of[piece.name]] == 1
            and all(wish.count(rest.pieces) >= wish.least for wish in wishes if wish.count([piece]))
            and not missing_labels(rest.room.type, rest.pieces)
            and all(relation.holds for relation in check_relations(rest))
            and sum(f.cost for f in flaws) - sum(f.cost for f in find_flaws(rest, wishes, kept))
            >= WORTH_DROPPING
        ):
            return piece.name
    return None


def _meets_a_rider(piece: Piece, kept: Sequence[Piece]) -> bool:
    """Placement does not see what an owned piece carries."""
    return not piece.on_floor and any(not other.on_floor and boxes_meet(piece, other) for other in kept)


def _surplus(pieces: Sequence[Piece], kept: Sequence[Piece], wishes: Sequence[Wish]) -> list[Piece]:
    """The smallest of the generated pieces that there are too many of."""
    surplus = []
    for wish in wishes:
        if wish.most is not None and (excess := wish.count(pieces) - wish.most) > 0:
            generated = [piece for piece in pieces if wish.count([piece]) and piece not in kept]
            surplus += sorted(generated, key=lambda piece: piece.size[0] * piece.size[1])[:excess]
    return surplus
