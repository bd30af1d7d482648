"""One moment of a study, so that every figure and table of a report agrees while others write."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from polar.arrays import Floats
from polar.errors import NothingLeftError
from polar.feedback import Failure, Rating, Suggestion
from polar.model import Learner, Posterior
from polar.report.forecasts import Forecast, forecasts
from polar.report.importance import Importance, importance
from polar.settings import Settings
from polar.space import Action, Space
from polar.store import Event
from polar.strategies import recommend
from polar.study import Record, Status, Study, Trial, Validation

# A refit costs more as answers grow, so longer studies get fewer checkpoints.
_FEWEST_CHECKPOINTS, _MOST_CHECKPOINTS, _ANSWERS_REFITTED = 6, 32, 2500


@dataclass(frozen=True, eq=False)
class Findings:
    every_record: list[Record]
    every_trial: list[Trial]
    validations: list[Validation]
    events: list[Event]
    posterior: Posterior
    status: Status | None  # None if no action is left to recommend, and at a checkpoint
    best: Floats | None

    @staticmethod
    def of(study: "Study | Findings") -> "Findings":
        if isinstance(study, Findings):
            return study
        with study.at_one_moment():
            history = study.records, study.trials, study.validations, study.events
            posterior = study.posterior
            try:
                status = study.status()
            except NothingLeftError:
                status = None
        best = posterior.space.points([status.best])[0] if status else None
        return Findings(*history, posterior, status, best)

    @property
    def settings(self) -> Settings:
        return self.posterior.settings

    @property
    def space(self) -> Space:
        return self.posterior.space

    @cached_property
    def records(self) -> list[Record]:
        """The answers that the model was fitted to."""
        return [r for r in self.every_record if r.state == "in force" and r.validation is None]

    @cached_property
    def trials(self) -> list[Trial]:
        """The trials that it learnt from: not bridging steps, validation, or skipped and undone ones."""
        return [t for t in self.every_trial if t.state == "done" and t.purpose not in ("bridge", "validate")]

    @cached_property
    def tried(self) -> Floats:
        return self._points([trial.action for trial in self.trials])

    @cached_property
    def suggested(self) -> Floats:
        return self._points([r.answer.better for r in self.records if isinstance(r.answer, Suggestion)])

    @cached_property
    def failed(self) -> Floats:
        return self._points([r.answer.action for r in self.records if isinstance(r.answer, Failure)])

    @property
    def anchor(self) -> Floats:
        """The point that slices pass through: the best action, or without one the middle of the space."""
        return self.space.snap(np.full((1, len(self.space)), 0.5))[0] if self.best is None else self.best

    @property
    def latest_trial(self) -> int:
        return max((record.trial or 0 for record in self.records), default=0)

    @property
    def rated(self) -> bool:
        return any(isinstance(record.answer, Rating) for record in self.records)

    @cached_property
    def importance(self) -> Importance:
        return importance(self.posterior)

    @cached_property
    def checkpoints(self) -> list["Findings"]:
        """The study before its first answer and at some later moments, fitted to the answers until then."""
        # The study's own learner would start each search from hyperparameters that know every answer.
        learner = Learner(self.events[0].data["earlier"])
        return [self._after(count, learner) for count in _checkpoint_counts(self.records)]

    @cached_property
    def forecasts(self) -> list[Forecast]:
        """Each answer as the latest checkpoint before it saw it."""
        return [
            forecast
            for then, later in pairwise([*self.checkpoints, self])
            for forecast in forecasts(then.posterior, later.records[len(then.records) :])
        ]

    def _after(self, count: int, learner: Learner) -> "Findings":
        records = self.records[:count]
        posterior = learner.fit(self.settings, [record.answer for record in records])
        try:
            best = recommend(posterior)
        except NothingLeftError:
            best = None
        then = replace(self, every_record=records, posterior=posterior, status=None, best=best)
        return replace(then, every_trial=self.every_trial[: then.latest_trial], validations=[])

    def _points(self, actions: list[Action]) -> Floats:
        return self.space.points(actions).reshape(-1, len(self.space))


def _checkpoint_counts(records: list[Record]) -> list[int]:
    """How many answers each checkpoint knows. What was said at once about one trial is never split."""
    if not records:
        return []
    moments = [(record.trial, record.time) for record in records]
    counts = [0, *(i for i, (before, now) in enumerate(pairwise(moments), 1) if before != now)]
    most = int(np.clip(_ANSWERS_REFITTED // len(records), _FEWEST_CHECKPOINTS, _MOST_CHECKPOINTS))
    if len(counts) <= most:
        return counts
    spread = np.linspace(0, 1, most, endpoint=False) ** 1.5  # closer early on, when the model changes fastest
    return [counts[i] for i in np.arange(most) + (spread * (len(counts) - most)).astype(int)]
