"""How far a run has got."""

from dataclasses import dataclass

from trainer.training.settings import Settings


@dataclass
class RunState:
    """A run lasts `steps` or `minutes`, whichever is set."""

    settings: Settings
    views: str  # the view set's fingerprint
    steps: int | None
    minutes: float | None
    step: int = 0
    seconds: float = 0.0
    adversarial_from: float | None = None  # the progress at which that stage began
    best_error: float | None = None
    cpu_seconds: float = 0.0  # of the busiest process
    base: str | None = None  # the identity of the model that it started from

    @property
    def progress(self) -> float:
        return self.step / self.steps if self.steps else self.seconds / (60 * (self.minutes or 1))
