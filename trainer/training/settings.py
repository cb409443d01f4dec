"""The numbers of a training run. `settings_input` reads users' changes, and holds them to these limits."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from engine.networks.generator import Architecture
from engine.networks.network import NetworkArchitecture
from engine.networks.paper_generator import PaperArchitecture
from engine.networks.planned_generator import PlannedArchitecture

# Each with its least and greatest value.
BatchSize = Annotated[int, 2, 4096]
Rate = Annotated[float, 1e-7, 0.1]
Weight = Annotated[float, 0, 1000]
Steps = Annotated[int, 1, 1_000_000]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What every preset has."""

    preset: ClassVar[str]

    architecture: NetworkArchitecture
    batch: BatchSize
    average_steps: Steps  # the saved model is a moving average of the generator
    seed: Annotated[int, 0, 2**32 - 1] = 0
    mixed_precision: bool = True  # bfloat16, where the hardware has it
    steps_a_tick: Steps = 500  # each tick measures, previews and writes a checkpoint
    checkpoint_minutes: Annotated[float, 0, 1440] = 5.0  # the longest between checkpoints, if ticks are slow


@dataclass(frozen=True)
class GanSettings(Settings):
    """For the GAN that scores single views over the plan."""

    batch: BatchSize = 32

    # The first part of its training reconstructs single views; the rest is adversarial.
    reconstruction_share: Annotated[float, 0, 1] = 0.07
    reconstruction_rate: Rate = 2e-3
    solid_weight: Weight = 2.0  # of surface voxels against free ones
    prior_weight: Weight = 1.5  # of the KL term

    generator_rate: Rate = 1e-3
    discriminator_rate: Rate = 2e-3
    score_gap: Weight = 1.3  # R1's weight adapts to hold the discriminator this far ahead
    sharpness: Annotated[float, 1, 100] = 5.0  # of the softmax that the discriminator sees
    logit_cap: Weight = 0.01
    smoothness: Weight = 1e-4
    squareness: Weight = 6e-4
    corners: Weight = 1.5e-3
    decisiveness: Weight = 3e-4
    fidelity: Weight = 0.0  # of the reconstruction loss in the adversarial stage
    average_steps: Steps = 400


@dataclass(frozen=True)
class PlannedSettings(GanSettings):
    """The planner has the first part of a run, and the GAN the rest."""

    preset: ClassVar[str] = "planned"

    architecture: PlannedArchitecture = field(default_factory=PlannedArchitecture)
    planner_share: Annotated[float, 0, 1] = 0.7
    planner_rate: Rate = 4e-3
    given_share: Annotated[float, 0, 1] = 0.06  # of pieces that come out of their turn, as locked ones will

    reconstruction_share: Annotated[float, 0, 1] = 0.5
    reconstruction_rate: Rate = 3e-3
    fidelity: Weight = 0.01
    average_steps: Steps = 100


@dataclass(frozen=True)
class CompactSettings(GanSettings):
    """The GAN alone, with no planner."""

    preset: ClassVar[str] = "compact"

    architecture: Architecture = field(default_factory=Architecture)


@dataclass(frozen=True)
class PaperSettings(Settings):
    """The defaults are the paper's and, where it is silent, those of its authors' code."""

    preset: ClassVar[str] = "paper"

    architecture: PaperArchitecture = field(default_factory=PaperArchitecture)
    batch: BatchSize = 128  # rooms, each seen in `views` views
    views: Annotated[int, 1, 16] = 4
    variant: Literal["joint", "single_view", "one_encoder", "separate"] = "joint"
    discriminator_width: Annotated[int, 1, 128] = 16  # doubled three times, it gives 512 features an image

    generator_rate: Rate = 2e-4
    discriminator_rate: Rate = 2e-4
    loss: Literal["log", "hinge"] = "log"  # the authors' code has the hinge, and two discriminator steps
    discriminator_steps: Annotated[int, 1, 10] = 1
    out_of_room: Weight = 1.0
    average_steps: Steps = 1  # the paper keeps no moving average


PRESETS: dict[str, Settings] = {
    each.preset: each for each in (PlannedSettings(), CompactSettings(), PaperSettings())
}
