"""Layout models: a generator's weights as safetensors, with its card in the metadata."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from math import prod
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from engine.errors import InputError
from engine.io.files import write_atomically
from engine.networks.generator import Architecture, Generator
from engine.networks.paper_generator import PaperArchitecture, PaperGenerator
from engine.networks.plan_features import plan_features
from engine.tables.reading import RESOURCES
from engine.voxels.volume import EMPTY, GRID, INSIDE, LARGE_GRID, Grid

FORMAT, VERSION = "roomsmith-model", 2
MOST_CLASSES = {GRID: 254, LARGE_GRID: 40}  # a volume holds a number for every class in every voxel
MOST_HEADER_BYTES = 1_000_000
NETWORKS: dict[str, type[Architecture | PaperArchitecture]] = {
    "compact": Architecture,
    "paper": PaperArchitecture,
}

AnyGenerator = Generator | PaperGenerator


@dataclass(frozen=True)
class ModelCard:
    """`sides` and `heights` are the range of the training rooms, in metres."""

    room_type: str
    classes: tuple[str, ...]
    stride: float
    sides: tuple[float, float]
    heights: tuple[float, float]
    architecture: Architecture | PaperArchitecture = field(default_factory=Architecture)
    training: dict[str, Any] = field(default_factory=dict, compare=False)
    grid: Grid = GRID


@dataclass(frozen=True, eq=False)
class LayoutModel:
    card: ModelCard
    generator: AnyGenerator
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
        ceilings = torch.full((count,), layers, device=self.device)
        drawn = room_logits(self.generator, latents.to(self.device), plans, ceilings)
        drawn = drawn.softmax(0).permute(2, 3, 4, 1, 0)
        drawn = drawn[:, :nx, :ny, :layers].contiguous()
        empty = torch.eye(drawn.shape[-1], device=self.device)[EMPTY]
        return torch.where((plans & INSIDE).bool()[..., None, None], drawn, empty)


def room_logits(generator: AnyGenerator, latents: Tensor, plans: Tensor, layers: Tensor) -> Tensor:
    """[1 + C, Z, B, X, Y] from either network. X and Y may be padded beyond the plans'."""
    if isinstance(generator, PaperGenerator):
        return generator.in_rooms(latents, plans, layers).permute(4, 3, 0, 1, 2)
    return generator(latents, plan_features(plans, layers))


def shipped_model_path(room_type: str) -> Path:
    return RESOURCES / "models" / f"{room_type}.safetensors"


def save_model(path: Path, card: ModelCard, generator: AnyGenerator) -> None:
    weights = {name: value.cpu().half().contiguous() for name, value in generator.state_dict().items()}
    network = next(name for name, kind in NETWORKS.items() if isinstance(card.architecture, kind))
    header = {"format": FORMAT, "version": VERSION, "network": network, **asdict(card)}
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
    except (
        safetensors.SafetensorError,
        KeyError,
        ValueError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        raise InputError(f"{path} is not a Roomsmith {name} file, or it is damaged.") from error
    if found != expected:
        raise InputError(f"{path} is a {found} file, not a {name} file.")
    if newer:
        raise InputError(f"{path} was made by a newer Roomsmith; upgrade to open it.")
    return header


def read_card(path: Path) -> ModelCard:
    # Version 1 had only one network and one grid.
    header: dict[str, Any] = {"network": "compact", "grid": GRID} | read_header(path, FORMAT, VERSION)
    try:
        (short, long), (low, high) = header["sides"], header["heights"]
        card = ModelCard(
            str(header["room_type"]),
            tuple(map(str, header["classes"])),
            float(header["stride"]),
            (float(short), float(long)),
            (float(low), float(high)),
            NETWORKS[header["network"]].from_record(header["architecture"]),
            dict(header["training"]),
            {grid: grid for grid in MOST_CLASSES}[tuple(header["grid"])],
        )
    except (KeyError, ValueError, TypeError, OverflowError) as error:
        raise InputError(f"The description in {path} is damaged: {error}.") from error
    check_card(card, str(path))
    return card


def check_card(card: ModelCard, name: str) -> None:
    side, most = card.grid[0], MOST_CLASSES[card.grid]
    if not 0 < len(card.classes) <= most:
        raise InputError(f"With a grid of {side} voxels a side, {name} must have 1 to {most} classes.")
    if not 0 < card.sides[0] <= card.sides[1] <= card.stride * side + 1e-6 < 1000:
        raise InputError(f"The room sizes in {name} do not fit its grid of {side} voxels a side.")
    if not 0 < card.heights[0] <= card.heights[1] < 1000:
        raise InputError(f"The ceiling heights in {name} are no range of heights.")
    if card.grid != GRID and not isinstance(card.architecture, PaperArchitecture):
        raise InputError(f"Only the paper preset has a grid of {side} voxels a side, so {name} cannot.")


class _Ration(TorchFunctionMode):
    """Stops a network from being built once its layers ask for more weights than its file holds.

    The meta device would tell the same, but its first use takes a second.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with safetensors.safe_open(path, "pt") as file:
            self.left = sum(prod(file.get_slice(name).get_shape()) for name in file.keys())  # noqa: SIM118

    def __torch_function__(self, func: Callable, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.empty:
            self.left -= prod(args if isinstance(args[0], int) else args[0])
            if self.left < 0:
                raise _misfit(self.path)
        return func(*args, **(kwargs or {}))


def _misfit(path: Path) -> InputError:
    return InputError(f"The weights in {path} do not fit the network that it describes.")


def generator_for_file(path: Path, card: ModelCard) -> AnyGenerator:
    """Untrained. A small file cannot make it allocate a large network."""
    with torch.random.fork_rng([]), _Ration(path):  # and it does not move the caller's random numbers
        if isinstance(card.architecture, PaperArchitecture):
            return PaperGenerator(len(card.classes), card.architecture, card.grid)
        return Generator(len(card.classes), card.architecture)


def load_model(path: Path, device: str | torch.device = "cpu") -> LayoutModel:
    card = read_card(path)
    generator = generator_for_file(path, card)
    weights = sum(weight.numel() for weight in generator.state_dict().values())
    if path.stat().st_size > 8 * weights + MOST_HEADER_BYTES:
        raise _misfit(path)
    data = path.read_bytes()
    try:
        generator.load_state_dict(safetensors.torch.load(data))
    except RuntimeError as error:
        raise _misfit(path) from error
    if not all(weight.isfinite().all() for weight in generator.parameters()):
        raise InputError(f"Some weights in {path} are not numbers: its training diverged.")
    identity = f"{card.room_type}-{hashlib.sha256(data).hexdigest()[:12]}"
    return LayoutModel(card, generator.to(device).eval().requires_grad_(False), identity)
