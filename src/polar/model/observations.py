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
        """Plus, minus, lower cut, upper cut, noise and the chance of guessing it, for each site of an answer."""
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


def observe(space: Space, scale: Scale, answers: Sequence[Answer]) -> tuple[Floats, Observations, Ints]:
    """The distinct points that the answers speak of, the sites, and the answer behind each site."""
    places: dict[tuple[object, ...], int] = {}
    actions, rows, guesses = list[Action](), list[tuple[int, ...]](), list[float]()

    def place(action: Action) -> int:
        index = places.setdefault(tuple(action.values()), len(actions))
        if index == len(actions):
            actions.append(action)
        return index

    for number, answer in enumerate(answers):
        for plus, minus, lower, upper, noise, guess in scale.intervals(answer):
            rows.append((place(plus), -1 if minus is None else place(minus), lower, upper, noise, number))
            guesses.append(guess)
    plus_, minus_, lower_, upper_, noise_, owners = np.array(rows, int).reshape(-1, 6).T
    return (
        space.points(actions),
        Observations(plus_, minus_, lower_, upper_, noise_, np.array(guesses)),
        owners,
    )
