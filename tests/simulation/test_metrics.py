from itertools import combinations

import numpy as np
import pytest

import polar
from polar.simulation import simulate
from polar.simulation.landscapes import cube

LABELS = ["bad", "ok", "good"]


def truth(action):
    return action["x1"] ** 2


def test_every_metric_agrees_with_its_definition():
    run = simulate(truth, space=cube(1, 0.1), labels=LABELS, trials=6, person="noisy", strategy="random")
    last, grid = run.steps[-1], [{"x1": x / 10} for x in range(11)]
    regrets = [1 - truth(trial.action) for trial in run.study.trials]
    prediction = run.study.predict(grid)
    true_labels = [min(int(3 * truth(action)), 2) for action in grid]
    assert last.optimal_action_error == pytest.approx(1 - truth(run.study.best()))
    assert [step.instantaneous_regret for step in run.steps] == pytest.approx(regrets)
    assert [step.cumulative_regret for step in run.steps] == pytest.approx(np.cumsum(regrets))
    assert last.label_error == pytest.approx(
        np.mean(
            [
                abs(LABELS.index(said) - true)
                for said, true in zip(prediction.labels, true_labels, strict=True)
            ]
        )
    )
    assert last.misordered_pairs == pytest.approx(
        np.mean([a > b for a, b in combinations(prediction.mean, 2)])
    )


def test_a_failed_trial_is_counted_and_worth_nothing():
    run = simulate(truth, space=cube(1, 0.05), trials=12, person={"fail_below": 0.3}, strategy="random")
    failed = [truth(step.action) < 0.3 for step in run.steps]
    assert any(failed)
    assert [step.failures for step in run.steps] == np.cumsum(failed).tolist()
    assert [step.instantaneous_regret == 1 for step in run.steps] == failed


def test_a_question_of_several_trials_gives_a_row_for_each():
    steps = simulate("peaks", new=2, remembered=0, trials=5, strategy="random").steps
    assert [step.trial for step in steps] == [1, 2, 3, 4, 5]
    assert steps[2].misordered_pairs == steps[1].misordered_pairs != steps[3].misordered_pairs


def test_a_grid_too_large_to_list_is_scored():
    last = simulate("hill", space=cube(30, 0.01), labels=LABELS, trials=3, strategy="random").steps[-1]
    assert np.isfinite(last[3:]).all()
    assert 0 < last.misordered_pairs < 1


def test_the_default_strategy_learns():
    runs = [simulate("hill", space=cube(2, 0.1), trials=15, seed=seed, probes=0) for seed in range(3)]
    assert np.mean([run.steps[-1].optimal_action_error for run in runs]) < 0.15


def test_a_refused_simulation_leaves_no_file(tmp_path):
    with pytest.raises(polar.SettingsError, match="thresholds should have 4"):
        simulate(person={"thresholds": [0.5]}, path=tmp_path / "rehearsal.polar")
    assert not list(tmp_path.iterdir())
