"""The planned preset: the planner learns by likelihood, and then the GAN learns to draw its sketches."""

from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.kind_facts import SKETCHED
from engine.networks.planned_generator import SHARED_FEATURES, PlannedGenerator, sketch_features
from engine.networks.planner import Planner
from trainer.data.batches import Batch, LiftedViews, Sampler, SketchedBatch
from trainer.data.view_set import ViewSet
from trainer.training.compact.discriminator import Discriminator
from trainer.training.compact.learner import CompactLearner
from trainer.training.optimiser import Optimiser
from trainer.training.planned.likelihood import (
    HELD_OUT_VIEWS,
    NOISE_SHAPE,
    explain,
    log_likelihood,
    surrogate_loss,
)
from trainer.training.planned.survey import lifted, measure_kinds
from trainer.training.run_state import RunState
from trainer.training.settings import PlannedSettings

DISCRIMINATOR_WIDTHS = (32, 40, 56, 64)
PLANNER_AVERAGE_STEPS = 100


class PlannedLearner(CompactLearner):
    """`average.planner` is the moving average whose held-out likelihood was the best so far."""

    settings: PlannedSettings
    generator: PlannedGenerator
    average: PlannedGenerator
    previews_choose = False
    likelihood: Tensor  # the latest, and the best
    planned_at: Tensor  # the step and the progress at which the planner's stage ended

    @property
    def drawing(self) -> nn.Module:
        return self.generator.drawing

    def _set_up(self, views: ViewSet) -> None:
        architecture, planner = self.settings.architecture, self.generator.planner
        if not planner.facts.added.any():  # or else they came with the model that this run starts from
            planner.facts = measure_kinds(views.training, views.subject, architecture.unplanned)
        self.views = views
        self.planner_average = deepcopy(planner).requires_grad_(False)
        features = SHARED_FEATURES + self.generator.kind_count
        self._set_up_critic(Discriminator(SKETCHED + architecture.unplanned, features, DISCRIMINATOR_WIDTHS))
        self.register_buffer("likelihood", torch.full((2,), -1e4))
        self.register_buffer("planned_at", torch.full((2,), -1.0, dtype=torch.float64))

    @cached_property
    def lifted_sampler(self) -> Sampler:
        """Made late, as a checkpoint may bring other facts."""
        training = lifted(self.views.training, self.generator.planner.facts)
        return Sampler(replace(self.views, training=training), self.device, self.dtype)

    @cached_property
    def held_out(self) -> LiftedViews:
        return lifted(self.views.held_out[:HELD_OUT_VIEWS], self.generator.planner.facts)

    def _new_optimisers(self) -> dict[str, Optimiser]:
        return super()._new_optimisers() | {"planner": Optimiser([self.generator.planner], 0.9)}

    def advance(self, state: RunState, random: torch.Generator) -> dict[str, Tensor]:
        share, (first_step, begun) = self.settings.planner_share, self.planned_at.tolist()
        if first_step < 0:
            is_over = state.progress >= share
            if is_over or state.step == 0:
                self.review()
            if not is_over:
                return self._planning_step(state.step, state.progress / share, random)
            first_step, begun = state.step, state.progress
            self.planned_at.copy_(torch.tensor([first_step, begun], dtype=torch.float64))
        progress = max(0.0, state.progress - begun) / (1 - begun)
        return self._drawing_step(state, state.step - int(first_step), progress, random)

    def review(self) -> dict[str, Tensor]:
        if self.planned_at[0] < 0:
            found = torch.tensor(log_likelihood(self.planner_average, self.held_out), device=self.device)
            self.likelihood[0] = self.team.mean(found)
            if self.likelihood[0] >= self.likelihood[1]:
                self.likelihood[1] = self.likelihood[0]
                self.average.planner.load_state_dict(self.planner_average.state_dict())
        return {"held-out likelihood": self.likelihood[int(self.planned_at[0] >= 0)].clone()}

    def check(self) -> None:
        for planner in (self.generator.planner, self.planner_average, self.average.planner):
            planner.facts.check(self.settings.architecture.unplanned)
        if not (self.planned_at.isfinite().all() and self.planned_at[1] < 1):
            raise ValueError("its planner's stage ends after the run")

    def _planning_step(self, step: int, progress: float, random: torch.Generator) -> dict[str, Tensor]:
        planner, optimiser = self.generator.planner, self.optimisers["planner"]
        views, noise = self._views(random)
        found = explain(planner, views, noise, self.settings.given_share)
        (surrogate_loss(planner, views, found) / len(views)).backward()
        self.team.average_gradients(optimiser.parameters)
        nn.utils.clip_grad_norm_(optimiser.parameters, 10.0)
        optimiser.step(self.settings.planner_rate * min(1, (step + 1) / 30, 1.4 * (1.01 - progress)))
        self._follow(self.planner_average, planner, step, PLANNER_AVERAGE_STEPS)
        return {"likelihood": found.log_likelihood / len(views)}

    def _views(self, random: torch.Generator) -> tuple[LiftedViews, Tensor]:
        count = self.settings.batch
        views = self.lifted_sampler.draw_turned(count, random)[self.rows]
        assert isinstance(views, LiftedViews)
        return views, torch.rand(count, *NOISE_SHAPE, generator=random)[self.rows].to(self.device)

    def _batch(self, random: torch.Generator) -> Batch:
        """The generator and the discriminator are told the boxes that the real view saw."""
        planner: Planner = self.average.planner
        views, noise = self._views(random)
        _, kinds, boxes, *_ = explain(planner, views, noise, boxes_only=True)
        features = sketch_features(views.plans, views.layers.long(), kinds, boxes, self.generator.kind_count)
        channels = functional.pad(planner.facts.channel, (1, 0)).byte()
        relabelled = replace(views, labels=channels[views.labels.long()])
        return SketchedBatch(
            relabelled, 1 + SKETCHED + self.settings.architecture.unplanned, self.dtype, features
        )

    def _update_average(self, step: int) -> None:
        self._follow(self.average.drawing, self.drawing, step, self.settings.average_steps)
