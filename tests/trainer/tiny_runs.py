"""Runs that are small enough for tests. Started by torchrun, it trains them in a team and reports."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
import safetensors.torch
import torch

from engine.errors import InputError
from engine.networks.generator import Architecture
from engine.networks.paper_generator import PaperArchitecture
from engine.networks.planned_generator import PlannedArchitecture
from trainer.data.view_set import load_view_set
from trainer.training.loop import CHECKPOINT, DivergedError, plan_run, train
from trainer.training.settings import CompactSettings, PaperSettings, PlannedSettings
from trainer.training.team import Team, joined_team

CPU = Team(torch.device("cpu"))
COMPACT = CompactSettings(
    Architecture(8, 32, (32, 32, 16)), batch=4, reconstruction_share=0.4, steps_a_tick=3
)
PAPER = PaperSettings(PaperArchitecture(8, 32), batch=2, views=2, discriminator_width=2, steps_a_tick=3)
# Of nine steps, four train the planner, two reconstruct and three are adversarial.
PLANNED = PlannedSettings(
    PlannedArchitecture(8, 16, (32, 8, 8), 32),
    batch=4,
    planner_share=0.4,
    reconstruction_share=0.3,
    steps_a_tick=3,
)
TINY = {"planned": PLANNED, "compact": COMPACT, "paper": PAPER}


def run(folder, views, settings, *, steps=9, minutes=None, resume=False, team=CPU, **hooks):
    state = plan_run(folder, views, settings, steps, minutes, resume=resume)
    with patch("trainer.training.loop.MEASURED_VIEWS", 4):  # measuring would take longer than training
        return train(folder, views, state, team, **hooks), state


def differences(first, second):
    """The tensors in which two runs' checkpoints differ."""
    a, b = (safetensors.torch.load_file(folder / CHECKPOINT) for folder in (first, second))
    assert a.keys() == b.keys()
    return [name for name in a if not torch.equal(a[name], b[name])]


def train_in_team(folder, views, settings, team):
    learner, _ = run(folder / "unbroken", views, settings, team=team)
    weights = {name: tensor.cpu().contiguous() for name, tensor in learner.state_dict().items()}
    safetensors.torch.save_file(weights, folder / f"weights-{team.rank}.safetensors")

    calls, stop = iter(range(1, 10)), 2 if settings is PLANNED else 5
    with pytest.raises(KeyboardInterrupt):  # only the second process hears the Ctrl-C
        run(
            folder / "resumed",
            views,
            settings,
            team=team,
            interrupted=lambda: next(calls) * team.rank == stop,
        )
    run(folder / "resumed", views, settings, resume=True, team=team)

    _, timed = run(folder / "timed", views, settings, steps=None, minutes=0.005, team=team)
    with pytest.raises(DivergedError) as diverged:
        run(folder / "diverged", views, replace(settings, generator_rate=1e30), team=team)
    with pytest.raises(InputError, match="processes differ"):
        run(folder / "unlike", views, replace(settings, seed=team.rank), team=team)
    report = {"timed": [timed.step, timed.seconds], "diverged": str(diverged.value)}
    (folder / f"report-{team.rank}.json").write_text(json.dumps(report))
    return learner


def check_averaging(team):
    layer = torch.nn.Conv2d(2, 3, 2).to(team.device, memory_format=torch.channels_last)
    ramp = torch.arange(24.0, device=team.device).view(3, 2, 2, 2)
    (layer.weight * ramp * (1 + 2 * team.rank)).sum().backward()
    team.average_gradients([layer.weight, layer.bias])
    assert torch.equal(layer.weight.grad, 2 * ramp) and not layer.bias.grad.any()
    assert layer.weight.grad.stride() == layer.weight.stride()


def gloo_threads():
    return sum("gloo" in path.read_text() for path in Path("/proc/self/task").glob("*/comm"))


if __name__ == "__main__":
    views, out, device = sys.argv[1:]
    learners = []  # kept to the end, as a user's program may keep them
    with joined_team(device) as team:
        check_averaging(team)
        for preset, settings in TINY.items():
            learners.append(train_in_team(Path(out) / preset, load_view_set(Path(views)), settings, team))
        during = gloo_threads()
    (Path(out) / f"threads-{team.rank}.json").write_text(json.dumps([during, gloo_threads()]))
