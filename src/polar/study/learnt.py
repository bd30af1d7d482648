"""The part of a study that fits the model and reads results from it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from polar.arrays import Floats, one_thread
from polar.errors import AnswerError
from polar.space import Action
from polar.store import Data
from polar.study.contents import Contents
from polar.study.planner import Planner, numerical
from polar.study.state import State
from polar.study.status import Status, status

if TYPE_CHECKING:
    from polar.model import Learner, Posterior, Prediction

Given = Mapping[str, Any]  # an action, before it is checked


class Learnt(Contents):
    """What a study has learnt, as of now."""

    _earlier: list[Data]

    def best(self) -> Action:
        """The permitted action with the highest expected utility."""
        with self._journal.reading() as state:
            return self._planner(state).best()

    def predict(self, actions: Iterable[Given] | Given) -> "Prediction":
        return self.posterior.predict(self._points([actions] if isinstance(actions, Mapping) else actions))

    def probability(self, first: Given, second: Given) -> float:
        """That the person would prefer `first`, given that they prefer one."""
        return self.posterior.probability(self._points([first, second]))

    def status(self) -> Status:
        with self._journal.reading() as state, one_thread():
            planner = self._planner(state)
            return status(state, planner.posterior(), planner.best())

    @property
    def posterior(self) -> "Posterior":
        """The fitted model, which works on arrays of points and never changes."""
        with self._journal.reading() as state:
            return self._fit(state)

    @cached_property
    def _learner(self) -> "Learner":
        from polar.model import Learner

        return Learner(self._earlier)

    def _planner(self, state: State) -> Planner:
        return Planner(self._journal, state, lambda: self._fit(state))

    def _fit(self, state: State) -> "Posterior":
        with numerical():
            return self._learner.fit(state.settings, state.answers)

    def _points(self, actions: Iterable[Given]) -> Floats:
        if not isinstance(actions, Iterable):
            raise AnswerError(f"expected a list of actions (got {actions!r:.60})")
        with self._journal.reading() as state:
            return state.settings.space.read(actions, state.known)
