import numpy as np
import pytest
from scipy.special import entr, expit

import polar
from polar.strategies import cospar, linecospar, roial

SPACE = polar.Space([polar.Real("x", 0, 1, step=0.05), polar.Real("y", 0, 1, step=0.05)])
LABELS = ["bad", "ok", "good"]
STRATEGIES = ["optimize", "map", "cospar", "linecospar", "roial", "random"]


def at(x, y):
    return {"x": x, "y": y}


def informed(**settings):
    study = polar.Study(SPACE, labels=LABELS, seed=0, **settings)
    study.tell(
        polar.Rating(at(0.2, 0.2), "bad"),
        polar.Rating(at(0.7, 0.6), "good"),
        polar.Rating(at(0.1, 0.8), "bad"),
        polar.Preference(at(0.7, 0.6), at(0.4, 0.5)),
        polar.Preference(at(0.4, 0.5), at(0.2, 0.2)),
    )
    return study


def run(study, utility, trials):
    for _ in range(trials):
        question = study.ask()
        seen, answers = list(question.remembered), []
        for action in question.actions:
            assert action not in seen
            answers += [
                polar.Preference(*sorted([action, other], key=utility, reverse=True)) for other in seen
            ]
            seen.append(action)
        study.tell(*answers)


@pytest.mark.parametrize("prior", ["flat", "hill"])
def test_thompson_draws_have_the_posterior_covariance(prior):
    """The toolbox scales its draws by the covariance instead of its root."""
    space = polar.Space([polar.Real("x", 0, 1, step=0.5), polar.Choice("mode", ["a", "b"])])
    study = polar.Study(space, strategy="cospar", model={"prior": prior, "jitter": 0.05})
    on_grid, between = {"x": 0.5, "mode": "a"}, {"x": 0.8, "mode": "b"}
    study.tell(*[polar.Preference(between, on_grid), polar.Preference(on_grid, {"x": 0, "mode": "b"})] * 2)
    posterior, grid, rng = study.posterior, space.grid(), np.random.default_rng(0)
    covariance = posterior.covariance(grid)
    whiten = np.linalg.inv(np.linalg.cholesky(covariance))
    on_the_grid = np.array([cospar.draw_on_grid(posterior, grid, rng) for _ in range(1500)])
    for draws in (on_the_grid, posterior.draws(grid, 1500, rng)):
        white = (draws - posterior.mean(grid)) @ whiten.T
        assert white.mean(0) == pytest.approx(np.zeros(6), abs=0.1)
        assert np.cov(white.T) == pytest.approx(np.eye(6), abs=0.13)


@pytest.mark.parametrize(("rivals", "rated"), [(0, True), (1, True), (1, False), (2, True)])
def test_information_gain_matches_brute_force(rivals, rated):
    posterior, rng = informed(strategy="roial").posterior, np.random.default_rng(0)
    others, points = (
        np.array([[0.7, 0.6], [0.4, 0.5]])[:rivals],
        np.array([[0.9, 0.1], [0.65, 0.6], [0.2, 0.25]]),
    )
    hyper, expected = posterior.hyperparameters, []
    for point in points:
        both = np.vstack([point, others])
        r = rng.multivariate_normal(posterior.mean(both), posterior.covariance(both), 100_000).T
        edges = np.array([-np.inf, *(hyper["thresholds"] if rated else []), np.inf])
        outcomes = np.diff(expit((edges[:, None] - r[0]) / hyper["label_noise"]), axis=0)
        for theirs in r[1:]:
            wins = expit((r[0] - theirs) / hyper["preference_noise"])
            outcomes = np.vstack([outcomes * wins, outcomes * (1 - wins)])
        expected.append(entr(outcomes.mean(1)).sum() - entr(outcomes).sum(0).mean())
    assert roial.information(posterior, points, others, rated) == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("kind", ["any", "axis"])
def test_a_line_is_straight_and_passes_through_its_point(kind):
    posterior, centre = informed(strategy="linecospar", line=kind).posterior, np.array([0.7, 0.6])
    slanted = 0
    for seed in range(10):
        offsets = linecospar.line(posterior, posterior.region, centre, seed) - centre
        assert (offsets == 0).all(1).any()
        assert np.abs(offsets @ np.linalg.svd(offsets)[2][1]).max() < 0.05
        slanted += offsets.any(0).all()
    assert slanted >= 7 if kind == "any" else slanted == 0


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_proposals_stay_in_the_region_of_interest(strategy):
    study = informed(strategy=strategy, avoid="bad", caution=1.0)
    threshold = study.posterior.thresholds[0]
    for _ in range(8):
        found = study.predict(study.ask().actions)
        assert found.mean - found.std > threshold
        study.skip()


