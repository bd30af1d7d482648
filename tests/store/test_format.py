"""format1.polar was written once and must open for ever. Never make it again."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

import polar
from polar import Failure, Preference, Ranking, Rating, Tie
from polar.study.state import State


def at(x, mode="walk"):
    return {"x": x, "mode": mode}


@pytest.fixture
def study(tmp_path):
    return polar.Study.open(shutil.copy(Path(__file__).with_name("format1.polar"), tmp_path))


def test_it_holds_every_kind_of_event(study):
    known = {name.removeprefix("_on_") for name in vars(State) if name.startswith("_on_")}
    assert {event.kind for event in study.events} == known | {"create"}
    assert study.events[0].time == datetime(2026, 1, 5, 9, 2, tzinfo=UTC)


def test_its_answers(study):
    assert study.answers == [
        Rating(at(0.2), "ok"),
        Preference(at(0.45), at(0.2), strong=True),
        Failure(at(0.5, "trot")),
        Tie(at(0.7), at(0.45)),
        Rating(at(0.7), "good"),
        Ranking([at(0.7), at(0.2), at(0.0)]),
    ]
    assert (study.record(2).state, study.record(5).state) == ("struck", "undone")
    assert study.record(7).originals == (Rating(at(0.7), "ok"),)
    assert [(round_.overall.wins, round_.remaining) for round_ in study.validations] == [(1, 0)]


def test_its_trials_and_settings(study):
    start, changed, failed, skipped, *_ = study.trials
    assert (start.purpose, start.sent, start.notes) == ("start", 1, ("très bien",))
    assert (changed.action, changed.proposed, study.media(2)) == (
        at(0.45),
        at(0.4),
        (b"picture", "image/png"),
    )
    assert (failed.failed, failed.notes, skipped.state) == (True, ("loose strap",), "skipped")
    assert study.space["x"] == polar.Real("x", 0, 1.5, 0.1, unit="m", max_change=0.3)
    assert (study.space.constraints, study.settings.seed) == (("x != 0.9",), 7)


def test_it_can_go_on(study):
    assert study.question.actions == (at(1.2),)
    study.tell(Rating(at(1.2), "ok"))
    assert abs(study.ask().actions[0]["x"] - 1.2) < 0.31
