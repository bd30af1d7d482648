"""Where the robot fails: a classifier of its own, so that a failure says nothing about the utility nearby."""

import numpy as np

from polar.arrays import Floats, among
from polar.gp.fit import fit
from polar.gp.hyper import Cut, Hyperprior, Noise, Observations
from polar.gp.likelihood import interval_probability
from polar.model.beliefs import Beliefs
from polar.model.encoding import Encoding
from polar.space import Space


class FailureRisk:
    """A latent margin of safety, which is above 0 where an action ran and below 0 where it failed."""

    def __init__(self, space: Space, ran: Floats, failed: Floats) -> None:
        self._encoding, self._ran, self._failed = Encoding(space, hill=True), ran, failed
        safe = np.arange(len(ran) + len(failed)) < len(ran)
        seen = Observations(
            plus=np.arange(len(safe)),
            minus=np.full(len(safe), -1),
            lower=np.where(safe, Cut.ZERO, Cut.BOTTOM),
            upper=np.where(safe, Cut.TOP, Cut.ZERO),
            noise=np.full(len(safe), Noise.LABEL),
            guess=np.full(len(safe), 0.5),
        )
        self._fit = fit(self._hyperprior(), self._encoding(np.vstack([ran, failed])), seen, "ep")

    def _hyperprior(self) -> Hyperprior:
        beliefs, encoding, root = Beliefs(), self._encoding, len(self._encoding.space) ** 0.5
        for owner in encoding.owners:
            beliefs.log(0.2 * root, {"length": 0.4, f"length {owner}": 0.5})
        beliefs.log(1.0, {"rough": 0.4})
        beliefs.log(0.7, {})  # the level, whose mean is above 0: most actions run
        for owner in (*encoding.owners, *encoding.ordered):
            beliefs.log(3 / root, {"hill": 0.4, f"length {owner}": -0.5})
        for _ in Noise:
            beliefs.log(0.15, {"noise": 1.0})
        for _ in ("tie", "strong", "threshold"):
            beliefs.plain(0.0, {})
        ratios = np.array([1.0] + [0.0] * (len(encoding.owners) + len(encoding.ordered)))
        return Hyperprior(
            np.array(beliefs.centre), beliefs.loadings(), len(encoding.owners), ratios, 1e-4, "probit", 0.0
        )

    def __call__(self, points: Floats) -> Floats:
        """The chance that each point fails: 0 if it has run, and 1 if it has failed."""
        view = self._fit.process.at(self._encoding(points))
        chance = interval_probability(
            "probit", -np.inf, 0, view.mean, view.variance, self._fit.sites.noise[0]
        )
        return np.where(among(points, self._failed), 1.0, np.where(among(points, self._ran), 0.0, chance))
