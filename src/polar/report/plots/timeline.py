"""The axis of time."""

import numpy as np

from polar.report.findings import Findings
from polar.report.scales import Scale
from polar.study import Record, Trial

_IN_STEP = 0.75


class Timeline:
    """Counts trials; or answers, if many go back to old trials, as when recordings are compared in pairs."""

    def __init__(self, found: Findings) -> None:
        trials = np.array([record.trial or 0 for record in found.records], int)
        self._reached = np.maximum.accumulate(trials)
        self._by_trial = np.sum(trials == self._reached) >= _IN_STEP * len(trials)
        places = trials.tolist() if self._by_trial else range(1, len(trials) + 1)
        self._places = dict(zip((record.number for record in found.records), places, strict=True))
        last = max([2, *places, *map(self.of_trial, found.trials)])
        self.scale = Scale.linear("trial" if self._by_trial else "answer", int(last <= 10), last, whole=True)

    def of_record(self, record: Record) -> int:
        return self._places[record.number]

    def of_trial(self, trial: Trial) -> int:
        return trial.number if self._by_trial else int(np.searchsorted(self._reached, trial.number)) + 1

    def of_checkpoint(self, then: Findings) -> int:
        return then.latest_trial if self._by_trial else len(then.records)
