from collections import Counter

import numpy as np
import pytest
from scipy.special import expit, ndtr

import polar
from polar.simulation import Person, Utility, rehearse
from polar.simulation.landscapes import cube, hill

RAMP = Utility(cube(1, 0.1), lambda points: points[:, 0], optimum=np.array([1.0]))
LOW, HIGH = {"x1": 0.4}, {"x1": 0.5}
LINKS = pytest.mark.parametrize(("link", "cdf"), [("logistic", expit), ("probit", ndtr)])


def shares(draw, count=2000):
    return {key: n / count for key, n in Counter(draw() for _ in range(count)).items()}


@LINKS
def test_comparisons_follow_the_link(link, cdf):
    person = Person(RAMP, {"link": link, "preference_noise": 0.1, "tie": 0.05, "strong": 0.2})

    def outcome():
        answer = person.compare(HIGH, LOW)
        return 0 if answer.kind == "tie" else (1 + answer.strong) * (1 if answer.winner == HIGH else -1)

    expected = np.diff(cdf((np.array([-np.inf, -0.2, -0.05, 0.05, 0.2, np.inf]) - 0.1) / 0.1))
    found = shares(outcome)
    assert [found.get(key, 0) for key in range(-2, 3)] == pytest.approx(expected, abs=0.03)


@LINKS
def test_ratings_follow_uneven_thresholds_and_lapse(link, cdf):
    traits = {"link": link, "label_noise": 0.1, "thresholds": [0.45, 0.7], "lapse": 0.3}
    person = Person(RAMP, traits, labels="abc")
    expected = 0.7 * np.diff(cdf(np.array([-np.inf, -0.5, 2, np.inf]))) + 0.1
    found = shares(lambda: person.rate(HIGH).label)
    assert [found[label] for label in "abc"] == pytest.approx(expected, abs=0.03)


@LINKS
def test_a_suggestion_follows_the_link(link, cdf):
    person = Person(RAMP, {"link": link, "suggestion_noise": 0.2, "suggestion_rate": 1})
    assert shares(lambda: person.suggest({"x1": 0.0}) is not None, 1000)[True] == pytest.approx(
        cdf(1), abs=0.04
    )


def test_a_lapse_is_a_coin_toss():
    person = Person(RAMP, {"preference_noise": 0, "lapse": 0.4})
    assert shares(lambda: person.compare(HIGH, LOW).winner == LOW)[True] == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize(("suggests", "better"), [("parameter", (0.5, 0.3)), ("action", (0.6, 0.3))])
def test_an_exact_person_suggests_the_best_of_the_window(suggests, better):
    bowl = Utility(cube(2, 0.1), lambda points: -np.square(points - [0.6, 0]).sum(axis=1))
    person = Person(bowl, {"suggestion_noise": 0, "suggestion_rate": 1, "suggests": suggests})
    assert tuple(person.suggest({"x1": 0.5, "x2": 0.5}).better.values()) == better
    assert person.suggest({"x1": 0.6, "x2": 0.0}) is None


@pytest.mark.parametrize("seed", range(5))
def test_the_failing_region_has_its_share_and_spares_the_best_action(seed):
    utility = Person(hill(seed, cube(3, 0.1)), {"failing": 0.4}, seed=seed).utility
    felt = utility.felt(utility.space.grid())
    assert np.isinf(felt).mean() == pytest.approx(0.4, abs=0.04)
    assert felt.max() == 1


def test_every_pair_of_a_question_is_compared_and_a_failure_is_only_reported():
    question = polar.Question(
        ({"x1": 0.9}, {"x1": 0.1}, HIGH), (LOW,), "learn", ("preference", "rating"), (2, 3, 4), (1,), id=1
    )
    exact = {"preference_noise": 0, "label_noise": 0, "fail_below": 0.2, "thresholds": [0.7]}
    assert set(Person(RAMP, exact, labels="ab").answer(question)) == {
        polar.Preference({"x1": 0.9}, LOW), polar.Preference({"x1": 0.9}, HIGH), polar.Preference(HIGH, LOW),
        polar.Rating({"x1": 0.9}, "b"), polar.Rating(HIGH, "a"), polar.Failure({"x1": 0.1}),
    }  # fmt: skip


def test_bridging_steps_are_run_but_neither_judged_nor_counted():
    space = polar.Space([polar.Real("x1", 0, 1, 0.1, max_change=0.1)])
    study = polar.Study(space, start={"x1": 0.0}, seed=0)
    study.tell(*[polar.Preference({"x1": 1.0}, {"x1": x}) for x in (0, 0.3, 0.6)] * 3)
    person = Person(Utility(space, RAMP.function))
    list(rehearse(study, person, 1))
    study.pause()  # the next question starts from the best action, which is far away
    *bridges, last = rehearse(study, person, 1)
    assert len(bridges) > 2
    assert all(step.question.purpose == "bridge" and not step.answers for step in bridges)
    assert last.question.judged


def test_a_seed_is_the_same_person_whatever_else_is_asked():
    def preferences(feedback):
        person = Person(RAMP, "noisy", labels="abc", seed=4)
        question = polar.Question((HIGH,), (LOW,), "learn", feedback, (2,), (1,), id=1)
        return [a for _ in range(30) for a in person.answer(question) if a.kind == "preference"]

    alone = preferences(("preference",))
    assert len(set(alone)) == 2
    assert alone == preferences(("preference", "suggestion", "rating"))


def test_a_person_without_labels_does_not_silently_leave_out_ratings():
    question = polar.Study(RAMP.space, labels=["bad", "good"]).ask()
    with pytest.raises(polar.SettingsError, match="needs the study's labels"):
        Person(RAMP).answer(question)
