"""Any sequence of operations agrees with a plain list of answers, and keeps a pretend robot safe."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import polar
from polar import Failure, Preference, Rating, Tie

LABELS = ["bad", "ok", "good"]
LARGEST = {"x": 2, "y": 0.25}


def make_space(total, step=1):
    x, y = polar.Integer("x", 0, 8, step, max_change=2), polar.Real("y", 0, 1, step=0.125, max_change=0.25)
    return polar.Space([x, y], [f"x + 8 * y <= {total}"])


class StudyMachine(RuleBasedStateMachine):
    @initialize(
        new=st.integers(1, 3),
        remembered=st.integers(0, 2),
        strategy=st.sampled_from(["random", "random", "linecospar", "optimize"]),
        seed=st.integers(0, 99),
    )
    def create(self, new, remembered, strategy, seed):
        self.folder, self.total = Path(tempfile.mkdtemp()), 12
        model = polar.Model(inference="laplace", lengthscales=[3, 0.4], prior="flat")
        self.study = polar.Study(
            make_space(self.total), path=self.folder / "s.polar", labels=LABELS, start={"x": 3, "y": 0.5},
            new=new, remembered=remembered, strategy=strategy, seed=seed, model=model,
        )  # fmt: skip
        self.told = {}  # record number -> (answer, whether it is a validation's)
        self.given = 0
        self.before = []  # `told` before each step that undo can take back
        self.robot = None  # the last action that physically ran
        self.felt = []  # since the last break

    def teardown(self):
        if hasattr(self, "folder"):
            self.study.close()
            shutil.rmtree(self.folder)

    def failures(self):
        return [answer.action for answer, _ in self.told.values() if isinstance(answer, Failure)]

    def run(self, actions):
        for action in actions:
            assert action["x"] + 8 * action["y"] <= self.total
            assert action not in self.failures()
            for name, largest in LARGEST.items():
                assert self.robot is None or abs(action[name] - self.robot[name]) <= largest
            self.robot = action
            self.felt.append(action)

    def ask(self):
        with suppress(polar.NothingLeftError):
            question = self.study.ask()
            assert self.study.ask().id == question.id
            everything = [tuple(a.values()) for a in question.actions + question.remembered]
            assert len(set(everything)) == len(everything)
            assert len(question.remembered) <= max(self.study.settings.remembered, 1)
            assert all(a in self.felt and a not in self.failures() for a in question.remembered)
            return question

    def record(self, answers, question):
        self.before.append(dict(self.told))
        for answer in answers:
            self.given += 1
            self.told[self.given] = answer, question.purpose == "validate" and answer.kind != "failure"

    @rule(label=st.sampled_from(LABELS), tie=st.booleans(), times=st.integers(1, 3))
    def answer(self, label, tie, times):
        for _ in range(times):
            if question := self.ask():
                self.run(question.actions)
                *rivals, last = question.remembered + question.actions
                answers = [Rating(last, label), *((Tie if tie else Preference)(last, r) for r in rivals)]
                self.study.tell(*answers if question.judged else ())
                if question.judged:
                    self.record(answers, question)

    @rule(then=st.sampled_from(["finish", "skip", "pause"]), reopen=st.booleans())
    def answer_half(self, then, reopen):
        if (question := self.ask()) and question.judged:
            self.run(question.actions[:1])
            rating = Rating(question.actions[0], "ok")
            self.study.tell(rating, keep_open=True)
            self.record([rating], question)
            if reopen:
                self.reopen()
            assert self.study.ask() == question
            assert rating in self.study.ask().answered
            if then == "finish":
                self.run(question.actions[1:])
            {"finish": self.study.tell, "skip": self.study.skip, "pause": self.pause}[then]()

    @rule(moved=st.booleans())
    def fail(self, moved):
        """The robot fell, or the gait could not be made and so never ran."""
        if question := self.ask():
            self.run(question.actions if moved else question.actions[:-1])
            self.study.tell(failure := Failure(question.actions[-1]))
            self.record([failure], question)

    @rule(ran=st.integers(0, 3))
    def skip(self, ran):
        if question := self.ask():
            self.run(question.actions[:ran])
            self.study.skip()
            self.record([], question)

    @rule(x=st.integers(0, 4), y=st.sampled_from([0.0, 0.3, 0.5]))
    def run_something_else(self, x, y):
        action = {"x": x, "y": y}
        if (question := self.ask()) and action not in self.failures():
            question = self.study.ran(action)
            self.robot = action
            self.felt.append(action)
            self.run(question.actions[1:])
            self.study.tell()
            if question.judged:
                self.record([], question)

    @precondition(lambda self: self.before)
    @rule(ran=st.integers(0, 2), depth=st.integers(1, 3))
    def undo(self, ran, depth):
        if ran and (question := self.ask()):
            self.run(question.actions[:ran])
        for _ in range(min(depth, len(self.before))):
            self.study.undo()
            self.told = self.before.pop()

    @precondition(lambda self: self.told)
    @rule(which=st.integers(0, 99), into=st.sampled_from(["nothing", "failure", "rating"]))
    def amend(self, which, into):
        number = sorted(self.told)[which % len(self.told)]
        old, blind = self.told[number]
        if isinstance(old, Failure) or blind:
            into = "nothing"
        action = old.mentioned[0]
        new = {"nothing": None, "failure": Failure(action), "rating": Rating(action, "good")}[into]
        self.study.amend(number, new)
        self.before.append(dict(self.told))
        self.told[number] = new, blind
        if new is None:
            del self.told[number]

    @rule()
    def pause(self):
        self.study.pause()
        self.felt = []

    @precondition(lambda self: self.study.answers and not self.study.validating)
    @rule()
    def validate(self):
        self.study.validate(2)
        self.before.append(dict(self.told))

    @rule(total=st.integers(9, 16), step=st.integers(1, 2))
    def revise(self, total, step):
        self.study.revise(make_space(total, step))
        self.total = total

    @rule()
    def reopen(self):
        old, self.study = self.study, polar.Study.open(self.study.path)
        for part in ("question", "trials", "records", "settings", "validations"):
            assert getattr(self.study, part) == getattr(old, part)
        old.close()

    @rule()
    def recommend(self):
        best = self.study.best()
        assert best["x"] + 8 * best["y"] <= self.total
        assert best not in self.failures()

    @invariant()
    def answers_agree(self):
        expected = [answer for _, (answer, blind) in sorted(self.told.items()) if not blind]
        assert self.study.answers == expected
        assert len(self.study.records) == self.given


TestStudyMachine = StudyMachine.TestCase
TestStudyMachine.settings = settings(max_examples=15, stateful_step_count=25)
