import os
import select
import signal
import sys
import time

import pytest

from polar import Failure, Preference, Rating, Suggestion, Tie
from polar.cli.keyboard import keyed, uninterrupted

START = {"length": 0.12, "mode": "walk"}


def test_every_kind_of_answer(make, polar_):
    study = make()
    outcome = polar_("run", typed="ok length more   5 3 x   f   s   3 x x   n sore 2")
    first, second, failed, _, tied, last = (trial.action for trial in study.trials)
    assert study.answers == [
        Rating(first, "ok"),
        Suggestion(START | {"length": 0.13}, first),
        Preference(second, first, strong=True),
        Rating(second, "good"),
        Failure(failed),
        Tie(tied, second),
        Preference(tied, last),
    ]
    assert (outcome.code, study.trial(4).state, study.trial(6).notes) == (0, "skipped", ("sore",))


def test_typos_and_impossible_requests_are_asked_again(make, polar_):
    study = make()
    out = polar_("run", typed="9 u o length=7 o length=0.18 2 1 m 2 1").out
    for message in (
        "'9' is not one of",
        "nothing to undo",
        "outside its bounds",
        "already at its upper bound",
    ):
        assert message in out
    ran = START | {"length": 0.18}
    assert study.answers == [Rating(ran, "ok"), Suggestion(ran | {"mode": "[red]trot"}, ran)]


def test_stopping_after_any_key_and_resuming_gives_the_same_study(make, polar_):
    study, keys = (
        make('new = 2\nremembered = 2\nfeedback = ["preference", "rating"]'),
        "2 4 3  f 2 1 1  4 4 2",
    )
    polar_("run", typed=keys)
    whole = study.answers
    study.path.unlink()
    study = make('new = 2\nremembered = 2\nfeedback = ["preference", "rating"]')
    for key in keys.split():
        polar_("run", typed=key)
    assert study.answers == whole
    assert len(whole) == 10


def test_undo_takes_back_the_half_finished_question_then_the_one_before(make, polar_):
    study = make()
    polar_("run", typed="2 x 4 u")
    assert (study.answers, study.question.trials) == ([Rating(START, "ok")], (2,))
    polar_("run", typed="u 3")
    assert study.answers == [Rating(START, "good")]


def test_bridging_steps_ask_for_nothing(make, polar_):
    study = make()
    study.tell(*[Rating({"length": 0.18, "mode": "walk"}, "good"), Rating(START, "bad")] * 3)
    study.propose(START | {"length": 0.08})
    assert "Everything is saved" in polar_("run", typed="1 x p").out
    assert "a bridging step" in polar_("run", typed="d").out
    assert (study.question.purpose, len(study.answers)) == ("restart", 7)


def test_validation_shows_no_action_or_score_until_it_ends(make, polar_):
    study = make(labels=["no", "yes"])
    study.tell(Rating(START, "yes"))
    shown = polar_("validate", "--count", "2", typed="i yes").out + polar_("validate", "--result").out
    for giveaway in ("length", "walk", "best", "start", "won"):
        assert giveaway not in shown
    assert "length" in polar_("run", typed="v").out
    result = polar_("validate", "--json", typed="d 3 yes " * 12).json
    assert (result["remaining"], result["overall"]["ties"], len(study.answers)) == (0, 2, 1)
    assert "won 0, tied 2, lost 0" in polar_("validate", "--result").out


def test_keys():
    assert keyed(["0", "1", "2"], "") == {"0": "0", "1": "1", "2": "2"}
    assert list(keyed([f"p{i}" for i in range(11)], "a")) == [*"123456789bc"]
    assert list(keyed([f"p{i}" for i in range(40)], "a"))[-1] == "40"


def test_ctrl_c_waits_for_an_answer_to_be_stored():
    stored = []

    def store():
        with uninterrupted():
            signal.raise_signal(signal.SIGINT)
            stored.append(True)

    with pytest.raises(KeyboardInterrupt):
        store()
    assert stored


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_terminal_takes_single_keys_and_ctrl_c_loses_nothing(make):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    study = make()
    child, terminal = pty.fork()
    if child == 0:
        os.execv(sys.executable, [sys.executable, "-m", "polar", "run", "s.polar"])

    def press(key, after):
        seen, deadline = b"", time.monotonic() + 60
        while after not in seen or termios.tcgetattr(terminal)[3] & termios.ICANON:
            assert time.monotonic() < deadline, seen
            if select.select([terminal], [], [], 0.01)[0]:
                seen += os.read(terminal, 4096)
        os.write(terminal, key)

    try:
        press(b"3", after=b"How was trial 1?")
        press(b"\x03", after=b"which parameter?")
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0
    finally:
        os.close(terminal)
    assert study.question.answered == (Rating(START, "good"),)


def test_what_ran_against_a_constraint_is_not_shown_as_a_plain_proposal(make, polar_):
    make('constraints = ["length < 0.15"]')
    assert "warning" not in polar_("ask").err
    warning = "breaks the constraint 'length < 0.15'; do not run it again"
    assert warning in polar_("ran", "length=0.16").err
    assert warning in polar_("ask", "--json").err
    assert warning in polar_("run").out
