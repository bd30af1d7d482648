"""What is believed about the hyperparameters before any answer. docs/maths.md gives the reasons.

Utility is measured in deviations of the signal, and lengthscales in shares of a parameter's range.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from polar.arrays import Floats
from polar.gp.hyper import Hyperprior, Noise
from polar.model.encoding import Encoding
from polar.model.observations import Scale
from polar.settings import Model

Factors = dict[str, float]

LENGTHSCALE = 0.21  # times the root of the dimension, as typical distances grow so
TILT, BEND = 2.4, 2.2  # deviations of the hill's weights, before they are divided by that root
BEND_RATIO = 2.3  # a bend's mean over its deviation: a hill is likely, and a valley possible
NOISES = (0.25, 0.33, 0.33)
LABEL_SPAN = 5.2  # shared evenly by the labels
LAPSE = 0.03
SHIFT = 0.12  # how far one person's landscape lies from the average of people like them


@dataclass
class Beliefs:
    """Builds a hyperprior one row at a time. Rows that name the same factor move together."""

    centre: list[float] = field(default_factory=list)
    _rows: list[Factors] = field(default_factory=list)

    def log(self, typical: float, factors: Factors, fixed: float | None = None) -> None:
        """A positive number, log-normal around `typical` unless it is `fixed`."""
        self.plain(np.log(typical if fixed is None else fixed), factors if fixed is None else {})

    def plain(self, typical: float, factors: Factors) -> None:
        self.centre.append(typical)
        self._rows.append(factors)

    def loadings(self) -> Floats:
        names = list(dict.fromkeys(name for row in self._rows for name, size in row.items() if size))
        return np.array([[row.get(name, 0) for name in names] for row in self._rows], float)


def hyperprior(model: Model, encoding: Encoding, scale: Scale, kinds: set[int]) -> Hyperprior:
    """`kinds` are the noises that the answers use."""
    beliefs, unit = Beliefs(), (model.signal_variance or 1.0) ** 0.5
    noises = [model.preference_noise, model.suggestion_noise, model.label_noise]
    # Only the ratio of signal to noise shows in answers, so the signal stays put unless a noise is fixed.
    signal = {"signal": 0.7 * (model.signal_variance is None and (any(noises) or bool(model.thresholds)))}
    ratios = _utility(beliefs, model, encoding, unit, signal) + _crowd(beliefs, encoding, unit, signal)
    for kind in Noise:
        factors = {"noise": 0.6, kind.name: 0.4} | signal if kind in kinds else {}
        beliefs.log(NOISES[kind] * unit, factors, noises[kind])
    noise = model.preference_noise or NOISES[Noise.PREFERENCE] * unit
    beliefs.log(noise, {"tie": 1.0 * scale.ties})
    beliefs.log(max(unit, noise), {"strong": 0.7 * scale.strong})
    given = model.thresholds if scale.labels else None
    _thresholds(beliefs, given, len(scale.labels), unit, Noise.LABEL in kinds, encoding.hill)
    return Hyperprior(
        centre=np.array(beliefs.centre),
        loadings=beliefs.loadings(),
        coordinates=len(encoding.owners),
        weight_ratios=np.array(ratios),
        jitter=(1e-4 if encoding.hill else 1e-5) * unit**2 if model.jitter is None else model.jitter,
        link=model.link,
        lapse=LAPSE * (model.inference == "ep") if model.lapse is None else model.lapse,
    )


def _utility(beliefs: Beliefs, model: Model, encoding: Encoding, unit: float, signal: Factors) -> list[float]:
    """The person's own part: lengthscales, amplitude and the hill. Returns the hill's weight ratios."""
    root, free = len(encoding.space) ** 0.5, model.signal_variance is None
    given = None if model.lengthscales is None else np.array(model.lengthscales) / encoding.spans
    for i, owner in enumerate(encoding.owners):
        typical = LENGTHSCALE * root * (1 if i < len(encoding.ordered) else 2)
        beliefs.log(typical, {"length": 0.4, f"length {owner}": 0.4}, None if given is None else given[owner])
    own = unit
    if encoding.crowd:  # the more alike earlier people were, the less is left to explain
        own, signal = unit * (1 - 0.9 * encoding.crowd.agreement) ** 0.5, signal | {"own": 0.5}
    beliefs.log(own, {"rough": 0.4 * encoding.hill} | signal, None if free else unit)
    if not encoding.hill:
        return []
    beliefs.log(unit, {})
    for size, owners in ((TILT * own, encoding.owners), (BEND * own, encoding.ordered)):
        for owner in owners:
            # A parameter with a long lengthscale matters little to the hill as well.
            beliefs.log(size / root, {"hill": 0.4 * free, f"length {owner}": -0.6 * (given is None)} | signal)
    return [0.0] * (1 + len(encoding.owners)) + [BEND_RATIO] * len(encoding.ordered)


def _crowd(beliefs: Beliefs, encoding: Encoding, unit: float, signal: Factors) -> list[float]:
    """The weights of the average earlier person, of each one's departure from that, and of its slopes."""
    if not encoding.crowd:
        return []
    people, alike = len(encoding.crowd), max(encoding.crowd.agreement, 0.01)
    deviation, ratio = 0.4 + 0.6 * alike, 2.5 * alike**0.5
    others = [people**-0.5] * people + [SHIFT * ratio * deviation] * len(encoding.ordered)
    for size in [deviation, *others]:
        beliefs.log(size * unit, {"trust": 0.5} | signal)
    return [ratio] + [0.0] * len(others)


def _thresholds(
    beliefs: Beliefs, given: Sequence[float] | None, labels: int, unit: float, used: bool, hill: bool
) -> None:
    if given is not None:
        beliefs.plain(float(np.mean(given)), {})
        for gap in np.diff(given):
            beliefs.log(gap, {})
        return
    # The hill's own level already moves the utility against the thresholds.
    beliefs.plain(0.0, {"middle": 0.7 * unit * (used and not hill)})
    for gap in range(labels - 2):
        beliefs.log(LABEL_SPAN * unit / labels, {"gaps": 0.3 * used, f"gap {gap}": 0.35 * used})
