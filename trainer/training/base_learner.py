"""What the loop needs of a preset's networks, and what the presets share."""

from abc import ABC, abstractmethod
from copy import deepcopy

import torch
from torch import Tensor, nn

from engine.networks.devices import quick_dtype
from engine.networks.model_file import LayoutModel
from trainer.data.view_set import ViewSet
from trainer.training.fine_tuning import take_over
from trainer.training.optimiser import Optimiser
from trainer.training.run_state import RunState
from trainer.training.settings import Settings
from trainer.training.team import Team


class BaseLearner(nn.Module, ABC):
    """A checkpoint holds its parameters, buffers and optimisers, so it may keep no other state."""

    settings: Settings
    previews_choose = True  # the view error decides whether a later model is kept

    def __init__(
        self, views: ViewSet, settings: Settings, team: Team, base: LayoutModel | None = None
    ) -> None:
        super().__init__()
        self.settings, self.team, self.device = settings, team, team.device
        self.dtype = quick_dtype(team.device) if settings.mixed_precision else torch.float32
        self.rows = team.share(settings.batch)
        with torch.random.fork_rng([]):
            torch.manual_seed(settings.seed)
            self.generator = settings.architecture.build(len(views.subject.classes), views.grid)
            if base:
                take_over(self.generator, views.subject, base)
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

    def review(self) -> dict[str, Tensor]:
        """Called in every process before the model is saved. Returns figures to log."""
        return {}

    def check(self) -> None:
        """Raises a ValueError if it could not go on from the buffers that a checkpoint gave it."""

    def _latents(self, random: torch.Generator) -> Tensor:
        shape = self.settings.batch, self.settings.architecture.latent_size
        return torch.randn(shape, generator=random)[self.rows].to(self.device)

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def _update_average(self, step: int) -> None:
        self._follow(self.average, self.generator, step, self.settings.average_steps)

    @staticmethod
    @torch.no_grad()
    def _follow(average: nn.Module, network: nn.Module, step: int, steps: int) -> None:
        share = max(1 / steps, 10 / (step + 10))
        torch._foreach_lerp_(list(average.parameters()), list(network.parameters()), share)
