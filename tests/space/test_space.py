import itertools
import re
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polar
from polar import Answer, Choice, Integer, Levels, Real, Space
from polar.space import Region

MIXED = Space(
    [Real("x", 0, 1, 0.1), Real("k", 10, 1000, log=True), Levels("s", [1.8, 0.4]), Choice("m", ["a", "b"])]
)
ACTION = {"x": 0.3, "k": 100.0, "s": 0.4, "m": "a"}


@given(st.integers(-999, 999), st.integers(1, 99), st.integers(1, 40), st.integers(-9, 6))
def test_grid_values_are_the_decimals_a_person_would_write(low, step, count, exponent):
    exact = [float(Decimal(low + i * step).scaleb(exponent)) for i in range(count + 1)]
    parameter = Real("x", exact[0], exact[-1], step=float(Decimal(step).scaleb(exponent)))
    assert parameter.grid().tolist() == exact


def test_both_bounds_are_reachable_as_plain_values():
    low, high = MIXED.actions(MIXED.snap(np.array([[0.0] * 4, [1.0] * 4])))
    assert (low, high) == ({"x": 0, "k": 10, "s": 0.4, "m": "a"}, {"x": 1, "k": 1000, "s": 1.8, "m": "b"})
    assert MIXED.actions(MIXED.snap(np.full((1, 4), 0.5)))[0]["k"] == 100
    assert MIXED.check(ACTION | {"x": np.float64(0.1) + 0.2}) == ACTION


def test_thirty_parameters_are_sampled_without_listing_the_grid():
    space = Space([Integer(f"p{i}", 0, 10) for i in range(30)], ["p0 + p1 <= 1"])
    points = Region.whole(space).sample(np.random.default_rng(0), 50)
    assert points.shape == (50, 30)
    assert (points[:, :2].sum(axis=1) <= 1).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Real("x", 1, 1), "low (1) must be below high"),
        (lambda: Real("x", 0, 1, step=0.3), "step 0.3 does not fit"),
        (lambda: Real("x", float("nan"), 1), "low should be a finite number"),
        (lambda: Real("x", 0, 1, log=True), "log scale needs low above 0"),
        (lambda: Real("x", 0, 1, setp=0.1), "did you mean 'step'"),
        (lambda: Real("x", 0, 1, 0.1, max_change=0.05), "less than one step"),
        (lambda: Integer("n", 0.5, 4), "low should be a valid integer"),
        (lambda: Levels("s", [1, 1]), "different numbers"),
        (lambda: Choice("m", []), "one or more options"),
        (lambda: Space([Real("x", 0, 1), Integer("x", 0, 1)]), "duplicate parameter name 'x'"),
        (lambda: Space([]), "one or more"),
        (lambda: Space(MIXED, ["x > 2"]), "satisfies the constraints"),
        (lambda: Space(MIXED, ["xx < 1"]), "did you mean 'x'"),
        (lambda: Space(MIXED, ["x + 1"]), "should be a comparison"),
        (lambda: Space(MIXED, ["x <"]), "constraint 'x <'"),
        (lambda: Space(MIXED, ["m == 'c'"]), "unknown option 'c'"),
        (lambda: Space(MIXED, ["print(x) < 1"]), "unknown function 'print'"),
        (lambda: Space(MIXED, ["x.real < 1"]), "unknown parameter 'x.real'"),
        (lambda: Space(MIXED, ["x[0] < 1"]), "is not allowed"),
        (lambda: polar.Settings(MIXED, strategy="cospar"), "use 'linecospar'"),
        (lambda: polar.Settings(MIXED, feedback=["rating"]), "labels are needed"),
        (lambda: polar.Settings(Space(MIXED, ["x > 0.5"]), start=ACTION), "start breaks"),
        (lambda: polar.Ranking([ACTION]), "two or more"),
        (lambda: Answer.from_dict({"kind": "ratng"}), "did you mean 'rating'"),
    ],
)
def test_mistakes_name_the_field_and_the_cause(make, message):
    with pytest.raises(polar.PolarError, match=re.escape(message)):
        make()


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("a / (b + 1) <= 0.5", lambda a, b, m: a / (b + 1) <= 0.5),
        ("1 < a - b < 4 or not a ** 2 > 4", lambda a, b, m: 1 < a - b < 4 or a <= 2),
        ("m != 'trot' or max(a, b, 2) % 2 == 0", lambda a, b, m: m != "trot" or max(a, b, 2) % 2 == 0),
        ("abs(-a + b) >= sqrt(9) and m == 'walk'", lambda a, b, m: abs(b - a) >= 3 and m == "walk"),
    ],
)
def test_constraints_mean_what_python_means(text, holds):
    space = Space([Integer("a", 0, 6), Integer("b", 0, 6), Choice("m", ["walk", "trot"])], [text])
    expected = [holds(*row) for row in itertools.product(range(7), range(7), ["walk", "trot"])]
    assert space.permits(space.grid()).tolist() == expected


