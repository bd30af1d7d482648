import itertools

import pytest

import polar
from polar import Failure, Preference, Rating

STRATEGIES = ["optimize", "map", "cospar", "linecospar", "roial", "random"]
LINE = polar.Space([polar.Integer("x", 0, 20, max_change=2)], ["x != 13"])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_keeps_to_the_start_constraints_and_largest_change(strategy):
    length, duration = polar.Real("l", 0.08, 0.18, 0.01, max_change=0.02), polar.Real("d", 0.85, 1.15, 0.05)
    start = {"l": 0.1, "d": 1.0}
    study = polar.Study(
        polar.Space([length, duration], ["l / d <= 0.15"]), strategy=strategy, new=2, start=start, seed=0
    )
    ran = []
    for turn in range(16):
        if turn == 4:
            study.pause()
        if turn == 8:
            study.validate(2)
        question = study.ask()
        ran += question.actions
        pairs = itertools.pairwise(question.remembered + question.actions)
        study.tell(*(Preference(*sorted(pair, key=lambda a: -a["l"] / a["d"])) for pair in pairs))
    assert ran[0] == start
    assert all(action["l"] / action["d"] <= 0.15 for action in [*ran, study.best()])
    assert all(abs(a["l"] - b["l"]) < 0.02 + 1e-12 for a, b in itertools.pairwise(ran))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_constraints_that_leave_a_thousandth_of_the_grid(strategy):
    space = polar.Space([polar.Integer(name, 0, 19) for name in "abc"], ["a == b", "b == c", "a >= 12"])
    study = polar.Study(space, strategy=strategy, seed=0)  # 8 of 8,000 actions
    for _ in range(3):
        question = study.ask()
        study.tell(*(Preference(question.actions[0], other) for other in question.remembered))
        for action in (*question.actions, study.best()):
            assert action["a"] == action["b"] == action["c"] >= 12


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_failures_are_never_proposed_remembered_or_recommended(strategy):
    study, failed = polar.Study(polar.Space([polar.Integer("x", 1, 4)]), strategy=strategy, seed=0), []
    for _ in range(4):
        question = study.ask()
        assert question.remembered == ()
        assert question.actions[0] not in failed
        assert study.best() not in failed
        failed += question.actions
        study.tell(Failure(failed[-1]))
    for attempt in (study.ask, study.best):
        with pytest.raises(polar.NothingLeftError, match="nothing is left"):
            attempt()


def started(x, **options):
    study = polar.Study(LINE, start={"x": x}, labels=["bad", "good"], seed=0, **options)
    study.ask()
    study.tell()
    return study


def test_an_own_jump_needs_confirming_and_a_constraint_never_gives():
    study = started(10)
    with pytest.raises(polar.SafetyError, match="x would change by 8"):
        study.propose({"x": 18})
    with pytest.raises(polar.SafetyError, match="x != 13"):
        study.propose({"x": 13}, confirm=True)
    assert study.propose({"x": 18}, confirm=True).actions == ({"x": 18},)
    study.tell()
    assert study.ask().actions[0]["x"] >= 16


def test_a_refused_proposal_leaves_the_question_open():
    study = started(10)
    question = study.ask()
    with pytest.raises(polar.SafetyError):
        study.propose({"x": 0})
    assert study.question.id == question.id


def test_the_limit_counts_from_an_undone_trial():
    study = started(0)
    study.ran({"x": 18})
    study.tell(Rating({"x": 18}, "good"))
    study.undo()
    study.undo()
    steps = []
    while not (question := study.ask()).judged:
        steps.append(question.actions[0]["x"])
        study.tell()
    assert question.actions == ({"x": 0},)
    assert all(abs(a - b) <= 2 for a, b in itertools.pairwise([18, *steps, 0]))
    assert 13 not in steps


def test_the_limit_counts_from_a_trial_that_was_run_again():
    study = started(10, new=2, strategy="random")
    first, second = study.ask().trials
    study.ran({"x": 0}, trial=second)
    with pytest.raises(polar.SafetyError, match="largest change"):
        study.send(first)
    study.ran(trial=first)
    study.tell()
    assert abs(study.ask().actions[0]["x"] - study.trial(first).action["x"]) <= 2


def test_amending_to_a_failure_withdraws_a_comparison_with_it():
    study = polar.Study(LINE, labels=["bad", "good"], seed=0)
    (first,) = study.ask().actions
    study.tell(Rating(first, "bad"))
    assert study.ask().remembered == (first,)
    study.amend(1, Failure(first))
    assert study.ask().remembered == ()


def test_the_limit_counts_from_the_start_until_something_has_run():
    study = polar.Study(LINE, start={"x": 2}, seed=0)
    with pytest.raises(polar.SafetyError, match="x would change by 16"):
        study.propose({"x": 18})
    study.tell(Preference({"x": 18}, {"x": 10}))
    study.validate(2)
    assert abs(study.ask().actions[0]["x"] - 2) <= 2


def test_a_start_that_is_known_to_fail_still_limits_the_first_trial():
    study = polar.Study(LINE, start={"x": 2}, seed=0)
    study.tell(Failure({"x": 2}))
    assert study.ask().actions[0]["x"] in (0, 1, 3, 4)


@pytest.mark.parametrize("stage", ["unanswered", "half answered", "undone"])
def test_a_tightened_limit_also_holds_between_the_actions_of_a_question(stage):
    def space(largest):
        return polar.Space([polar.Integer("x", 0, 2, max_change=largest)])

    study = polar.Study(space(2), labels=["bad", "good"], strategy="random", new=2, seed=0)
    study.propose({"x": 1})
    study.tell()
    first, second = study.ask().actions
    assert {first["x"], second["x"]} == {0, 2}  # each stays in reach of 1, but not of the other
    if stage == "undone":
        study.tell()
        study.propose({"x": 1})
        study.tell()
    elif stage == "half answered":
        study.tell(Rating(first, "good"), keep_open=True)
    study.revise(space(1))
    if stage == "undone":
        study.undo()
        study.undo()
    for _ in range(3):
        asked = [action["x"] for action in study.ask().actions]
        assert max(asked) - min(asked) <= 1
        study.tell()


def test_an_own_action_needs_confirming_under_a_tightened_limit():
    study = started(10)
    study.propose({"x": 12})
    study.revise(polar.Space([polar.Integer("x", 0, 20, max_change=1)]))
    assert study.ask().actions == ({"x": 11},)