@pytest.mark.parametrize("strategy", ["cospar", "roial"])
def test_an_empty_region_gives_the_action_likeliest_to_be_acceptable(strategy):
    study = informed(strategy=strategy, avoid="bad", caution=50.0)
    everything = study.predict(actions := SPACE.actions(SPACE.grid()))
    assert (
        study.ask().actions[0]
        == actions[((everything.mean - study.posterior.thresholds[0]) / everything.std).argmax()]
    )


def test_optimize_keeps_exploring_while_all_is_bad():
    study, tried = polar.Study(SPACE, labels=LABELS, seed=0), set()
    for _ in range(15):
        (action,) = study.ask().actions
        tried.add((action["x"] // 0.26, action["y"] // 0.26))
        study.tell(polar.Rating(action, "bad"))
    assert len(tried) >= 8


@pytest.mark.parametrize(("new", "remembered"), [(1, 1), (2, 0), (3, 2)])
@pytest.mark.parametrize("peak", [(0.3, 0.75), (1.0, 0.0)])
def test_optimize_finds_the_peak(new, remembered, peak):
    study = polar.Study(SPACE, new=new, remembered=remembered, seed=0)
    run(study, lambda a: -np.hypot(a["x"] - peak[0], a["y"] - peak[1]), 24 // new)
    assert list(study.best().values()) == pytest.approx(peak, abs=0.101)


def test_optimize_searches_choices_and_log_scales():
    space = polar.Space([polar.Real("kp", 1, 1000, log=True), polar.Choice("mode", list("abcd"))])
    study = polar.Study(space, seed=0)
    run(study, lambda a: (a["mode"] == "c") - np.log10(a["kp"] / 8) ** 2, 30)
    assert study.best()["mode"] == "c"
    assert 5 < study.best()["kp"] < 13


def test_a_failure_beside_the_best_action_leaves_it_standing():
    study = polar.Study(SPACE, seed=0)
    run(study, lambda a: -np.hypot(a["x"] - 0.6, a["y"] - 0.4), 25)
    best = study.best()
    before = study.predict(best).mean
    study.tell(polar.Failure(SPACE.nudge(best, "x", "more")))
    assert study.best() == best
    assert study.predict(best).mean == pytest.approx(before)


def test_earlier_people_lead_until_this_one_disagrees():
    earlier = [polar.Study(SPACE, seed=seed) for seed in range(3)]
    for person in earlier:
        run(person, lambda a: -np.hypot(a["x"] - 0.85, a["y"] - 0.2), 15)
    study = polar.Study(SPACE, earlier=earlier, seed=0)
    assert list(study.best().values()) == pytest.approx([0.85, 0.2], abs=0.151)
    run(study, lambda a: -np.hypot(a["x"] - 0.15, a["y"] - 0.8), 25)
    assert list(study.best().values()) == pytest.approx([0.15, 0.8], abs=0.151)


@pytest.mark.parametrize("prior", ["hill", "flat"])
def test_the_slopes_of_earlier_people_match_finite_differences_in_another_space(prior):
    mode = polar.Choice("mode", ["a", "b"])
    theirs = polar.Space([polar.Real("y", 1, 100, log=True), mode, polar.Real("x", 0, 1)])
    ours = polar.Space([polar.Real("x", 0.2, 0.7), polar.Real("y", 2, 300, log=True), mode])
    earlier = [polar.Study(theirs, model=polar.Model(prior=prior), seed=seed) for seed in range(2)]
    for person in earlier:
        run(person, lambda a: (a["mode"] == "a") - np.hypot(a["x"] - 0.6, np.log10(a["y"]) - 1), 8)
    crowd = polar.Study(ours, earlier=earlier).posterior.encoding.crowd
    positions = np.random.default_rng(0).uniform(0.1, 0.9, (20, 3))
    for axis, step in enumerate(np.eye(3)[:2] * 1e-3):
        above, below = (crowd(ours.snap(positions + sign * step))[:, 0] for sign in (1, -1))
        assert crowd(ours.snap(positions))[:, 3 + axis] == pytest.approx((above - below) / 2e-3, abs=0.02)


def test_earlier_people_lead_among_choices_alone():
    space = polar.Space([polar.Choice("mode", ["a", "b", "c"])])
    person = polar.Study(space)
    person.tell(*[polar.Preference({"mode": "b"}, {"mode": other}) for other in "acac"])
    assert polar.Study(space, earlier=[person]).best() == {"mode": "b"}
