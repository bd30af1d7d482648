"""A space and its answers become a posterior over actions."""

from polar.model.learner import Learner
from polar.model.posterior import Posterior
from polar.model.prediction import Prediction

__all__ = ["Learner", "Posterior", "Prediction"]
