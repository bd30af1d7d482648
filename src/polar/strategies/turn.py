"""What a strategy is given to pick one action."""

from dataclasses import dataclass

import numpy as np

from polar.arrays import Floats
from polar.model import Posterior
from polar.space import Region


@dataclass(frozen=True)
class Turn:
    posterior: Posterior
    region: Region  # what may be picked
    sample: Floats  # random points of the region; never empty
    earlier: Floats  # the remembered points, then those already picked for this question
    rng: np.random.Generator
    line_seed: int  # the same for every action of a question

    @property
    def rivals(self) -> Floats:
        """The points that the pick will be compared with."""
        return self.earlier if "preference" in self.posterior.settings.feedback else self.earlier[:0]

    @property
    def rated(self) -> bool:
        return "rating" in self.posterior.settings.feedback
