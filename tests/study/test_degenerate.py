"""Odd spaces and odd answers give finite results on the grid, or say that nothing is left."""

import itertools

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import polar
from polar import Failure, Preference, Rating, Tie

LABELS = ["bad", "ok", "good"]
STRATEGIES = ["optimize", "map", "cospar", "linecospar", "roial", "random"]
KINDS = {
    "one": (polar.Choice("one", ["only"]), ["only"]),
    "two": (polar.Integer("two", 0, 1), [0, 1]),
    "tiny": (polar.Real("tiny", 0, 1e-9, step=2.5e-10), [0, 2.5e-10, 5e-10, 7.5e-10, 1e-9]),
    "huge": (polar.Real("huge", -1e9, 1e9, step=1e9), [-1e9, 0, 1e9]),
    "log": (polar.Levels("log", [1e-9, 1, 1e9], log=True), [1e-9, 1, 1e9]),
    "flag": (polar.Choice("flag", [False, True]), [False, True]),
}
MOODS = {
    "fails": lambda action, rivals: [Failure(action)],
    "ties": lambda action, rivals: [Tie(action, rival) for rival in rivals],
    "hates": lambda action, rivals: [Rating(action, "bad")],
    "wavers": lambda action, rivals: [
        Preference(*pair, strong=True) for rival in rivals for pair in ((action, rival), (rival, action))
    ],
}


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(list(KINDS)), min_size=1, max_size=3, unique=True),
    st.sampled_from(STRATEGIES),
    st.sampled_from(list(MOODS)),
    st.integers(1, 2),
)
@example(["one"], "optimize", "hates", 1)
@example(["two"], "optimize", "ties", 2)
@example(["two", "one"], "roial", "hates", 1)
@example(["tiny", "huge"], "map", "wavers", 1)
def test_results_are_finite_and_on_the_grid(names, strategy, mood, new):
    space = polar.Space([KINDS[name][0] for name in names])
    grid = [dict(zip(names, row, strict=True)) for row in itertools.product(*(KINDS[n][1] for n in names))]
    study, spent = polar.Study(space, strategy=strategy, labels=LABELS, new=new, seed=0), []
    for _ in range(4):
        if len(spent) == len(grid):
            with pytest.raises(polar.NothingLeftError):
                study.ask()
            break
        question = study.ask()
        assert all(action in grid for action in question.actions)
        study.tell(*(a for action in question.actions for a in MOODS[mood](action, question.remembered)))
        spent = spent + list(question.actions) if mood == "fails" else [question.actions[-1]]
    prediction = study.predict(grid)
    assert np.isfinite([prediction.mean, prediction.std]).all()
    if mood != "fails" or len(spent) < len(grid):
        status = study.status()
        assert status.best in grid
        assert 0 <= status.chance <= 1


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_units_change_nothing(strategy):
    def outcome(scale, shift):
        x = polar.Real("x", shift, shift + 10 * scale, step=scale)
        study = polar.Study(polar.Space([x, polar.Integer("n", 0, 4)]), strategy=strategy, seed=0)
        grid = study.space.actions(study.space.grid())
        study.tell(
            *(Preference(grid[a], grid[b]) for a, b in [(37, 3), (37, 51), (21, 9), (32, 21), (51, 5)])
        )
        return grid.index(study.best()), grid.index(study.ask().actions[0]), study.predict(grid).mean

    best, asked, mean = outcome(1, 0)
    for scale, shift in [(1e-10, 0), (1e8, -3e8)]:
        assert outcome(scale, shift) == (best, asked, pytest.approx(mean, abs=1e-4 * np.ptp(mean)))
