"""Each candidate of a request drawn and furnished."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from engine.catalogue.catalogue import Catalogue
from engine.design import Design, Request
from engine.geometry.footprints import wall_behind
from engine.networks.conditions import Brief
from engine.networks.drawing import RoomSampler
from engine.networks.model_file import LayoutModel
from engine.pipeline import furnish_volume
from engine.placement.belongings import Belongings
from engine.rules.faults import find_faults
from engine.rules.supports import riders, with_supports
from engine.scene import Piece, Recipe, Scene
from engine.search.brief import brief_for, with_implied
from engine.search.candidates import Candidate, style_of_seed
from engine.search.seen import SeenRoom

GIVEN_UP = 3  # candidates running in which a piece was the trouble, after which it stays where it was
ATTEMPTS = 2  # further ones, for the pieces of a rearrangement that found no place


class Furnisher:
    """Always at the default λ and method, so that the user's never change which volume wins."""

    def __init__(
        self, request: Request, model: LayoutModel, catalogue: Catalogue, *, raw: bool = False
    ) -> None:
        self.request, self.catalogue, self.raw = request, catalogue, raw
        self.wishes, self.sampler = (
            with_implied(request.wishes, request.keep),
            RoomSampler(model, request.room),
        )
        self.own = Belongings(request.keep, request.room, model.card.classes, catalogue, request.rearrange)
        self._seen = SeenRoom(request.view, self.sampler) if request.view else None
        self._style = request.style or style_of_seed(request.seed)
        self._briefed = lru_cache(maxsize=ATTEMPTS + 1)(self._brief)

    def designs(self, series: Iterable[Candidate]) -> Iterator[tuple[Design, float]]:
        """Each with its penalty and its disagreement with the request's view."""
        own, troubles = self.own, Counter[str]()
        for candidate in series:
            if self.request.rearrange:
                design = self._arranged(candidate, own)
                blamed = _in_trouble(design, own)
                troubles = troubles + Counter(blamed) if blamed else Counter()
                own = _settling(own, [name for name, count in troubles.items() if count >= GIVEN_UP])
            else:
                design = self._furnished(candidate, own)
            yield (
                design,
                candidate.penalty + (self._seen.disagreement(design.drawn()[1]) if self._seen else 0),
            )

    def _arranged(self, candidate: Candidate, first: Belongings) -> Design:
        """The pieces that find no place are planned again, among the others."""
        design, keep = self._furnished(candidate, first), self.request.keep
        for attempt in range(ATTEMPTS):
            if len(placed := design.scene.pieces) == len(keep):
                break
            pieces = with_the_homeless(design.scene, keep).pieces
            own = replace(first, pieces=pieces, room=design.scene.room, settled=placed, attempt=attempt)
            design = self._furnished(replace(candidate, draw=replace(candidate.draw, sketch=None)), own)
        stuck = ", ".join(piece.name for piece in first.settled if piece.on_floor)
        return replace(design, notes=(f"No other place was found for {stuck}.",) * bool(stuck))

    def _furnished(self, candidate: Candidate, own: Belongings) -> Design:
        sampler = self.sampler
        sampler.brief = self._briefed(own)
        draw = sampler.sketched(
            candidate.draw, candidate.leanings, partly=candidate.leans_partly, spread=candidate.is_spread
        )
        recipe = Recipe(
            sampler.model.identity,
            draw.latent,
            draw.orientation,
            self.request.seed,
            openings=draw.openings,
            wishes=self.wishes,
            sketch=draw.sketch,
            rearranged=self.request.rearrange,
        )
        start = Scene(own.room, own.pieces, self._style, recipe, clutter=self.request.clutter)
        return furnish_volume(start, sampler.volume(draw), self.catalogue, own=own, raw=self.raw)

    def _brief(self, own: Belongings) -> Brief:
        adds = not self.request.rearrange
        return brief_for(self.sampler, self.catalogue, own.stand_ins, self.wishes, self._seen, adds=adds)


def _in_trouble(design: Design, own: Belongings) -> set[str]:
    """The names of the moving pieces that found no place or are at fault, and of what carries those."""
    placed = {piece.name for piece in design.scene.pieces}
    blamed = {name for fault in design.faults for name in fault.pieces}
    found = [piece for piece in own.moving if piece.name in blamed or piece.name not in placed]
    return {piece.name for piece in with_supports(found, Scene(own.room, own.pieces))}


def _settling(own: Belongings, names: Collection[str]) -> Belongings:
    """With those pieces left where they were, if that was a good place."""
    settled = list(own.settled)
    for piece in (piece for piece in own.moving if piece.name in names):
        others = [other for other in own.pieces if other not in own.moving or other in settled]
        faults = find_faults(
            Scene(own.room, (*{*others, *with_supports([piece], Scene(own.room, own.pieces))},))
        )
        is_adrift = piece.rule.wall == "always" and not wall_behind(piece, own.room.walls)
        if not (
            is_adrift or any(piece.name in fault.pieces and fault.kind != "odd size" for fault in faults)
        ):
            settled += [piece, *riders(own.pieces, piece.name)]
    return own if len(settled) == len(own.settled) else replace(own, settled=settled)


def with_the_homeless(scene: Scene, keep: Sequence[Piece]) -> Scene:
    """With the kept pieces that found no place back where they were: nothing of the user's is ever lost."""
    placed, given = {piece.name: piece for piece in scene.pieces}, {piece.name for piece in keep}
    others = (piece for piece in scene.pieces if piece.name not in given)
    return replace(scene, pieces=(*(placed.get(piece.name, piece) for piece in keep), *others))
