"""Falls, earlier people, mis-clicks and the stop signal. Exits with 1 if a target is missed.

python -m benchmarks.robustness [falls] [earlier] [slips] [stop] [--seeds 40]
"""

import argparse
import sys
from dataclasses import replace

import numpy as np

import polar
from benchmarks.common import LABELS, each, mean_and_error, on_grid, regret, regrets
from benchmarks.landscapes import distance_from, landscape
from polar.arrays import Floats
from polar.simulation import Person, Traits, Utility, rehearse

TRIALS = 50
PREFERENCES = ["preference"]


def hill(peak: Floats, seed: int, size: int = 11) -> Utility:
    """The seed sets the hill's shape. Its peak is moved to the grid."""
    distance = distance_from(
        np.random.default_rng([1, seed]), np.rint(peak.clip(0, 1) * (size - 1)) / (size - 1)
    )
    return on_grid([size] * len(peak), lambda x: np.exp(-distance(x) / 0.8))


def _falls(seed: int, reports_failures: bool) -> tuple[int, float]:
    rng = np.random.default_rng([2, seed])
    peak, normal = np.round(rng.uniform(0.2, 0.8, 4), 1), rng.normal(size=4)
    edge = 0.1 * np.linalg.norm(normal)
    utility = hill(peak, seed).failing(lambda points, _: (points / 10 - peak) @ normal > edge)
    study, count = polar.Study(utility.space, feedback=PREFERENCES, seed=seed), 0
    person = Person(utility, "noisy" if seed % 2 else "careful", seed=seed)
    for _ in range(TRIALS):
        question = study.ask()
        answers, (action,) = person.answer(question), question.actions
        fell = polar.Failure(action) in answers
        count += fell
        if fell and not reports_failures:
            answers = [
                polar.Preference(other, action)
                for other in question.remembered
                if person.felt(other) > -np.inf
            ]
        elif not reports_failures:
            answers += [
                polar.Preference(action, other)
                for other in question.remembered
                if person.felt(other) == -np.inf
            ]
        study.tell(*answers)
    return count, regret(study, utility)


def falls(seeds: int) -> bool:
    """A half-space of falls begins a tenth of a range from the optimum."""
    (ours, our_regret), (theirs, their_regret) = (
        np.transpose(each(_falls, [(seed, reports) for seed in range(seeds)])) for reports in (True, False)
    )
    print(f"falls: {mean_and_error(ours)}; told only that they lost: {mean_and_error(theirs)}")
    print(f"  final regret {mean_and_error(our_regret)} against {mean_and_error(their_regret)}")
    return ours.mean() <= theirs.mean() / 2 and our_regret.mean() <= their_regret.mean()


def _crowd(seed: int) -> tuple[Floats, list[list[polar.Answer]]]:
    rng, told = np.random.default_rng([3, seed]), []
    centre = rng.uniform(0.1, 0.9, 6)
    for person in range(5):
        utility = hill(centre + rng.normal(0, 0.1, 6), seed)
        study = polar.Study(utility.space, feedback=PREFERENCES, seed=seed * 5 + person)
        list(rehearse(study, Person(utility, seed=1000 + seed * 5 + person), 40))
        told.append(study.answers)
    return centre + rng.normal(0, 0.1, 6), told


def _started(seed: int, peak: Floats, earlier: list[list[polar.Answer]], trials: int) -> Floats:
    utility, studies = hill(peak, seed), []
    for answers in earlier:
        studies.append(polar.Study(utility.space))
        studies[-1].tell(*answers)
    study = polar.Study(utility.space, feedback=PREFERENCES, earlier=studies, seed=seed)
    return regrets(study, Person(utility, seed=seed), trials)[0]


def earlier(seeds: int) -> bool:
    """Five earlier people, of 40 trials each on 6 parameters."""
    peaks, crowds = zip(*each(_crowd, zip(range(seeds))), strict=True)
    strangers = [[crowds[(seed + 1 + k) % seeds][k] for k in range(5)] for seed in range(seeds)]
    cold, alike, unrelated, misled = (
        np.array(each(_started, [(seed, peaks[seed], people[seed], trials) for seed in range(seeds)]))
        for people, trials in (
            ([[]] * seeds, TRIALS),
            (crowds, 8),
            (strangers, TRIALS),
            (np.roll(np.array(crowds, object), 1, 0), TRIALS),
        )
    )
    print(
        f"earlier people: alike, at trial 8 {mean_and_error(alike[:, 7])}; "
        f"cold at 25 {mean_and_error(cold[:, 24])}"
    )
    print(f"  unrelated, at the end {mean_and_error(unrelated[:, -1])}; cold {mean_and_error(cold[:, -1])}")
    print(f"  like each other but not this person, at the end {mean_and_error(misled[:, -1])}")
    return alike[:, 7].mean() <= cold[:, 24].mean() and unrelated[:, -1].mean() <= 1.2 * cold[:, -1].mean()


def _slipping(seed: int, lapse: float) -> float:
    utility = on_grid(*landscape(["hill5", "bounds8", "hill10", "peaks3"][seed % 4], seed))
    study = polar.Study(utility.space, feedback=PREFERENCES, seed=seed)
    list(rehearse(study, Person(utility, replace(Traits(), lapse=lapse), seed=seed), TRIALS))
    return regret(study, utility)


def slips(seeds: int) -> bool:
    """A careful person who answers a tenth of comparisons by a coin, which flips one in twenty."""
    clean, flipped = (each(_slipping, [(seed, lapse) for seed in range(3 * seeds)]) for lapse in (0, 0.1))
    print(f"mis-clicks: final regret {mean_and_error(flipped)}; without {mean_and_error(clean)}")
    return np.mean(flipped) <= 1.5 * np.mean(clean)


def _stopped(seed: int, person: str) -> tuple[float, float]:
    rng, labels = np.random.default_rng([4, seed]), LABELS if seed % 2 else None
    utility = on_grid(*landscape("peaks3", seed)) if seed % 4 < 2 else hill(rng.random(3), seed)
    study = polar.Study(utility.space, labels=labels, feedback=None if labels else PREFERENCES, seed=seed)
    for trial, _ in enumerate(rehearse(study, Person(utility, person, labels=labels, seed=seed), 100), 1):
        if study.status().stop:
            return trial, regret(study, utility)
    return np.nan, np.nan


def stop(seeds: int) -> bool:
    """One hill or four peaks on 3 parameters, with preferences alone or all three kinds of answer."""
    met = True
    for person in ("careful", "noisy"):
        trial, error = np.transpose(each(_stopped, [(seed, person) for seed in range(seeds)]))
        fired, right = np.isfinite(trial).sum(), (error <= 0.1).sum()
        print(
            f"stop, {person}: fired in {fired} of {seeds}, "
            f"at a median of trial {np.nanmedian(trial):.0f}; right in {right}"
        )
        met &= right >= 0.8 * fired and (person == "noisy" or fired > seeds / 2)
    return met


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (falls, earlier, slips, stop)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(measures))
    parser.add_argument("--seeds", type=int, default=40)
    arguments = parser.parse_args()
    met = [measures[name](arguments.seeds) for name in arguments.names]
    sys.exit(not all(met))
