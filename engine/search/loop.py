"""Furnish one candidate after another, until one is good enough or the budget is spent."""

from collections.abc import Callable, Iterable
from math import inf

from engine.errors import CancelledError
from engine.search.verdict import Verdict, unavoidable

Cancelled = Callable[[], bool]
# For each candidate in turn, the most avoidable blemish with which a passing room ends the search.
# It counts work, not seconds, so that a slow machine gives the same room as a fast one.
Patience = tuple[float, ...]

FEWEST = 8  # candidates that are tried however badly they fail
USUAL: Patience = (0.6,) * 3 + (0.95,) * 5 + (1.15,) * 6 + (3.0,) * 10 + (8.0,) * 12 + (inf,) * 44
FOR_A_VIEW: Patience = (-inf,) * 5 + (1.5,) * 5 + USUAL[14:]  # only a choice among several finds agreement
REARRANGING: Patience = (
    (1.3,) * 2 + (2.5,) * 2 + (5.0,) * 3 + (inf,) * 33
)  # people's own pieces are seldom flawless
IN_A_HOME: Patience = (0.95,) * 2 + (1.5,) * 2 + (3.0,) * 4 + USUAL[24:]  # one waits for all of its rooms
IN_A_CORRIDOR: Patience = (1.9,) * 2 + IN_A_HOME[4:]  # its doors leave it bare and lopsided
ON_TRIAL: Patience = IN_A_HOME[:FEWEST]  # for a wish that a room of a home may do without
FOR_ONE: Patience = (0.3,) * 2 + (inf,) * 6  # a piece that is added should appear at once
NEAREST: Patience = (5.0,) * 6 + USUAL[24:]  # whoever turns a design wants that design, flaws and all


def search(
    judged: Iterable[tuple[Verdict, float]], patience: Patience, cancelled: Cancelled
) -> list[Verdict]:
    """The verdicts on all rooms that were furnished, best first. Each comes with a further cost."""
    seen, limit = [], 0.0
    if cancelled():
        raise CancelledError("The design was cancelled.")
    for good_enough, row in zip(patience, judged, strict=False):
        seen.append(row)
        limit = good_enough + unavoidable([verdict for verdict, _ in seen])
        if any(not verdict.failures and verdict.blemish <= limit for verdict, _ in seen):
            break
        # The further the closest room is from passing, the less of the budget is worth spending.
        if len(seen) >= FEWEST and len(seen) * min(verdict.failures for verdict, _ in seen) >= len(patience):
            break
        if cancelled():
            raise CancelledError("The design was cancelled.")
    seen.sort(key=lambda row: (row[0].failures, row[0].blemish > limit, row[0].blemish + row[1] / 2))
    return [verdict for verdict, _ in seen]
