"""Maps a wearer's landscape, then optimises from that map, then validates the best gait blind."""

import argparse
from pathlib import Path

import polar
from examples.exoskeleton.picture import clip
from examples.judges import Clip, command_line, finished, judge, save_clips, start
from polar.cli.common import table
from polar.formats.settings import read_settings
from polar.report.plots import PLOTS
from polar.report.style import save
from polar.simulation import Person
from polar.simulation.landscapes import hill
from polar.study.checks import validation_count

SETTINGS = read_settings(Path(__file__).with_name("settings.toml"))


def film(action: polar.Action, trial: int) -> Clip:
    return Clip(clip(action), "image/png")  # type: ignore[arg-type]


def begin(given: argparse.Namespace, strategy: str) -> polar.Study:
    options = SETTINGS.options() | {"strategy": strategy, "seed": given.seed}
    return start(given, strategy, lambda path: polar.Study(SETTINGS.space, path=path, **options))


def main(given: argparse.Namespace) -> None:
    validation_count(given.validate, "--validate")  # now, not after the wearer has judged every trial
    wearer = Person(hill(given.seed, SETTINGS.space), labels=SETTINGS.labels, seed=given.seed)

    print(f"1. Mapping, for {given.map} trials")
    with begin(given, "map") as mapping, begin(given, "optimize") as tuning:
        judge(given, mapping, wearer, film, lambda: len(finished(mapping)) >= given.map)
        save(PLOTS["landscape"](mapping), given.out / "landscape.png", dpi=110)

        print(f"2. Optimising, for {given.optimize} trials")
        if not tuning.answers:
            tuning.tell(*mapping.answers)
        judge(given, tuning, wearer, film, lambda: len(finished(tuning)) >= given.optimize)

        print(f"3. Validating, on {given.validate} blind pairs")
        if not tuning.validations:
            tuning.validate(given.validate)
        judge(given, tuning, wearer, film, lambda: not tuning.validations[-1].remaining)

        if given.clips:
            save_clips(mapping, film, given.out, "map")
            save_clips(tuning, film, given.out, "optimize")
        result = tuning.validations[-1]

    gaits = {"Best gait": result.best} | ({} if given.browser else {"True best": wearer.utility.best or {}})
    rows = [[p.name, *(p.text(gait[p.name]) for gait in gaits.values())] for p in SETTINGS.space]
    print(table([["Parameter", *gaits], *rows]))
    print(f"The best gait won {result.overall.wins} of {given.validate} pairs.")
    print(f"See {given.out / 'landscape.png'} and {film(result.best, 0).save(given.out / 'best')}.")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--map", type=int, default=30, help="trials of mapping")
parser.add_argument("--optimize", type=int, default=20, help="trials of optimising")
parser.add_argument("--validate", type=int, default=6, help="pairs of validation")
with command_line("exoskeleton", parser) as arguments:
    main(arguments)
