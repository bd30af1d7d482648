"""The biped as something to tune. A fall is a failure."""

from pathlib import Path

from examples.task import Task
from examples.walking.animation import clip
from examples.walking.simulation import simulate, utility
from polar.simulation import Traits

WALKING = Task(
    settings=Path(__file__).with_name("settings.toml"),
    simulate=simulate,
    utility=utility,
    failed=lambda outcome: outcome.fell,
    measures=lambda outcome: {"distance (m)": outcome.distance, "falls": float(outcome.fell)},
    clip=clip,
    media_type="image/gif",
    traits=Traits(),
)
