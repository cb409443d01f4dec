"""The ways to train: a preset is a learner and its default settings."""

from trainer.training.base_learner import BaseLearner
from trainer.training.compact.learner import CompactLearner
from trainer.training.paper.learner import PaperLearner

LEARNERS: dict[str, type[BaseLearner]] = {"compact": CompactLearner, "paper": PaperLearner}
PRESETS = {name: learner.settings for name, learner in LEARNERS.items()}
