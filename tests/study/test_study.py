import itertools
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

import polar
from polar import Failure, Preference, Ranking, Rating, Suggestion, Tie, limits

LABELS = ["very bad", "bad", "ok", "good"]
STRATEGIES = ["optimize", "map", "cospar", "linecospar", "roial", "random"]
SPACE = polar.Space([polar.Real("x", 0, 1, step=0.1), polar.Integer("n", 0, 8)])
A, B, C = ({"x": x, "n": 4} for x in (0.2, 0.5, 0.8))


def utility(action):
    return -((action["x"] - 0.7) ** 2) - ((action["n"] - 3) / 8) ** 2


def answer(study):
    question = study.ask()
    pairs = itertools.pairwise(question.remembered + question.actions)
    study.tell(*(Preference(*sorted(pair, key=utility, reverse=True)) for pair in pairs))
    return question


@pytest.fixture
def study():
    return polar.Study(SPACE, labels=LABELS, strategy="random", seed=0)


@pytest.fixture
def wait(monkeypatch):
    clock = [datetime(2025, 3, 1, tzinfo=UTC)]
    monkeypatch.setattr("polar.store.log.now", lambda: clock[0])
    return lambda hours: clock.insert(0, clock[0] + timedelta(hours=hours))


def test_finds_the_best_action_of_a_careful_person():
    study = polar.Study(SPACE, seed=0)
    for _ in range(20):
        answer(study)
    assert utility(study.best()) > -0.06  # the range is 0.88
    assert study.probability(study.best(), {"x": 0.0, "n": 8}) > 0.8


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_same_seed_and_answers_give_the_same_questions_across_reopening(strategy, tmp_path):
    steady = polar.Study(SPACE, strategy=strategy, seed=3)
    polar.Study(SPACE, strategy=strategy, seed=3, path=tmp_path / "s.polar")
    for _ in range(8):
        asked = polar.Study.open(tmp_path / "s.polar").ask()
        assert answer(steady) == asked == answer(polar.Study.open(tmp_path / "s.polar"))


def test_looking_and_undoing_do_not_change_later_questions():
    plain, fussy = (polar.Study(SPACE, seed=1) for _ in range(2))
    for _ in range(6):
        question = fussy.ask()
        fussy.tell(Failure(question.actions[0]))
        fussy.status()
        fussy.undo()
        assert answer(fussy) == answer(plain)


def test_remembers_the_latest_actions(study):
    study = polar.Study(SPACE, strategy="random", new=2, remembered=3, seed=0)
    first, second, third = (answer(study) for _ in range(3))
    assert (first.remembered, second.remembered) == ((), first.actions)
    assert third.remembered == (first.actions[1], *second.actions)
    assert third.rivals(6) == (5, 4, 3, 2)


def test_works_without_answers(study):
    assert SPACE.check(study.best()) == study.best()
    assert 0 < study.probability(A, B) < 1
    assert study.predict([A, B]).covariance.shape == (2, 2)
    assert not study.status().stop


def test_takes_unasked_and_contradictory_answers_between_grid_points(study):
    between = {"x": 0.333, "n": 4}
    answers = [Preference(A, B), Preference(B, C), Preference(C, A), Preference(B, A), Tie(A, between)]
    study.tell(*answers, *answers, Ranking([A, B, C]), Suggestion(between, C))
    assert study.answers[:5] == answers
    assert np.isfinite(study.predict([A, between]).std).all()


