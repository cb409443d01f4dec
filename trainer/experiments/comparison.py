"""The paper's table 2: its variants, and the other presets, each trained on the same budget."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.errors import InputError
from trainer.data.view_set import ViewSet
from trainer.training.loop import check_same_settings, holds_run, plan_run
from trainer.training.run_state import RunState
from trainer.training.settings import PRESETS, PaperSettings, Settings
from trainer.training.settings_input import changed

VARIANTS: dict[str, dict[str, Any]] = {
    "paper": {},
    "single_view": {"variant": "single_view"},
    "one_encoder": {"variant": "one_encoder"},
    "separate": {"variant": "separate"},
    "2_views": {"views": 2},
    "6_views": {"views": 6},
    "8_views": {"views": 8},
}
ROWS = (*VARIANTS, "compact", "planned")
OVERRUN = 1.5  # a run of so many minutes ends only after the step, or the tick, in which they pass


@dataclass(frozen=True)
class Trial:
    row: str
    folder: Path
    state: RunState


def row_settings(row: str, changes: Mapping[str, Any]) -> Settings:
    """The changes are to the paper preset. Other presets take only their seed and `steps_a_tick`."""
    if row not in ROWS:
        raise InputError(f"There is no row {row[:40]!r}; choose from {', '.join(ROWS)}.")
    if fixed := sorted({"preset", "variant", "views"} & changes.keys()):
        raise InputError(f"Each row of a comparison has its own {fixed[0]}: choose rows with --rows.")
    paper = changed(PaperSettings(), changes)
    if row not in VARIANTS:
        return replace(PRESETS[row], seed=paper.seed, steps_a_tick=paper.steps_a_tick)
    return replace(paper, **VARIANTS[row])


def plan_comparison(
    folder: Path,
    views: ViewSet,
    rows: Sequence[str],
    changes: Mapping[str, Any],
    seeds: int,
    steps: int | None,
    minutes: float | None,
) -> list[Trial]:
    """All are checked before any trains. Those that `folder` holds go on from their checkpoints."""
    if not (steps or minutes):
        raise InputError("Give the budget of each run, as --steps or --minutes.")
    trials = []
    for extra in range(seeds):
        for row in dict.fromkeys(rows):
            settings = row_settings(row, changes)
            settings = replace(settings, seed=(settings.seed + extra) % 2**32)
            place = folder / f"{row}-{settings.seed}"
            state = plan_run(place, views, settings, steps, minutes, resume=holds_run(place))
            check_same_settings(place, state.settings, settings)
            if state.progress > (1 if steps else OVERRUN):
                raise InputError(f"The run in {place} has had more than this budget. Choose another folder.")
            trials.append(Trial(row, place, state))
    return trials
