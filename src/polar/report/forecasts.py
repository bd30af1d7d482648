"""How well each answer was predicted by a model that had not heard it, nor any later one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polar.feedback import Preference, Ranking, Rating, Suggestion
from polar.model import Posterior
from polar.study import Record

KINDS = ("preference", "suggestion", "rating")


@dataclass(frozen=True)
class Forecast:
    record: Record
    kind: str  # a ranking counts as a preference between each pair of neighbours
    probability: float  # that it gave to what was said
    guess: float  # that a blind guess gives
    habit: float  # the credit for guessing the commonest earlier label; for a comparison, a half
    credit: float  # 1 if what was said was the likeliest answer, shared if several were


@dataclass(frozen=True)
class Accuracy:
    count: int
    right: float
    probability: float  # the geometric mean
    guess: float
    habit: float


def forecasts(posterior: Posterior, records: Sequence[Record]) -> list[Forecast]:
    """For answers that the posterior has not heard. Ties and failures pick no side or label, and get none."""
    return _of_comparisons(posterior, records) + _of_ratings(posterior, records)


def accuracy(made: Sequence[Forecast]) -> dict[str, Accuracy]:
    """For each kind of answer that was given."""
    scores = {}
    for kind in KINDS:
        if some := [forecast for forecast in made if forecast.kind == kind]:
            typical = np.exp(np.mean([np.log(max(one.probability, 1e-300)) for one in some]))
            right, habit = np.mean([(one.credit, one.habit) for one in some], axis=0).tolist()
            scores[kind] = Accuracy(len(some), right, float(typical), some[0].guess, habit)
    return scores


def _credit(weights: Sequence[float], said: int) -> float:
    favourites = np.isclose(weights, max(weights), rtol=0, atol=1e-9)
    return float(favourites[said] / favourites.sum())


def _of_comparisons(posterior: Posterior, records: Sequence[Record]) -> list[Forecast]:
    made = []
    for record in (r for r in records if isinstance(r.answer, Preference | Suggestion | Ranking)):
        kind = "suggestion" if isinstance(record.answer, Suggestion) else "preference"
        points = posterior.space.points(record.answer.mentioned)
        for first in range(len(points) - 1):
            chance = posterior.probability(points[first : first + 2])
            made.append(Forecast(record, kind, chance, 0.5, 0.5, _credit([chance, 1 - chance], 0)))
    return made


def _of_ratings(posterior: Posterior, records: Sequence[Record]) -> list[Forecast]:
    ratings = [(record, record.answer) for record in records if isinstance(record.answer, Rating)]
    if not ratings:
        return []
    labels, made = posterior.settings.labels or (), []
    heard = [answer.label for answer in posterior.answers if isinstance(answer, Rating)]
    counts = [heard.count(label) for label in labels]
    points = posterior.space.points([rating.action for _, rating in ratings])
    table = posterior.label_probabilities(*posterior.moments(points))
    for (record, rating), chances in zip(ratings, table.tolist(), strict=True):
        said = labels.index(rating.label)
        credits = _credit(counts, said), _credit(chances, said)
        made.append(Forecast(record, "rating", chances[said], 1 / len(labels), *credits))
    return made
