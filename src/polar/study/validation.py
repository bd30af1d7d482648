"""Blind validation: what to run, and how it scored."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from polar.arrays import distinct
from polar.errors import NothingLeftError
from polar.feedback import Preference, Ranking, Rating, Tie
from polar.space import Action
from polar.store import Data
from polar.study.state import State

if TYPE_CHECKING:
    from polar.model import Posterior


@dataclass(frozen=True)
class Score:
    """How the best action did. A tie counts as not winning."""

    wins: int
    ties: int
    losses: int
    interval: tuple[float, float]  # exact 95% binomial (Clopper-Pearson) interval of the share of wins

    @staticmethod
    def of(outcomes: list[int]) -> "Score":
        from scipy.special import betaincinv

        wins, rest = outcomes.count(1), len(outcomes) - outcomes.count(1)
        low = float(betaincinv(wins, rest + 1, 0.025)) if wins else 0.0
        high = float(betaincinv(wins + 1, rest, 0.975)) if rest else 1.0
        return Score(wins, outcomes.count(0), outcomes.count(-1), (low, high))


@dataclass(frozen=True)
class Validation:
    """One round, scored against what the model said before the round began."""

    best: Action
    remaining: int  # trials still to run
    overall: Score
    against_start: Score
    against_random: Score
    confusion: list[list[int]] | None  # [predicted label][reported label], if the study has labels


def plan(posterior: "Posterior", best: Action, count: int, rng: np.random.Generator) -> list[Data]:
    """Trials in shuffled order: `count` pairs, or for a map `count` actions to rate."""
    settings, space = posterior.settings, posterior.space
    start = [settings.start] if settings.start and settings.start != best else []
    start = [action for action in start if posterior.region.allows(space.points([action]))[0]]
    pool = distinct(posterior.region.without(space.points([best, *start])).sample(rng, 2000))
    rivals = space.actions(posterior.acceptable_among(pool)[:count]) if len(pool) else []
    if not rivals + start:
        raise NothingLeftError("nothing is left to compare the best action with")
    rivals = (start * max(1, count // 3) + (rivals or start) * count)[:count]
    runs: list[tuple[Action, Action | None]] = []
    if settings.labels and (settings.strategy in ("map", "roial") or "preference" not in settings.feedback):
        others = [action for action in rivals if action not in start]
        runs = [(action, None) for action in [best, *start, *others][:count]]
        runs = [runs[i] for i in rng.permutation(len(runs))]
    else:
        best_first = (
            rng.permutation(count + 1)[:count] % 2 == 0 if count % 2 else rng.permutation(count) % 2 == 0
        )
        for i, leads in zip(rng.permutation(count), best_first, strict=True):
            first, second = (best, rivals[i]) if leads else (rivals[i], best)
            runs += [(first, None), (second, first)]
    labels = posterior.predict(space.points([action for action, _ in runs])).labels
    return [
        {"action": action, "against": against, "label": labels[i] if labels else None}
        for i, (action, against) in enumerate(runs)
    ]


def score(state: State, number: int) -> Validation:
    round_, labels = state.rounds[number - 1], state.settings.labels or ()
    best, confusion = round_["best"], [[0] * len(labels) for _ in labels]
    against: dict[bool, list[int]] = {True: [], False: []}
    for answer in (r.answer for r in state.records if r.validation == number and r.state == "in force"):
        actions = answer.mentioned
        if isinstance(answer, Rating):
            for check in [check for check in round_["checks"] if check["action"] == answer.action][:1]:
                confusion[labels.index(check["label"])][labels.index(answer.label)] += 1
        elif isinstance(answer, Preference | Tie | Ranking) and len(actions) == 2 and best in actions:
            against[round_["start"] in actions and round_["start"] != best].append(
                0 if isinstance(answer, Tie) else 1 if actions[0] == best else -1
            )
    remaining = len(state.cursor.checks) if number == len(state.rounds) else 0
    scores = map(Score.of, (against[True] + against[False], against[True], against[False]))
    return Validation(dict(best), remaining, next(scores), next(scores), next(scores), confusion or None)
