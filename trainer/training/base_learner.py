"""What the loop needs of a preset's networks, and what the presets share."""

from abc import ABC, abstractmethod
from copy import deepcopy

import torch
from torch import Tensor, nn

from trainer.data.view_set import ViewSet
from trainer.training.optimiser import Optimiser
from trainer.training.run_state import RunState
from trainer.training.settings import Settings
from trainer.training.team import Team


def quick_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is over ten times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native else torch.float32


class BaseLearner(nn.Module, ABC):
    """A checkpoint holds its parameters, buffers and optimisers, so it may keep no other state."""

    settings: Settings  # on the class, the preset's defaults

    def __init__(self, views: ViewSet, settings: Settings, team: Team) -> None:
        super().__init__()
        self.settings, self.team, self.device = settings, team, team.device
        self.dtype = quick_dtype(team.device) if settings.mixed_precision else torch.float32
        self.rows = team.share(settings.batch)
        with torch.random.fork_rng([]):
            torch.manual_seed(settings.seed)
            self.generator = settings.architecture.build(len(views.subject.classes), views.grid)
            self._set_up(views)
        self.average = deepcopy(self.generator).requires_grad_(False)  # the run's model
        self.to(self.device)
        self.optimisers = self._new_optimisers()

    @abstractmethod
    def _set_up(self, views: ViewSet) -> None:
        """Add the sampler, and the networks and buffers besides the generator."""

    @abstractmethod
    def _new_optimisers(self) -> dict[str, Optimiser]: ...

    @abstractmethod
    def advance(self, state: RunState, random: torch.Generator) -> dict[str, Tensor]:
        """Take one step, with no randomness but `random`'s, and return the figures to log."""

    def _latents(self, random: torch.Generator) -> Tensor:
        shape = self.settings.batch, self.settings.architecture.latent_size
        return torch.randn(shape, generator=random)[self.rows].to(self.device)

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    @torch.no_grad()
    def _update_average(self, step: int) -> None:
        share = max(1 / self.settings.average_steps, 10 / (step + 10))
        for mean, weight in zip(self.average.parameters(), self.generator.parameters(), strict=True):
            mean.lerp_(weight, share)
