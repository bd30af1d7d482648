import math
import sys

import numpy as np
import pytest

import polar
from polar.simulation import LANDSCAPES, Utility, UtilityError, simulate
from polar.simulation.landscapes import cube, gp, hill


@pytest.mark.parametrize(
    ("name", "place", "height"),
    [  # the published optima
        ("forrester", [0.757249], 6.02074),
        ("peaks", [(3 - 0.0093) / 6, (3 + 1.5814) / 6], 8.1062),
        ("hartmann3", [0.114614, 0.555649, 0.852547], 3.86278),
        ("hartmann6", [0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573], 3.32237),
    ],
)
def test_a_survey_of_a_continuous_space_finds_the_published_optimum(name, place, height):
    utility = LANDSCAPES[name](0, polar.Space([polar.Real(f"x{i}", 0, 1) for i in range(len(place))]))
    assert utility.high == pytest.approx(height, abs=1e-3)
    assert utility.optimum == pytest.approx(place, abs=5e-3)


@pytest.mark.parametrize("name", ["hartmann3", "gp", "hill"])
def test_the_best_action_is_worth_one(name):
    utility = LANDSCAPES[name](3, cube(3, 0.1))
    grid = utility.space.grid()
    values = utility(grid)
    assert values.max() == pytest.approx(1)
    assert 0 <= values.min() < 0.1
    assert (grid[values.argmax()] == utility.optimum).all()


@pytest.mark.parametrize("family", [hill, gp])
def test_each_seed_is_another_person_within_the_constraints(family):
    space = polar.Space(
        [polar.Real("a", 1, 100, log=True), polar.Integer("b", 0, 9), polar.Choice("c", ["x", "y"])],
        ["a < 5 * b"],
    )
    first, again, other = (family(seed, space).best for seed in (1, 1, 2))
    assert first == again != other
    assert first["a"] < 5 * first["b"]


def test_a_function_is_scaled_by_its_extremes_and_may_fail():
    space = polar.Space([polar.Integer("n", 0, 10)])
    utility = Utility.of(lambda a: polar.Failure(a) if a["n"] > 8 else 3 * a["n"] - 7, space)
    assert utility(space.grid()) == pytest.approx([*np.arange(9) / 8, 0, 0])
    assert utility.best == {"n": 8}


@pytest.mark.parametrize(
    "bad", [lambda: 1 / 0, lambda: math.nan, lambda: math.inf, lambda: None, lambda: "1", sys.exit]
)
def test_a_bad_value_is_reported_with_its_action(bad):
    with pytest.raises(UtilityError, match=r"at n 7 cm"):
        Utility.of(
            lambda a: bad() if a["n"] == 7 else a["n"], polar.Space([polar.Integer("n", 0, 10, unit="cm")])
        )


def test_a_function_may_return_an_array_without_dimensions():
    utility = Utility.of(lambda a: np.where(a["x1"] > 0.7, 0, a["x1"]), cube(1, 0.5))
    assert utility.best == {"x1": 0.5}


def test_a_flat_function_is_refused():
    with pytest.raises(polar.SettingsError, match="same everywhere"):
        Utility.of(lambda action: 1, cube(1, 0.5))


def test_a_real_study_becomes_a_utility(tmp_path):
    with polar.Study(cube(1, 0.1), path=tmp_path / "real.polar", labels=["no", "yes"]) as study:
        study.tell(*(polar.Preference({"x1": 0.3}, {"x1": x}) for x in (0, 0.6, 1) * 3))
        mean = study.posterior.mean(study.space.grid())
    run = simulate(tmp_path / "real.polar", trials=2)
    assert run.person.utility(run.study.space.grid()) == pytest.approx(
        (mean - mean.min()) / np.ptp(mean), abs=0.02
    )
    assert run.study.settings.labels == ("no", "yes")
