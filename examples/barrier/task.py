"""The unicycle as something to tune. A collision is rated "unsafe", which the study learns to avoid."""

from pathlib import Path

from examples.barrier.picture import clip
from examples.barrier.simulation import TIME_LIMIT, Outcome, simulate, utility
from examples.task import Task
from polar.simulation import Traits


def measures(outcome: Outcome) -> dict[str, float]:
    """A drive that does not arrive counts as taking the whole time limit."""
    return {"time to goal (s)": outcome.time_to_goal or TIME_LIMIT, "collisions": float(outcome.collided)}


BARRIER = Task(
    settings=Path(__file__).with_name("settings.toml"),
    simulate=simulate,
    utility=utility,
    failed=lambda outcome: False,
    measures=measures,
    clip=clip,
    media_type="image/png",
    traits=Traits(thresholds=(0.1, 0.5, 0.8), label_noise=0.02),  # a collision is hard to miss
)
