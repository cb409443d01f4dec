"""The training loop, for any preset and any number of processes."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing, nullcontext
from copy import deepcopy
from dataclasses import asdict
from functools import partial
from math import isfinite
from pathlib import Path

import torch

from engine.errors import InputError, RoomsmithError
from engine.networks.card import Domain, ModelCard
from engine.networks.model_file import LayoutModel, generator_for_file, save_model
from trainer.data.view_set import ViewSet
from trainer.training.base_learner import BaseLearner
from trainer.training.checkpoint import read_run_state, restore, save_checkpoint
from trainer.training.monitor import MEASURED_VIEWS, PREVIEWS, Monitor
from trainer.training.presets import LEARNERS
from trainer.training.run_state import RunState
from trainer.training.saver import Saver
from trainer.training.settings import PRESETS, Settings
from trainer.training.settings_input import flattened
from trainer.training.team import Team

MODEL, CHECKPOINT = "model.safetensors", "checkpoint.safetensors"
DEFAULT_STEPS = 8000
# The measure is noisy and blind to fine shape, which only improves: a later model may be this much worse.
TOLERANCE = 1.35

Listener = Callable[[RunState, Mapping[str, float]], None]


class DivergedError(RoomsmithError):
    """Training produced values that are not numbers."""


def holds_run(folder: Path) -> bool:
    """A start that failed before it had anything to save, say for want of memory, is no run."""
    checkpoint = folder / CHECKPOINT
    return (folder / MODEL).exists() or (checkpoint.exists() and read_run_state(checkpoint).step > 0)


def plan_run(
    folder: Path,
    views: ViewSet,
    settings: Settings,
    steps: int | None,
    minutes: float | None,
    *,
    resume: bool,
) -> RunState:
    """A new run, or the checkpoint's with its own settings. A given length is that of the whole run."""
    if steps and minutes:
        raise InputError("Give --steps or --minutes, not both.")
    if not isfinite(minutes or 0):
        raise InputError("--minutes takes a finite number.")
    if not resume:
        if holds_run(folder):
            raise InputError(f"{folder} already holds a run. Add --resume, or choose another folder.")
        if views.grid not in settings.architecture.grids:
            able = " or ".join(
                name for name, other in PRESETS.items() if views.grid in other.architecture.grids
            )
            raise InputError(
                f"Only the {able} preset has the grid of these views, {views.grid[0]} voxels a side."
            )
        return RunState(settings, views.fingerprint(), steps or (None if minutes else DEFAULT_STEPS), minutes)
    state = read_run_state(folder / CHECKPOINT)
    if state.views != views.fingerprint():
        raise InputError(f"The run in {folder} was trained on other views.")
    generator_for_file(folder / CHECKPOINT, card_for(views, state.settings, {}))
    if steps or minutes:
        state.steps, state.minutes = steps, minutes
    return state


def check_same_settings(folder: Path, kept: Settings, asked: Settings) -> None:
    """Raises an InputError that names the first setting that differs."""
    old = flattened(kept)
    for name, value in flattened(asked).items():
        if old[name] != value:
            found = f"The run in {folder} has {name} = {old[name]}, not {value}"
            raise InputError(f"{found}, and a run keeps its settings.")


def train(
    folder: Path,
    views: ViewSet,
    state: RunState,
    team: Team,
    listener: Listener = lambda *_: None,
    interrupted: Callable[[], bool] = lambda: False,
    base: LayoutModel | None = None,
) -> BaseLearner:
    """Train to the end of the run. `listener` hears of each step, and the leader's of each tick's figures.

    Once `interrupted` holds in any process, the step is finished and saved, and KeyboardInterrupt raised.
    A new run starts from the weights of `base`.
    """
    if not team.agrees_on(repr(state)):
        raise InputError("The processes differ in their views, settings or checkpoint: give all the same.")
    settings, checkpoint = state.settings, folder / CHECKPOINT
    team.release_networks()  # those of an earlier run
    learner = LEARNERS[settings.preset](views, settings, team, base)
    random = torch.Generator().manual_seed(settings.seed)
    state.base = base.identity if base else state.base
    if state.step or (state.base and not base):
        restore(checkpoint, learner, random)
    elif team.leads:  # so that no kill leaves a model with nothing to resume from
        save_checkpoint(checkpoint, state, learner, random)
    team.copy_from_leader(learner)
    started, cpu_started = time.monotonic() - state.seconds, time.process_time() - state.cpu_seconds
    saved_at, saver = state.seconds, Saver()
    # A sketch costs about as much as a step, so previews that decide nothing are kept fewer than the steps.
    few = min(2 * PREVIEWS, settings.steps_a_tick, state.steps or DEFAULT_STEPS)
    rooms = MEASURED_VIEWS if learner.previews_choose else few

    with closing(Monitor(folder, views, state.step, rooms)) if team.leads else nullcontext() as monitor:
        while state.progress < 1:
            losses = learner.advance(state, random)
            state.step += 1
            state.seconds, state.cpu_seconds, stop = team.greatest(
                time.monotonic() - started, time.process_time() - cpu_started, interrupted()
            )
            figures = {}
            tick = state.step % settings.steps_a_tick == 0 or state.progress >= 1
            if tick or stop or state.seconds - saved_at >= 60 * settings.checkpoint_minutes:
                if team.greatest(has_diverged(learner))[0]:
                    raise DivergedError(
                        f"Training diverged before step {state.step}. What {folder} holds is from before."
                    )
                losses |= learner.review() if tick else {}
                if monitor and tick:
                    figures = {name: float(value) for name, value in losses.items()}
                    figures["view error"] = keep_if_good(folder, views, state, learner, monitor, saver)
                    monitor.log(state.step, figures | {"minutes": state.seconds / 60})
                if team.leads:
                    saver.save(checkpoint, lambda path: save_checkpoint(path, state, learner, random))
                saved_at = state.seconds
            listener(state, figures)
            if stop:
                break
    saver.flush()
    team.greatest(0)  # none goes on before the leader has written
    if state.progress < 1:
        raise KeyboardInterrupt
    return learner


def has_diverged(learner: BaseLearner) -> bool:
    """A model file holds 16-bit weights, so one that overflows those counts too."""
    return not all(weight.half().isfinite().all() for weight in learner.parameters())


def card_for(views: ViewSet, settings: Settings, record: dict[str, object]) -> ModelCard:
    """The card of a model that is trained on these views, with its training `record`."""
    domain = Domain.fields_in(vars(views.subject))
    return ModelCard(**domain, architecture=settings.architecture, training=record, grid=views.grid)


def keep_if_good(
    folder: Path, views: ViewSet, state: RunState, learner: BaseLearner, monitor: Monitor, saver: Saver
) -> float:
    """Measure the averaged generator, and save it as the run's model unless it has got worse."""
    error = monitor.look(learner.average, state.step)
    if not learner.previews_choose or state.best_error is None or error <= TOLERANCE * state.best_error:
        state.best_error = min(error, error if state.best_error is None else state.best_error)
        record: dict[str, object] = {
            "source": views.subject.source,
            "started from": state.base,
            "views": len(views.training),
            "steps": state.step,
            "minutes": round(state.seconds / 60, 1),
            "device": learner.device.type,
            "processes": learner.team.size,
            "view error": round(error, 4),
            "settings": {k: v for k, v in asdict(state.settings).items() if k != "architecture"},
        }
        card, generator = card_for(views, state.settings, record), deepcopy(learner.average)
        saver.save(folder / MODEL, partial(save_model, card=card, generator=generator))
    return error
