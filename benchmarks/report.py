"""`polar report` against importing Matplotlib and saving one plain plot, each in a new process.

Run as `python -m benchmarks.report`. Times are CPU seconds, the least of several runs.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import polar

TRIALS, RUNS = 100, 3
MOST_TIMES_SLOWER = {6: 5, 12: 10}  # by the number of parameters
LABELS = ["very bad", "bad", "ok", "good"]
PLAIN_PLOT = "import matplotlib.pyplot as plt; plt.plot([0, 1], [0, 1]); plt.savefig('plain.png')"
REPORT = "from polar.cli import main; main()"


def make_study(path: Path, size: int) -> None:
    """A noisy person compares and rates each trial, and makes a suggestion on every fifth."""
    rng = np.random.default_rng(size)
    space = polar.Space([polar.Real(f"x{i + 1}", 0, 1, step=0.05 if i % 2 else None) for i in range(size)])
    ideal, weights = rng.uniform(0.2, 0.8, size), 8 * 0.7 ** np.arange(size)

    def felt(action: polar.Action) -> float:
        return 1.5 - weights @ (space.points([action])[0] - ideal) ** 2 + rng.normal(0, 0.2)

    with polar.Study(space, labels=LABELS, path=path, seed=0) as study:
        for trial in range(TRIALS):
            question = study.ask()
            (action,) = question.actions
            answers = [polar.Rating(action, LABELS[np.digitize(felt(action), [-0.5, 0.4, 1.1])])]
            for other in question.remembered:
                answers.append(polar.Preference(*sorted([action, other], key=felt, reverse=True)))
            if trial % 5 == 0:
                better = space.nudge(action, "x1", "more" if action["x1"] < ideal[0] else "less")
                answers.append(polar.Suggestion(better, action))
            study.tell(*answers)


def seconds(folder: Path, *arguments: str) -> float:
    before = os.times()
    environment = os.environ | {"MPLBACKEND": "agg"}
    subprocess.run(
        [sys.executable, "-c", *arguments], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL
    )
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size, most in MOST_TIMES_SLOWER.items():
            path = folder / f"{size}.polar"
            make_study(path, size)
            runs = [
                (seconds(folder, PLAIN_PLOT), seconds(folder, REPORT, "report", path.name))
                for _ in range(RUNS)
            ]
            plain, report = np.min(runs, axis=0)
            missed |= report > most * plain
            print(
                f"{TRIALS} trials, {size} parameters: report {report:.2f} s, plain plot {plain:.2f} s, "
                f"{report / plain:.1f} times (at most {most})"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
