import numpy as np
import pytest

import polar

LABELS = ["very bad", "bad", "ok", "good"]


def _judged(space, trials, utility, seed=0, **options):
    """A study of random trials, each compared with the one before and rated, with no noise."""
    study = polar.Study(space, **{"labels": LABELS, "seed": 0} | options)
    actions = space.actions(space.draw(np.random.default_rng(seed).random((trials, len(space)))))
    entries = []
    for before, action in zip([None, *actions], actions, strict=False):
        answers = []
        if before and before != action:
            answers.append(polar.Preference(*sorted([before, action], key=utility, reverse=True)))
        if labels := study.settings.labels:
            answers.append(polar.Rating(action, labels[np.digitize(utility(action), [-0.25, -0.1, -0.03])]))
        entries.append(polar.Entry(action, answers))
    study.add(entries)
    return study


@pytest.fixture(scope="session")
def judged():
    return _judged


@pytest.fixture(scope="session")
def hill():
    """Only `a` matters, and is best at 0.3."""
    space = polar.Space([polar.Real("a", 0, 1, step=0.1, unit="m"), polar.Real("b", 0, 1, step=0.25)])
    return _judged(space, 24, lambda action: -((action["a"] - 0.3) ** 2))
