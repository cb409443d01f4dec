"""The evaluation's plots."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from engine.io.files import write_atomically
from trainer.data.co_occurrence import co_occurrence_map


def plot_co_occurrence(path: Path, holds: Mapping[str, NDArray[np.bool_]], classes: Sequence[str]) -> None:
    """One map for each named set of rooms or views, side by side."""
    figure = Figure(figsize=(3.2 * len(holds) + 1.8, 4.8), layout="compressed")
    panels = figure.subplots(1, len(holds), sharey=True)
    for panel, (title, table) in zip(panels, holds.items(), strict=True):
        image = panel.imshow(co_occurrence_map(table), vmin=0, vmax=1, cmap="viridis")
        panel.set_title(title)
        panel.set_xticks(range(len(classes)), classes, rotation=90, parse_math=False)
        panel.set_yticks(range(len(classes)), classes, parse_math=False)
    figure.colorbar(image, ax=panels, shrink=0.7, label="share with the column's class")
    save(figure, path)


def plot_class_counts(path: Path, counts: Mapping[str, Sequence[float]], classes: Sequence[str]) -> None:
    """Bars of the pieces a room, for each class and each named set of rooms."""
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    panel, width = figure.subplots(), 0.8 / len(counts)
    for index, (title, values) in enumerate(counts.items()):
        panel.bar(np.arange(len(classes)) + (index + 0.5) * width - 0.4, values, width, label=title)
    panel.set_xticks(range(len(classes)), classes, rotation=30, ha="right", parse_math=False)
    panel.set_ylabel("pieces a room")
    panel.legend(frameon=False)
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    """As a PNG file."""
    data = BytesIO()
    figure.savefig(data, format="png", dpi=100)
    write_atomically(path, data.getvalue())
