"""What a run shows of itself: a measure of quality from views alone, previews and logs."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.tensorboard import SummaryWriter

from engine.io.files import write_atomically
from engine.io.images import tile
from engine.networks.network import Network
from trainer.data.co_occurrence import classes_seen, co_occurrence_error
from trainer.data.photography import render_views
from trainer.data.sampling import sample_labels
from trainer.data.sheets import draw_volume, save_png
from trainer.data.view_set import Views, ViewSet

MEASURED_VIEWS, PREVIEWS = 768, 24
LOG = "log.jsonl"


def class_profile(views: Views, class_count: int) -> Tensor:
    """[2, C]: how many pixels each class covers, and how many lie on its outline."""
    masks = functional.one_hot(views.labels.long(), 1 + class_count)[..., 1:].bool()
    return torch.stack([masks.sum((0, 1, 2)), sum(masks.diff(dim=axis).sum((0, 1, 2)) for axis in (1, 2))])  # type: ignore[list-item]


def view_error(real: Views, generated: Views, class_count: int) -> float:
    """0 if the classes turn up together as often, are as large and are as ragged in both sets of views."""
    together = co_occurrence_error(classes_seen(real, class_count), classes_seen(generated, class_count))
    ours, theirs = class_profile(generated, class_count), class_profile(real, class_count)
    return together + 0.1 * float((ours - theirs).abs().sum(1).div(theirs.sum(1).clamp_min(1)).mean())


class Monitor:
    """Looks at a generator in the rooms of up to `count` views."""

    def __init__(self, folder: Path, view_set: ViewSet, first_step: int, count: int) -> None:
        self.folder, self.classes = folder, view_set.subject.classes
        # Not the held-out views: a small set holds out two or three rooms, unlike any good model's.
        self.views = view_set.training[:: max(1, len(view_set.training) // count)][:count]
        self.board = SummaryWriter(folder / "tensorboard", purge_step=first_step + 1)
        if (log := folder / LOG).exists():  # a killed run may have logged past its checkpoint
            lines = re.findall(rb'^(\{"step": (\d+),.*\}\r?\n)', log.read_bytes(), re.MULTILINE)
            write_atomically(log, b"".join(line for line, step in lines if int(step) <= first_step))

    def look(self, generator: Network, step: int) -> float:
        """Write a preview of the same latents as ever, and return their `view_error`."""
        rooms = self.views
        labels = sample_labels(generator, rooms, seed=0)
        pictures = [
            draw_volume(labels[row, :nx, :ny].numpy(), rooms.plans[row, :nx, :ny].numpy(), self.classes)
            for row, (nx, ny) in enumerate(rooms[:PREVIEWS].extents().tolist())
        ]
        with suppress(PermissionError):  # no run is worth ending for a preview
            save_png(tile(pictures), self.folder / "previews" / f"{step:07d}.png")
        generated = render_views(labels, rooms.cameras, rooms.plans, rooms.layers)
        return view_error(rooms, generated, len(self.classes))

    def log(self, step: int, figures: Mapping[str, float]) -> None:
        with (self.folder / LOG).open("a", encoding="utf-8") as file:
            print(json.dumps({"step": step, **figures}), file=file)
        for name, value in figures.items():
            self.board.add_scalar(name, value, step)
        self.board.flush()

    def close(self) -> None:
        self.board.close()
