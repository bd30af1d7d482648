"""Both pages in Chromium."""

import json
import re
from base64 import b64encode
from urllib.parse import urlsplit

from playwright.sync_api import expect

import polar
from polar import Failure, Preference, Rating, Suggestion, Tie
from polar.web.demo import swatch
from polar.web.hook import Hook


def press(page, name, **options):
    page.get_by_role("button", name=name, exact=True).first.click(**options)


def key(page, shortcut):
    """Presses a key, once the page offers it and is not waiting for the server."""
    page.locator(f'body:not([aria-busy]) button[aria-keyshortcuts="{shortcut}"]:enabled').wait_for()
    page.keyboard.press(shortcut if shortcut.startswith(("Control", "Shift")) else shortcut.lower())


def shows(page, text, within="main:visible"):
    expect(page.locator(within)).to_contain_text(text)


def run_trial(operator, number):
    expect(operator.locator("#trial h2")).to_have_text(f"Trial {number}")
    key(operator, "Control+Enter")
    shows(operator, "It ran")
    key(operator, "R")
    expect(operator.locator("[aria-current=step]")).to_have_text("Answer")


def test_a_whole_study_through_both_pages_survives_a_kill(command, visit, make_study, tmp_path):
    study, file = make_study(start={"length": 0.141, "cadence": 7078}), tmp_path / "action.json"
    arguments = ["serve", study.path, "--tokens", "--write", file, "--port"]
    server = command(*arguments, 0)
    operator, participant = visit(server.operator_link), visit(server.participant_link, 360, 740)

    shows(operator, "0.141 m")
    shows(participant, "Please wait")
    operator.reload()
    shows(operator, "Send to robot")
    assert not file.exists()
    press(operator, "Send to robot", click_count=2, delay=100)  # "It ran" appears under the second click
    shows(participant, "Trial 1 is running")
    assert (study.trials[0].sent, study.trials[0].ran) == (1, False)
    server.robot.ran(server.robot.next(5))
    press(participant, "ok")
    press(participant, "more length")
    shows(participant, "Thank you")
    assert json.loads(file.read_text())["trial"] == 1

    run_trial(operator, 2)
    shows(participant, "Was this one better than the one before?")
    press(participant, "Better", click_count=2, delay=100)  # a rating appears under the second click
    participant.reload()
    shows(participant, "How was this one?")
    shows(operator, "This one was better than the one before.")

    server.process.kill()
    for page in (operator, participant):
        shows(page, "Connection lost", "#connection")
    press(participant, "good")
    shows(participant, "cannot be reached", "#toast")
    file.unlink()
    server = command(*arguments, server.port)
    for page in (operator, participant):
        expect(page.locator("#connection")).to_be_hidden()
    press(participant, "good")
    press(participant, "No change")
    shows(operator, "Send to robot")
    assert (file.exists(), server.robot.next(0)) == (False, None)

    a, b = (trial.action for trial in study.trials[:2])
    assert study.answers == [
        Rating(a, "ok"),
        Suggestion(a | {"length": 0.151}, a),
        Preference(b, a),
        Rating(b, "good"),
    ]
    shows(operator, "2 trials, 4 answers", "#best")
    expect(operator.get_by_alt_text("Effects plot")).to_be_visible()
    press(operator, "Download")
    with operator.expect_download(timeout=120_000) as download:
        press(operator, "Report .html")
    assert download.value.suggested_filename == "subject.html"
    assert "cadence" in download.value.path().read_text(encoding="utf-8")


def test_the_operator_needs_only_a_keyboard(serving, visit, make_study):
    study = make_study(start={"length": 0.101, "cadence": 7064})
    page = visit(serving(study).url)
    run_trial(page, 1)
    key(page, "1")
    shows(page, "was rated bad", "#trial")
    key(page, "U")
    shows(page, "Brought back by undo")
    key(page, "3")
    shows(page, "was rated good", "#trial")
    key(page, "N")
    page.keyboard.type("fast, surely unsafe\n")  # its letters are shortcuts elsewhere
    shows(page, "fast, surely unsafe", "#history")
    key(page, "D")

    shows(page, "Send to robot")
    key(page, "A")
    page.keyboard.type("0.141")
    page.keyboard.press("Tab")
    page.keyboard.type("7078\n")
    shows(page, "Your own action", "#trial")
    run_trial(page, 2)
    key(page, "3")
    shows(page, "felt the same", "#trial")
    key(page, "2")
    key(page, "Shift+2")
    shows(page, "Trial 3", "#trial h2")
    key(page, "S")
    shows(page, "Trial 4", "#trial h2")
    key(page, "F")
    shows(page, "Trial 4 failed", "#history")
    page.get_by_label("Amend: trial 2 was rated ok").press("Enter")
    page.keyboard.press("Enter")
    shows(page, "Trial 2 was rated bad", "#history")

    a, b, _, d = (trial.action for trial in study.trials[:4])
    assert b == {"length": 0.141, "cadence": 7078}
    assert study.answers == [
        Rating(a, "good"),
        Tie(a, b),
        Rating(b, "bad"),
        Suggestion(b | {"cadence": 7076}, b),
        Failure(d),
    ]
    key(page, "V")
    page.keyboard.type("1\n")
    shows(page, "2 trials to go", "#validation")


