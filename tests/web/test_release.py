"""What moves the robot, and what must not."""

import json
import os
import shlex
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import polar
from polar.formats.robot import RobotFile
from polar.web.hook import Hook

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the hooks here need a POSIX shell")


def shell(script, *arguments, **options):
    return Hook(shlex.join(["sh", "-c", script, *map(str, arguments)]), **options)


def settled(api):
    return api.until(lambda state: not state["robot"]["busy"])


def test_only_send_reaches_the_file_the_hook_and_the_client(serving, study, tmp_path):
    file, log = tmp_path / "action.json", tmp_path / "hook.log"
    outlets = {"files": [RobotFile(file)], "hook": shell('cat >> "$0"', log)}
    api = serving(study, **outlets)
    assert (api.robot.next(0), file.exists(), log.exists()) == (None, False, False)

    turn, (action,) = api.turn, study.question.actions
    assert [api.post("send", **turn).status for _ in range(2)] == [200, 409]
    release = api.robot.next(5)
    settled(api)
    assert release["action"] == json.loads(file.read_text())["action"] == action
    assert json.loads(log.read_text()) == release
    file.unlink()
    log.unlink()

    assert api.robot.next(0) is None  # as for a robot's program that was restarted
    assert [api.robot.ran(release), api.robot.ran(release)] == [True, True]
    api.ok("participant/answer", question=turn["question"])
    assert api.robot.ran(release) is False
    api.ok("undo", revision=api.state["revision"])
    api.ok("skip", question=api.question["id"])
    api.ok("propose", revision=api.state["revision"], action=action)
    api.ok("pause", revision=api.state["revision"])
    assert (api.robot.next(0.3), file.exists(), log.exists()) == (None, False, False)


def test_a_restart_does_not_release_again_but_the_operator_can(serving, study):
    api = serving(study)
    turn = api.turn
    api.ok("send", **turn)
    api.stop()
    api = serving(polar.Study.open(study.path))
    assert (api.question["stage"], api.robot.next(0.3)) == ("sent", None)
    api.ok("send", **turn, sent=1)
    assert api.robot.next(0)["trial"] == 1


def test_a_release_is_void_once_its_question_is_closed_elsewhere(api, study):
    api.ok("send", **api.turn)
    polar.Study.open(study.path).skip()
    assert api.robot.next(0) is None


def test_a_waiting_client_gets_the_release_and_one_that_left_does_not_take_it(api):
    with socket.create_connection(("127.0.0.1", api.port)) as gone:
        head = "POST /api/next HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        gone.sendall(f'{head}Content-Length: 12\r\n\r\n{{"wait": 60}}'.encode())
        api.until(lambda state: state["robot"]["client"])
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.robot.next, 20)
        api.ok("send", **api.turn)
        assert waiting.result()["trial"] == 1


def test_trials_go_in_order(serving, make_study):
    api = serving(make_study(new=2))
    first = api.turn
    second = first | {"trial": 2}
    assert [api.post(path, **second).status for path in ("send", "ran", "failed")] == [409] * 3
    api.run()
    assert api.post("answer", question=first["question"]).status == 409
    assert api.post("send", **first, sent=1).status == 409
    assert api.run() == second


def test_a_repeat_holds_back_the_question_until_it_has_run(api):
    turn = api.run()
    api.ok("send", **turn, sent=1)
    assert api.get("participant/state").json["stage"] == "running"
    api.robot.ran(api.robot.next(0))
    assert api.get("participant/state").json["stage"] == "answer"


def test_bridging_steps_need_send_and_keep_to_the_largest_change(serving, make_study):
    study = make_study(polar.Integer("x", 0, 40, max_change=4), start={"x": 0}, labels=None)
    study.ask()
    study.tell(*[polar.Preference({"x": 36}, {"x": x}) for x in (0, 5, 10, 15, 20, 40)] * 3)
    study.pause()
    api, path = serving(study), [0]
    while api.question["purpose"] == "bridge":
        assert api.robot.next(0) is None
        api.ok("send", **api.turn)
        release = api.robot.next(0)
        path.append(release["action"]["x"])
        api.robot.ran(release)
        assert api.get("participant/state").json["stage"] == "waiting"
    assert len(path) > 3
    assert max(abs(b - a) for a, b in pairwise(path)) <= 4
    jump = {"revision": api.state["revision"], "action": {"x": 0}}
    assert api.post("propose", **jump).json["kind"] == "safety"
    assert api.ok("propose", **jump, confirm=True)["question"]["stage"] == "ready"


def test_auto_releases_each_action_and_records_what_really_ran(serving, study):
    api = serving(study, auto=True)
    release = api.robot.next(5)
    assert api.robot.next(0) == release
    api.robot.ran(release, {"length": 0.1234})
    assert api.robot.next(0) is None
    api.answer()
    api.robot.failed(api.robot.next(5), "fell")
    assert api.robot.next(5)["trial"] == 3
    first, second, _ = study.trials
    assert (first.action["length"], second.failed, second.notes) == (0.1234, True, ("fell",))


def test_values_reach_the_hook_as_data(serving, make_study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    awkward = "$(touch made); `touch made` 'a' \"b\""
    api = serving(make_study(polar.Choice("mode", [awkward])), hook=shell("cat > got", runs_trial=True))
    api.ok("send", **api.turn)
    assert settled(api)["question"]["stage"] == "answer"
    assert json.loads((tmp_path / "got").read_text())["action"] == {"mode": awkward}
    assert not (tmp_path / "made").exists()


def test_a_failing_hook_shows_its_output_and_waits_for_the_operator(serving, study, tmp_path):
    hook = shell(
        'echo try >> "$0"; test $(wc -l < "$0") = 2 || { echo no link >&2; exit 3; }', tmp_path / "tries"
    )
    api = serving(study, hook=hook, auto=True)
    state = settled(api)
    cause = "The hook failed with exit code 3."
    assert state["robot"]["trouble"] == {"cause": cause, "output": "no link\n", "trial": 1}
    assert (api.robot.next(0.3), study.answers) == (None, [])
    api.ok("send", **api.turn, sent=1)
    state = settled(api)
    assert (state["robot"]["trouble"], state["question"]["stage"]) == (None, "sent")


def test_a_slow_hook_blocks_the_next_send_and_is_stopped(serving, study):
    api = serving(study, hook=shell("echo $$; exec sleep 60", timeout=1.5))
    api.ok("send", **api.turn)
    api.ok("skip", question=api.question["id"])
    assert "still running" in api.post("send", **api.turn).json["error"]
    trouble = settled(api)["robot"]["trouble"]
    assert "1.5 s" in trouble["cause"]
    assert (trouble["trial"], api.turn["trial"]) == (1, 2)
    with pytest.raises(ProcessLookupError):
        os.kill(int(trouble["output"]), 0)


def test_a_file_that_cannot_be_written_stops_the_release(serving, study, tmp_path):
    folder = tmp_path / "robot"
    folder.mkdir()
    api = serving(study, files=[RobotFile(folder / "a.yaml")], hook=shell('touch "$0"', tmp_path / "ran"))
    folder.rmdir()
    assert "a.yaml" in api.ok("send", **api.turn)["robot"]["trouble"]["output"]
    assert (api.robot.next(0), (tmp_path / "ran").exists()) == (None, False)
