import json
from pathlib import Path

import pytest

import polar
from polar.cli.app import main


@pytest.fixture
def run(space, saved, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    saved("Step length (m);kp;mode;preference;[red]\n0,12;10;walk\n0,15;20;trot;better\n")
    for name in ("a.polar", "b.polar"):
        polar.Study(space, path=name).close()

    def command(line, code=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        assert stop.value.code == code
        return capsys.readouterr()[code]

    return command


def test_import_shows_what_it_understood_and_refuses_a_repeat(run):
    shown = run("import a.polar log.csv --dry-run")
    assert all(part in shown for part in ("Step length (m) -> step_length", "[red]", "Nothing was stored"))
    assert json.loads(run("import a.polar log.csv --json"))["answers"] == {"preference": 1}
    assert "imported before" in run("import a.polar log.csv", code=1)


def test_export_and_import(run):
    run("import a.polar log.csv")
    run("export a.polar --out answers.xlsx")
    run("import b.polar answers.xlsx")
    (answer,) = polar.Study.open("b.polar").answers
    assert (answer.winner["kp"], answer.loser["kp"]) == (20, 10)


def test_a_landscape_on_a_typed_grid(run):
    run("export a.polar out.json --grid kp=10:1000:3 --grid mode=trot,walk --through-best")
    best = polar.Study.open("a.polar").best()["step_length"]
    grid = {"step_length": [best], "kp": [10, 100, 1000], "mode": ["trot", "walk"]}
    assert json.loads(Path("out.json").read_bytes())["grid"] == grid


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "name one file"),
        ("out.txt", "should end in"),
        ("nowhere/out.csv", "cannot write"),
        ("out.csv --grid kp=1:2", "LOW:HIGH:COUNT"),
        ("out.csv --grid kp=0:2:5", "outside its bounds"),
        ("out.csv --grid kd=1", "unknown parameter"),
        ("out.csv --grid mode=run", "unknown option"),
    ],
)
def test_export_mistakes(run, options, message):
    assert message in run(f"export a.polar {options}", code=1)
