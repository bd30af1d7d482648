import json
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats

import polar
from polar.gp import fit as fitting
from polar.gp.ep import propagate
from polar.gp.likelihood import tilted
from polar.gp.process import Design
from polar.model import Learner

TOOLBOX = json.loads(Path(__file__).with_name("toolbox_posteriors.json").read_text())
LABELS = ["bad", "ok", "good"]
FIXED = {
    "prior": "flat", "lengthscales": [0.3], "signal_variance": 1.0, "jitter": 1e-4, "preference_noise": 0.1,
    "suggestion_noise": 0.2, "label_noise": 0.25, "thresholds": [-0.4, 0.5], "lapse": 0,
}  # fmt: skip
XS = np.array([0.0, 0.3, 0.55, 0.8, 1.0, 0.42])  # the last is in no answer
ACTIONS = [{"x": x} for x in XS]
KERNEL = np.exp(-0.5 * ((XS[:, None] - XS) / 0.3) ** 2) + 1e-4 * np.eye(len(XS))


def small_study(**model):
    study = polar.Study(
        polar.Space([polar.Real("x", 0, 1)]), labels=LABELS, model=polar.Model(**FIXED | model)
    )
    a = ACTIONS
    study.tell(
        polar.Preference(a[1], a[0]), polar.Preference(a[2], a[4]), polar.Suggestion(a[2], a[3]),
        polar.Rating(a[1], "ok"), polar.Rating(a[2], "good"), polar.Rating(a[4], "bad"),
    )  # fmt: skip
    return study


def small_likelihood(r, g):
    return (
        g((r[1] - r[0]) / 0.1) * g((r[2] - r[4]) / 0.1) * g((r[2] - r[3]) / 0.2)
        * (g((0.5 - r[1]) / 0.25) - g((-0.4 - r[1]) / 0.25))
        * g((r[2] - 0.5) / 0.25) * g((-0.4 - r[4]) / 0.25)
    )  # fmt: skip


@pytest.mark.parametrize("case", TOOLBOX, ids=lambda case: case["name"])
def test_laplace_gives_the_toolbox_posterior(case):
    points = np.array(case["actions"], float).reshape(len(case["mean"]), -1)
    space = polar.Space([polar.Real(f"x{i}", c.min(), c.max()) for i, c in enumerate(points.T)])
    actions, labels = space.actions(points), [str(k) for k in range(len(case["thresholds"]) + 1)]
    given = {key: case[key] for key in [*FIXED, "link"] if key in case}
    study = polar.Study(space, labels=labels, strategy="roial", model=given)
    study.tell(
        *(polar.Preference(actions[i], actions[j]) for i, j in case["preferences"]),
        *(polar.Suggestion(actions[i], actions[j]) for i, j in case["suggestions"]),
        *(polar.Rating(actions[i], labels[k]) for i, k in case["labels"]),
    )
    for part in {"mean", "covariance"} & set(case):
        assert getattr(study.predict(actions), part) == pytest.approx(np.array(case[part]), abs=1e-5)


@pytest.mark.parametrize(("link", "g"), [("logistic", special.expit), ("probit", special.ndtr)])
def test_laplace_is_the_textbook_dense_posterior(link, g):
    """With probit ratings this needs the 1/noise² that the toolbox leaves out of its Hessian."""
    precision, steps = np.linalg.inv(KERNEL), 1e-4 * np.eye(len(XS))

    def loss(r):
        return 0.5 * r @ precision @ r - np.log(small_likelihood(r, g) + 1e-300)

    mode = optimize.minimize(loss, np.zeros(len(XS)), method="BFGS", jac="3-point", tol=1e-9).x
    hessian = [
        [
            (loss(mode + a + b) - loss(mode + a - b) - loss(mode - a + b) + loss(mode - a - b)) / 4e-8
            for a in steps
        ]
        for b in steps
    ]
    found = small_study(inference="laplace", link=link).predict(ACTIONS)
    assert found.mean == pytest.approx(mode, abs=1e-5)
    assert found.covariance == pytest.approx(np.linalg.inv(hessian), abs=1e-4)


