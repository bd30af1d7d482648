"""Where a study stands, and whether to stop."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from polar.feedback import Failure
from polar.space import Action, Value
from polar.space.parameters import Ordered
from polar.study.history import Record
from polar.study.state import State

if TYPE_CHECKING:
    from polar.model import Posterior

CONFIDENT = 0.9
SURPRISING = 0.15


@dataclass(frozen=True)
class Status:
    trials: int  # judged or failed; not bridging steps, nor skipped or undone ones
    answers: int
    failures: int
    best: Action
    utility: float
    std: float
    label: str | None
    margin: float  # as a share of the utility's range
    chance: float  # that the best action is within the margin of the optimum
    ranges: dict[
        str, list[Value]
    ]  # where the optimum plausibly (90%) lies: [low, high], or a Choice's options
    at_bounds: dict[str, str]  # parameters that press against their "lower" or "upper" bound
    surprising: list[tuple[Record, float]]  # with the probability that the other answers gave each
    stop: bool
    advice: str


def status(state: State, posterior: "Posterior", best: Action) -> Status:
    from polar.model.optimum import locate

    settings, space = state.settings, state.settings.space
    point = space.points([best])
    prediction, optimum = posterior.predict(point), locate(posterior, point[0])
    records = [r for r in state.records if r.state == "in force" and r.validation is None]
    doubts = [(r, float(p)) for r, p in zip(records, posterior.plausibility(), strict=True) if p < SURPRISING]
    informed = any(not isinstance(record.answer, Failure) for record in records)
    at_bounds = {
        p.name: "lower" if best[p.name] == p.low else "upper"
        for p, agreed in zip(space, optimum.agreed, strict=True)
        if informed
        and agreed > 0.5
        and isinstance(p, Ordered)
        and p.size > 2
        and best[p.name] in (p.low, p.high)
    }
    stop = informed and optimum.chance >= CONFIDENT
    shortfall = "" if stop else f", short of {CONFIDENT:.0%}"
    advice = (
        f"{'You can stop and validate' if stop else 'Keep going'}: the chance that the best action is within "
        f"{settings.margin:.0%} of the optimum is {optimum.chance:.0%}{shortfall}."
    )
    if at_bounds:
        pressed = " and ".join(f"the {side} bound of {name}" for name, side in at_bounds.items())
        advice += f" The best action presses against {pressed}; widen the range if that is safe."
    return Status(
        trials=sum(trial.state == "done" and trial.purpose != "bridge" for trial in state.trials),
        answers=len(records),
        failures=len(state.failures),
        best=best,
        utility=float(prediction.mean[0]),
        std=float(prediction.std[0]),
        label=prediction.labels[0] if prediction.labels else None,
        margin=settings.margin,
        chance=optimum.chance,
        ranges=optimum.ranges,
        at_bounds=at_bounds,
        surprising=sorted(doubts, key=lambda doubt: doubt[1])[:5],
        stop=stop,
        advice=advice if informed else "Keep going: there are no answers yet.",
    )
