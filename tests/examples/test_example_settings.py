import importlib
import tomllib
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from needs import require

import examples
from examples.exoskeleton.picture import clip

EXAMPLES = Path(examples.__file__).parent


def parameters(file):
    return tomllib.loads((EXAMPLES / file).read_text(encoding="utf-8"))["parameter"]


@pytest.mark.parametrize(
    "file", ["barrier/settings.toml", "walking/settings.toml", "exoskeleton/settings.toml", "amber3m.toml"]
)
def test_steps_fit_their_ranges(file):
    for parameter in parameters(file):
        assert parameter["low"] < parameter["high"]
        if "step" in parameter:
            steps = (parameter["high"] - parameter["low"]) / parameter["step"]
            assert steps == pytest.approx(round(steps)), parameter["name"]


@pytest.mark.parametrize("robot", ["barrier", "walking"])
def test_corners_of_the_space_simulate_to_a_utility_in_range(robot):
    if robot == "walking":
        require(find_spec("mujoco"), "needs the walking extra")
    simulation = importlib.import_module(f"examples.{robot}.simulation")
    space = parameters(f"{robot}/settings.toml")
    rng = np.random.default_rng(0)
    for _ in range(16):
        outcome = simulation.simulate({each["name"]: each[rng.choice(["low", "high"])] for each in space})
        assert np.isfinite(outcome.trajectory).all()
        assert 0 <= simulation.utility(outcome) <= 1


def test_every_exoskeleton_parameter_changes_its_picture():
    space = parameters("exoskeleton/settings.toml")
    lowest = {each["name"]: each["low"] for each in space}
    neighbours = [lowest | {each["name"]: each["low"] + each["step"]} for each in space]
    assert len({clip(action) for action in [lowest, *neighbours]}) == len(space) + 1
