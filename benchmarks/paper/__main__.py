"""Prints the tables of docs/paper.md and draws its figures. Finished runs are reused."""

import argparse
import shutil
from pathlib import Path

from benchmarks.paper import feedback, likelihoods, placement
from benchmarks.paper.conditions import Lab
from polar.report.style import save

parser = argparse.ArgumentParser(prog="python -m benchmarks.paper", description=__doc__)
parser.add_argument("--seeds", type=int, default=20)
parser.add_argument("--trials", type=int, default=50)
parser.add_argument("--jobs", type=int, default=None)
parser.add_argument("--runs", type=Path, default=Path("results/paper"), help="where runs are kept")
parser.add_argument("--figures", type=Path, default=Path("docs/images"))
parser.add_argument("--redo-defaults", action="store_true", help="run the default strategies again")
given = parser.parse_args()

lab = Lab(given.runs, given.seeds, given.trials, given.jobs)
if given.redo_defaults:
    shutil.rmtree(lab.folder("optimize"), ignore_errors=True)
    shutil.rmtree(lab.folder("map"), ignore_errors=True)
given.figures.mkdir(parents=True, exist_ok=True)
save(likelihoods.figure(), given.figures / "paper-likelihoods.png", dpi=110)
save(placement.figure(lab), given.figures / "paper-placement.png", dpi=110)
save(feedback.figure(lab), given.figures / "paper-feedback.png", dpi=110)
