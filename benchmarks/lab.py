"""What comparisons cost: two workers against one, memory against seeds, and the metrics.

Run as `python -m benchmarks.lab [workers] [memory] [metrics]`, with two cores idle.
"""

import os
import subprocess
import sys
import tempfile
import time

import polar
from polar.simulation import LANDSCAPES, Person, measure, rehearse
from polar.simulation.plan import LABELS

SEEDS, TRIALS = 4, 50
UTILITIES = {"optimize": "hill", "map": "hartmann3", "linecospar": "hartmann6", "roial": "hartmann3"}


def compare(arguments: str) -> tuple[float, float]:
    """The wall seconds and peak megabytes of the whole command, from start-up to plots."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-c", "from polar.cli import main; main()", "compare", "--out", out]
        started = time.perf_counter()
        with subprocess.Popen([*command, *arguments.split()], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"polar compare {arguments} failed")
        return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def workers() -> bool:
    arguments = "--utility hartmann3 --strategy optimize --strategy random --seeds 40 --trials 50"
    one, two = (compare(f"{arguments} --jobs {jobs}")[0] for jobs in (1, 2))
    print(f"One worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast (target 1.7)")
    return one / two >= 1.7


def memory() -> bool:
    few, many = (compare(f"--strategy random --trials 5 --jobs 1 --seeds {seeds}")[1] for seeds in (20, 1000))
    print(f"Peak memory {few:.0f} MB with 20 seeds and {many:.0f} MB with 1,000 (target: within 5%)")
    return many <= 1.05 * few


def metrics() -> bool:
    """Against a run that only asks and tells, so finding the best action counts as a metric."""
    added = []
    for strategy, name in UTILITIES.items():
        seconds = {rehearse: 0.0, measure: 0.0}
        for seed in range(SEEDS):
            utility = LANDSCAPES[name](seed, None)
            for loop in seconds:
                study = polar.Study(utility.space, labels=LABELS, strategy=strategy, seed=seed)
                started = time.process_time()
                list(loop(study, Person(utility, labels=LABELS, seed=seed), TRIALS))
                seconds[loop] += time.process_time() - started
        added.append(seconds[measure] / seconds[rehearse] - 1)
        each = 1e3 * seconds[rehearse] / (SEEDS * TRIALS)
        print(f"{strategy} on {name}: {each:.1f} ms a trial; metrics add {added[-1]:.0%} (target 50%)")
    return max(added) <= 0.5


if __name__ == "__main__":
    parts = {part.__name__: part for part in (workers, memory, metrics)}
    met = [parts[name]() for name in sys.argv[1:] or parts]
    raise SystemExit(not all(met))
