import csv
import math
import os
import signal
import socket
import threading
from importlib.util import find_spec

import numpy as np
import pytest
from needs import require

import polar
from polar.simulation import Curves, UtilityError, compare, simulate, workers
from polar.simulation.landscapes import cube

SMALL = {"vary": {"strategy": ["random", "linecospar"]}, "seeds": 3, "trials": 4}
LINE = {
    "space": cube(1, 0.0001),
    "scale": (0, 1),
    "probes": 0,
    "feedback": ["preference"],
    "strategy": "random",
}


def rows(table):
    with table.open(newline="", encoding="utf-8-sig") as file:
        return [{k: v for k, v in row.items() if not k.endswith("seconds")} for row in csv.DictReader(file)]


def test_the_table_is_tidy_and_the_curves_summarise_it(tmp_path):
    vary = {"feedback": [["preference"], ["preference", "rating"]], "person": {"lapse": [0, 0.5]}}
    results = compare("peaks", vary=vary, strategy="random", seeds=3, trials=4, jobs=1, out=tmp_path)
    table, name = rows(results.table), "preference+rating, person.lapse=0.5"
    assert len({(row["setting"], row["seed"], row["trial"]) for row in table}) == len(table) == 4 * 3 * 4
    errors = np.reshape([float(row["label_error"]) for row in table if row["setting"] == name], (3, 4))
    assert results.curves[name].mean["label_error"] == pytest.approx(errors.mean(axis=0))
    assert results.curves[name].standard_error["label_error"] == pytest.approx(
        errors.std(axis=0, ddof=1) / 3**0.5
    )
    alone = simulate(
        "peaks", strategy="random", feedback=["preference", "rating"], person={"lapse": 0.5}, seed=2, trials=4
    )
    assert [step.label_error for step in alone.steps] == pytest.approx(errors[2])


def test_varied_model_settings_reach_the_study_and_people_stay_the_same(tmp_path):
    vary = {"model.lengthscales": [[0.02], [0.5]]}
    results = compare(
        "gp", space=cube(1, 0.02), strategy="random", vary=vary, seeds=2, trials=4, jobs=1, out=tmp_path
    )
    short, long = (curves.mean for curves in results.curves.values())
    assert short["instantaneous_regret"].tolist() == long["instantaneous_regret"].tolist()
    assert short["misordered_pairs"][-1] != long["misordered_pairs"][-1]


def test_an_interrupted_comparison_resumes_and_takes_more_seeds(tmp_path):
    calls, patience = [], 32 + 10

    def utility(action):
        calls.append(action)
        if len(calls) > patience:
            raise KeyboardInterrupt
        return action["x1"]

    with pytest.raises(KeyboardInterrupt):
        compare(utility, **LINE, seeds=3, trials=3, jobs=1, out=tmp_path / "resumed")
    kept = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*.npy")}
    patience = math.inf
    resumed, whole = (
        compare(utility, **LINE, seeds=5, trials=3, jobs=1, out=tmp_path / name)
        for name in ("resumed", "whole")
    )
    assert 0 < len(kept) < 3
    assert kept == {file: file.stat().st_mtime_ns for file in kept}
    assert rows(resumed.table) == rows(whole.table)


def test_runs_of_another_utility_or_person_are_not_reused(tmp_path):
    def ramp(slope):
        return lambda action: slope * action["x1"]

    for slope, person in [(1, "careful"), (0.5, "careful"), (1, "noisy"), (1, "careful")]:
        compare(ramp(slope), **LINE, person=person, seeds=1, trials=2, jobs=1, out=tmp_path)
    assert len(list(tmp_path.rglob("*.npy"))) == 3


