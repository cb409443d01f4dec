"""The ways to train: the learner of each of `settings.PRESETS`."""

from trainer.training.base_learner import BaseLearner
from trainer.training.compact.learner import CompactLearner
from trainer.training.paper.learner import PaperLearner
from trainer.training.planned.learner import PlannedLearner

LEARNERS: dict[str, type[BaseLearner]] = {
    "planned": PlannedLearner,
    "compact": CompactLearner,
    "paper": PaperLearner,
}
