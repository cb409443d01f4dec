"""What every kind of network offers. `card.NETWORKS` lists the kinds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import torch
from torch import Tensor, nn

from engine.voxels.volume import Grid

if TYPE_CHECKING:
    from engine.networks.conditions import Placed
    from engine.networks.planner import Planner

SLOPE = 0.2  # of every leaky ReLU
MOST_CHANNELS = 1024


class NetworkArchitecture(Protocol):
    """A frozen dataclass of the sizes that a kind of network is built from."""

    network: ClassVar[str]  # its name in model files
    inputs: ClassVar[tuple[str, ...]]  # what its volumes depend on
    grids: ClassVar[tuple[Grid, ...]]  # that it can draw
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def latent_size(self) -> int: ...

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """As a file describes it. Raises KeyError, TypeError or ValueError if that cannot be built."""

    def build(self, class_count: int, grid: Grid) -> "Network":
        """With untrained weights."""


class Network(nn.Module, ABC):
    """A generator of volumes."""

    architecture: NetworkArchitecture
    planner: "Planner | None"  # of the sketches that it draws from

    def __init__(self) -> None:
        super().__init__()
        self.planner = None

    @property
    def latent_size(self) -> int:
        return self.architecture.latent_size

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def room_logits(
        self,
        latents: Tensor,
        plans: Tensor,
        layers: Tensor,
        sketches: "Sequence[Sequence[Placed]] | None" = None,
    ) -> Tensor:
        """Latents [B, L], floor plans [B, X, Y] and ceiling heights [B] in voxels to [1 + C, Z, B, X, Y].

        Plans and logits start at the grid's corner. The logits' X and Y may be padded beyond the plans'.
        A network with a planner makes its own `sketches` unless it is given them.
        """


def check_channels(*sizes: object) -> None:
    """Raises ValueError unless a layer can have each of these widths."""
    if not all(type(size) is int and 0 < size <= MOST_CHANNELS for size in sizes):
        raise ValueError(f"a layer must have 1 to {MOST_CHANNELS} channels")
