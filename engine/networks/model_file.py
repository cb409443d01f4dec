"""Layout models: a generator's weights as safetensors, with its card in the metadata."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from engine.errors import InputError
from engine.networks.card import ModelCard
from engine.networks.conditions import Placed
from engine.networks.network import Network
from engine.networks.planned_generator import PlannedGenerator
from engine.networks.tensor_file import read_header, write_tensors
from engine.tables.classes import label_and_kind, rule_for
from engine.tables.reading import RESOURCES
from engine.tables.room_types import room_type_for
from engine.voxels.volume import EMPTY, INSIDE, labels_among

FORMAT, VERSION = "roomsmith-model", 3
MOST_HEADER_BYTES = 1_000_000


@dataclass(frozen=True, eq=False)
class LayoutModel:
    """A trained generator and its card."""

    card: ModelCard
    generator: Network
    identity: str  # changes with the weights

    @property
    def latent_size(self) -> int:
        return self.generator.latent_size

    @cached_property
    def knows_kinds(self) -> bool:
        return bool(self.generator.planner) or labels_among(self.card.classes) != self.card.classes

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The classes of its designs' volumes. Its own may be kinds, some of them only ever given."""
        if not self.knows_kinds:
            return self.card.classes
        added = (name for name in self.card.classes if not rule_for(*label_and_kind(name)).building)
        found = labels_among(tuple(added))
        usual = room_type_for(self.card.room_type).classes
        return tuple(dict.fromkeys([*(label for label in usual if label in found), *found]))

    @property
    def device(self) -> torch.device:
        return self.generator.device

    def probabilities(
        self, latents: Tensor, plans: Tensor, layers: int, sketches: Sequence[Sequence[Placed]] | None = None
    ) -> Tensor:
        """Latents [B, L] and floor plans [B, X, Y] to [B, X, Y, layers, 1 + C], empty outside the room."""
        plans = plans.to(self.device)
        count, nx, ny = plans.shape
        ceilings = torch.full((count,), layers, device=self.device)
        drawn = self.generator.room_logits(latents.to(self.device), plans, ceilings, sketches)
        drawn = drawn.softmax(0).permute(2, 3, 4, 1, 0)
        drawn = drawn[:, :nx, :ny, :layers].contiguous()
        empty = torch.eye(drawn.shape[-1], device=self.device)[EMPTY]
        return torch.where((plans & INSIDE).bool()[..., None, None], drawn, empty)


def shipped_model_path(room_type: str) -> Path:
    return RESOURCES / "models" / f"{room_type}.safetensors"


def save_model(path: Path, card: ModelCard, generator: Network) -> None:
    """Write its weights in 16 bits."""
    weights = {name: value.half() for name, value in generator.state_dict().items()}
    write_tensors(path, FORMAT, VERSION, card.as_record(), weights)


def read_card(path: Path) -> ModelCard:
    """A model file's card, checked, without its weights. Raises InputError."""
    header = read_header(path, FORMAT, VERSION)
    try:
        return ModelCard.from_record(header)
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(f"The description in {path} is damaged: {error}.") from error


class _WeightLimit(TorchFunctionMode):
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


def generator_for_file(path: Path, card: ModelCard) -> Network:
    """Untrained. A small file cannot make it allocate a large network."""
    with torch.random.fork_rng([]), _WeightLimit(path):  # and it does not move the caller's random numbers
        return card.architecture.build(len(card.classes), card.grid)


def load_model(path: Path, device: str | torch.device = "cpu") -> LayoutModel:
    """Frozen, in float32 on `device`. Raises InputError for a damaged file."""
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
    if isinstance(generator, PlannedGenerator):
        try:
            generator.planner.facts.check(generator.architecture.unplanned)
        except ValueError as error:
            raise InputError(f"The planner in {path} is damaged: {error}.") from error
    if not all(weight.half().isfinite().all() for weight in generator.parameters()):
        raise InputError(f"Some weights in {path} are not numbers: its training diverged.")
    identity = f"{card.room_type}-{hashlib.sha256(data).hexdigest()[:12]}"
    return LayoutModel(card, generator.to(device).eval().requires_grad_(False), identity)
