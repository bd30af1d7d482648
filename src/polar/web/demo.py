"""A study with no robot: find your favourite colour."""

import io
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.image import imsave

from polar.space import Action, Integer, Space
from polar.study import Study
from polar.web.client import Robot
from polar.web.serve import Server, serve

_CHANNELS = ("red", "green", "blue")


def colour_demo(port: int = 8000) -> None:
    """Serves the study until Ctrl-C, and then deletes it."""
    space = Space([Integer(name, 0, 255, step=15) for name in _CHANNELS])
    with (
        tempfile.TemporaryDirectory(prefix="polar-") as folder,
        Study(
            space,
            path=Path(folder, "Your favourite colour.polar"),
            feedback=["preference"],
            new=2,
            remembered=0,
        ) as study,
    ):
        print("Open the operator's link, and keep choosing the colour that you like better.")
        serve(study, port=port, auto=True, draw=swatch, ready=_paint)


def swatch(action: Action) -> bytes:
    picture = io.BytesIO()
    imsave(picture, np.full((400, 600, 3), [action[name] for name in _CHANNELS], np.uint8), format="png")
    return picture.getvalue()


def _paint(server: Server) -> None:
    robot = Robot(server.url)
    for release in robot:
        robot.attach(release, swatch(release["action"]))
        robot.ran(release)
