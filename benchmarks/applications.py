"""The default strategy beside LineCoSpar and random search on the simulated robots.

Each study's best action is run again under disturbances that the study never met.
Run as `python -m benchmarks.applications`.
"""

import argparse
from collections import defaultdict
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from examples.barrier.task import BARRIER
from examples.task import Task
from examples.walking.task import WALKING
from polar.cli.common import table
from polar.simulation import rehearse

TASKS: dict[str, Task[Any]] = {"barrier": BARRIER, "walking": WALKING}
STRATEGIES = ["optimize", "linecospar", "random"]
RERUNS = 10


def score(name: str, strategy: str, seed: int, trials: int) -> dict[str, float]:
    task, outcomes = TASKS[name], list[Any]()
    with task.study(seed, strategy) as study:
        for _ in rehearse(study, task.observer(study, outcomes), trials):
            pass
        reruns = [task.run(study.best(), seed, trials + 1 + i) for i in range(RERUNS)]
    scores = defaultdict(list)
    for stage, runs in (("best", reruns), ("trials", outcomes)):
        for outcome in runs:
            for measure, value in (task.measures(outcome) | {"utility": task.utility(outcome)}).items():
                scores[f"{stage}: {measure}"].append(value)
    return {measure: float(np.mean(values)) for measure, values in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", action="append", choices=TASKS)
    parser.add_argument("--strategy", action="append", choices=STRATEGIES)
    parser.add_argument("--seeds", type=int, default=60)
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--jobs", type=int, default=-1)
    given = parser.parse_args()
    for name in given.task or TASKS:
        rows = []
        for strategy in given.strategy or STRATEGIES:
            runs = Parallel(given.jobs)(
                delayed(score)(name, strategy, seed, given.trials) for seed in range(given.seeds)
            )
            values = np.array([list(run.values()) for run in runs])
            errors = values.std(axis=0, ddof=1) / np.sqrt(len(runs))
            rows.append([strategy, *map("{:.3f} ± {:.3f}".format, values.mean(axis=0), errors)])
        print(table([[name, *runs[0]], *rows], indent=""), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