def test_what_it_hands_out_are_copies(study):
    study.ask().actions[0]["x"] = 99
    study.tell(Rating(A, "ok"))
    study.answers[0].action["x"] = study.trial(1).action["x"] = study.record(1).answer.action["x"] = 99
    assert study.answers == [Rating(A, "ok")]
    assert study.trial(1).action["x"] <= 1


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (Rating(A, "goood"), "did you mean 'good'"),
        (Rating({"x": 2, "n": 4}, "ok"), "x = 2 is outside its bounds"),
        (Rating({"x": float("nan"), "n": 4}, "ok"), "x should be a finite number"),
        (Rating({"x": 0.1}, "ok"), "lacks n"),
        (Rating({"xx": 0.1, "n": 4}, "ok"), "unknown parameter 'xx'"),
        (Preference(A, dict(A)), "compared with itself"),
        (Ranking([A, B, A]), "compared with itself"),
        ("better", "expected an answer"),
    ],
)
def test_a_bad_answer_stores_nothing(study, bad, message):
    question, revision = study.ask(), study.revision
    with pytest.raises(polar.AnswerError, match=message):
        study.tell(Rating(B, "ok"), bad)
    assert (study.answers, study.question, study.revision) == ([], question, revision)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda s: s.undo(), "nothing to undo"),
        (lambda s: s.skip(), "no question is open"),
        (lambda s: s.tell(question=5), "no longer open"),
        (lambda s: s.tell(note="early"), "no trial"),
        (lambda s: s.strike(1), "no answer yet"),
        (lambda s: s.strike(Rating(A, "ok")), "not among"),
        (lambda s: s.note("hello"), "no trial"),
        (lambda s: s.validate(), "nothing to validate"),
        (lambda s: s.validate(0), "count should be"),
        (lambda s: s.predict(3), "list of actions"),
        (lambda s: s.attach(1, "text", "image/png"), "bytes"),
        (lambda s: s.revise(polar.Space([polar.Real("x", 0, 1)])), "same parameters"),
        (lambda s: polar.Study(SPACE, earlier=3), "expected a path"),
        (lambda s: polar.Study(SPACE, remember=2), "did you mean 'remembered'"),
    ],
)
def test_misuse_names_its_cause(study, mistake, message):
    with pytest.raises(polar.PolarError, match=message):
        mistake(study)
    assert study.revision == 1


def test_the_limit_counts_answers_in_force(study, monkeypatch):
    monkeypatch.setattr(limits, "ANSWERS", 3)
    study.tell(Ranking([A, B, C]), Rating(A, "ok"))
    with pytest.raises(polar.LimitError):
        study.tell(Rating(B, "ok"))
    study.strike(2)
    study.tell(Rating(B, "ok"))
    assert len(study.answers) == 2


def test_skip_says_nothing_and_asks_something_else(study):
    first = answer(study)
    skipped = study.ask()
    study.skip()
    assert study.ask().actions != skipped.actions
    assert (study.ask().remembered, study.answers) == (first.actions, [])


def test_undo_to_any_depth_brings_back_each_question(study):
    questions = [answer(study) for _ in range(5)]
    for question in reversed(questions):
        study.undo()
        assert study.ask() == question
        assert study.ask().id != question.id
    assert study.answers == []
    assert [record.state for record in study.records] == ["undone"] * 4


def test_a_half_finished_question_is_in_force_and_undone_as_one(tmp_path):
    study = polar.Study(SPACE, labels=LABELS, new=2, path=tmp_path / "s.polar")
    question = study.ask()
    first, second = (Rating(action, "ok") for action in question.actions)
    study.tell(first, keep_open=True)
    study = polar.Study.open(study.path)
    assert (study.answers, study.ask(), study.ask().answered) == ([first], question, (first,))
    study.tell(second)
    study.undo()
    assert (study.answers, study.ask(), study.ask().answered) == ([], question, ())


def test_skipping_the_rest_of_a_question_keeps_its_answers():
    study = polar.Study(SPACE, labels=LABELS, new=2, strategy="random", seed=0)
    first, _ = study.ask().actions
    study.tell(Rating(first, "ok"), keep_open=True)
    study.skip()
    assert [trial.state for trial in study.trials] == ["done", "skipped"]
    assert (study.ask().remembered, study.answers) == ((first,), [Rating(first, "ok")])


def test_amending_keeps_the_original_and_can_be_undone(study):
    study.tell(Preference(A, B), Rating(C, "ok"))
    study.amend(Preference(A, B), Failure(A))
    study.strike(2)
    assert study.answers == [Failure(A)]
    assert study.record(1).originals == (Preference(A, B),)
    assert [trial.action for trial in study.trials if trial.failed] == [A]
    study.undo()
    study.undo()
    assert study.answers == [Preference(A, B), Rating(C, "ok")]


