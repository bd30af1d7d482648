"""`polar run`. Each answer is stored as it is given, so the dialogue can stop and resume anywhere."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from polar.cli import reading, words
from polar.cli.keyboard import Keyboard, keyed, uninterrupted
from polar.errors import AnswerError, FitError, NothingLeftError, StaleQuestionError, StateError
from polar.feedback import Answer, Failure, Rating, Suggestion
from polar.space import Action, Choice
from polar.study import Question, Study

_COMPARISONS = {"1": "much worse", "2": "worse", "3": "the same", "4": "better", "5": "much better"}
_COMMANDS = {
    "f": "failed", "s": "skip", "u": "undo", "n": "note", "o": "other values ran", "v": "values",
    "i": "status", "p": "pause", "q": "quit",
}  # fmt: skip
_PASS = "x"
_RESERVED = "".join(_COMMANDS) + _PASS
_ADVICE_EVERY = 5  # trials


class _Leave(Exception):
    """The question is no longer the one to answer."""


class _Failed(Exception):
    """Nothing more is asked about this trial."""


class Dialogue:
    def __init__(self, study: Study, *, show_values: bool = False, err: bool = False) -> None:
        self._study, self._keys, self._show_values = study, Keyboard(err=err), show_values
        self._say = self._keys.say

    def run(self) -> None:
        self._converse(until=lambda: False)
        self._say(f"Everything is saved. To go on: polar run {self._study.path}")

    def validate(self) -> None:
        self._converse(until=lambda: not self._study.validating)

    def _converse(self, until: Callable[[], bool]) -> None:
        self._say("At any question:")
        self._keys.list(_COMMANDS)
        blind = self._study.validating
        with suppress(EOFError, KeyboardInterrupt):
            while not until():
                self._question = self._ask()
                if until():  # the rest of the validation could not be run
                    break
                if blind and not self._study.validating and self._study.validations:
                    self._say("\n" + words.validation(self._study, self._study.validations[-1]))
                blind = self._study.validating
                try:
                    self._answer_question()
                except StaleQuestionError:
                    self._say("That question was closed from elsewhere, so this answer was not stored.")
                except _Leave:
                    pass
        self._say()

    def _ask(self) -> Question:
        while True:
            try:
                return self._study.ask()
            except NothingLeftError as error:
                if self._keys.choose(f"\nSorry: {error}.", {"u": "undo", "q": "quit"}, {}) == "q":
                    raise
                self._say(words.undo(self._study))

    def _answer_question(self) -> None:
        question = self._question
        begun = [n for n in question.trials if self._said(n)]
        for number in question.trials:
            if number >= max(begun, default=0) and number in self._fresh().trials:
                self._trial = number
                with suppress(_Failed):
                    self._answer_trial()
        self._study.tell(question=question.id)
        if question.purpose == "learn" and any(number % _ADVICE_EVERY == 0 for number in question.trials):
            with suppress(FitError, NothingLeftError):
                if (status := self._study.status()).stop:
                    self._say(f"\n{status.advice}", bold=True)

    def _answer_trial(self) -> None:
        study, number, question = self._study, self._trial, self._question
        kinds = {answer.kind for answer in self._said(number)}
        if "failure" in kinds:
            return
        self._say(f"\n{words.heading(number, study.trial(number).purpose)}", bold=True)
        if study.validating and not self._show_values:
            self._say("  The action is hidden. The operator can press v, out of the person's sight.")
        else:
            self._say_values()
        self._asked_something = bool(kinds)
        for rival in question.rivals(number):
            self._compare(rival)
        if "rating" in question.feedback and "rating" not in kinds:
            menu = keyed(study.settings.labels or (), _RESERVED)
            if key := self._choose(f"How was trial {number}?", menu, "no answer"):
                self._store(Rating(self._action, menu[key]))
        if "suggestion" in question.feedback and "suggestion" not in kinds:
            self._suggest()
        if not self._asked_something:
            self._choose(f"Run trial {number}.", {"d": "done"})

    def _compare(self, rival: int) -> None:
        other, now = self._study.trial(rival).action, self._fresh()
        compared = any(other in answer.tried_actions for answer in self._said(self._trial))
        failed = Failure(other) in now.answered
        if not (compared or failed) and rival in now.rivals(self._trial):
            prompt = f"Compared with trial {rival}, how was trial {self._trial}?"
            if key := self._choose(prompt, _COMPARISONS, "no answer"):
                self._store(reading.comparison(int(key) - 3, self._action, other))

    def _suggest(self) -> None:
        space = self._study.space
        names = keyed([parameter.name for parameter in space if parameter.size > 1], _RESERVED)
        while key := self._choose("More or less of which parameter?", names, "none"):
            name, parameter = names[key], space[names[key]]
            options = parameter.values if isinstance(parameter, Choice) else ()
            others = {str(option): option for option in options if option != self._action[name]}
            menu = keyed(list(others), _RESERVED) if others else {"l": "less", "m": "more"}
            if key := self._choose(f"Which {name}?" if others else f"More or less {name}?", menu, "back"):
                try:
                    tried, wish = self._action, menu[key]
                    better = tried | {name: others[wish]} if others else space.nudge(tried, name, wish)
                    return self._store(Suggestion(better, tried))
                except AnswerError as error:
                    self._say(f"{error}.")
        return None

    def _choose(self, prompt: str, menu: Mapping[str, str], passing: str | None = None) -> str | None:
        """The chosen key, or None for `passing`. Carries out the commands that are given on the way."""
        self._asked_something = True
        shown = {**menu, _PASS: passing} if passing else menu
        while (key := self._keys.choose(prompt, shown, _COMMANDS)) in _COMMANDS:
            try:
                self._obey(key)
            except StaleQuestionError:
                raise
            except (AnswerError, StateError, FitError) as error:
                self._say(f"Sorry: {error}.")
        return None if key == _PASS else key

    def _obey(self, key: str) -> None:
        study, question = self._study, self._fresh()
        match key:
            case "f":
                self._store(Failure(self._action))
                raise _Failed
            case "s":
                study.skip(question=question.id)
                raise _Leave
            case "u":
                self._say(words.undo(study))
                raise _Leave
            case "n":
                if text := self._keys.line("Note: "):
                    with uninterrupted():
                        study.note(text, trial=self._trial)
            case "o":
                if typed := self._keys.line("What ran instead, as NAME=VALUE, NAME=VALUE: "):
                    action = reading.action(study.space, typed.split(","), self._action)
                    study.ran(action, trial=self._trial, question=question.id)
                    raise _Leave
            case "v":
                self._say_values()
            case "i":
                self._say(
                    "Not during validation." if study.validating else words.status(study, study.status())
                )
            case _:
                if key == "p":
                    study.pause()
                raise EOFError

    def _say_values(self) -> None:
        rivals = () if self._study.validating else self._fresh().rivals(self._trial)
        before = self._study.trial(rivals[0]).action if rivals else None
        self._say(words.action(self._study.space, self._action, before))
        for warning in words.breaches(self._study.space, self._action):
            self._say(warning, bold=True)

    def _store(self, answer: Answer) -> None:
        with uninterrupted():
            self._study.tell(answer, question=self._question.id, keep_open=True)

    @property
    def _action(self) -> Action:
        """Read anew each time, since a robot may report that something else ran."""
        self._fresh()
        return self._study.trial(self._trial).action

    def _fresh(self) -> Question:
        question = self._study.question
        if question is None or question.id != self._question.id:
            raise StaleQuestionError
        return question

    def _said(self, number: int) -> list[Answer]:
        """The answers that were given when this trial was asked about."""
        question = self._fresh()
        place = question.trials.index(number)
        own, later = question.actions[place], question.actions[place + 1 :]
        about = [answer for answer in question.answered if own in answer.tried_actions]
        return [answer for answer in about if not any(action in later for action in answer.tried_actions)]
