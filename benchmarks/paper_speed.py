"""Time per trial and peak memory of the paper's strategies, on one thread, beside the MATLAB toolbox's.

python -m benchmarks.paper_speed
"""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import polar
from benchmarks.common import LABELS, on_grid
from benchmarks.landscapes import hill
from polar.simulation import Person, rehearse

# Strategy, grid, and the toolbox's milliseconds a trial under Octave.
CASES = [
    ("linecospar", [21] * 3, "50 to 280"),
    ("linecospar", [6] * 6, "50 to 280"),
    ("roial", [21] * 3, "2,700"),
    ("cospar", [11] * 3, "1,200"),
    ("cospar", [21] * 3, "over 120,000"),
]


def measure(strategy: str, sizes: list[int], learnt: bool) -> tuple[float, float]:
    """Milliseconds of CPU for one `ask` and `tell` over 50 trials, and the process's peak megabytes."""
    utility = on_grid(*hill(len(sizes), sizes[0])(np.random.default_rng(0)))
    given = polar.Model(
        lengthscales=[0.3 * (size - 1) for size in sizes],
        signal_variance=1,
        preference_noise=0.02,
        suggestion_noise=0.04,
        label_noise=0.1,
        thresholds=[-0.6, -0.2, 0.2, 0.6],
    )
    times = []
    for seed in range(3):
        study = polar.Study(
            utility.space, labels=LABELS, strategy=strategy, model=None if learnt else given, seed=seed
        )
        person = Person(utility, labels=LABELS, seed=seed)
        times.append(np.mean([round_.seconds for round_ in rehearse(study, person, 50)]))
    return 1000 * float(np.median(times)), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    print("| Strategy | Grid | Toolbox (ms) | Given hyperparameters (ms) | Learnt (ms) | Peak memory (MB) |")
    print("| --- " * 6 + "|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for strategy, sizes, toolbox in CASES:
            given, learnt = (pool.submit(measure, strategy, sizes, flag).result() for flag in (False, True))
            grid = f"{sizes[0]}^{len(sizes)}"
            print(
                f"| {strategy} | {grid} | {toolbox} | {given[0]:.1f} | {learnt[0]:.1f} "
                f"| {max(given[1], learnt[1]):.0f} |"
            )
