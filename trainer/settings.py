"""The numbers of a training run."""

from dataclasses import dataclass, field

from engine.generator import Architecture


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = field(default_factory=Architecture)
    batch: int = 32
    seed: int = 0

    # The first part of a run reconstructs single views; the rest is adversarial.
    reconstruction_share: float = 0.15
    reconstruction_rate: float = 2e-3
    solid_weight: float = 2.0  # of surface voxels against free ones
    prior_weight: float = 1.5  # of the KL term

    generator_rate: float = 1e-3
    discriminator_rate: float = 2e-3
    score_gap: float = 1.0  # R1's weight adapts to hold the discriminator this far ahead
    logit_cap: float = 0.01
    smoothness: float = 1e-4
    squareness: float = 6e-4
    decisiveness: float = 3e-4
    essentials: float = 0.2
    average_steps: int = 300  # the saved model is a moving average of the generator

    steps_a_tick: int = 500  # each tick measures, previews and writes a checkpoint


PRESETS = {"compact": Settings()}
