"""What it takes to tune a simulated robot, and a synthetic observer who watches it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import polar
from polar.formats.settings import read_settings
from polar.simulation import Person, Traits, Utility

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Task(Generic[Outcome]):
    settings: Path
    simulate: Callable[[Mapping[str, Any], int], Outcome]  # of an action and a seed
    utility: Callable[[Outcome], float]  # from 0 to 1
    failed: Callable[[Outcome], bool]
    measures: Callable[[Outcome], dict[str, float]]  # the task's own, which the study never sees
    clip: Callable[[Outcome], bytes]
    media_type: str
    traits: Traits

    def study(self, seed: int, strategy: str, path: Path | None = None) -> polar.Study:
        """An observer compares and rates trials, but cannot tell what an untried action would do."""
        settings = read_settings(self.settings)
        options = settings.options() | {
            "seed": seed,
            "strategy": strategy,
            "feedback": ["preference", "rating"],
        }
        if strategy == "random":
            options["avoid"] = None
        return polar.Study(settings.space, path=path, **options)

    def run(self, action: Mapping[str, Any], seed: int, trial: int) -> Outcome:
        """Each trial meets new disturbances, which are the same for every strategy."""
        return self.simulate(action, seed * 1_000_000 + trial)

    def observer(self, study: polar.Study, outcomes: list[Outcome]) -> Person:
        """A synthetic person, who runs each action that they are asked about and adds to `outcomes`."""
        seed = study.settings.seed

        def watch(action: polar.Action) -> float | polar.Failure:
            outcomes.append(self.run(action, seed, len(outcomes) + 1))
            return polar.Failure(action) if self.failed(outcomes[-1]) else self.utility(outcomes[-1])

        utility = Utility.of(watch, study.space, scale=(0, 1))
        return Person(utility, self.traits, labels=study.settings.labels, seed=seed)
