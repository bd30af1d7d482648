"""The default strategy on a wide suite, with each of its ideas taken away in turn, on paired seeds.

python -m benchmarks.suite [--seeds 2] [VARIANT ...]
"""

import argparse
from contextlib import nullcontext
from dataclasses import replace
from itertools import product
from typing import Any
from unittest import mock

import numpy as np

import polar
from benchmarks.common import LABELS, each, mean_and_error, on_grid, regrets
from benchmarks.landscapes import SUITE, landscape
from polar.arrays import Floats
from polar.simulation import Person, Traits

TRIALS = 50
UNEVEN = (0.35, 0.5, 0.6, 0.9)
PREFERENCES = {"feedback": ["preference"]}
# Each landscape meets each of these people. Together they cover both links, uneven labels and pairs.
PEOPLE: list[tuple[Traits, dict[str, Any]]] = [
    (Traits.of("careful"), PREFERENCES),
    (replace(Traits.of("noisy"), link="probit", preference_noise=0.13), PREFERENCES),
    (replace(Traits.of("careful"), thresholds=UNEVEN), {"labels": LABELS, "new": 2, "remembered": 0}),
    (Traits.of("noisy"), {"labels": LABELS}),
]
# A variant changes settings, or patches one constant.
VARIANTS: dict[str, tuple[dict[str, Any], tuple[str, float] | None]] = {
    "default": ({}, None),
    "laplace": ({"model": {"inference": "laplace"}}, None),
    "flat-prior": ({"model": {"prior": "flat"}}, None),
    "no-learning": ({}, ("polar.gp.hyper.ROUNDS", 0)),
    "no-comfort": ({}, ("polar.strategies.worth.COMFORT", 0.0)),
    "thompson": ({"strategy": "linecospar", "model": {"inference": "ep", "prior": "hill"}}, None),
    "linecospar": ({"strategy": "linecospar"}, None),
}


def run(variant: str, name: str, who: int, seed: int) -> Floats:
    seed, (traits, settings), (changes, patch) = seed * len(PEOPLE) + who, PEOPLE[who], VARIANTS[variant]
    utility = on_grid(*landscape(name, 1000 + seed))
    study = polar.Study(utility.space, seed=seed, **settings, **changes)
    person = Person(
        utility, traits, labels=settings.get("labels"), seed=seed * 1000 + list(SUITE).index(name)
    )
    with mock.patch(*patch) if patch else nullcontext():
        return regrets(study, person, TRIALS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=list(VARIANTS)[1:])
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    cases, default = list(product(SUITE, range(len(PEOPLE)), range(arguments.seeds))), None
    print(
        "| Variant | Regret at 25 | At 50 | Trials 20 to 50, less the default's | Regret of tried actions |"
    )
    print("| --- " * 5 + "|")
    for variant in ["default", *arguments.variants]:
        best, tried = np.swapaxes(each(run, [(variant, *case) for case in cases]), 0, 1)
        default = best if default is None else default
        columns = best[:, 24], best[:, -1], (best - default)[:, 19:].mean(1), tried.mean(1)
        print(f"| {variant} | {' | '.join(map(mean_and_error, columns))} |", flush=True)
    assert default is not None
    finals = default[:, -1].reshape(len(SUITE), -1).mean(1)
    print(
        "The default at 50:",
        ", ".join(f"{name} {final:.3f}" for name, final in zip(SUITE, finals, strict=True)),
    )
