"""A synthetic person, who answers a study's questions from a known utility."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polar.arrays import Floats, distinct
from polar.errors import SettingsError
from polar.feedback import Answer, Failure, Preference, Rating, Suggestion, Tie
from polar.simulation.traits import Traits
from polar.simulation.utility import FAILS, Utility
from polar.space import Action, Parameter
from polar.space.parameters import Ordered
from polar.space.region import Region
from polar.space.space import product
from polar.study.history import Question

_IMAGINED = 2_000  # actions of a window that are weighed, at most


class Person:
    """Use as `study.tell(*person.answer(study.ask()))`.

    Each kind of answer has its own stream of random numbers, so one seed is one person whatever is asked.
    """

    def __init__(
        self,
        utility: Utility,
        traits: Traits | Mapping[str, Any] | str = "careful",
        *,
        labels: Sequence[str] | None = None,
        seed: int = 0,
    ) -> None:
        self.traits, self.labels, self.space = Traits.of(traits), tuple(labels or ()), utility.space
        self.thresholds = self.traits.cuts(self.labels)
        self._comparing, self._rating, self._suggesting, rng = np.random.default_rng([seed, 13]).spawn(4)
        self.utility = _with_failures(utility, self.traits, rng)
        self._memory: dict[frozenset[Any], float] = {}

    def answer(self, question: Question) -> list[Answer]:
        """Goes through the question's trials. Of one that fails, or only bridges, nothing else is said."""
        shown = dict(
            zip(
                question.remembered_trials + question.trials,
                question.remembered + question.actions,
                strict=True,
            )
        )
        answers: list[Answer] = []
        for trial, action in zip(question.trials, question.actions, strict=True):
            self._memory.pop(frozenset(action.items()), None)  # a robot may do otherwise the second time
            if self.felt(action) == FAILS:
                answers.append(Failure(action))
                continue
            rivals = [shown[number] for number in question.rivals(trial)]
            answers += [self.compare(action, rival) for rival in rivals if self.felt(rival) > FAILS]
            if "rating" in question.feedback:
                answers.append(self.rate(action))
            if "suggestion" in question.feedback and (suggestion := self.suggest(action)):
                answers.append(suggestion)
        return answers

    def felt(self, action: Action) -> float:
        """The utility of the action's latest trial, or `FAILS`."""
        key = frozenset(action.items())
        if key not in self._memory:
            self._memory[key] = float(self.utility.felt(self.space.points([action]))[0])
        return self._memory[key]

    def compare(self, first: Action, second: Action) -> Preference | Tie:
        traits, rng = self.traits, self._comparing
        gap = self.felt(first) - self.felt(second) + traits.preference_noise * self._noise(rng)
        lapsed, heads = rng.random(2) < (traits.lapse, 0.5)
        if not lapsed and abs(gap) < traits.tie:
            return Tie(first, second)
        winner, loser = (first, second) if (heads if lapsed or gap == 0 else gap > 0) else (second, first)
        return Preference(winner, loser, strong=bool(not lapsed and abs(gap) > (traits.strong or math.inf)))

    def rate(self, action: Action) -> Rating:
        if not self.labels:
            raise SettingsError("to give ratings, the person needs the study's labels: pass labels=")
        rng = self._rating
        meant = np.searchsorted(
            self.thresholds, self.felt(action) + self.traits.label_noise * self._noise(rng)
        )
        lapsed, slip = rng.random() < self.traits.lapse, rng.integers(len(self.labels))
        return Rating(action, self.labels[slip if lapsed else meant])

    def suggest(self, action: Action) -> Suggestion | None:
        """The action nearby that seems best, unless that is the tried one."""
        traits, (rng,) = self.traits, self._suggesting.spawn(1)
        if rng.random() >= traits.suggestion_rate:
            return None
        options = self._window(self.space.points([action])[0], rng)
        values = np.append(self.felt(action), self.utility.felt(options[1:]) if len(options) > 1 else [])
        # With these errors, the choice between any two options follows the link.
        errors = (
            rng.gumbel(size=len(values))
            if traits.link == "logistic"
            else rng.normal(0, 0.5**0.5, len(values))
        )
        lapsed = rng.random() < traits.lapse
        choice = (errors if lapsed else values + traits.suggestion_noise * errors).argmax()
        return Suggestion(self.space.actions(options[[choice]])[0], action) if choice else None

    def _noise(self, rng: np.random.Generator) -> float:
        return rng.logistic() if self.traits.link == "logistic" else rng.normal()

    def _window(self, point: Floats, rng: np.random.Generator) -> Floats:
        """The point, and then the permitted points that the person would think of."""
        whole = self.traits.suggests == "action"
        offsets = np.linspace(-1, 1, 21) if whole else np.array([-1.0, 1.0])
        axes = [_near(p, x, self.traits.window, offsets) for p, x in zip(self.space, point, strict=True)]
        if not whole:
            options = np.tile(point, (sum(map(len, axes)), 1))
            moved = np.repeat(np.arange(len(axes)), list(map(len, axes)))
            options[np.arange(len(options)), moved] = np.concatenate(axes)
        elif math.prod(map(len, axes)) <= _IMAGINED:
            options = product(axes)
        else:
            options = np.column_stack([rng.choice(axis, _IMAGINED) for axis in axes])
        return distinct(np.vstack([point, options[self.space.permits(options)]]))


def _near(parameter: Parameter, number: float, window: float, offsets: Floats) -> Floats:
    """The parameter's numbers at these offsets, from -1 to 1, across the window."""
    here = np.array([number])
    if not isinstance(parameter, Ordered):
        return parameter.grid()
    if parameter.size == math.inf:
        return np.unique(parameter.snap(parameter.positions(here) + window * offsets))
    steps = max(1, round(window * (parameter.size - 1)))
    return np.unique(
        parameter.at(np.rint(parameter.index(here) + steps * offsets).clip(0, parameter.size - 1))
    )


def _with_failures(utility: Utility, traits: Traits, rng: np.random.Generator) -> Utility:
    space, floor = utility.space, traits.fail_below
    if floor is not None:
        utility = utility.failing(lambda points, values: values < floor)
    if not traits.failing:
        return utility
    normal, sample = rng.normal(size=len(space)), space.positions(Region.whole(space).sample(rng, 2000))
    if utility.optimum is not None and space.positions(utility.optimum[None])[0] @ normal > np.median(
        sample @ normal
    ):
        normal = -normal  # the best action has to stay possible
    edge = np.quantile(sample @ normal, 1 - traits.failing)
    return utility.failing(lambda points, values: space.positions(points) @ normal > edge + 1e-12)
