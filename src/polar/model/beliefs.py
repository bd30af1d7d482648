"""What is believed about the hyperparameters before any answer. docs/maths.md gives the reasons.

Utility is measured in units of the signal's deviation, and lengthscales in shares of a parameter's range.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from polar.arrays import Floats
from polar.gp.hyper import Hyperprior
from polar.model.encoding import Encoding
from polar.model.observations import Scale
from polar.settings import Model

K = dict(
    length=0.19,
    lpow=0.5,
    lsd=0.4,
    lown=0.4,
    amp=1.0,
    ampsd=0.4,
    tilt=2.4,
    bend=2.2,
    ratio=2.0,
    hillsd=0.4,
    gamma=1.5,
    level=1.0,
    noise=0.25,
    nsd=0.6,
    sug=1.3,
    lab=1.3,
    gap=5.2,
    gapsd=0.3,
    gapown=0.35,
    lapse=0.03,
    mid=0.0,
    jitter=1e-4,
    bendsd=0.0,
)


@dataclass
class Beliefs:
    """Builds a hyperprior one row at a time. Rows that name the same factor move together."""

    centre: list[float] = field(default_factory=list)
    _rows: list[dict[str, float]] = field(default_factory=list)

    def log(self, typical: float, fixed: float | None = None, **factors: float) -> None:
        """A positive number, log-normal around `typical` unless it is `fixed`."""
        self.plain(np.log(typical if fixed is None else fixed), **factors if fixed is None else {})

    def plain(self, typical: float, **factors: float) -> None:
        self.centre.append(typical)
        self._rows.append(factors)

    def loadings(self) -> Floats:
        names = list(dict.fromkeys(name for row in self._rows for name, size in row.items() if size))
        return np.array([[row.get(name, 0) for name in names] for row in self._rows], float)


def hyperprior(model: Model, encoding: Encoding, scale: Scale, kinds: set[int]) -> Hyperprior:
    """`kinds` are the noises in use."""
    beliefs, unit = Beliefs(), (model.signal_variance or 1.0) ** 0.5
    noises = [model.preference_noise, model.suggestion_noise, model.label_noise]
    # Only the ratio of signal to noise shows in answers, so the signal stays put unless a noise is fixed.
    anchored = model.signal_variance is None and (any(noises) or model.thresholds is not None)
    signal = {"signal": 0.7 * anchored}
    ratios = _utility(beliefs, model, encoding, unit, signal)
    for kind, (given, relative) in enumerate(zip(noises, (1.0, K["sug"], K["lab"]), strict=True)):
        factors = {"noise": K["nsd"], f"noise{kind}": 0.4, **signal} if kind in kinds else {}
        beliefs.log(K["noise"] * relative * unit, given, **factors)
    typical = model.preference_noise or K["noise"] * unit
    beliefs.log(typical, tie=1.0 * scale.ties)
    beliefs.log(max(unit, typical), strong=0.7 * scale.strong)
    _thresholds(
        beliefs,
        model.thresholds if scale.labels else None,
        len(scale.labels),
        unit,
        2 in kinds,
        encoding.hill,
    )
    jitter = (K["jitter"] if encoding.hill else 1e-5) * unit**2 if model.jitter is None else model.jitter
    lapse = 0.0 if model.inference == "laplace" else K["lapse"] if model.lapse is None else model.lapse
    centre, coordinates = np.array(beliefs.centre), len(encoding.owners)
    return Hyperprior(centre, beliefs.loadings(), coordinates, np.array(ratios), jitter, model.link, lapse)


def _utility(
    beliefs: Beliefs, model: Model, encoding: Encoding, unit: float, signal: dict[str, float]
) -> list[float]:
    count, people = len(encoding.space), len(encoding.crowd or ())
    agreement = encoding.crowd.agreement if encoding.crowd else 0.0
    given = None if model.lengthscales is None else np.array(model.lengthscales) / encoding.spans
    for owner in encoding.owners:
        typical = K["length"] * count ** K["lpow"] * (1 if owner in encoding.ordered else 2)
        fixed = None if given is None else given[owner]
        beliefs.log(typical, fixed, length=K["lsd"], **{f"length{owner}": K["lown"]})
    own = unit * (1 - 0.8 * agreement) ** 0.5
    if people:
        signal = signal | {"own": 0.5}
    if not encoding.hill:
        beliefs.log(own, None if model.signal_variance is None else unit, **signal)
        ratios = []
    else:
        free = model.signal_variance is None
        beliefs.log(K["amp"] * own, rough=K["ampsd"] * free, **signal)
        beliefs.log(K["level"] * unit)
        for size, owners, extra in (
            (K["tilt"], encoding.owners, {}),
            (K["bend"], encoding.ordered, {"bend": K["bendsd"]}),
        ):
            for owner in owners:
                matters = {f"length{owner}": -K["gamma"] * K["lown"] * (given is None)}
                beliefs.log(size * own / count**0.5, hill=K["hillsd"] * free, **matters, **signal, **extra)
        ratios = [0.0] * (1 + len(encoding.owners)) + [K["ratio"]] * len(encoding.ordered)
    if people:
        beliefs.log(0.5 * unit, trust=0.5)
        for _ in range(people):
            beliefs.log(0.7 * unit / people**0.5, trust=0.5)
        ratios += [2.0 * agreement**0.5] + [0.0] * people
    return ratios


def _thresholds(
    beliefs: Beliefs, given: Sequence[float] | None, labels: int, unit: float, used: bool, hill: bool
) -> None:
    if given is not None:
        beliefs.plain(float(np.mean(given)))
        for gap in np.diff(given):
            beliefs.log(gap)
        return
    # The hill's own level already moves the utility against the thresholds.
    beliefs.plain(K["mid"] * unit, middle=0.0 if hill else 0.7 * unit * used)
    for gap in range(labels - 2):
        beliefs.log(K["gap"] * unit / labels, gaps=K["gapsd"] * used, **{f"gap{gap}": K["gapown"] * used})
