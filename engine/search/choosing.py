"""From a request and its series of candidates to the design."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.catalogue.catalogue import Catalogue
from engine.design import Design, NoDesignError, Request
from engine.networks.model_file import LayoutModel
from engine.pipeline import refurnish_volume
from engine.rules.faults import find_faults
from engine.scene import Scene
from engine.search.candidates import Candidate, Series
from engine.search.furnishing import Furnisher, with_the_homeless
from engine.search.loop import Cancelled, Patience, search
from engine.search.verdict import Verdict, explain_failure, judge


class Chooser:
    """Judges the candidates of one request."""

    def __init__(self, request: Request, model: LayoutModel, catalogue: Catalogue) -> None:
        self.request, self.furnisher = request, Furnisher(request, model, catalogue)
        self.moving = self.furnisher.own.moving
        self._placed = tuple(piece for piece in request.keep if piece not in self.moving)
        given = find_faults(Scene(request.room, self._placed)) if self._placed else ()
        self._excused = {fault for fault in given if fault.pieces}
        if request.rearrange:  # nor can any arrangement bring a bed that is not there
            self._excused |= {
                f for f in find_faults(Scene(request.room, request.keep)) if f.kind == "missing"
            }

    def judged(self, series: Iterable[Candidate]) -> Iterator[tuple[Verdict, float]]:
        """Each candidate's verdict, with its further cost."""
        return ((self._verdict_on(design), cost) for design, cost in self.furnisher.designs(series))

    def choose(self, series: Series, patience: Patience, cancelled: Cancelled | None) -> Design:
        """The best candidate, furnished as the request asks. Raises NoDesignError if none passes."""
        verdicts = search(self.judged(series), patience, cancelled or (lambda: False))
        if verdicts[0].failures:
            best = verdicts[0].design.storing_volume()
            whole = with_the_homeless(best.scene, self.request.keep)
            closest = replace(best, scene=whole, faults=find_faults(whole))
            raise NoDesignError(explain_failure(verdicts, bool(self._placed)), closest)
        return self.as_asked(verdicts[0].design)

    def as_asked(self, design: Design) -> Design:
        """A passing candidate at the request's λ and method, unless that spoils it."""
        best, weight, method = design.storing_volume(), self.request.collision_weight, self.request.method
        if (weight, method) == (1, "shape"):
            return best
        asked = refurnish_volume(best, self.furnisher.catalogue, weight, method, self._placed)
        if self._verdict_on(asked).failures:
            return replace(
                best, notes=("The room is furnished by shape at λ = 1: as asked, it was not sound.",)
            )
        return asked

    def _verdict_on(self, design: Design) -> Verdict:
        return judge(design, self.furnisher.wishes, self._excused, self.request.keep, self.moving)
