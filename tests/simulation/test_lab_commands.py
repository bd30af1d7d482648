import json

import pytest
from matplotlib.image import imread

import polar
from polar.cli import main
from polar.report.comparison import plot
from polar.report.style import encode
from polar.simulation import compare

SETTINGS = """
utility = "comfort.py:comfort"
trials = 3
strategy = "random"
{extra}
[person]
lapse = 0.1

[[parameter]]
name = "speed"
low = 0
high = 2
step = 0.5
unit = "m/s"
"""


@pytest.fixture
def settings(tmp_path):
    def write(extra=""):
        (tmp_path / "comfort.py").write_text("def comfort(action):\n    return -abs(action['speed'] - 1.5)\n")
        (tmp_path / "plan.toml").write_text(SETTINGS.format(extra=extra))
        return str(tmp_path / "plan.toml")

    return write


@pytest.fixture
def run(capsys):
    def command(*arguments, code=0):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert ended.value.code == code, printed.err
        return printed.err if code else printed.out

    return command


def test_the_demo_prints_the_best_action_beside_the_true_one(run):
    text, result = run("demo", "--trials", 3), json.loads(run("demo", "--trials", 3, "--json"))
    line = next(line for line in text.splitlines() if "step_length" in line)
    assert line.split()[1::2] == [f"{result[key]['step_length']:g}" for key in ("action", "true_best")]


def test_simulate_keeps_a_study_that_opens(run, settings, tmp_path):
    result = json.loads(run("simulate", settings(), "--trials", 4, "--out", tmp_path / "one.polar", "--json"))
    assert result["true_best"] == {"speed": 1.5}
    assert result["steps"][0]["label_error"] is None
    with polar.Study.open(tmp_path / "one.polar") as study:
        assert [trial.action for trial in study.trials] == [step["action"] for step in result["steps"]]
        assert len(study.trials) == 4


def test_compare_joins_a_file_and_flags_and_draws_what_was_measured(run, settings, tmp_path):
    file, out = settings("[vary]\nperson.tie = [0, 0.1]"), tmp_path / "results"
    flags = ["--strategy", "random", "--strategy", "cospar", "--seeds", 2, "--jobs", 1, "--out", out]
    text = run("compare", file, *flags)
    assert "person.tie=0.1, cospar" in text
    assert len((out / "results.csv").read_text().splitlines()) == 1 + 4 * 2 * 3
    assert imread(out / "optimal_action_error.png").std() > 0
    assert not (out / "label_error.png").exists()


@pytest.mark.parametrize(
    ("command", "extra", "message"),
    [
        ("compare", "sedes = 3", "did you mean 'seeds'"),
        ("compare", "out = 'elsewhere'", "unknown key 'out'"),
        ("compare", "vary = 3", "vary should be"),
        ("simulate", "[vary]\nnew = [1, 2]", "use compare"),
    ],
)
def test_a_bad_file_gets_one_line(run, settings, tmp_path, command, extra, message):
    (line,) = run(command, settings(extra), "--out", tmp_path / "out", code=1).splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_a_plot_shows_the_mean_and_keeps_names_as_text(tmp_path):
    curves = compare("forrester", strategy="random", seeds=2, trials=3, jobs=1, out=tmp_path).curves["random"]
    figure = plot({r"_a $\frac$": curves}, "cumulative_regret")
    assert figure.axes[0].lines[0].get_ydata().tolist() == curves.mean["cumulative_regret"].tolist()
    assert rb"_a $\frac$" in encode(figure, "svg")