@pytest.mark.parametrize(("link", "g"), [("logistic", special.expit), ("probit", special.ndtr)])
def test_ep_is_close_to_exact_sampling(link, g):
    draws = np.random.default_rng(0).multivariate_normal(np.zeros(len(XS)), KERNEL, 400_000).T
    weights = small_likelihood(draws, g)
    study = small_study(inference="ep", link=link)
    found = study.predict(ACTIONS)
    assert found.mean == pytest.approx(np.average(draws, axis=1, weights=weights), abs=0.02)
    assert found.covariance == pytest.approx(np.cov(draws, aweights=weights), abs=0.03)
    exact = np.average(g((draws[5] - draws[3]) / 0.1), weights=weights)
    assert study.probability(ACTIONS[5], ACTIONS[3]) == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize("inference", ["ep", "laplace"])
@pytest.mark.parametrize("link", ["logistic", "probit"])
def test_contradictions_and_extreme_ratings_at_low_noise(inference, link):
    noises = dict.fromkeys(["preference_noise", "suggestion_noise", "label_noise"], 0.001)
    study, a = small_study(inference=inference, link=link, thresholds=[-3, 3], **noises), ACTIONS
    study.tell(
        *[polar.Preference(a[0], a[3]), polar.Preference(a[3], a[4]), polar.Preference(a[4], a[0])] * 10
    )
    found = study.predict(a)
    assert np.isfinite(found.covariance).all()
    assert found.mean[2] > 2.9
    assert found.mean[4] < -2.9


def test_the_evidence_gradient_matches_finite_differences():
    space = polar.Space([polar.Real("x", 0, 1), polar.Real("y", 0, 1)])
    study = polar.Study(space, model=polar.Model(lapse=0, link="probit"))
    a = space.actions(np.random.default_rng(1).random((8, 2)))
    study.tell(*(polar.Preference(a[i], a[i + 1]) for i in range(7)))
    done = study.posterior.fit
    sites = done.sites

    def converged(values):
        return propagate(
            Design(done.hyper.prior(values), done.inputs, sites.plus, sites.minus), sites, None, 1e-9
        )

    def evidence(values):
        process = converged(values)
        design, (mean, variance) = process.design, process.cavity()
        centres, spreads = process.nu / process.tau, 1 / process.tau
        joint = design.features @ design.features.T + np.diag(spreads)
        each = tilted("probit", sites.lower, sites.upper, mean, variance, sites.noise).log
        each -= stats.norm.logpdf(centres, mean, np.sqrt(variance + spreads))
        return each.sum() + stats.multivariate_normal.logpdf(centres, design.offset, joint)

    process = converged(done.values)
    gradient, _ = process.prior.sensitivities(
        done.inputs, process.design.smooth, process.weights, process.shrink
    )
    steps = 1e-4 * np.eye(len(done.values))[: len(gradient)]
    numeric = [(evidence(done.values + step) - evidence(done.values - step)) / 2e-4 for step in steps]
    assert gradient == pytest.approx(numeric, abs=1e-4)


def test_a_long_study_stays_close_to_the_exact_fit(monkeypatch):
    space = polar.Space([polar.Real("x", 0, 1), polar.Real("y", 0, 1)])
    points = np.random.default_rng(2).random((450, 2))
    actions, utility = space.actions(points), np.sin(4 * points).sum(1)
    study = polar.Study(space)
    for i in range(449):
        pair = actions[i : i + 2]
        study.tell(polar.Preference(*(pair if utility[i] > utility[i + 1] else pair[::-1])))
    approximate = study.posterior
    monkeypatch.setitem(fitting.RANK, "ep", 1000)
    exact = Learner().fit(study.settings, study.answers)
    assert len(approximate.fit.process.design.support) < len(exact.fit.process.design.support)
    assert approximate.mean(points) == pytest.approx(exact.mean(points), abs=0.03)
    assert np.corrcoef(exact.mean(points), utility)[0, 1] > 0.98
