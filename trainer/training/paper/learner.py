"""One step of the paper's training (its section 4.4)."""

import torch
from torch import Tensor
from torch.nn import functional

from engine.voxels.volume import EMPTY
from trainer.data.view_set import ViewSet
from trainer.training.base_learner import BaseLearner
from trainer.training.optimiser import Optimiser
from trainer.training.paper.combinations import Combinations, CombinationSampler
from trainer.training.paper.discriminator import MultiViewDiscriminator
from trainer.training.run_state import RunState
from trainer.training.settings import PaperSettings

BETAS = (0.5, 0.9)  # the paper gives none; these are from its authors' code
# What a score on the wrong side costs the discriminator, and the generator.
LOSSES = {
    "log": (functional.softplus, functional.softplus),
    "hinge": (lambda score: functional.relu(1 + score), lambda score: score),
}


def out_of_room_loss(log_probabilities: Tensor, rooms: Tensor) -> Tensor:
    """Equation 1's second term: the cross-entropy of `empty`, over the voxels outside the rooms."""
    return -(log_probabilities[..., EMPTY] * ~rooms).mean()


class PaperLearner(BaseLearner):
    settings: PaperSettings

    def _set_up(self, views: ViewSet) -> None:
        self.sampler = CombinationSampler(views, self.settings.views)
        self.discriminator = MultiViewDiscriminator(len(views.subject.classes), self.settings)

    def _new_optimisers(self) -> dict[str, Optimiser]:
        networks = {"generator": self.generator, "discriminator": self.discriminator}
        return {name: Optimiser([network], *BETAS, muon=False) for name, network in networks.items()}

    def advance(self, state: RunState, random: torch.Generator) -> dict[str, Tensor]:
        """The discriminator's steps, then the generator's, which uses the last of their rooms again."""
        settings = self.settings
        for left in reversed(range(settings.discriminator_steps)):
            batch = self.sampler.draw(settings.batch, random, self.rows, self.device)
            with torch.set_grad_enabled(left == 0):
                generated, outside = self._generate(batch, self._latents(random))
            figures = self._discriminator_step(batch.recorded(), generated.detach())

        loss = LOSSES[settings.loss][1](-self.discriminator(generated)).mean()
        (loss + settings.out_of_room * outside).backward(inputs=self.optimisers["generator"].parameters)
        self.optimisers["generator"].step(settings.generator_rate)
        self._update_average(state.step)
        return figures | {"generator loss": loss.detach(), "out of room": outside.detach()}

    def _generate(self, batch: Combinations, latents: Tensor) -> tuple[Tensor, Tensor]:
        # Only the generator is in 16 bits: it is nearly all the arithmetic, and rays need the digits.
        with self._autocast():
            logits = self.team.synced(self.generator)(latents, batch.rooms)
        log_probabilities = logits.float().log_softmax(1).movedim(1, -1)
        return batch.rendered(log_probabilities.exp()), out_of_room_loss(log_probabilities, batch.rooms)

    def _discriminator_step(self, real: Tensor, generated: Tensor) -> dict[str, Tensor]:
        real_scores, scores = self.team.synced(self.discriminator)(torch.cat([real, generated])).chunk(2)
        mistake = LOSSES[self.settings.loss][0]
        loss = (mistake(-real_scores) + mistake(scores)).mean()
        loss.backward()
        self.optimisers["discriminator"].step(self.settings.discriminator_rate)
        return {"discriminator loss": loss.detach(), "score gap": (real_scores - scores).detach().mean()}
