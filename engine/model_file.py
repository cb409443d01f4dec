"""Layout models: a generator's weights as safetensors, with its card in the metadata."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from engine.errors import InputError
from engine.files import write_atomically
from engine.generator import Architecture, Generator
from engine.plan_features import plan_features
from engine.volume import EMPTY, GRID, INSIDE

FORMAT, VERSION = "roomsmith-model", 1
MOST_CLASSES = 254


@dataclass(frozen=True)
class ModelCard:
    """`sides` and `heights` are the range of the training rooms, in metres."""

    room_type: str
    classes: tuple[str, ...]
    stride: float
    sides: tuple[float, float]
    heights: tuple[float, float]
    architecture: Architecture = field(default_factory=Architecture)
    training: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, eq=False)
class LayoutModel:
    card: ModelCard
    generator: Generator
    identity: str  # changes with the weights

    @property
    def latent_size(self) -> int:
        return self.card.architecture.latent_size

    @property
    def device(self) -> torch.device:
        return self.generator.head.weight.device

    def probabilities(self, latents: Tensor, plans: Tensor, layers: int) -> Tensor:
        """Latents [B, L] and floor plans [B, X, Y] to [B, X, Y, layers, 1 + C], empty outside the room."""
        plans = plans.to(self.device)
        count, nx, ny = plans.shape
        features = plan_features(plans, torch.full((count,), layers, device=self.device))
        drawn = self.generator(latents.to(self.device), features).softmax(0).permute(2, 3, 4, 1, 0)
        drawn = drawn[:, :nx, :ny, :layers].contiguous()
        empty = torch.eye(drawn.shape[-1], device=self.device)[EMPTY]
        return torch.where((plans & INSIDE).bool()[..., None, None], drawn, empty)


def shipped_model_path(room_type: str) -> Path:
    return Path(str(files("resources") / "models" / f"{room_type}.safetensors"))


def save_model(path: Path, card: ModelCard, generator: Generator) -> None:
    weights = {name: value.cpu().half().contiguous() for name, value in generator.state_dict().items()}
    header = {"format": FORMAT, "version": VERSION, **asdict(card)}
    write_atomically(path, safetensors.torch.save(weights, {"roomsmith": json.dumps(header)}))


def read_header(path: Path, expected: str, version: int) -> dict[str, Any]:
    """The metadata of one of our safetensors files: a model, a view set or a checkpoint."""
    name = expected.removeprefix("roomsmith-").replace("-", " ")
    if not path.is_file():
        raise InputError(f"There is no {name} file at {path}.")
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["roomsmith"])
        found, newer = header.pop("format"), header.pop("version") > version
    except (safetensors.SafetensorError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a Roomsmith {name} file, or it is damaged.") from error
    if found != expected:
        raise InputError(f"{path} is a {found} file, not a {name} file.")
    if newer:
        raise InputError(f"{path} was made by a newer Roomsmith; upgrade to open it.")
    return header


def read_card(path: Path) -> ModelCard:
    header = read_header(path, FORMAT, VERSION)
    try:
        (short, long), (low, high) = header["sides"], header["heights"]
        card = ModelCard(
            str(header["room_type"]),
            tuple(map(str, header["classes"])),
            float(header["stride"]),
            (float(short), float(long)),
            (float(low), float(high)),
            Architecture.from_record(header["architecture"]),
            dict(header["training"]),
        )
    except (KeyError, ValueError, TypeError, OverflowError) as error:
        raise InputError(f"The description in {path} is damaged: {error}.") from error
    if not 0 < len(card.classes) <= MOST_CLASSES:
        raise InputError(f"{path} must have 1 to {MOST_CLASSES} classes.")
    if not 0 < card.sides[0] <= card.sides[1] <= card.stride * GRID[0] + 1e-6 < 1000:
        raise InputError(f"The room sizes in {path} do not fit its grid of {GRID[0]} voxels a side.")
    return card


def load_model(path: Path, device: str | torch.device = "cpu") -> LayoutModel:
    card, data = read_card(path), path.read_bytes()
    with torch.random.fork_rng([]):  # loading a model must not move the caller's random numbers
        generator = Generator(len(card.classes), card.architecture)
    try:
        generator.load_state_dict(safetensors.torch.load(data))
    except RuntimeError as error:
        raise InputError(f"The weights in {path} do not fit the network that it describes.") from error
    if not all(weight.isfinite().all() for weight in generator.parameters()):
        raise InputError(f"Some weights in {path} are not numbers: its training diverged.")
    identity = f"{card.room_type}-{hashlib.sha256(data).hexdigest()[:12]}"
    return LayoutModel(card, generator.to(device).eval().requires_grad_(False), identity)
