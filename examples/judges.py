"""Who judges an example's trials: a synthetic person, or you in the browser."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import polar
from polar.simulation import Person
from polar.web.client import Robot
from polar.web.serve import running

Until = Callable[[], bool]


class Clip(NamedTuple):
    content: bytes
    media_type: str
    failed: bool = False

    def save(self, stem: Path) -> Path:
        path = stem.with_suffix("." + self.media_type.split("/")[1])
        path.write_bytes(self.content)
        return path


Film = Callable[[polar.Action, int], Clip]  # of an action and its trial's number


@contextmanager
def command_line(name: str, parser: argparse.ArgumentParser) -> Iterator[argparse.Namespace]:
    """Adds the options that the examples share, and ends a mistake or Ctrl-C with one line."""
    parser.prog = f"python -m examples.{name}"
    parser.add_argument("--browser", action="store_true", help="judge the trials yourself")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--clips", action="store_true", help="save a clip of every trial")
    parser.add_argument("--out", type=Path, default=Path("results", name), help="for clips and your studies")
    given = parser.parse_args()
    try:
        given.out.mkdir(parents=True, exist_ok=True)
        yield given
    except (polar.PolarError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped." + " Your answers are kept; the same command goes on." * given.browser)


def start(given: argparse.Namespace, name: str, create: Callable[[Path | None], polar.Study]) -> polar.Study:
    """Your own answers go to a file, which is reopened. A synthetic person's stay in memory."""
    path = given.out / f"{name}.polar"
    if not given.browser:
        return create(None)
    return polar.Study.open(path) if path.exists() else create(path)


def finished(study: polar.Study) -> list[polar.Trial]:
    """The trials that were run and judged in this study."""
    return [t for t in study.trials if t.state == "done" and t.purpose not in ("bridge", "recorded")]


def judge(given: argparse.Namespace, study: polar.Study, person: Person, film: Film, until: Until) -> None:
    if not given.browser:
        while not until():
            study.tell(*person.answer(study.ask()))
    elif not until():
        _in_browser(study, film, until, given.port)


def save_clips(study: polar.Study, film: Film, folder: Path, prefix: str = "trial") -> None:
    for trial in finished(study):
        film(trial.action, trial.number).save(folder / f"{prefix}-{trial.number:03}")


def _in_browser(study: polar.Study, film: Film, until: Until, port: int) -> None:
    """Plays the robot's part, through the same HTTP interface as a real one."""
    with running(study, port=port, auto=True) as server:
        print(
            f"Judge blind at {server.links.participant} or with the values at {server.links.operator}",
            flush=True,
        )
        robot = Robot(server.url)
        while not until():
            if (release := robot.next(wait=0.5)) and not until():
                clip = film(release["action"], release["trial"])
                robot.attach(release, clip.content, clip.media_type)
                (robot.failed if clip.failed else robot.ran)(release)
