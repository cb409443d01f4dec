"""Start a run from a trained model's weights."""

from dataclasses import replace

import torch

from engine.errors import InputError
from engine.networks.card import Domain
from engine.networks.model_file import LayoutModel
from engine.networks.network import Network
from engine.tables.classes import label_and_kind
from trainer.data.view_set import ViewSet
from trainer.training.settings import Settings

SLOWER = 4


def settings_for(base: LayoutModel, preset: Settings) -> Settings:
    """With its architecture, and the rates of a later stage of training. Raises InputError."""
    if (own := base.card.architecture.network) != preset.preset:
        raise InputError(f"A run that starts from a model keeps its preset, which is {own}.")
    rates = {name: value / SLOWER for name, value in vars(preset).items() if name.endswith("_rate")}
    return replace(preset, architecture=base.card.architecture, **rates)


def check_base(base: LayoutModel, view_set: ViewSet, settings: Settings) -> None:
    """Raises an InputError that says why such a run cannot start from this model."""
    views, grid = view_set.subject, view_set.grid
    if settings.architecture != base.card.architecture:
        raise InputError("A run that starts from a model keeps the sizes of its networks.")
    if abs(base.card.stride - views.stride) > 1e-6 or base.card.grid != grid:
        raise InputError(
            f"The model has voxels of {base.card.stride:g} m in a grid of {base.card.grid[0]}, "
            f"and the views {views.stride:g} m in one of {grid[0]}: they must be the same."
        )
    if base.card.classes != views.classes and not base.generator.planner:
        raise InputError("The model has other classes than the views, which only a planned one may have.")


@torch.no_grad()
def take_over(network: Network, views: Domain, base: LayoutModel) -> None:
    """A kind that the model lacks starts as another of its class, or else from nothing."""
    known, theirs = base.card.classes, base.generator.state_dict()
    if known == views.classes:
        network.load_state_dict(theirs)
        return
    labels = [label_and_kind(name)[0] for name in known]
    for name, weight in network.named_parameters():
        if not name.rpartition(".")[2].startswith("kind_"):
            weight.copy_(theirs[name])
            continue
        for row, kind in enumerate(views.classes):
            if kind in known or (label := label_and_kind(kind)[0]) in labels:
                weight[row] = theirs[name][known.index(kind) if kind in known else labels.index(label)]
