"""Answers as intervals that the utility fell in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from polar.arrays import Floats, Ints
from polar.feedback import Answer, Failure, Preference, Rating, Suggestion, Tie
from polar.gp.hyper import Cut, Noise, Observations
from polar.space import Action, Space


@dataclass(frozen=True)
class Scale:
    """The answers that the person is known to choose among."""

    labels: Sequence[str]
    ties: bool
    strong: bool

    @staticmethod
    def of(labels: Sequence[str] | None, answers: Sequence[Answer]) -> "Scale":
        strong = any(isinstance(answer, Preference) and answer.strong for answer in answers)
        return Scale(labels or (), any(isinstance(answer, Tie) for answer in answers), strong)

    def intervals(self, answer: Answer) -> Iterator[tuple[Action, Action | None, int, int, Noise, float]]:
        """Plus, minus, lower cut, upper cut, noise and the chance of a guess, for each site of an answer."""
        guess = 1 / (2 + self.ties + 2 * self.strong)
        match answer:
            case Failure():
                pass
            case Rating(action, label):
                rank, count = self.labels.index(label), len(self.labels)
                cuts = [Cut.BOTTOM, *range(Cut.THRESHOLDS, Cut.THRESHOLDS + count - 1), Cut.TOP]
                yield action, None, cuts[rank], cuts[rank + 1], Noise.LABEL, 1 / count
            case Suggestion(better, tried):
                yield better, tried, Cut.ZERO, Cut.TOP, Noise.SUGGESTION, 0.5
            case Tie(first, second):
                yield first, second, Cut.MINUS_TIE, Cut.TIE, Noise.PREFERENCE, guess
            case Preference(winner, loser, strong=True):
                yield winner, loser, Cut.STRONG, Cut.TOP, Noise.PREFERENCE, guess
            case _:
                upper = Cut.STRONG if self.strong and isinstance(answer, Preference) else Cut.TOP
                for winner, loser in pairwise(answer.mentioned):
                    yield winner, loser, Cut.TIE if self.ties else Cut.ZERO, upper, Noise.PREFERENCE, guess


@dataclass(frozen=True)
class Observed:
    """Some answers, and their sites."""

    space: Space
    scale: Scale
    answers: list[Answer]
    places: dict[tuple[object, ...], int]  # an action's values -> its row of `points`
    points: Floats  # the distinct ones that the answers speak of
    rows: Floats  # for each site, the columns of `Observations` and then the answer behind it

    @property
    def sites(self) -> Observations:
        plus, minus, lower, upper, noise = self.rows.T[:5].astype(int, order="C")
        return Observations(plus, minus, lower, upper, noise, self.rows[:, 5].copy())

    @property
    def owners(self) -> Ints:
        return self.rows[:, 6].astype(int)


def observed(space: Space, scale: Scale, answers: Sequence[Answer], last: Observed | None = None) -> Observed:
    """`last` is only a cache: it saves reading the answers that it shares with these again."""
    answers = list(answers)
    if not (last and (last.space, last.scale, last.answers) == (space, scale, answers[: len(last.answers)])):
        last = Observed(space, scale, [], {}, np.empty((0, len(space))), np.empty((0, 7)))
    places, actions, rows = dict(last.places), list[Action](), list[tuple[float, ...]]()

    def place(action: Action) -> int:
        if (key := tuple(action.values())) not in places:
            places[key] = len(places)
            actions.append(action)
        return places[key]

    for number in range(len(last.answers), len(answers)):
        for plus, minus, *rest in scale.intervals(answers[number]):
            rows.append((place(plus), -1 if minus is None else place(minus), *rest, number))
    points = np.concatenate([last.points, space.points(actions)])
    return Observed(
        space, scale, answers, places, points, np.concatenate([last.rows, np.reshape(rows, (-1, 7))])
    )


def observe(space: Space, scale: Scale, answers: Sequence[Answer]) -> tuple[Floats, Observations, Ints]:
    """The distinct points that the answers speak of, the sites, and the answer behind each site."""
    found = observed(space, scale, answers)
    return found.points, found.sites, found.owners
