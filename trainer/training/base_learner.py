"""What the loop needs of a preset's networks, and what the presets share."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from engine.networks.model_file import AnyGenerator
from trainer.training.optimiser import Optimiser
from trainer.training.run_state import RunState
from trainer.training.settings import AnySettings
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

    settings: AnySettings
    generator: AnyGenerator
    average: AnyGenerator  # the run's model
    optimisers: dict[str, Optimiser]

    def __init__(self, settings: AnySettings, team: Team) -> None:
        super().__init__()
        self.settings, self.team, self.device = settings, team, team.device
        self.dtype = quick_dtype(team.device) if settings.mixed_precision else torch.float32
        self.rows = team.share(settings.batch)
        self._wrapped: dict[nn.Module, DistributedDataParallel] = {}

    @abstractmethod
    def advance(self, state: RunState, random: torch.Generator) -> dict[str, Tensor]:
        """Take one step, with no randomness but `random`'s, and return the figures to log."""

    def shared(self, network: nn.Module) -> nn.Module:
        """`network`, with its next gradients averaged over the team. All its weights must get one."""
        if self.team.size == 1:
            return network
        if network not in self._wrapped:
            # Its own copying of weights would come in mid-step, and spoil any graph already built on them.
            wrapped = DistributedDataParallel(network, init_sync=False, forward_sync_buffers=False)
            self._wrapped[network] = wrapped
        return self._wrapped[network]

    def _latents(self, random: torch.Generator) -> Tensor:
        shape = self.settings.batch, self.settings.architecture.latent_size
        return torch.randn(shape, generator=random)[self.rows].to(self.device)

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    @torch.no_grad()
    def _follow_generator(self, step: int) -> None:
        share = max(1 / self.settings.average_steps, 10 / (step + 10))
        for mean, weight in zip(self.average.parameters(), self.generator.parameters(), strict=True):
            mean.lerp_(weight, share)
