"""Measure the runs of a comparison, and tabulate them."""

from collections.abc import Mapping, Sequence
from statistics import mean

from engine.designer import Designer
from engine.networks.model_file import load_model
from trainer.data.co_occurrence import classes_seen, co_occurrence_error
from trainer.data.sampling import sample_views
from trainer.data.view_set import ViewSet
from trainer.evaluation.report import designs_for, raw_similarity, rooms_of
from trainer.evaluation.scene_measures import is_acceptable
from trainer.experiments.comparison import Trial
from trainer.training.loop import MODEL
from trainer.training.monitor import MEASURED_VIEWS, view_error

Measures = dict[str, float]
COLUMNS = {
    "acceptable": ".0%",
    "view error": ".3f",
    "co-occurrence error": ".3f",
    "layout similarity": ".2f",
    "steps": ",.0f",
    "CPU minutes": ".1f",
}


def measure(trial: Trial, views: ViewSet, rooms: int, device: str) -> Measures:
    """Of raw samples in held-out rooms. Empty for a run that diverged before it had a model."""
    if not (path := trial.folder / MODEL).exists():
        return {}
    model, real, subject = load_model(path, device), views.held_out[:MEASURED_VIEWS], views.subject
    generated, count = sample_views(model.generator, real), len(subject.classes)
    shells = rooms_of(real[:rooms], subject)
    designs = designs_for(shells, Designer(device=device, models=[path]).raw)
    return {
        "acceptable": sum(map(is_acceptable, designs)) / len(shells),
        "view error": view_error(real, generated, count),
        "co-occurrence error": co_occurrence_error(classes_seen(real, count), classes_seen(generated, count)),
        "layout similarity": raw_similarity(model, real[:rooms]),
        "steps": model.card.training["steps"],
        "CPU minutes": trial.state.cpu_seconds / 60,
    }


def as_markdown(rows: Mapping[str, Sequence[Measures]], diverged: Sequence[str]) -> str:
    """With several seeds a cell is their mean, and their range."""

    def cell(runs: Sequence[Measures], column: str) -> str:
        if not (values := [run[column] for run in runs if run]):
            return ""
        low, middle, high = (format(summary(values), COLUMNS[column]) for summary in (min, mean, max))
        return middle if low == high else f"{middle} ({low} to {high})"

    lines = [["row", *COLUMNS]]
    for row, runs in rows.items():
        lines.append([row + " (diverged)" * (row in diverged), *(cell(runs, name) for name in COLUMNS)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)
