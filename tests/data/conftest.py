import pytest

import polar


@pytest.fixture
def space():
    return polar.Space(
        [
            polar.Real("step_length", 0.08, 0.18, step=0.01, unit="m"),
            polar.Real("kp", 1, 2000, log=True),
            polar.Choice("mode", ["walk", "trot"]),
        ]
    )


@pytest.fixture
def study(space):
    return polar.Study(space, labels=["very bad", "bad", "ok", "très bien"], seed=0)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="log.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
