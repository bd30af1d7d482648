import runpy
import sys
import threading
import time
from argparse import Namespace
from importlib.util import find_spec

import pytest
from needs import require
from PIL import Image

import polar
from examples.barrier.task import BARRIER
from examples.judges import Clip, finished, judge, start
from polar.simulation import rehearse


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def command(name, arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments.split(), "--out", str(tmp_path)])
        runpy.run_module(f"examples.{name}", run_name="__main__")
        return capsys.readouterr().out

    return command


def test_the_barrier_example_saves_a_picture_of_every_trial(run, tmp_path):
    assert "after 2 trials" in run("barrier", "--trials 2 --clips")
    assert {path.name for path in tmp_path.iterdir()} == {"trial-001.png", "trial-002.png", "best.png"}
    assert Image.open(tmp_path / "best.png").format == "PNG"


def test_a_mistake_gets_one_line(run):
    with pytest.raises(SystemExit, match=r"error: .*strategy"):
        run("barrier", "--strategy fastest")


def test_a_bad_count_of_pairs_is_refused_before_any_trial(run, tmp_path):
    with pytest.raises(SystemExit, match="--validate should be"):
        run("exoskeleton", "--validate 0")
    assert not list(tmp_path.iterdir())


def test_the_exoskeleton_example_maps_optimises_and_validates(run, tmp_path):
    printed = run("exoskeleton", "--map 3 --optimize 2 --validate 1 --clips")
    assert "of 1 pairs" in printed
    assert [len(list(tmp_path.glob(f"{stage}-*"))) for stage in ("map", "optimize")] == [3, 2 + 2]


def test_the_observer_runs_each_trial_once_and_reports_falls_as_failures():
    require(find_spec("mujoco"), "needs the walking extra")
    from examples.walking.task import WALKING

    study, outcomes = WALKING.study(0, "random"), []
    list(rehearse(study, WALKING.observer(study, outcomes), 20))
    assert [trial.failed for trial in study.trials] == [outcome.fell for outcome in outcomes]
    assert {outcome.fell for outcome in outcomes} == {True, False}


def test_a_reader_gets_a_picture_of_each_trial_and_keeps_their_answers(tmp_path):
    given = Namespace(browser=True, port=0, out=tmp_path)
    study = start(given, "barrier", lambda path: BARRIER.study(0, "random", path))

    def film(action, trial):
        return Clip(BARRIER.clip(BARRIER.run(action, 0, trial)), "image/png")

    def read():
        deadline = time.monotonic() + 60
        with polar.Study.open(study.path) as own:
            while len(finished(own)) < 2 and time.monotonic() < deadline:
                if (question := own.question) and own.trials[-1].ran:
                    own.tell(polar.Rating(question.actions[0], "ok"))
                time.sleep(0.05)

    reader = threading.Thread(target=read)
    reader.start()
    judge(given, study, None, film, lambda: not reader.is_alive())
    study.close()
    with start(given, "barrier", None) as reopened:
        assert len(reopened.answers) == 2
        assert reopened.media(2) == film(reopened.trials[1].action, 2)[:2]
