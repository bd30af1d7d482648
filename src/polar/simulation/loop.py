"""One simulated study."""

from collections.abc import Iterator
from time import thread_time
from typing import NamedTuple

from polar.arrays import one_thread
from polar.errors import SettingsError
from polar.feedback import Answer
from polar.simulation.metrics import PROBES, Probes
from polar.simulation.person import Person
from polar.simulation.utility import FAILS
from polar.space import Action
from polar.study import Question, Study


class Round(NamedTuple):
    question: Question
    answers: list[Answer]
    seconds: float  # of CPU, that the study took


class Step(NamedTuple):
    """One trial, and where the study stood after it. Errors and regrets are shares of the utility's range."""

    trial: int
    action: Action
    best: Action
    optimal_action_error: float
    instantaneous_regret: float
    cumulative_regret: float
    label_error: float  # NaN without labels
    misordered_pairs: float
    failures: int
    step_seconds: float


def rehearse(study: Study, person: Person, trials: int) -> Iterator[Round]:
    """Lets the person answer questions until `trials` are done. Bridging steps are run, but do not count."""
    if (study.space, study.settings.labels or ()) != (person.space, person.labels):
        raise SettingsError("the person should have the study's space and labels")
    while trials > 0:
        started = thread_time()
        question = study.ask()
        asked = thread_time()
        answers = person.answer(question)
        answered = thread_time()
        study.tell(*answers)
        trials -= len(question.actions) * question.judged
        yield Round(question, answers, thread_time() - answered + asked - started)


def measure(study: Study, person: Person, trials: int, probes: int = PROBES) -> Iterator[Step]:
    """`rehearse`, with every metric for each trial. Answers count from the last trial of their question."""
    with one_thread():
        landscape = Probes(person, probes, study.settings.seed)

    def standing() -> tuple[Action, float, float, float, float]:
        with one_thread():
            started = thread_time()
            posterior = study.posterior  # the next question needs this fit, so it is part of the step
            fitting, best = thread_time() - started, study.best()
            error = 1 - float(person.utility(study.space.points([best]))[0])
            return best, error, *landscape.score(posterior), fitting

    trial, total, failures, seconds = 0, 0.0, 0, 0.0
    before = standing()
    for question, _, spent in rehearse(study, person, trials):
        seconds += spent
        if not question.judged:
            continue
        after = standing()
        share = (seconds + after[-1]) / len(question.actions)
        for action in question.actions[: trials - trial]:
            best, error, labels, pairs, _fitting = after if action is question.actions[-1] else before
            felt = person.felt(action)
            regret = 1.0 if felt == FAILS else 1 - felt
            trial, total, failures = trial + 1, total + regret, failures + (felt == FAILS)
            yield Step(trial, action, best, error, regret, total, labels, pairs, failures, share)
        before, seconds = after, 0.0
