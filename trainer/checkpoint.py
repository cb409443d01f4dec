"""Everything that it takes to go on with a run, as one safetensors file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
import torch

from engine.errors import InputError
from engine.files import write_atomically
from engine.generator import Architecture
from engine.model_file import read_header
from trainer.learner import Learner
from trainer.optimiser import Optimiser
from trainer.settings import Settings

FORMAT, VERSION = "roomsmith-checkpoint", 1


@dataclass
class RunState:
    """A run lasts `steps` or `minutes`, whichever is set."""

    settings: Settings
    views: str  # the view set's fingerprint
    steps: int | None
    minutes: float | None
    step: int = 0
    seconds: float = 0.0
    adversarial_from: float | None = None  # the progress at which that stage began
    best_error: float | None = None

    @property
    def progress(self) -> float:
        return self.step / self.steps if self.steps else self.seconds / (60 * (self.minutes or 1))


def parts_of(learner: Learner) -> dict[str, Learner | Optimiser]:
    return {"networks": learner, **learner.optimisers}


def save_checkpoint(path: Path, state: RunState, learner: Learner, random: torch.Generator) -> None:
    tensors = {
        f"{group}/{name}": tensor.cpu().contiguous()
        for group, part in parts_of(learner).items()
        for name, tensor in part.state_dict().items()
    }
    header = json.dumps({"format": FORMAT, "version": VERSION, **asdict(state)})
    write_atomically(
        path, safetensors.torch.save(tensors | {"random": random.get_state()}, {"roomsmith": header})
    )


def read_run_state(path: Path) -> RunState:
    header = read_header(path, FORMAT, VERSION)
    try:
        settings = header["settings"]
        settings["architecture"] = Architecture.from_record(settings["architecture"])
        header["settings"] = Settings(**settings)
        return RunState(**header)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"The checkpoint {path} is damaged: {error}") from error


def restore(path: Path, learner: Learner, random: torch.Generator) -> None:
    tensors = safetensors.torch.load(path.read_bytes())
    try:
        random.set_state(tensors["random"])
        for group, part in parts_of(learner).items():
            prefix = f"{group}/"
            part.load_state_dict(
                {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
            )
    except (KeyError, IndexError, RuntimeError, ValueError) as error:
        raise InputError(f"The checkpoint {path} does not fit the networks that it describes.") from error
