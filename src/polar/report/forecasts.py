"""How well each answer was predicted by a model that had not heard it, nor any later one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from polar.feedback import Preference, Ranking, Rating, Suggestion
from polar.report.findings import Findings
from polar.study import Record

KINDS = ("preference", "suggestion", "rating")


@dataclass(frozen=True)
class Forecast:
    record: Record
    kind: str  # a ranking counts as a preference between each pair of neighbours
    known: int  # how many of the first answers the model was fitted to
    probability: float  # that it gave to what was said
    guess: float  # that a blind guess gives
    credit: float  # 1 if what was said was the likeliest answer, shared if several were


@dataclass(frozen=True)
class Accuracy:
    count: int
    right: float
    probability: float  # the geometric mean
    guess: float


def forecasts(found: Findings) -> list[Forecast]:
    """Ties and failures are left out: they pick neither a side nor a label."""
    made = []
    for then, later in pairwise([*found.checkpoints, found]):
        known = len(then.records)
        for record in later.records[known:]:
            for kind, chances, said in _chances(then, record):
                likeliest = np.isclose(chances, max(chances), rtol=0, atol=1e-9)
                credit = likeliest[said] / likeliest.sum()
                made.append(Forecast(record, kind, known, chances[said], 1 / len(chances), float(credit)))
    return made


def accuracy(made: Sequence[Forecast]) -> dict[str, Accuracy]:
    """For each kind of answer that was given."""
    scores = {}
    for kind in KINDS:
        if some := [forecast for forecast in made if forecast.kind == kind]:
            typical = np.exp(np.mean([np.log(max(one.probability, 1e-300)) for one in some]))
            right = sum(one.credit for one in some) / len(some)
            scores[kind] = Accuracy(len(some), right, float(typical), some[0].guess)
    return scores


def _chances(then: Findings, record: Record) -> Iterator[tuple[str, list[float], int]]:
    """The kind of question, the probability of each possible answer, and which was given."""
    answer, points = record.answer, then.space.points(record.answer.mentioned)
    if isinstance(answer, Rating):
        chances, labels = then.posterior.predict(points).label_probabilities, then.settings.labels
        assert chances is not None
        assert labels
        yield "rating", chances[0].tolist(), labels.index(answer.label)
    elif isinstance(answer, Preference | Suggestion | Ranking):
        for first in range(len(points) - 1):
            chance = then.posterior.probability(points[first : first + 2])
            yield "suggestion" if isinstance(answer, Suggestion) else "preference", [chance, 1 - chance], 0