@pytest.mark.parametrize("bad", [lambda: math.nan, lambda: 1 / 0])
def test_a_bad_utility_is_reported_and_the_other_runs_are_kept(tmp_path, bad):
    trap = simulate(lambda action: action["x1"], **LINE, seed=1, trials=2).steps[-1].action
    with pytest.raises(UtilityError, match=rf"at x1 {trap['x1']} \(random, seed 1\); 1 of 3 runs"):
        compare(lambda a: bad() if a == trap else a["x1"], **LINE, seeds=3, trials=2, jobs=1, out=tmp_path)
    assert [row["seed"] for row in rows(tmp_path / "results.csv")] == ["0", "0", "2", "2"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"utility": "hartman3"}, "did you mean 'hartmann3'"),
        ({"utility": "hartmann3", "space": cube(2, 0.5)}, "has 3 parameters"),
        ({"utility": abs}, "needs a space"),
        ({"utility": "absent.py:comfort"}, "cannot run absent.py"),
        ({"utility": "hartmann3", "scale": (0, 2)}, "scale is only for a function"),
        ({"trails": 3}, "did you mean 'trials'"),
        ({"seeds": 0}, "seeds should be"),
        ({"trials": 10**6}, "limit"),
        ({"jobs": 0}, "jobs should be"),
        ({"person": "nosy"}, "did you mean 'noisy'"),
        ({"person": {"lapse": math.nan}}, "lapse"),
        ({"vary": {"strategy": ["random", "best"]}}, "strategy should be"),
        ({"vary": {"strategy": "random"}}, "should be a list"),
        ({"vary": {"strategy": ["random", "random"]}}, "each value once"),
        ({"vary": {"stratgy": ["random"]}}, "did you mean 'strategy'"),
        ({"vary": {"person.lapses": [0]}}, "did you mean 'lapse'"),
        ({"vary": {"person.thresholds": [[0.2, 0.4, 0.6, 0.8], [0.5]]}}, "should have 4 numbers"),
        ({"vary": {"model.lengthscales": [[1.0]]}}, "each of 6 parameters"),
        ({"vary": {"caution": range(100), "new": range(1, 12)}}, "at most 1,000 settings"),
    ],
)
def test_a_bad_specification_is_refused_before_anything_runs(tmp_path, given, message):
    with pytest.raises(polar.PolarError, match=message):
        compare(**given, out=tmp_path / "results")
    assert not list(tmp_path.iterdir())


def test_a_label_stays_text_and_a_negative_number_a_number(tmp_path):
    vary = {"avoid": ["=1+1"], "caution": [-0.5]}
    results = compare("forrester", labels=["=1+1", "ok"], vary=vary, seeds=1, trials=1, jobs=1, out=tmp_path)
    (row,) = rows(results.table)
    assert (row["avoid"], row["caution"]) == ("'=1+1", "-0.5")


def test_someone_elses_table_is_not_overwritten(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(polar.FileError, match="not written by a comparison"):
        compare(out=tmp_path, jobs=1)
    assert (tmp_path / "results.csv").read_text() == "mine"


@pytest.mark.parametrize(("within", "needed"), [([0, 1, 0.5, 0.9, 1], 4), ([1, 1], 1), ([1, 0.8], None)])
def test_trials_needed_is_when_people_stay_within_the_margin(within, needed):
    assert Curves("", 10, {}, {}, 0.1, np.array(within)).trials_needed(0.9) == needed


def test_two_processes_give_the_same_table_as_one(tmp_path):
    one, two = (compare("peaks", **SMALL, jobs=jobs, out=tmp_path / str(jobs)).table for jobs in (1, 2))
    assert rows(one) == rows(two)


def test_a_utility_file_imports_its_neighbours_even_in_workers_that_were_idle(tmp_path):
    (tmp_path / "lab_robot.py").write_text("def speed(action):\n    return action['x1']\n")
    (tmp_path / "mine.py").write_text("import lab_robot\nliking = lambda action: lab_robot.speed(action)\n")
    small = {**LINE, "seeds": 2, "trials": 2, "jobs": 2}
    direct = compare(lambda action: action["x1"], **small, out=tmp_path / "direct")
    filed = compare(f"{tmp_path}/mine.py:liking", **small, out=tmp_path / "file")
    assert [row | {"utility": "<lambda>"} for row in rows(filed.table)] == rows(direct.table)


def test_a_utility_file_that_exits_is_refused(tmp_path):
    (tmp_path / "script.py").write_text("raise SystemExit(0)")
    with pytest.raises(polar.SettingsError, match=r"cannot run .*SystemExit"):
        compare(f"{tmp_path}/script.py:liking", **LINE, out=tmp_path / "out")


def test_a_utility_that_cannot_reach_the_workers_is_explained(tmp_path):
    lock = threading.Lock()
    with pytest.raises(polar.SettingsError, match="--jobs 1"):
        compare(lambda action: action["x1"] + lock.locked(), **LINE, seeds=2, jobs=2, out=tmp_path)


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_table(tmp_path):
    require(find_spec("distributed"), "needs the dask extra")
    from distributed import LocalCluster

    home, killed = os.getpid(), tmp_path / "killed"

    def utility(action):
        if os.getpid() != home and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return action["x1"]

    alone = compare(utility, **LINE, **SMALL, jobs=1, out=tmp_path / "alone")
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        shared = compare(
            utility, **LINE, **SMALL, scheduler=cluster.scheduler_address, out=tmp_path / "shared"
        )
    assert killed.exists()
    assert rows(shared.table) == rows(alone.table)


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    require(find_spec("distributed"), "needs the dask extra")
    monkeypatch.setattr(workers, "_CONNECTION_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(polar.SettingsError, match="cannot reach the Dask scheduler"):
            compare(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}", out=tmp_path)
