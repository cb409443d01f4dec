"""Everything that it takes to go on with a run, as one safetensors file."""

from dataclasses import asdict
from math import inf
from pathlib import Path

import safetensors.torch
import torch

from engine.errors import InputError
from engine.networks.tensor_file import read_header, write_tensors
from trainer.training.base_learner import BaseLearner
from trainer.training.optimiser import Optimiser
from trainer.training.run_state import RunState
from trainer.training.settings_input import changed, preset_named

FORMAT, VERSION = "roomsmith-checkpoint", 3
TALLIES = "networks/presence.tallies"  # that taught the switches, in version 2


def _parts(learner: BaseLearner) -> dict[str, BaseLearner | Optimiser]:
    return {"networks": learner, **learner.optimisers}


def save_checkpoint(path: Path, state: RunState, learner: BaseLearner, random: torch.Generator) -> None:
    """`read_run_state` and `restore` read it back."""
    tensors = {
        f"{group}/{name}": tensor
        for group, part in _parts(learner).items()
        for name, tensor in part.state_dict().items()
    }
    header = {"preset": state.settings.preset, **asdict(state)}
    write_tensors(path, FORMAT, VERSION, header, tensors | {"random": random.get_state()})


def read_run_state(path: Path) -> RunState:
    """Its settings are held to the same limits as a user's."""
    header = read_header(path, FORMAT, VERSION)
    try:
        preset, stored = preset_named(header.pop("preset", "compact")), header.pop("settings")
        stored.pop("essentials", None)  # weighed the switches' loss, up to version 2
        architecture = preset.architecture.from_record(stored.pop("architecture"))
        state = RunState(changed(preset, stored | asdict(architecture)), **header)
        numbers = [
            value for name, value in header.items() if name not in ("views", "base") and value is not None
        ]
        if not all(0 <= number < inf for number in numbers) or type(state.step) is not int:
            raise ValueError("its progress is out of range")
        if (state.adversarial_from or 0) >= 1:
            raise ValueError("its second stage begins after its end")
        if not (state.steps or state.minutes) or None in (state.seconds, state.cpu_seconds):
            raise ValueError("it has no length")
    except (KeyError, TypeError, ValueError, AttributeError, InputError) as error:
        raise InputError(f"The checkpoint {path} is damaged: {error}") from error
    return state


def restore(path: Path, learner: BaseLearner, random: torch.Generator) -> None:
    """Load a checkpoint into a new learner and random generator."""
    tensors = safetensors.torch.load(path.read_bytes())
    try:
        random.set_state(tensors["random"])
        for group, part in _parts(learner).items():
            names = (name for name in tensors if name.startswith(f"{group}/") and name != TALLIES)
            part.load_state_dict({name.partition("/")[2]: tensors[name] for name in names})
    except (KeyError, IndexError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"The checkpoint {path} does not fit the networks that it describes.") from error
    try:
        learner.check()
    except ValueError as error:
        raise InputError(f"The checkpoint {path} is damaged: {error}.") from error