@pytest.mark.parametrize(
    ("text", "permitted"),
    [
        ("not sqrt(a) > 1", [0, 1]),
        ("sqrt(a) != 1", [0, 2]),
        ("1 / a >= 1", [1]),
        ("a == 0 or 1 / a >= 1", [0, 1]),
        ("not (a > 0 and sqrt(a) > 1)", [-1, 0, 1]),
    ],
)
def test_undefined_arithmetic_never_permits_an_action(text, permitted):
    space = Space([Integer("a", -1, 2)], [text])
    assert space.grid()[space.permits(space.grid()), 0].tolist() == permitted


@pytest.mark.parametrize("name", ["gait.step_length", "\N{MICRO SIGN}", "länge"])
def test_names_that_a_constraint_can_use(name):
    space = Space([Integer(name, 0, 2)], [f"{name} < 2"])
    assert space.permits(space.grid()).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("text", "count"), [("left == right", 6), ("left != right", 12), ("gear * 2 > 3", 9), ("gear == 1", 9)]
)
def test_choices_in_constraints(text, count):
    legs = [Choice("left", ["a", "b", "c"]), Choice("right", ["c", "a", "b"])]
    space = Space([*legs, Choice("gear", [2, 1])], [text])
    assert space.permits(space.grid()).sum() == count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("m < 'walk'", "m can only be compared with == or !="),
        ("m != a", "m can only be compared with == or !="),
        ("a != '1'", "'1' is text"),
        ("lambda < 1", "rename 'lambda'"),
        ("step-length < 1", "rename 'step-length'"),
    ],
)
def test_a_constraint_that_cannot_mean_what_it_says_is_refused(text, cause):
    numbers = [Integer(name, 0, 2) for name in ("a", "lambda", "step-length")]
    with pytest.raises(polar.SettingsError, match=cause):
        Space([*numbers, Choice("m", ["walk", "trot"])], [text])


def test_a_nudge_moves_the_named_parameter_only():
    assert MIXED.nudge(ACTION, "s", "more") == ACTION | {"s": 1.8}
    assert MIXED.nudge(ACTION, "x", "less") == ACTION | {"x": 0.2}
    with pytest.raises(polar.AnswerError, match="already at its lower bound"):
        MIXED.nudge(ACTION, "s", "less")


@pytest.mark.parametrize("step", [1, None])
def test_a_route_goes_round_a_wall(step):
    space = Space([Real(name, 0, 10, step, max_change=1) for name in "xy"], ["x < 4 or x > 6 or y >= 8"])
    start, end = np.array([[0.0, 0.0]]), np.array([[10.0, 0.0]])
    route = Region(space, start, np.empty((0, 2))).route(end, np.random.default_rng(0))
    assert np.abs(np.diff(np.vstack([start, route, end]), axis=0)).max() <= 1 + 1e-9
    assert all(x < 4 or x > 6 or y >= 8 for x, y in route)


def test_there_is_no_route_across_a_gap():
    space = Space([Integer("x", 0, 10, max_change=1)], ["x != 5"])
    region = Region(space, np.zeros((1, 1)), np.empty((0, 1)))
    assert region.route(np.array([[10.0]]), np.random.default_rng(0)) is None


def test_answers_and_settings_survive_plain_data():
    other = ACTION | {"m": "b"}
    answers = [polar.Preference(ACTION, other, strong=True), polar.Tie(ACTION, other), polar.Failure(other)]
    answers += [polar.Ranking([other, ACTION]), polar.Suggestion(other, ACTION), polar.Rating(other, "ok")]
    assert [Answer.from_dict(answer.as_dict()) for answer in answers] == answers
    assert len({*answers, polar.Preference(ACTION, other)}) == 7
    settings = polar.Settings(MIXED, labels=["bad", "ok"], avoid=None, model={"lapse": 0.1}, start=ACTION)
    assert polar.Settings.from_dict(settings.as_dict()) == settings
