"""The compact preset's networks, and one step of each of its two stages."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.generator import Generator
from engine.networks.network import SLOPE
from trainer.data.batches import Batch, Sampler
from trainer.data.view_set import ViewSet
from trainer.training.base_learner import BaseLearner
from trainer.training.compact import losses
from trainer.training.compact.discriminator import Discriminator
from trainer.training.compact.presence import Presence
from trainer.training.optimiser import Optimiser
from trainer.training.run_state import RunState
from trainer.training.settings import CompactSettings

R1_EVERY, PENALTY_EVERY, PRESENCE_EVERY = 8, 4, 2
SWITCH_DRAWS = 256
UNSEEN_LEVEL = 0.6  # a class that a view does not show is on less often
R1_RANGE = (1e-3, 100.0)


class CompactLearner(BaseLearner):
    settings: CompactSettings = CompactSettings()
    generator: Generator
    r1_weight: Tensor
    score_gap: Tensor

    def _set_up(self, views: ViewSet) -> None:
        self.sampler = Sampler(views, self.device, self.dtype)
        self.presence = Presence(views, switches=self.settings.architecture.switches)
        self.discriminator = Discriminator(len(views.subject.classes))
        width, latent_size = 2 * self.discriminator.encoder.width, self.settings.architecture.latent_size
        self.posterior = nn.Sequential(
            nn.Linear(width, 192), nn.LeakyReLU(SLOPE), nn.Linear(192, 2 * latent_size)
        )
        self.register_buffer("r1_weight", torch.tensor(0.1))
        self.register_buffer("score_gap", torch.tensor(0.0))

    def _new_optimisers(self) -> dict[str, Optimiser]:
        return {
            "reconstruction": Optimiser([self.generator, self.discriminator.encoder, self.posterior], 0.9),
            "generator": Optimiser([self.generator], 0.5),
            "discriminator": Optimiser([self.discriminator], 0.5),
        }

    def advance(self, state: RunState, random: torch.Generator) -> dict[str, Tensor]:
        batch, share = self.sampler.draw(self.settings.batch, random), self.settings.reconstruction_share
        batch, noise = replace(batch, views=batch.views[self.rows]), self._latents(random)
        misfit = self._switch_misfit(batch, random)
        if state.adversarial_from is None and state.progress >= share:
            state.adversarial_from = state.progress
        if state.adversarial_from is None:
            return self.reconstruction_step(batch, noise, misfit, state.step, state.progress / share)
        progress = max(0, state.progress - state.adversarial_from) / (1 - state.adversarial_from)
        return self.adversarial_step(batch, noise, misfit, state.step, progress)

    def reconstruction_step(
        self, batch: Batch, noise: Tensor, misfit: Tensor, step: int, progress: float
    ) -> dict[str, Tensor]:
        """A variational auto-encoder of single views: a quick start for both networks, with every class.

        The discriminator's trunk reads a view, and the generator must draw a room that agrees with it.
        """
        settings, optimiser = self.settings, self.optimisers["reconstruction"]
        switches = None
        if inventory := self.generator.inventory:
            unseen = inventory.levels(noise.flip(0), batch.features) > UNSEEN_LEVEL
            switches = torch.maximum(self.presence.in_view(batch.evidence), unseen)
        with self._autocast():
            _, summary = self.team.synced(self.discriminator.encoder)(batch.evidence, batch.features)
            mean, log_variance = self.team.synced(self.posterior)(summary).float().chunk(2, 1)
            variance = log_variance.clamp(-8, 4).exp()
            logits = self.team.synced(self.generator)(
                mean + noise * variance.sqrt(), batch.features, switches
            )
        error = losses.reconstruction_loss(logits, batch.thick_evidence, settings.solid_weight)
        divergence = (mean.square() + variance - 1 - variance.log()).sum() / (2 * len(noise))
        others = misfit / 10 + losses.above_ceiling(logits, batch.views.layers)
        ((error + settings.prior_weight * min(1, 4 * progress) * divergence) / 100 + others).backward()
        nn.utils.clip_grad_norm_(optimiser.parameters, 5.0)
        optimiser.step(settings.reconstruction_rate * min(1, (step + 1) / 50, 3 * (1.03 - progress)))
        self._update_average(step)
        return {"reconstruction": error.detach(), "KL": divergence.detach()}

    def adversarial_step(
        self, batch: Batch, latents: Tensor, misfit: Tensor, step: int, progress: float
    ) -> dict[str, Tensor]:
        """A GAN loss with R1, on pairs of a real and a generated view with the same room and camera.

        One generated batch serves both networks' updates.
        """
        settings, count = self.settings, len(latents)
        real = batch.evidence.detach().requires_grad_(step % R1_EVERY == 0)
        inventory, inside, layers = self.generator.inventory, batch.features[:, 0], batch.views.layers
        switches = inventory(latents, batch.features).detach() if inventory else None
        with self._autocast():
            logits = self.team.synced(self.generator)(latents, batch.features, switches)
        drawing = losses.draw(logits, 1 + (settings.sharpness - 1) * min(1, 4 * progress))
        generated = batch.evidence_of(drawing.volumes, drawing.occupancy)
        with self._autocast():
            generated_scores, weights = self.team.synced(self.discriminator)(generated, batch.features)
            real_scores, _ = self.team.synced(self.discriminator)(real, batch.features)

        discriminator_loss = 2 * (functional.softplus(generated_scores - real_scores) * weights).sum() / count
        if real.requires_grad:
            (slope,) = torch.autograd.grad((real_scores * weights).sum(), real, create_graph=True)
            discriminator_loss += R1_EVERY * self.r1_weight / 2 * (slope * slope).sum().float() / count
        behind = functional.softplus(real_scores.detach() - generated_scores)
        generator_loss = (behind * weights).sum() / count + misfit / 10
        if step % PRESENCE_EVERY == 0:
            switch_loss = self.presence.switch_loss(drawing, inside, layers, switches)
            generator_loss += PRESENCE_EVERY * settings.essentials * switch_loss
            if switches is not None:
                self.presence.tally(self.team.mean(self.presence.count(generated, switches)))
        if step % PENALTY_EVERY == 1:
            some = slice(0, max(1, count // 2))
            volumes = logits[:, :, some], drawing.volumes[:, :, some]
            penalty = losses.shape_penalty(*volumes, inside[some], settings)
            generator_loss += PENALTY_EVERY * (penalty + losses.above_ceiling(volumes[0], layers[some]))

        discriminator_loss.backward(inputs=self.optimisers["discriminator"].parameters, retain_graph=True)
        generator_loss.backward(inputs=self.optimisers["generator"].parameters)
        pace = min(1, 0.05 + 50 * progress, 0.05 + 1.4 * (1 - progress))
        self.optimisers["generator"].step(settings.generator_rate * pace)
        self.optimisers["discriminator"].step(settings.discriminator_rate * pace)
        self._update_average(step)

        self.score_gap.lerp_(self.team.mean((real_scores - generated_scores)[:, 0].detach().mean()), 0.02)
        self.r1_weight.mul_(1.004 ** (self.score_gap - settings.score_gap).sign()).clamp_(*R1_RANGE)
        return {"score gap": self.score_gap.clone(), "R1 weight": self.r1_weight.clone()}

    def _switch_misfit(self, batch: Batch, random: torch.Generator) -> Tensor:
        """All that the switches' odds learn from; the discriminator's gradient does not reach them."""
        if not self.generator.inventory:
            return torch.zeros((), device=self.device)
        latents = torch.randn(SWITCH_DRAWS, 1, self.settings.architecture.latent_size, generator=random)
        levels = self.generator.inventory.levels(latents.to(self.device), batch.features)
        return self.presence.misfit(levels, self.presence.in_view(batch.evidence))