def test_an_answer_about_the_open_trial_keeps_that_trial_on_record(study):
    (action,) = study.ask().actions
    study.add([polar.Entry(answers=[Rating(action, "ok")])])
    study.pause()
    study.ask()
    assert study.trial(study.record(1).trial).action == action


def test_records_notes_and_what_really_ran(study):
    (proposed,) = study.ask().actions
    actual = {"x": 0.123, "n": 1}
    assert study.ran(actual).actions == (actual,)
    study.note("loose strap")
    study.tell(Rating(actual, "bad"), keep_open=True, note="tired")
    with pytest.raises(polar.StateError, match="already has answers"):
        study.ran(A)
    study.tell()
    assert (study.trial(1).proposed, study.trial(1).notes) == (proposed, ("loose strap", "tired"))
    assert study.ask().remembered == (actual,)


@pytest.mark.parametrize("next_day", ["pause", "ask", "tell", "skip", "undo", "ran"])
def test_nothing_is_remembered_after_a_break(next_day, wait):
    study = polar.Study(SPACE, seed=0)
    for _ in range(4):
        answer(study)
    assert study.ask().remembered
    wait(0 if next_day == "pause" else 15)
    getattr(study, next_day)()
    question = study.ask()
    assert (question.purpose, question.remembered, question.actions) == ("restart", (), (study.best(),))


def test_a_coffee_is_not_a_break(study, wait):
    answer(study)
    question = study.ask()
    wait(0.5)
    assert study.ask().id == question.id


def test_revising_keeps_answers_and_moves_questions_into_the_new_space(study):
    study.tell(Preference(C, A))
    study.propose(C)
    study.revise(polar.Space([polar.Real("x", 0, 0.5, step=0.25), SPACE["n"]]))
    assert study.answers == [Preference(C, A)]
    assert {answer(study).actions[0]["x"] for _ in range(5)} | {study.best()["x"]} <= {0, 0.25, 0.5}
    study.amend(1, Preference(A, C))  # C lies outside the bounds now
    assert study.answers[0] == Preference(A, C)


def test_status_names_the_bound_and_the_slip():
    study = polar.Study(polar.Space([polar.Integer("n", 0, 8)]), seed=0)
    study.tell(*(Preference({"n": a}, {"n": b}) for a in range(9) for b in range(a)))
    study.tell(slip := Preference({"n": 1}, {"n": 7}))
    status = study.status()
    assert status.at_bounds == {"n": "upper"}
    assert "upper bound of n" in status.advice
    assert status.surprising[0][0].answer == slip


def test_earlier_people_are_copied_into_the_file(tmp_path):
    other = polar.Study(SPACE, path=tmp_path / "other.polar")
    ranked = sorted(SPACE.actions(SPACE.grid(4)), key=lambda action: action["n"] / 8 - action["x"])
    other.tell(Ranking(ranked), Ranking(ranked))
    polar.Study(SPACE, path=tmp_path / "new.polar", earlier=[other.path])
    other.path.unlink()
    study = polar.Study.open(tmp_path / "new.polar")
    assert study.answers == []
    assert study.probability(ranked[0], ranked[-1]) > 0.6


def test_earlier_people_need_the_same_units():
    other = polar.Study(polar.Space([polar.Real("x", 0, 1, unit="cm"), SPACE["n"]]))
    with pytest.raises(polar.SettingsError, match="x has another"):
        polar.Study(SPACE, earlier=[other])


def test_a_failing_fit_loses_nothing_and_blocks_nothing(tmp_path, monkeypatch):
    def broken(*_):
        raise np.linalg.LinAlgError("singular")

    study = polar.Study(SPACE, path=tmp_path / "s.polar", seed=0)
    answer(study)
    with monkeypatch.context() as patch:
        patch.setattr("polar.model.Learner.fit", broken)
        study.pause()
        for _ in range(3):
            with pytest.warns(UserWarning, match="could not be fitted"):
                answer(study)
        with pytest.raises(polar.FitError, match="every answer is kept"):
            study.best()
    assert len(polar.Study.open(study.path).answers) == 2
    assert study.status().answers == 2
