"""Who is let in, and what the participant can learn."""

import base64
import json
import re

import pytest

import polar
from polar import limits
from polar.web.access import Access, Tokens

PICTURE = {"media_type": "image/png", "content": base64.b64encode(b"picture").decode()}


def test_other_hosts_sites_and_content_types_are_refused(api, study):
    body = json.dumps(api.turn)
    for headers, status in [
        ({"Host": f"rebound.example:{api.port}"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": f"http://127.0.0.1:{api.port + 1}"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
    ]:
        assert api.request("POST", "/api/send", body, headers).status == status, headers
    assert study.trials[0].sent == 0
    assert api.request("POST", "/api/send", body, {"Origin": api.url}).status == 200
    assert [api.request("GET", path).status for path in ("/", "/participant", "/openapi.json")] == [200] * 3


def test_beyond_loopback_addresses_and_the_given_name_pass():
    access = Access("lab.example", Tokens())
    names = ("192.0.2.7", "::1", "lab.example", "other.example")
    assert [access.answers_to(name) for name in names] == [True, True, True, False]


def test_beyond_loopback_every_route_needs_the_right_token(serving, study):
    api = serving(study, host="0.0.0.0")
    participant, reached = api.bearing(api.server.tokens.participant), set()
    for template, methods in api.request("GET", "/openapi.json").json["paths"].items():
        (method,), path = methods, re.sub(r"\{\w+\}", "1", template)
        for token in (None, "wrong", "é"):
            assert api.bearing(token).request(method.upper(), path, "{}").status == 401
        if participant.request(method.upper(), path, "{}").status != 403:
            reached.add(path)
    assert reached == {f"/api/participant/{end}" for end in ("state", "answer", "media/1")}
    assert api.get("state").status == 200


@pytest.mark.parametrize("keep_open", [False, True])
def test_the_participant_sees_the_same_whatever_the_actions_are(serving, make_study, keep_open):
    """Two studies with other values, options and favourites look alike, refusals included."""

    def seen(low, options):
        space = polar.Integer("x", low, low + 9), polar.Choice("mode", options)
        study = make_study(
            *space, path=None, start={"x": low + (9 if low else 4), "mode": options[0]}, seed=low
        )
        api, replies = serving(study), []
        for trial in range(1, 5):
            if trial == 3:
                api.ok("validate", revision=api.state["revision"], count=1)
            replies.append(api.get("participant/state").json)
            asked = api.run()["question"]
            replies.append(api.get("participant/state").json)
            more = {"kind": "suggestion", "trial": 1, "parameter": "x", "direction": "more"}
            probe = {"kind": "suggestion", "trial": trial, "better": {"x": 4}}
            answers = [{"kind": "rating", "trial": trial, "label": "ok"}, *([more] if trial == 1 else [])]
            for body in ([probe], answers, answers):
                kept = keep_open and trial == 1
                replies.append(
                    api.post("participant/answer", question=asked, answers=body, keep_open=kept).json
                )
        return re.sub(r'"(version|study)": [^,]+', "", json.dumps(replies)), study

    (one, _), (other, at_bound) = seen(0, ["walk", "trot"]), seen(500, ["hop", "skip", "jump"])
    assert one == other
    assert "upper bound" in at_bound.trials[0].notes[0]


def test_the_participant_gets_only_the_pictures_of_the_question(api):
    for trial in (1, 2, 3):
        api.ok("media", trial=trial, **PICTURE)
        assert api.get(f"participant/media/{trial}").status == 404
        api.run()
        shown = [n for n in range(1, 5) if api.get(f"participant/media/{n}").content == b"picture"]
        assert shown == [1, 2, 3][max(trial - 2, 0) : trial]
        api.answer()


def test_media_cannot_be_a_page(api, study):
    assert api.post("media", trial=1, **PICTURE | {"media_type": "image/svg+xml"}).status == 422
    assert api.post("media", trial=1, **PICTURE | {"content": "not Base64!"}).status == 422
    study.attach(1, b"<h1>", "text/html")
    headers = api.get("media/1").headers
    assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == (
        "application/octet-stream",
        "nosniff",
    )


@pytest.mark.parametrize(
    ("path", "size"), [("note", limits.REQUEST_BYTES + 1), ("media", 2 * limits.MEDIA_BYTES)]
)
def test_a_large_body_is_refused_before_it_is_sent(api, path, size):
    assert api.request("POST", f"/api/{path}", None, {"Content-Length": str(size)}).status == 413


def test_a_large_body_of_unstated_length_is_refused(api):
    assert api.request("POST", "/api/note", iter([b" " * limits.REQUEST_BYTES, b"{}"])).status == 413


def test_no_request_names_a_file(serving, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.polar").write_text("precious")
    api, settings = serving(None), {"parameter": [{"name": "x", "low": 0, "high": 1}]}
    for path in ("/static/../app.py", "/static/%2e%2e/app.py", "/api/media/..%2Ftaken.polar"):
        assert api.request("GET", path).status in (404, 422)
    for name in ("../up", "a/b", "a\\b", ".hidden", ""):
        assert api.post("study", name=name, settings=settings).status == 422
    for key in ("earlier", "path", "hook"):
        assert api.post("study", name="new", settings=settings | {key: ["taken.polar"]}).status == 422
    assert api.post("study", name="taken", settings=settings).status == 409
    assert api.ok("study", name="new", settings=settings)["question"]["stage"] == "ready"
    assert api.post("study", name="second", settings=settings).status == 409
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.polar", "taken.polar"]
    assert (tmp_path / "taken.polar").read_text() == "precious"


def test_tokens_are_kept_privately_until_renewed(tmp_path):
    path = tmp_path / "tokens" / "study.json"
    first = Tokens.kept(path)
    assert Tokens.kept(path) == first != Tokens.kept(path, renew=True)
    assert path.stat().st_mode & 0o077 == path.parent.stat().st_mode & 0o077 == 0
