"""The command that tunes a simulated robot."""

import argparse
from typing import Any

import polar
from examples.judges import Clip, command_line, finished, judge, save_clips, start
from examples.task import Task
from polar.cli.common import table


def tune(name: str, task: Task[Any]) -> None:
    parser = argparse.ArgumentParser(description=f"Tunes the {name} example.")
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--strategy", default="optimize")
    with (
        command_line(name, parser) as given,
        start(given, name, lambda path: task.study(given.seed, given.strategy, path)) as study,
    ):

        def film(action: polar.Action, trial: int) -> Clip:
            outcome = task.run(action, study.settings.seed, trial)
            return Clip(task.clip(outcome), task.media_type, task.failed(outcome))

        judge(given, study, task.observer(study, []), film, lambda: len(finished(study)) >= given.trials)
        if given.clips:
            save_clips(study, film, given.out)
        best, fresh = study.best(), len(study.trials) + 1
        measures = task.measures(task.run(best, study.settings.seed, fresh))
        print(f"The best action after {len(finished(study))} trials:")
        print(table([p.name, p.text(best[p.name])] for p in study.space))
        print(f"Run once more ({film(best, fresh).save(given.out / 'best')}):")
        print(table([measure, f"{value:.3g}"] for measure, value in measures.items()))
