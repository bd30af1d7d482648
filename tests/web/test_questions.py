"""Answering through the HTTP API."""

import base64
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import polar
from polar import Failure, Preference, Ranking, Rating, Suggestion, Tie


def rating(trial, label="ok"):
    return {"kind": "rating", "trial": trial, "label": label}


def preference(winner, loser, **more):
    return {"kind": "preference", "winner": winner, "loser": loser, **more}


def test_every_kind_of_answer_reaches_the_study(serving, make_study):
    study = make_study(polar.Integer("x", 0, 100), new=3, start={"x": 50})
    api = serving(study)
    for _ in range(3):
        api.run()
    a, b, c = study.question.actions
    api.answer(
        preference(2, 1, strong=True),
        {"kind": "tie", "first": 1, "second": 3},
        {"kind": "ranking", "trials": [3, 1, 2]},
        rating(2, "good"),
        {"kind": "suggestion", "trial": 1, "parameter": "x", "direction": "less"},
        {"kind": "suggestion", "trial": 1, "better": {"x": 77}},
    )
    assert polar.Study.open(study.path).answers == [
        Preference(b, a, strong=True), Tie(a, c), Ranking([c, a, b]), Rating(b, "good"),
        Suggestion({"x": 40}, a), Suggestion({"x": 77}, a),
    ]  # fmt: skip


def test_nothing_is_asked_or_judged_before_the_trial_ran(api, study):
    turn = api.turn
    api.ok("send", **turn)
    assert api.get("participant/state").json["prompts"] == api.question["prompts"] == []
    for path in ("answer", "participant/answer"):
        for body in ({}, {"answers": [rating(1)]}, {"answers": [rating(1)], "keep_open": True}):
            assert api.post(path, question=turn["question"], **body).status == 409
    assert (study.answers, study.question.id) == ([], turn["question"])


def test_of_many_equal_answers_one_is_stored_and_the_rest_get_the_state(api, study):
    asked = api.run()["question"]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: api.post("answer", question=asked, answers=[rating(1)]), range(6)))
    refused = [reply.json for reply in replies if reply.status != 200]
    assert [(one["kind"], one["state"]["question"]["id"]) for one in refused] == [
        ("stale", study.question.id)
    ] * 5
    assert len(study.answers) == 1


def test_each_prompt_is_stored_once_and_the_last_closes_the_question(serving, make_study):
    study = make_study(feedback=["preference", "rating"])
    api = serving(study)
    api.run()
    api.answer(rating(1), keep_open=True)
    asked = api.run()["question"]
    api.ok("participant/answer", question=asked, answers=[preference(2, 1)], keep_open=True)
    assert [p["answered"] for p in api.question["prompts"]] == [
        "this one was better than the one before",
        None,
    ]
    assert (
        api.post("answer", question=asked, answers=[preference(1, 2)], keep_open=True).json["kind"] == "stale"
    )
    assert api.answer(rating(2), keep_open=True)["question"]["current"]["number"] == 3
    assert [answer.kind for answer in study.answers] == ["rating", "preference", "rating"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (rating(1, "goood"), "did you mean 'good'"),
        (rating(9), "trial 9"),
        (preference(1, 1), "itself"),
        (rating(1) | {"lable": "ok"}, "lable"),
        ({"kind": "suggestion", "trial": 1}, "direction"),
        ({"kind": "suggestion", "trial": 1, "better": {"length": 5}}, "bounds"),
    ],
)
def test_a_bad_answer_names_its_cause_and_stores_nothing(api, study, answer, cause):
    reply = api.post("answer", question=api.run()["question"], answers=[rating(1), answer])
    assert reply.status == 422
    assert cause in reply.json["error"]
    assert study.answers == []


def test_matlab_may_send_one_answer_for_a_list_and_an_empty_list_for_nothing(api, study):
    turn = api.turn
    api.ok("ran", **turn, action=[])
    api.ok("answer", question=turn["question"], answers=rating(1))
    assert len(study.answers) == 1


