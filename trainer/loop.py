"""The training loop."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import torch

from engine.errors import InputError, RoomsmithError
from engine.model_file import ModelCard, save_model
from trainer.batches import Sampler
from trainer.checkpoint import RunState, read_run_state, restore, save_checkpoint
from trainer.learner import Learner
from trainer.monitor import Monitor
from trainer.settings import Settings
from trainer.view_set import ViewSet

MODEL, CHECKPOINT = "model.safetensors", "checkpoint.safetensors"
DEFAULT_STEPS = 20_000
# The measure is noisy and blind to fine shape, which only improves: a later model may be this much worse.
TOLERANCE = 1.35

Listener = Callable[[RunState, Mapping[str, float]], None]


class DivergedError(RoomsmithError):
    """Training produced values that are not numbers."""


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
    if not resume:
        if (folder / CHECKPOINT).exists() or (folder / MODEL).exists():
            raise InputError(f"{folder} already holds a run. Add --resume, or choose another folder.")
        return RunState(settings, views.fingerprint(), steps or (None if minutes else DEFAULT_STEPS), minutes)
    state = read_run_state(folder / CHECKPOINT)
    if state.views != views.fingerprint():
        raise InputError(f"The run in {folder} was trained on other views.")
    if steps or minutes:
        state.steps, state.minutes = steps, minutes
    return state


def train(
    folder: Path, views: ViewSet, state: RunState, device: torch.device, listener: Listener = lambda *_: None
) -> None:
    """Train to the end of the run. `listener` hears of each step, with figures when it was a tick."""
    settings = state.settings
    learner = Learner(views, settings, device)
    random = torch.Generator().manual_seed(settings.seed)
    if state.step:
        restore(folder / CHECKPOINT, learner, random)
    sampler = Sampler(views, device, learner.dtype)
    started = time.monotonic() - state.seconds

    with closing(Monitor(folder, views, state.step)) as monitor:
        while state.progress < 1:
            batch = sampler.draw(settings.batch, random)
            noise = torch.randn(settings.batch, settings.architecture.latent_size, generator=random).to(
                device
            )
            if state.adversarial_from is None and state.progress >= settings.reconstruction_share:
                state.adversarial_from = state.progress
            if state.adversarial_from is None:
                progress = state.progress / settings.reconstruction_share
                losses = learner.reconstruct(batch, noise, state.step, progress)
            else:
                progress = max(0, state.progress - state.adversarial_from) / (1 - state.adversarial_from)
                losses = learner.contest(batch, noise, state.step, progress)
            state.step, state.seconds = state.step + 1, time.monotonic() - started

            figures = {}
            if state.step % settings.steps_a_tick == 0 or state.progress >= 1:
                figures = {name: float(value) for name, value in losses.items()}
                figures |= {"view error": keep_if_good(folder, views, state, learner, monitor)}
                save_checkpoint(folder / CHECKPOINT, state, learner, random)
                monitor.log(state.step, figures | {"minutes": state.seconds / 60})
            listener(state, figures)


def keep_if_good(folder: Path, views: ViewSet, state: RunState, learner: Learner, monitor: Monitor) -> float:
    """Measure the averaged generator, and save it as the run's model unless it has got worse."""
    if not all(weight.isfinite().all() for weight in learner.parameters()):
        raise DivergedError(
            f"Training diverged before step {state.step}. What {folder} holds is from before."
        )
    error = monitor.look(learner.average, state.step)
    if state.best_error is None or error <= TOLERANCE * state.best_error:
        state.best_error = min(error, error if state.best_error is None else state.best_error)
        subject, settings = views.subject, asdict(state.settings)
        record = {
            "source": subject.source,
            "views": len(views.training),
            "steps": state.step,
            "minutes": round(state.seconds / 60, 1),
            "device": learner.device.type,
            "view error": round(error, 4),
            "settings": {name: value for name, value in settings.items() if name != "architecture"},
        }
        shape = subject.room_type, subject.classes, subject.stride, subject.sides, subject.heights
        save_model(folder / MODEL, ModelCard(*shape, state.settings.architecture, record), learner.average)
    return error
