from dataclasses import replace

import numpy as np
import pytest

import polar
from polar.report import slices
from polar.report.findings import Findings
from polar.report.forecasts import accuracy
from polar.report.importance import importance

LINE = polar.Space([polar.Real("x", 0, 1, step=0.1)])


def at(x):
    return {"x": x}


def told(*answers, **options):
    study = polar.Study(LINE, **options)
    for answer in answers:
        study.tell(answer)
    return study


def chances(study):
    return [forecast.probability for forecast in Findings.of(study).forecasts]


def test_the_band_is_that_of_a_difference_under_the_prior():
    model = polar.Model(prior="flat", lengthscales=[0.2], signal_variance=4, jitter=0)
    line, std = slices.effect(told(model=model).posterior, np.array([[0.3]]), 0)
    assert std == pytest.approx(np.sqrt(8 * (1 - np.exp(-0.5 * ((line.axes[0] - 0.3) / 0.2) ** 2))), abs=0.01)


@pytest.mark.parametrize("view", ["best", "average"])
def test_an_effect_agrees_with_draws_of_the_difference(hill, view):
    found = Findings.of(hill)
    others = slices.background(found.posterior, found.anchor, view)
    line, std = slices.effect(found.posterior, others, 0)
    moved = np.column_stack([np.ones(len(others)), others[:, 1]])
    draws = found.posterior.draws(np.vstack([moved, others]), 4000, np.random.default_rng(0))
    differences = draws[:, : len(others)].mean(axis=1) - draws[:, len(others) :].mean(axis=1)
    assert line.mean[-1] == pytest.approx(differences.mean(), abs=0.1 * differences.std())
    assert std[-1] == pytest.approx(differences.std(), rel=0.06)


def test_importance_is_that_of_a_known_function():
    class Plane:
        space = polar.Space([polar.Real(name, 0, 1) for name in "abc"])

        def draws(self, points, count, rng):
            return np.tile(points @ [2.0, 1.0, 0.0], (count, 1))

    assert importance(Plane()).share == pytest.approx([0.8, 0.2, 0], abs=0.01)


def test_the_parameter_that_matters_is_the_important_one(hill):
    shares = Findings.of(hill).importance
    assert shares.low[0] > shares.high[1]


def test_an_answer_does_not_inform_its_own_prediction():
    start = [polar.Preference(at(0.4), at(0.1)), polar.Preference(at(0.5), at(0.4))]
    one = chances(told(*start, polar.Preference(at(0.9), at(0.5))))
    other = chances(told(*start, polar.Preference(at(0.5), at(0.9))))
    assert one[:2] == other[:2]
    assert one[2] + other[2] == pytest.approx(1, abs=1e-12)
    assert one[2] == pytest.approx(told(*start).probability(at(0.9), at(0.5)), abs=0.02)


def test_a_rating_does_not_inform_the_preference_told_with_it():
    def preference(label):
        study = told(polar.Rating(at(0.2), "no"), labels=["no", "yes"])
        study.tell(polar.Rating(at(0.8), label), polar.Preference(at(0.8), at(0.2)))
        return [one.probability for one in Findings.of(study).forecasts if one.kind == "preference"]

    assert len(preference("yes")) == 1
    assert preference("yes") == preference("no")


def test_refits_are_bounded_and_every_answer_is_scored_once(judged):
    study = judged(LINE, 70, lambda action: -((action["x"] - 0.3) ** 2))
    found = Findings.of(study)
    known = [len(then.posterior.answers) for then in found.checkpoints]
    assert known[0] == 0
    assert known == sorted(set(known))
    assert len(known) <= 32
    assert sorted(one.record.number for one in found.forecasts) == [r.number for r in study.records]
    assert accuracy(found.forecasts)["preference"].right > 0.75


def test_an_even_chance_earns_half_and_ties_and_failures_are_not_scored():
    answers = polar.Preference(at(0.2), at(0.8)), polar.Tie(at(0.2), at(0.3)), polar.Failure(at(1.0))
    (forecast,) = Findings.of(told(*answers, model=polar.Model(prior="flat"))).forecasts
    assert (forecast.probability, forecast.credit) == (pytest.approx(0.5), 0.5)
    score = accuracy(
        [replace(forecast, probability=0.9, credit=1), replace(forecast, probability=0.1, credit=0)]
    )
    assert (score["preference"].right, score["preference"].probability) == pytest.approx((0.5, 0.3))


def test_a_ranking_is_scored_pair_by_pair():
    assert len(chances(told(polar.Ranking([at(0.1), at(0.5), at(0.9)])))) == 2
