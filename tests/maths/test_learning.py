import numpy as np
import pytest

import polar

SPACE = polar.Space([polar.Real("x", 0, 1), polar.Real("idle", 0, 1)])
LABELS = ["a", "b", "c", "d"]


def answers(noise, count=80, cuts=(-0.8, 0.6, 0.8), seed=0):
    rng = np.random.default_rng(seed)
    points = rng.random((count, 2))
    actions, utility = SPACE.actions(points), np.sin(8 * points[:, 0])
    for i in range(count):
        yield polar.Rating(actions[i], LABELS[np.searchsorted(cuts, utility[i] + noise * rng.logistic())])
        won = utility[i] - utility[i - 1] + noise * rng.logistic() > 0
        yield polar.Preference(*(actions[j] for j in ((i, i - 1) if won else (i - 1, i))))


def told(given, **settings):
    study = polar.Study(SPACE, labels=LABELS, **settings)
    study.tell(*given)
    return study


@pytest.mark.parametrize("strategy", ["optimize", "linecospar"])
def test_lengthscales_noise_and_uneven_thresholds_are_learnt(strategy):
    careful, noisy = (
        told(answers(noise), strategy=strategy).posterior.hyperparameters for noise in (0.03, 0.6)
    )
    assert careful["lengthscales"][1] > 2 * careful["lengthscales"][0]
    assert noisy["preference_noise"] > 2 * careful["preference_noise"]
    wide, narrow = np.diff(careful["thresholds"])
    assert wide > 2.5 * narrow


def test_what_is_given_stays_fixed():
    given = {"lengthscales": [0.2, 3.0], "label_noise": 0.07, "thresholds": [-1.0, 0.1, 0.3]}
    found = told(answers(0.1), model=given).posterior.hyperparameters
    for name, value in given.items():
        assert found[name] == pytest.approx(value)


@pytest.mark.parametrize("seed", range(5))
def test_the_signal_survives_coin_flips(seed):
    coins = [answer for answer in answers(100.0, seed=seed) if isinstance(answer, polar.Preference)]
    assert (
        told(coins).posterior.hyperparameters["signal_variance"]
        > 0.1 * told([]).posterior.hyperparameters["signal_variance"]
    )


def test_order_batching_and_seed_do_not_matter():
    given, probes = list(answers(0.1, 25)), SPACE.actions(np.random.default_rng(5).random((20, 2)))
    singly = told([], seed=1)
    for answer in reversed(given):
        singly.tell(answer)
        singly.predict(probes)
    assert singly.predict(probes).mean == pytest.approx(told(given, seed=2).predict(probes).mean, abs=1e-3)


def test_a_tie_pulls_two_actions_together():
    a, b, c = SPACE.actions(np.array([[0.1, 0.5], [0.5, 0.5], [0.9, 0.5]]))
    before, after = (
        told([polar.Preference(b, c), *ties]).predict([a, b]) for ties in ([], [polar.Tie(a, b)] * 3)
    )
    sign = np.array([1, -1])
    assert abs(sign @ after.mean) < 0.3 * abs(sign @ before.mean)
    assert sign @ after.covariance @ sign < 0.3 * sign @ before.covariance @ sign


def test_tied_worst_actions_keep_the_worst_label():
    a, b, c = SPACE.actions(np.array([[0.1, 0.5], [0.9, 0.2], [0.5, 0.5]]))
    study = told([polar.Rating(a, "a"), polar.Rating(b, "a"), polar.Rating(c, "d"), polar.Tie(a, b)])
    assert study.predict([a, b, c]).labels == ["a", "a", "d"]


def test_a_strong_preference_counts_for_more():
    low, left, right = SPACE.actions(np.array([[0.5, 0.5], [0.1, 0.5], [0.9, 0.5]]))
    mean = (
        told([polar.Preference(left, low, strong=True), polar.Preference(right, low)])
        .predict([left, right, low])
        .mean
    )
    assert mean[0] > mean[1] + 0.3 > mean[2] + 0.3


def test_a_misclick_is_the_most_surprising_answer():
    peak, trough = {"x": np.pi / 16, "idle": 0.5}, {"x": 3 * np.pi / 16, "idle": 0.5}
    study = told([*answers(0.03, 40), slip := polar.Preference(trough, peak)])
    assert study.status().surprising[0][0].answer == slip
    assert study.probability(peak, trough) > 0.95
