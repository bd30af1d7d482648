"""Decides which question comes next, and what becomes of the open one."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING

import numpy as np

from polar.arrays import Floats, one_thread
from polar.errors import FitError, NothingLeftError, SafetyError
from polar.space import Action, Region
from polar.store import log
from polar.study.guard import Guard
from polar.study.history import Purpose
from polar.study.journal import Journal
from polar.study.state import State

if TYPE_CHECKING:
    from polar.model import Posterior

BREAK = timedelta(hours=4)  # of silence, after which nobody remembers how an action felt


class Planner:
    """Appends what it decides. Lives for one transaction."""

    def __init__(self, journal: Journal, state: State, posterior: Callable[[], "Posterior"]) -> None:
        self.append, self.state, self.posterior = journal.append, state, posterior
        self.guard = Guard(state)

    def rng(self, stream: int = 0) -> np.random.Generator:
        """The same for the same seed and history, whatever was undone or reopened on the way."""
        return np.random.default_rng([self.state.settings.seed, len(self.state.steps), stream])

    def best(self) -> Action:
        from polar.strategies import recommend

        asking = any(trial.purpose == "learn" for trial in self.state.trials)
        with numerical():
            point = recommend(self.posterior(), self.rng() if asking else None)
        return self.state.settings.space.actions(point[None])[0]

    def ask(self) -> None:
        state = self.state
        self.pause_if_due()
        if state.asked or self.ask_again(bridging=True) or self._ask_check():
            return
        lead = self._lead()
        if not (lead and self._bridge(lead)):
            self._ask_strategy(lead if self.guard.in_reach(lead) else [])

    def ask_again(self, *, bridging: bool) -> bool:
        """Brings back the question that was undone, if it may still run."""
        if (redo := self.state.redo) is None:
            return False
        actions = self.state.actions(redo.trials)
        if not (self.guard.may_run(actions) and self.guard.together(actions)):
            return False
        if not self.guard.in_reach(actions):
            return bridging and self._bridge(actions)
        failures = self.state.failures
        remembered = [n for n in redo.remembered if self.state.trials[n - 1].action not in failures]
        self.append("ask", purpose=redo.purpose, again=redo.trials, remembered=remembered)
        return True

    def ask_own(self, action: Action, confirmed: bool) -> None:
        self.pause_if_due()
        self.withdraw()
        if not confirmed and action in self.state.failures:
            raise SafetyError("this action has failed before; confirm it to run it again")
        if not confirmed and (jumps := self.guard.jumps(action)):
            raise SafetyError(f"{jumps[0]}; confirm the jump to make it")
        self._pose("own", [action])

    def record_run(self, trial: int, action: Action) -> None:
        space = self.state.settings.space
        onward = Region.whole(space).after(space.points([action]))
        waiting = [n for n in self.state.waiting if n > trial]
        dropped = [n for n in waiting if not onward.allows(space.points(self.state.actions([n])))[0]]
        moved = action != self.state.trials[trial - 1].action
        self.append("ran", trial=trial, action=action, dropped=dropped if moved else [])

    def send(self, trial: int) -> None:
        """A trial that is sent out of turn, or again, may be out of reach by now."""
        record = self.state.trials[trial - 1]
        if record.purpose != "own" and not record.ran and not self.guard.may_run([record.action]):
            raise SafetyError(f"trial {trial} has failed or is ruled out")
        if broken := self.state.settings.space.broken(record.action):
            raise SafetyError(f"trial {trial} breaks the constraint {broken[0]!r}")
        if (record.purpose != "own" or record.ran) and (jumps := self.guard.jumps(record.action)):
            raise SafetyError(jumps[0])
        self.append("send", trial=trial)

    def skip(self) -> None:
        state = self.state
        if self._finish_early():
            return
        to_check = state.asked and state.asked.purpose == "bridge" and not state.redo and state.cursor.checks
        self.append("skip", destination=int(bool(to_check)))

    def pause(self) -> None:
        self.withdraw()
        self.append("pause")

    def pause_if_due(self) -> None:
        if break_is_due(self.state):
            self.pause()

    @contextmanager
    def minding_breaks(self) -> Iterator[None]:
        """A question may be closed a day late, but the next one must not look back across the gap."""
        due = break_is_due(self.state)
        yield
        if due:
            self.pause()

    def undo(self) -> None:
        state = self.state
        if break_is_due(state):
            self._drop_question()
            self.append("pause")
        if state.steps[-1].kind not in ("amend", "import"):
            self._drop_question()
        self.append("undo")
        self.withdraw_if_unsound()
        if not state.asked:
            self.ask_again(bridging=False)

    def _drop_question(self) -> None:
        if self.state.asked:
            self.append("withdraw")

    def withdraw(self) -> None:
        if not self._finish_early():
            self._drop_question()

    def _finish_early(self) -> bool:
        """Closes a half-finished question with the answers that it has. False if it has none."""
        state = self.state
        if not (state.asked and (judged := self._judged())):
            return False
        skipped = [n for n in state.asked.trials if state.trials[n - 1].action not in judged]
        self.append("tell", answers=[], skipped=skipped)
        return True

    def _judged(self) -> list[Action]:
        """The actions that the open question's answers so far speak of."""
        answers = self.state.answers_about(self.state.asked.trials if self.state.asked else ())
        return [action for answer in answers for action in answer.tried_actions]

    def withdraw_if_unsound(self, *, revised: bool = False) -> None:
        """After a change to the past or the space, the open question may no longer be fit to ask.

        The operator's own jump stands, unless the limits that it was judged by were `revised`.
        """
        if asked := self.state.asked:
            forgotten = any(action in self.state.failures for action in self.state.actions(asked.remembered))
            judged = self._judged()
            waiting = [action for action in self.state.actions(self.state.waiting) if action not in judged]
            if (
                forgotten
                or (asked.purpose == "learn" and not self.guard.on_grid(waiting))
                or not self.guard.may_run(waiting)
                or not self.guard.together(self.state.actions(self.state.waiting))
                or not ((asked.purpose == "own" and not revised) or self.guard.in_reach(waiting))
            ):
                self.withdraw()

    def _lead(self) -> list[Action]:
        lead, start = self.state.cursor.lead, self.state.settings.start
        if lead == "restart":
            with suppress(FitError):  # the strategy will warn of it
                return [self.best()]
        return [start] if lead == "start" and start and self.guard.may_run([start]) else []

    def _ask_check(self) -> bool:
        state = self.state
        while checks := state.cursor.checks:
            action, against = checks[0]["action"], checks[0]["against"]
            last = state.cursor.memory[-1:]
            comparable = (
                not state.cursor.skipped
                and state.actions(last) == [against]
                and self.guard.may_run([against])
            )
            if self.guard.may_run([action]) and (against is None or comparable):
                if self.guard.in_reach([action]):
                    self.append(
                        "ask", purpose="validate", actions=[action], remembered=last if against else []
                    )
                    return True
                if self._bridge([action]):
                    return True
            self.append("drop", checks=1)
        return False

    def _ask_strategy(self, lead: list[Action]) -> None:
        state, space = self.state, self.state.settings.space
        remembered = space.points(state.actions(self._remembered(lead)))
        region, chosen = self.guard.region.without(remembered), space.points(lead)
        skipped = space.points(state.actions(state.cursor.skipped))
        points = self._propose(region.without(skipped), remembered, chosen)
        if not len(points) and len(skipped):
            if len(state.whereabouts) > 1 and region.limited and self._settle():
                return
            points = self._propose(region, remembered, chosen)
        if len(points):
            purpose = state.cursor.lead if lead and state.cursor.lead else "learn"
            self._pose(purpose, lead + space.actions(points[len(lead) :]))
        elif not (region.limited and len(state.whereabouts) > 1 and self._settle()):
            raise self._nothing_left(region)

    def _propose(self, region: Region, remembered: Floats, chosen: Floats) -> Floats:
        from polar.strategies import propose

        try:
            with numerical():
                return propose(self.posterior(), region, remembered, chosen, self.rng())
        except FitError as error:
            warnings.warn(f"{error}; asking about an action near the last one instead", stacklevel=2)
        space, pool = region.space, region.sample(self.rng(), 50)
        if len(chosen) or not len(pool):
            return chosen
        last = space.points(self.state.actions(self.state.cursor.memory[-1:]))
        near = space.positions(last)[0] if len(last) else 0.5
        return pool[[np.abs(space.positions(pool) - near).sum(axis=1).argmin()]]

    def _settle(self) -> bool:
        """Doubt about where the robot is narrows the next step. Running a known action ends the doubt."""
        for action in self.state.whereabouts:
            if self.guard.may_run([action]) and self.guard.in_reach([action]):
                self.append("ask", purpose="bridge", actions=[action], remembered=[])
                return True
        return False

    def _nothing_left(self, region: Region) -> NothingLeftError:
        if len(Region.whole(region.space).without(region.excluded).sample(self.rng(), 100)):
            return NothingLeftError(
                "nothing is left to try within the largest change of where the robot may be; "
                "record the action that it last ran, or propose one and confirm the jump"
            )
        return NothingLeftError(
            "nothing is left to try: every action has failed, is remembered or is ruled out"
        )

    def _bridge(self, destination: list[Action]) -> bool:
        """Asks for the next step towards actions out of reach. False if there is no need or no way."""
        if self.guard.in_reach(destination):
            return False
        space, route = self.state.settings.space, self.state.route
        if not (route and self.guard.may_run(route) and self.guard.in_reach(route[:1])):
            found = self.guard.region.route(space.points(destination), self.rng(1))
            if found is None:
                return False
            route = space.actions(found)
        self.append("ask", purpose="bridge", actions=route[:1], remembered=[], route=route[1:])
        return True

    def _pose(self, purpose: Purpose, actions: list[Action]) -> None:
        self.append("ask", purpose=purpose, actions=actions, remembered=self._remembered(actions))

    def _remembered(self, new: Sequence[Action]) -> list[int]:
        trials, seen = list[int](), [*new, *self.state.failures]
        for number in reversed(self.state.cursor.memory):
            if len(trials) == self.state.settings.remembered:
                break
            if self.state.trials[number - 1].action not in seen:
                trials.insert(0, number)
                seen += self.state.actions([number])
        return trials


@contextmanager
def numerical() -> Iterator[None]:
    try:
        with one_thread():
            yield
    except (np.linalg.LinAlgError, ArithmeticError, ValueError) as error:
        raise FitError(f"the model could not be fitted ({error}), but every answer is kept") from error


def break_is_due(state: State) -> bool:
    return bool(state.cursor.memory and state.last_active and log.now() - state.last_active > BREAK)
