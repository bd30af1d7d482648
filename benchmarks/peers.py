"""Draws the default strategy's curves beside other libraries', on a harness that is kept outside the project.

python -m benchmarks.peers HARNESS [--seeds 40] [--out docs/images/peers.png]

HARNESS has `yardstick/score.py`, whose `one_study` runs POLAR, and the peers' curves in `reference/`.
"""

import argparse
import json
import sys
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from benchmarks.common import each, mean_and_error
from polar.arrays import Floats

PROBLEMS = ["hartmann3", "hartmann6", "comfort6", "comfort12"]
GROUPS = list(product(["careful", "noisy"], ["p", "psl"]))
FEEDBACK = {"p": "preferences", "psl": "all three kinds"}
COLOURS = {
    "POLAR": "#0072B2",
    "BoTorch": "#D55E00",
    "MATLAB toolbox": "#009E73",
    "GLISp": "#CC79A7",
    "Optuna": "#E69F00",
}
FAMILIES = {"BoTorch": "BoTorch", "polar-matlab": "MATLAB toolbox", "glis": "GLISp", "optuna": "Optuna"}


def run(harness: Path, *job: Any) -> Floats:
    sys.path.append(str(harness / "yardstick"))
    from score import one_study

    return one_study(job)


def rivals(
    curves: list[dict[str, Any]], problem: str, noise: str, feedback: str
) -> dict[str, dict[str, Any]]:
    """Each library's best curve, among its runs that had no more kinds of answer."""
    fair = [
        c
        for c in curves
        if (c["problem"], c["noise"]) == (problem, noise) and set(c["feedback"]) <= set(feedback)
    ]
    fair.sort(key=lambda curve: -curve["regret"][-1])
    return {name: c for c in fair for start, name in FAMILIES.items() if c["system"].startswith(start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--out", default="docs/images/peers.png")
    given = parser.parse_args()
    curves = [
        c for file in given.harness.glob("reference/curves-*.json") for c in json.loads(file.read_text())
    ]
    figure, trials = Figure((11, 9), layout="constrained"), np.arange(1, 51)
    rows = figure.subplots(len(GROUPS), len(PROBLEMS), sharex=True, sharey=True)
    print("| Person, answers | At 25 | At 50 | Peer at 50 | Ratio | Trials to match | Tried | Peer tried |")
    for (noise, feedback), row in zip(GROUPS, rows, strict=True):
        ours, theirs = [], []
        for problem, axes in zip(PROBLEMS, row, strict=True):
            ours.append(
                np.array(
                    each(run, [(given.harness, problem, noise, feedback, s) for s in range(given.seeds)])
                )
            )
            best, lines = ours[-1][:, 0], rivals(curves, problem, noise, feedback)
            theirs.append(min(lines.values(), key=lambda curve: curve["regret"][-1]))
            lines["POLAR"] = {"regret": best.mean(0), "regret_se": best.std(0, ddof=1) / len(best) ** 0.5}
            for name, curve in lines.items():
                mean, error = np.array(curve["regret"]), np.array(curve["regret_se"])
                axes.plot(trials, mean, color=COLOURS[name], lw=2 if name == "POLAR" else 1, label=name)
                axes.fill_between(trials, mean - error, mean + error, color=COLOURS[name], alpha=0.15, lw=0)
            axes.set(title=problem if row[0] is rows[0, 0] else "", ylim=(0, 0.9), xlim=(1, 50))
            axes.spines[["top", "right"]].set_visible(False)
        row[0].set_ylabel(f"{noise}, {FEEDBACK[feedback]}\nregret")
        best, tried, _ = np.mean(ours, 0).swapaxes(0, 1)
        bar = np.mean([curve["regret"][-1] for curve in theirs])
        needed = np.flatnonzero(best.mean(0) > bar).max(initial=-1) + 2
        print(
            f"| {noise}, {FEEDBACK[feedback]} "
            f"| {mean_and_error(best[:, 24])} | {mean_and_error(best[:, -1])} "
            f"| {bar:.3f} | {best[:, -1].mean() / bar:.2f} | {needed} | {tried.mean():.2f} "
            f"| {np.mean([curve['tried_regret'] for curve in theirs]):.2f} |",
            flush=True,
        )
    figure.supxlabel("trial")
    figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5, frameon=False)
    figure.savefig(given.out, dpi=90)


if __name__ == "__main__":
    main()