def test_an_undone_answer_is_given_again_without_running_but_an_undone_skip_is_not(api, study):
    api.run()
    revision = api.answer(rating(1, "bad"))["revision"]
    assert api.ok("undo", revision=revision)["question"]["stage"] == "answer"
    assert api.post("undo", revision=revision).status == 409
    api.answer(rating(1, "good"))
    assert [answer.label for answer in study.answers] == ["good"]
    skipped = api.ok("skip", question=api.question["id"])
    assert api.ok("undo", revision=skipped["revision"])["question"]["stage"] == "ready"


def test_amendments_and_notes_show_in_the_history(api):
    api.run()
    revision = api.answer(rating(1, "bad"))["revision"]
    api.ok("amend", revision=revision, answer=1, replacement=rating(1, "good"))
    assert api.post("amend", revision=revision, answer=1, replacement=None).status == 409
    assert api.post("amend", revision=api.state["revision"], answer=1, replacement=rating(2)).status == 422
    for _ in range(2):
        api.ok("note", trial=1, text="limped")
    row = api.get("history").json["trials"][-1]
    (said,) = row["answers"]
    assert (said["text"], said["originals"], row["notes"]) == (
        "trial 1 was rated good",
        ["trial 1 was rated bad"],
        ["limped"],
    )


def test_after_a_failure_the_rest_of_the_question_still_has_to_run(serving, make_study):
    study = make_study(new=2, remembered=0, feedback=["preference", "rating"])
    api = serving(study)
    first, second = study.question.actions
    turn = api.turn
    assert api.ok("failed", **turn)["question"]["stage"] == "ready"
    assert api.post("failed", **turn).status == 409
    assert api.run() == turn | {"trial": 2}
    assert [prompt["text"] for prompt in api.question["prompts"]] == ["How was the second?"]
    assert api.post("answer", question=turn["question"], answers=[preference(2, 1)]).status == 409
    api.answer(rating(2), keep_open=True)
    assert study.answers == [Failure(first), Rating(second, "ok")]
    assert api.turn["trial"] == 3


def test_a_study_with_nothing_left_says_so_and_can_be_undone(serving, make_study):
    api = serving(make_study(polar.Choice("mode", ["walk"])))
    state = api.ok("failed", **api.turn)
    assert state["question"] is None
    assert "nothing is left" in state["problem"]
    assert api.ok("undo", revision=state["revision"])["question"]["stage"] == "ready"


def test_server_terminal_and_python_share_a_file(api, study):
    """All three race for the same questions. Exactly what was acknowledged is stored."""

    def by_http():
        taken = 0
        while taken < 3:
            turn = api.turn
            api.post("ran", **turn)
            taken += (
                api.post("answer", question=turn["question"], answers=[rating(turn["trial"], "bad")]).status
                == 200
            )

    def by_python():
        own, taken = polar.Study.open(study.path), 0
        while taken < 3:
            question = own.ask()
            try:
                own.tell(Rating(question.actions[0], "ok"), question=question.id)
                taken += 1
            except polar.StaleQuestionError:
                pass

    with ThreadPoolExecutor() as pool, subprocess.Popen(
        [sys.executable, "-c", "from polar.cli import main; main()", "run", study.path],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
    ) as terminal:  # fmt: skip
        terminal.stdin.write("3\nx\n")
        terminal.stdin.flush()
        api.until(lambda state: state["question"]["current"]["number"] == 2)
        for racer in [pool.submit(by_http), pool.submit(by_python)]:
            racer.result()
        terminal.communicate("3\n")
    assert sorted(answer.label for answer in study.answers) == ["bad"] * 3 + ["good"] + ["ok"] * 3
    assert [record.trial for record in study.records] == list(range(1, 8))
    api.until(lambda state: state["question"]["current"]["number"] == 8)


def test_results_and_downloads_follow_a_study_in_memory(serving, make_study, tmp_path):
    study = make_study(path=None)
    api = serving(study)
    assert api.get("status").json["answers"] == 0
    api.run()
    api.ok("media", trial=1, media_type="video/webm", content=base64.b64encode(b"frames").decode())
    api.answer(rating(1))
    assert api.get("status").json["best"] == study.best()
    assert json.loads(api.get("export/json").content)
    (tmp_path / "copy.polar").write_bytes(api.get("export/polar").content)
    copy = polar.Study.open(tmp_path / "copy.polar")
    assert (copy.answers, copy.media(1)) == (study.answers, (b"frames", "video/webm"))
