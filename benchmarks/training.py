"""Volumes and training samples a second: `python -m benchmarks.training VIEWS [--preset paper]`."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import torch
import typer

from engine.networks.model_file import LayoutModel
from trainer.commands.options import DeviceOption, SetOption
from trainer.commands.train import DEFAULT_PRESET, PresetOption, changes_of, widen_kernel_cache
from trainer.data.view_set import load_view_set
from trainer.training.loop import card_for
from trainer.training.presets import LEARNERS
from trainer.training.run_state import RunState
from trainer.training.settings import PlannedSettings
from trainer.training.settings_input import changed, preset_named
from trainer.training.team import Team, joined_team


def rates(work: Callable[[], object], items: int, seconds: float, team: Team) -> str:
    """After as long a warm-up, in which kernels are chosen for each size of room."""
    for _ in ("warm-up", "timed"):
        start, cpu_start, calls, spent = time.perf_counter(), time.process_time(), 0, 0.0
        while spent < seconds:
            work()
            if team.device.type == "cuda":
                torch.cuda.synchronize()
            calls, (spent,) = calls + 1, team.greatest(time.perf_counter() - start)
    cpu = (time.process_time() - cpu_start) * team.size
    done = calls * items
    return f"{done / spent:,.1f} a second ({calls / spent:.2f} batches), {done / cpu:,.1f} a CPU second"


def main(
    views: Annotated[Path, typer.Argument(help="A view set's folder.")],
    preset: PresetOption = None,
    assignments: SetOption = None,
    device: DeviceOption = "auto",
    volumes: Annotated[int | None, typer.Option(help="A batch. [default: 16, or 512 on a GPU]")] = None,
    seconds: Annotated[float, typer.Option(help="For each figure.")] = 10,
) -> None:
    widen_kernel_cache()
    view_set = load_view_set(views)
    settings = changed(preset_named(preset or DEFAULT_PRESET), changes_of(None, assignments))
    stages = {"GAN": 0.5}  # how far through a run each is timed
    if isinstance(settings, PlannedSettings):
        settings, stages = replace(settings, planner_share=0.5), {"planner": 0.25, "GAN": 0.75}
    with joined_team(device) as team:
        learner = LEARNERS[settings.preset](view_set, settings, team)
        random = torch.Generator().manual_seed(0)
        state = RunState(settings, "", None, 1, step=1, adversarial_from=0)

        def step(progress: float) -> None:
            state.seconds = 60 * progress
            learner.advance(state, random)
            state.step += 1

        # As the designer draws them: in 32 bits, for a room of the median size.
        model, rooms = LayoutModel(card_for(view_set, settings, {}), learner.average, ""), view_set.held_out
        count = volumes or (512 if team.device.type == "cuda" else 16)
        latents = torch.randn(count, model.latent_size, device=team.device)
        plans = torch.ones(
            count, *rooms.extents().median(0).values.tolist(), dtype=torch.uint8, device=team.device
        )
        layers = int(rooms.layers.median())

        training = {
            name: rates(partial(step, at), settings.batch, seconds, team) for name, at in stages.items()
        }
        drawing = rates(lambda: model.probabilities(latents, plans, layers), count * team.size, seconds, team)
    if team.leads:
        on_gpu = team.device.type == "cuda"
        name = torch.cuda.get_device_name() if on_gpu else f"CPU, {torch.get_num_threads()} threads"
        print(f"{settings.preset} preset on {team.size} × {name}, training in {learner.dtype}")
        for stage, rate in training.items():
            print(f"the {stage}'s training samples, in batches of {settings.batch}: {rate}")
        print(f"volumes, in batches of {count}: {drawing}")


if __name__ == "__main__":
    typer.run(main)
