from dataclasses import replace

import pytest
import torch

from engine.networks.devices import quick_dtype
from tests.trainer.tiny_runs import CPU
from trainer.training.optimiser import Optimiser
from trainer.training.presets import LEARNERS
from trainer.training.run_state import RunState
from trainer.training.settings import PRESETS


@pytest.mark.skipif(quick_dtype(CPU.device) != torch.bfloat16, reason="this CPU has no bfloat16")
@pytest.mark.parametrize(("preset", "step"), [("paper", 0), ("compact", 0), ("compact", 90)])
def test_bfloat16_gives_the_gradients_of_float32(preset, step, view_set, monkeypatch):
    """At full size, as the kernel that torch picks, and so its faults, depend on the shapes."""

    def gradients(mixed):
        found = []

        def record(optimiser, _rate):
            for weight in optimiser.parameters:
                if weight.dim() > 1 and weight.grad is not None:
                    found.append(weight.grad.flatten())
                weight.grad = None

        monkeypatch.setattr(Optimiser, "step", record)
        settings = replace(PRESETS[preset], batch=4, mixed_precision=mixed)
        state = RunState(settings, "", 100, None, step=step, adversarial_from=0.5 if step else None)
        LEARNERS[preset](view_set, settings, CPU).advance(state, torch.Generator().manual_seed(0))
        return found

    exact, quick = gradients(False), gradients(True)
    errors = torch.stack([(a - b).norm() / a.norm() for a, b in zip(exact, quick, strict=True) if a.any()])
    assert errors.max() < 0.4  # rounding alone gives up to 0.2
