"""The GAN on single views, and one step of each of its two stages."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.networks.network import SLOPE
from trainer.data.batches import Batch, Sampler
from trainer.data.view_set import ViewSet
from trainer.training.base_learner import BaseLearner
from trainer.training.compact import losses
from trainer.training.compact.discriminator import Discriminator
from trainer.training.optimiser import Optimiser
from trainer.training.run_state import RunState
from trainer.training.settings import GanSettings

R1_EVERY, PENALTY_EVERY = 8, 4
R1_RANGE = (1e-3, 100.0)


class CompactLearner(BaseLearner):
    settings: GanSettings
    r1_weight: Tensor
    score_gap: Tensor

    @property
    def drawing(self) -> nn.Module:
        """What takes latents and a batch's features to logits."""
        return self.generator

    def _set_up(self, views: ViewSet) -> None:
        self.sampler = Sampler(views, self.device, self.dtype)
        self._set_up_critic(Discriminator(len(views.subject.classes)))

    def _set_up_critic(self, discriminator: Discriminator) -> None:
        self.discriminator = discriminator
        width, latent_size = 2 * self.discriminator.encoder.width, self.settings.architecture.latent_size
        self.posterior = nn.Sequential(
            nn.Linear(width, 192), nn.LeakyReLU(SLOPE), nn.Linear(192, 2 * latent_size)
        )
        self.register_buffer("r1_weight", torch.tensor(0.1))
        self.register_buffer("score_gap", torch.tensor(0.0))

    def _new_optimisers(self) -> dict[str, Optimiser]:
        return {
            "reconstruction": Optimiser([self.drawing, self.discriminator.encoder, self.posterior], 0.9),
            "generator": Optimiser([self.drawing], 0.5),
            "discriminator": Optimiser([self.discriminator], 0.5),
        }

    def advance(self, state: RunState, random: torch.Generator) -> dict[str, Tensor]:
        return self._drawing_step(state, state.step, state.progress, random)

    def _batch(self, random: torch.Generator) -> Batch:
        batch = self.sampler.draw(self.settings.batch, random)
        return replace(batch, views=batch.views[self.rows])

    def _drawing_step(
        self, state: RunState, step: int, progress: float, random: torch.Generator
    ) -> dict[str, Tensor]:
        """`step` and `progress` count from the start of the GAN's training."""
        batch, noise, share = self._batch(random), self._latents(random), self.settings.reconstruction_share
        if state.adversarial_from is None and progress >= share:
            state.adversarial_from = progress
        if state.adversarial_from is None:
            return self.reconstruction_step(batch, noise, step, progress / share)
        progress = max(0, progress - state.adversarial_from) / (1 - state.adversarial_from)
        return self.adversarial_step(batch, noise, step, progress)

    def reconstruction_step(
        self, batch: Batch, noise: Tensor, step: int, progress: float
    ) -> dict[str, Tensor]:
        """A variational auto-encoder of single views: a quick start for both networks, with every class.

        The discriminator's trunk reads a view, and the generator must draw a room that agrees with it.
        """
        settings, optimiser = self.settings, self.optimisers["reconstruction"]
        with self._autocast():
            _, summary = self.team.synced(self.discriminator.encoder)(batch.evidence, batch.features)
            mean, log_variance = self.team.synced(self.posterior)(summary).float().chunk(2, 1)
            variance = log_variance.clamp(-8, 4).exp()
            logits = self.team.synced(self.drawing)(mean + noise * variance.sqrt(), batch.features)
        error = losses.reconstruction_loss(logits, batch.thick_evidence, settings.solid_weight)
        divergence = (mean.square() + variance - 1 - variance.log()).sum() / (2 * len(noise))
        others = losses.above_ceiling(logits, batch.views.layers)
        ((error + settings.prior_weight * min(1, 4 * progress) * divergence) / 100 + others).backward()
        nn.utils.clip_grad_norm_(optimiser.parameters, 5.0)
        optimiser.step(settings.reconstruction_rate * min(1, (step + 1) / 50, 3 * (1.03 - progress)))
        self._update_average(step)
        return {"reconstruction": error.detach(), "KL": divergence.detach()}

    def adversarial_step(
        self, batch: Batch, latents: Tensor, step: int, progress: float
    ) -> dict[str, Tensor]:
        """A GAN loss with R1, on pairs of a real and a generated view with the same room and camera.

        One generated batch serves both networks' updates.
        """
        settings, count = self.settings, len(latents)
        real = batch.evidence.detach().requires_grad_(step % R1_EVERY == 0)
        inside, layers = batch.features[:, 0], batch.views.layers
        with self._autocast():
            logits = self.team.synced(self.drawing)(latents, batch.features)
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
        generator_loss = (behind * weights).sum() / count
        if settings.fidelity and step % 2 == 0:
            error = losses.reconstruction_loss(logits, batch.thick_evidence, settings.solid_weight)
            generator_loss += 2 * settings.fidelity * error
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