def test_the_form_makes_a_study_whose_words_stay_text(serving, visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    markup = "<img src=x id=made>" + "long" * 12
    api = serving(None, hook=Hook(f"sh -c 'echo \"{markup}\"; exit 1'"))
    page, participant = visit(api.url, 360, 740), visit(f"{api.url}/participant", 360, 740)
    typed = {
        "Name": "first try",
        "Low": "5",
        "High": "2",
        "Unit": "<b>",
        "Labels for ratings": f"{markup}, fine",
    }
    for label, text in typed.items():
        page.get_by_label(label).first.fill(text)
    page.get_by_role("textbox", name="Parameter").first.fill(markup)
    press(page, "Create study")
    shows(page, "must be below high")
    page.get_by_label("High").fill("9")
    press(page, "Create study")

    press(page, "Send to robot")
    shows(page, markup, "#trial pre")
    press(page, "It ran anyway")
    api.ok("note", trial=1, text=markup)
    shows(page, markup, ".note")
    shows(participant, markup)
    for one in (page, participant):
        assert one.locator("#made").count() == 0
        assert one.evaluate("document.documentElement.scrollWidth") == 360
    assert polar.Study.open("first try.polar").space == polar.Space([polar.Real(markup, 5, 9, unit="<b>")])


def test_a_ranking_by_touch_ignores_a_double_tap(serving, visit, make_study, tmp_path):
    study = make_study(new=3, labels=None)
    api = serving(study)
    (tmp_path / "red.png").write_bytes(swatch({"red": 255, "green": 0, "blue": 0}))
    operator, page = visit(api.url), visit(f"{api.url}/participant", 360, 740, has_touch=True)
    press(operator, "Picture of trial 2")
    operator.get_by_label("Image or video").set_input_files(tmp_path / "red.png")
    press(operator, "Attach")
    for _ in range(3):
        api.run()
    expect(page.get_by_alt_text("Trial 2")).to_have_js_property("naturalWidth", 600)
    box = page.get_by_role("button", name="Trial 3").bounding_box()
    for _ in range(2):  # a second tap on a ranked trial would take it back
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    for name in ("Trial 1", "Trial 2"):
        page.get_by_role("button", name=name).tap()
    shows(page, "No change")
    a, b, c = study.question.actions
    assert study.answers == [polar.Ranking([c, a, b])]


def test_the_colour_demo(command, visit):
    server = command("demo", "--serve", "--port", 0)
    page = visit(server.operator_link)
    shows(page, "Which one was better?")
    first, second = (page.get_by_alt_text(f"Trial {number}") for number in (1, 2))
    expect(second).to_have_js_property("naturalWidth", 600)
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    second.click()
    shows(page, "Trial 2 was better than trial 1", "#history")
    expect(page.get_by_alt_text("The best action")).to_have_js_property("naturalWidth", 600)
    server.process.terminate()
    assert server.process.wait(30) == 0


def test_without_tokens_the_participant_s_page_still_fetches_only_its_own_view(api, visit):
    page, fetched = visit(f"{api.url}/participant"), set()
    page.on("request", lambda request: fetched.add(urlsplit(request.url).path))
    page.reload()
    turn = {"question": api.question["id"], "trial": 1}
    api.ok("media", trial=1, media_type="image/png", content=b64encode(b"picture").decode())
    api.ok("ran", **turn)
    press(page, "ok")
    press(page, "No change")
    shows(page, "Thank you")
    own = {f"/api/participant/{end}" for end in ("state", "answer", "media/1")}
    assert {path for path in fetched if path.startswith("/api/")} == own


def test_long_names_units_and_options_stay_readable(serving, visit, make_study):
    study = make_study(
        polar.Real("peak_torque_timing", 0, 100, unit="% of the gait cycle"),
        polar.Real("rate", 1000.1, 1000.4),
        polar.Choice("mode", ["walk", "trot", "stair ascent", "stair descent"]),
        start={"peak_torque_timing": 60.38791, "rate": 1000.2, "mode": "stair ascent"},
    )
    api = serving(study)
    api.run()
    api.answer({"kind": "rating", "trial": 1, "label": "ok"}, keep_open=True)
    laptop, phone = visit(api.url), visit(api.url, 360, 740)

    def measured(page, selector, side):
        page.locator(selector).first.wait_for()
        return [one.bounding_box()[side] for one in page.locator(selector).all()]

    assert min(measured(laptop, ".wishes button", "width")) > 70
    expect(laptop.locator("#best td.spread").nth(1)).to_have_text(re.compile(r"1000\.\d+ to 1000\.\d+"))
    assert min(measured(phone, "#trial tbody th", "width")) > 90
    assert len(set(measured(phone, "#trial td.value", "x"))) == 1
    assert len(set(measured(phone, "#history li > .row button", "y"))) == 1
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
