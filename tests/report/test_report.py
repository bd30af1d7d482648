import json
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import polar
from polar.cli import main
from polar.report.html import render

MARKUP = "<script>alert(1)</script>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.words = set(), [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.words.append(data)


@pytest.fixture(scope="module")
def study(tmp_path_factory, judged):
    space = polar.Space([polar.Real("a", 0, 1, step=0.1, unit="m"), polar.Choice(MARKUP, ["x", "<i>&"])])
    path = tmp_path_factory.mktemp("report") / "s.polar"
    study = judged(space, 6, lambda action: -((action["a"] - 0.3) ** 2), path=path, model={"jitter": 0.00123})
    study.note(MARKUP, trial=2)
    study.strike(1)
    study.validate(2)
    best = study.best()
    for _ in range(4):
        question = study.ask()
        pair = sorted([*question.actions, *question.remembered], key=lambda action: action != best)
        study.tell(polar.Rating(question.actions[0], "ok"), *([polar.Preference(*pair)] if pair[1:] else []))
    yield study
    study.close()


@pytest.fixture(scope="module")
def page(study):
    revision = study.revision
    path = study.report(study.path.with_name("page.html"))
    assert study.revision == revision
    return Page(path.read_text(encoding="utf-8"))


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code, *capsys.readouterr()


def test_the_report_holds_its_pictures_and_loads_nothing(page):
    pictures = [link for link in page.links if not link.startswith("#")]
    assert len(pictures) == 8
    for picture in pictures:
        assert ElementTree.fromstring(
            b64decode(picture.removeprefix("data:image/svg+xml;base64,"))
        ).tag.endswith("svg")


def test_peoples_text_stays_text(page):
    assert MARKUP in page.text
    assert not page.tags & {"script", "i", "link"}


def test_the_report_says_what_a_paper_needs(page, study):
    for expected in (
        f"a {study.best()['a']:g} m",
        "all rivals 2 0 0 16% to 100%",  # 0.025 ** (1 / 2) is 0.158
        "seed 0",
        f"made the study {polar.__version__}",
        "jitter 0.00123 set",
        "signal_variance",
        "neither it nor any later answer",
        "struck",
    ):
        assert expected in page.text


def test_a_study_with_no_answers_or_only_failures_has_a_report():
    study = polar.Study(polar.Space([polar.Choice("mode", ["walk", "trot"])]))
    assert "No answers to predict yet" in render(study)
    study.tell(polar.Failure({"mode": "walk"}), polar.Failure({"mode": "trot"}))
    assert "No action is left to recommend" in render(study)


def test_jupyter_shows_the_best_action_and_the_effects(study):
    summary = Page(study._repr_html_())
    assert f"a {study.best()['a']:g} m" in summary.text
    assert summary.tags & {"img", "script", "style"} == {"img"}


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF"), ("a.gif", b"GIF89")]
)
def test_plot_writes_the_format_of_the_ending(study, tmp_path, capsys, name, start):
    assert run(capsys, "plot", study.path, "--out", tmp_path / name, "--parameter", "a", "--dpi", 40)[0] == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_plot_fills_a_folder(study, tmp_path, capsys):
    folder = tmp_path / "new" / "figures"
    options = "--out", folder, "--format", "svg", "--average", "--with", study.path, "--json"
    _, out, _ = run(capsys, "plot", study.path, "landscape", "people", *options)
    assert json.loads(out)["files"] == [str(folder / "landscape.svg"), str(folder / "people.svg")]
    assert "relative to the average" in (folder / "landscape.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["efects"], "did you mean 'effects'"),
        (["--out", "a.bmp"], ".bmp"),
        (["effects", "prior", "--out", "a.png"], "give a folder"),
        (["animation", "--out", "a.png"], ".gif"),
        (["people"], "--with"),
        (["--format", "tiff"], "format"),
        (["ratings", "effects", "--parameter", "speed", "--out", "figures"], "speed"),
    ],
)
def test_plot_refuses_clearly_and_writes_nothing(study, tmp_path, capsys, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    code, _, error = run(capsys, "plot", study.path, *arguments)
    assert (code, list(tmp_path.iterdir())) == (1, [])
    assert cause in error


def test_a_report_never_replaces_the_study(study, capsys):
    before = study.path.read_bytes()
    code, _, error = run(capsys, "report", study.path, "--out", study.path)
    assert (code, study.path.read_bytes()) == (1, before)
    assert "should end in .html" in error
    study.backup(copy := study.path.with_name("copy.html"))
    assert "study file" in run(capsys, "report", study.path, "--out", copy)[2]


def test_answers_come_before_the_values_that_may_run_off_the_page(page):
    assert "Time (UTC) Answers and notes a (m)" in page.text
