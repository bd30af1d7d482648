import json

import pytest
import yaml

import polar
from polar.formats.robot import RobotFile, typed

ACTION = {
    "third": 1 / 3, "whole": 2.0, "tiny": 1e-9, "huge": 1e22, "count": 3, "on": True,
    "y": "y", "like a number": "1e-3", "a: b # c": 'naïve "quote"\n', "null": "off",
}  # fmt: skip


def exactly(action):
    return [(name, type(value), value) for name, value in action.items()]


@pytest.mark.parametrize(("name", "load"), [("a.json", json.loads), ("a.yaml", yaml.safe_load)])
def test_names_types_and_every_digit_survive(tmp_path, name, load):
    RobotFile(tmp_path / name).write(ACTION, {"trial": 4})
    read = load((tmp_path / name).read_text(encoding="utf-8"))
    assert (read["trial"], exactly(read["action"])) == (4, exactly(ACTION))


def test_a_ros_file_quotes_every_string_and_gives_every_double_a_point(tmp_path):
    path = tmp_path / "params.yaml"
    RobotFile(path, "/legs/gait").write(
        {"kp": 1.0, "eps": 1e-9, "n": 2, "a": "y", "b": "1e-3", "c": False}, {"id": 1}
    )
    assert path.read_text().splitlines() == [
        "/legs/gait:", "  ros__parameters:", '    "kp": 1.0', '    "eps": 1.0e-09', '    "n": 2',
        '    "a": "y"', '    "b": "1e-3"', '    "c": false',
    ]  # fmt: skip


def test_a_parameter_keeps_one_type():
    space = polar.Space([polar.Choice("gain", [1, 2.5]), polar.Choice("gear", [1, 2])])
    assert exactly(typed(space, {"gain": 1, "gear": 1})) == [("gain", float, 1.0), ("gear", int, 1)]


@pytest.mark.parametrize(
    ("name", "node", "cause"),
    [
        ("a.txt", None, "ending"),
        ("a.json", "/**", "ending"),
        ("no/a.json", None, "folder"),
        ("a.yaml", "a b", "node"),
    ],
)
def test_a_bad_file_is_refused_before_any_trial(tmp_path, name, node, cause):
    with pytest.raises(polar.PolarError, match=cause):
        RobotFile(tmp_path / name, node)
