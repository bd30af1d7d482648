import io
import json
from dataclasses import dataclass

import pytest

from polar.cli import main

PARAMETERS = """
[[parameter]]
name = "length"
low = 0.08
high = 0.18
step = 0.01
unit = "m"
max_change = 0.05

[[parameter]]
name = "mode"
values = ["walk", "[red]trot"]
"""


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def polar_(tmp_path, monkeypatch, capsys):
    """Runs a command on s.polar, in a folder of its own."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed.split())))
        with pytest.raises(SystemExit) as stop:
            main([command, "s.polar", *arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def make(polar_, tmp_path):
    from polar import Study

    def make(settings="", labels=("bad", "ok", "good")):
        head = f'labels = {list(labels)}\nstrategy = "random"\nseed = 0\n{settings}\n'
        (tmp_path / "s.toml").write_text(head + 'start = {length = 0.12, mode = "walk"}\n' + PARAMETERS)
        assert polar_("new", "--from", "s.toml").code == 0
        return Study.open(tmp_path / "s.polar")

    return make
