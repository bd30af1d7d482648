import json
import subprocess
import sys
from pathlib import Path

import pytest

import polar
from polar import Failure, Preference, Ranking, Rating, Suggestion, Tie

START = {"length": 0.12, "mode": "walk"}
OWN = {"length": 0.14, "mode": "walk"}


@pytest.fixture
def study(make, polar_):
    """At its second trial, OWN."""
    study = make()
    assert polar_("ask", "--json").json["actions"] == [START]
    polar_("tell")
    assert polar_("propose", "length=0.14", "--json").json["remembered"] == [START]
    return study


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--better --rating ok", [Preference(OWN, START), Rating(OWN, "ok")]),
        ("--worse --much", [Preference(START, OWN, strong=True)]),
        ("--same --against 1", [Tie(OWN, START)]),
        ("--less length --suggest mode=[red]trot", [Suggestion({"length": 0.13, "mode": "[red]trot"}, OWN)]),
        ("--ranking 1,2", [Ranking([START, OWN])]),
        ("--failed", [Failure(OWN)]),
        ("--answers " + json.dumps(Failure(OWN).as_dict(), separators=",:"), [Failure(OWN)]),
    ],
)
def test_tell(study, polar_, options, expected):
    assert polar_("tell", *options.split(), "--json").json["open"] is False
    assert study.answers == expected


def test_an_answer_about_another_trial_leaves_the_question_open(study, polar_):
    assert "still open" in polar_("tell", "--trial", "1", "--rating", "bad").out
    assert (study.answers, study.question.actions) == ([Rating(START, "bad")], (OWN,))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tell --better --rating goood", "did you mean 'good'"),
        ("tell --better --worse", "only one of"),
        ("tell --much", "belong to a comparison"),
        ("tell --better --against 2", "compared with itself"),
        ("tell --better --question 1", "no longer open"),
        ("tell --more lenght", "did you mean 'length'"),
        ("tell --ranking 1,x", "no trial 'x'"),
        ("tell --answers {", "not valid JSON"),
        ("tell --answers [1]", "list of objects"),
        ("propose length=0.5", "outside its bounds"),
        ("propose length=0,1", "should be a finite number"),
        ("propose length=0.18", "confirm the jump"),
        ("ran length", "expected NAME=VALUE"),
        ("predict mode=wlak", "did you mean 'walk'"),
        ("strike 3", "no answer yet"),
        ("validate --result", "no validation"),
        ("new --from s.toml", "already exists"),
        ("revise --from gone.toml", "cannot read gone.toml"),
        ("backup no/such/folder.polar", "cannot create"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(study, polar_, command, message):
    revision, outcome = study.revision, polar_(*command.split())
    assert (outcome.code, outcome.out, outcome.err.count("\n"), study.revision) == (1, "", 1, revision)
    assert message in outcome.err


def test_telling_twice_is_refused(study, polar_):
    polar_("tell", "--better")
    assert "no question is open" in polar_("tell", "--better").err
    assert len(study.answers) == 1


def test_corrections_show_in_the_history(study, polar_):
    polar_("tell", "--better", "--rating", "ok", "--note", "\x1b[2Jsore")
    polar_("amend", "1", "--worse")
    polar_("strike", "2")
    polar_("note", "warm-up", "--trial", "1")
    assert study.answers == [Preference(START, OWN)]
    history = polar_("history").out
    assert "answer 1: trial 1 was better than trial 2 [first: trial 2 was better than trial 1]" in history
    assert "rated ok [struck]" in history
    assert "note: \\x1b[2Jsore" in history
    assert "answer 2: trial 2 was rated ok\n" in polar_("undo").out
    assert polar_("history", "--json").json["trials"][0]["notes"] == ["warm-up"]


def test_results_agree_with_python(study, polar_):
    polar_("tell", "--better", "--rating", "good")
    assert polar_("best", "--json").json["action"] == polar_("status", "--json").json["best"] == study.best()
    predicted = polar_("predict", "length=0.14", "mode=walk", "--json").json
    assert predicted["utility"] == pytest.approx(study.predict(OWN).mean[0], rel=0.01)
    assert "2 trials, 2 answers, 0 failures" in polar_("status").out


def test_the_operators_commands(study, polar_):
    assert polar_("ran", "length=0.135", "--json").json["actions"] == [OWN | {"length": 0.135}]
    polar_("skip")
    assert polar_("propose", "length=0.08", "--confirm", "--json").json["purpose"] == "own"
    polar_("pause")
    assert polar_("ask", "--json").json["remembered"] == []
    Path("s.toml").write_text(Path("s.toml").read_text().replace("0.18", "0.2").replace("max_change", "#"))
    said = polar_("revise", "--from", "s.toml").out.splitlines()
    assert said[1:] == ["  length: high was 0.18, is 0.2", "  length: max_change was 0.05, is not set"]
    polar_("backup", "copy.polar")
    assert polar.Study.open("copy.polar").space["length"].high == 0.2


def test_a_missing_option_is_named(polar_):
    outcome = polar_("new")
    assert (outcome.code, "Missing option '--from'" in outcome.err) == (2, True)


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "polar", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pydantic", "rich", "matplotlib", "fastapi"}


def test_an_answer_is_stored_without_waiting_for_scipy(study):
    script = "import atexit, sys, polar.cli; atexit.register(lambda: print(*sys.modules)); polar.cli.main()"
    command = [sys.executable, "-c", script, "tell", study.path, "--better"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert study.answers == [Preference(OWN, START)]
    assert "numpy" in loaded
    assert "scipy" not in loaded
