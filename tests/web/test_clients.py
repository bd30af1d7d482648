"""The command line, and the clients that ship in clients/."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from needs import require

import polar
from polar.cli.app import main
from polar.web.access import Tokens
from polar.web.client import RefusedError

CLIENTS = Path(__file__).parents[2] / "clients"


def test_the_curl_walkthrough(serving, study):
    require(shutil.which("curl"), "curl is not installed")
    api = serving(study, tokens=Tokens())
    done = subprocess.run(
        ["sh", CLIENTS / "walkthrough.sh", api.url],
        env=os.environ | {"POLAR_TOKEN": api.token}, capture_output=True, text=True, timeout=120,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    assert 'too early: "trial 2 has not been reported as run"\na second time: "stale"' in done.stdout
    first, second, third, _ = (trial.action for trial in study.trials)
    assert study.answers == [polar.Preference(second, first), polar.Failure(third)]


MATLAB = """
robot = PolarRobot(getenv('URL'), getenv('TOKEN'));
release = robot.next();
assert(release.values('knee gain') == 0.1 + 0.2 && release.action.kneeGain == 0.1 + 0.2);
assert(release.action.count == 3 && islogical(release.action.assist) && release.action.assist);
assert(strcmp(release.values('mode'), 'a&b="é"'));
robot.attach(release, 'picture.png', 'image/png');
assert(robot.ran(release, 'knee gain', 1 / 3));
assert(isempty(robot.next(0.1)));
assert(robot.failed(release, 'fell: 50% "hard" & $HOME'));
assert(~robot.ran(release));
assert(robot.ran(robot.next(10)));
try
    PolarRobot(getenv('URL'), 'wrong').next(0);
catch failure
    disp(failure.identifier);
end
"""


def octave(script, api, folder):
    program = require(shutil.which("octave-cli"), "Octave is not installed")
    done = subprocess.run(
        [program, "--no-init-file", "--no-history", "--path", CLIENTS, "--eval", script],
        env=os.environ | {"URL": api.url, "TOKEN": api.token or ""},
        cwd=folder, capture_output=True, text=True, timeout=120,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_the_matlab_class(serving, make_study, tmp_path):
    start = {"knee gain": 0.1 + 0.2, "count": 3, "assist": True, "mode": 'a&b="é"'}
    study = make_study(
        polar.Real("knee gain", 0, 1), polar.Integer("count", 1, 9),
        polar.Choice("assist", [True, False]), polar.Choice("mode", [start["mode"], "y"]), start=start,
    )  # fmt: skip
    (tmp_path / "picture.png").write_bytes(bytes(range(256)))
    assert octave(MATLAB, serving(study, auto=True, tokens=Tokens()), tmp_path) == "polar:refused"
    first, second = study.trials
    assert first.action == start | {"knee gain": 1 / 3}
    assert (first.failed, first.notes, second.ran) == (True, ('fell: 50% "hard" & $HOME',), True)
    assert study.media(1) == (bytes(range(256)), "image/png")


def test_the_matlab_class_with_one_parameter(serving, make_study, tmp_path):
    api = serving(make_study(polar.Real("x", 0, 1), start={"x": 0.25}), auto=True)
    assert octave("r = PolarRobot(getenv('URL')).next(5); printf('%g', r.action.x)", api, tmp_path) == "0.25"


def test_the_python_client_names_the_cause(serving, study):
    api = serving(study, auto=True)
    with pytest.raises(RefusedError, match="did you mean 'length'"):
        api.robot.ran(api.robot.next(5), {"lenght": 0.12})
    with pytest.raises(RefusedError, match="at most 1 MB"):
        api.robot.failed(api.robot.next(5), "x" * 20_000_000)
    api.stop()
    with pytest.raises(ConnectionError, match=api.url):
        api.robot.next(0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "is in use"),
        (["--hook", "no-such-program"], "no-such-program"),
        (["--hook", "sh 'open"], "quotation"),
        (["--hook", "sh", "--hook-timeout", "0"], "timeout"),
        (["--hook-runs-trial"], "needs --hook"),
        (["--write", "action.xml"], "ending"),
        (["--write", "a.yaml", "--ros2", "a.yaml"], "name of its own"),
    ],
)
def test_the_command_refuses_in_one_line(study, capsys, options, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="1"):
        main(["serve", str(study.path), "--port", str(taken.getsockname()[1]), "--auto", *options])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert study.trials == []
