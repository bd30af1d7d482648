import re

import pytest

import polar
from polar.formats.settings import create_study, read_settings, revise_study

CLEAN = """labels = ["très mal", "bien"]
strategy = "random"
seed = 1
start = { Roll = 6.5 }

[[parameter]]
name = "Roll"
low = 5.5
high = 9.5
max_change = 1
unit = "°"
"""
EXPECTED = polar.Settings(
    polar.Space([polar.Real("Roll", 5.5, 9.5, unit="°", max_change=1)]),
    labels=["très mal", "bien"], strategy="random", seed=1, start={"Roll": 6.5},
)  # fmt: skip


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "s.toml").write_bytes(text.encode(encoding))
        return tmp_path / "s.toml"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_editor_gives_the_same_settings(saved, encoding, line_end):
    assert read_settings(saved(CLEAN.replace("\n", line_end), encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("parameter", "Parameter"), ("low", "  LOW  "), ("max_change", '" Max Change"'),
        ("max_change", "max-change"), ("random", "Random"),
    ],
)  # fmt: skip
def test_letter_case_and_spaces_do_not_matter(saved, old, new):
    assert read_settings(saved(CLEAN.replace(old, new))) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "\nnew = 2", "'new' is written below a [[parameter]] table"),
        (CLEAN + "[model]\nconstraints = []", "'constraints' is written below a [model] table"),
        (CLEAN + "Low = 5", "'low' is given twice"),
        (CLEAN.replace("5.5", "5,5"), "line 8, column 8): low = 5,5"),
        (CLEAN.replace("labels", "lables"), "did you mean 'labels'"),
        (CLEAN.replace("high", "hihg"), "parameter 'Roll': unknown key 'hihg'; did you mean 'high'"),
        (CLEAN.replace("5.5", "nan"), "low should be a finite number"),
        (CLEAN.replace("[[parameter]]", "[parameter]"), "in a [[parameter]] table"),
        ("earlier = 'a.polar'\n" + CLEAN, "earlier should be a list"),
        ("", "describe each parameter"),
        ("\0\0", "not a text file"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[-25:].replace("\0", ""),
)
def test_mistakes_name_the_cause(saved, text, message):
    with pytest.raises(polar.PolarError, match=re.escape(message)):
        read_settings(saved(text))


def test_earlier_studies_are_found_beside_the_settings(saved, tmp_path):
    polar.Study(EXPECTED.space, path=tmp_path / "first.polar")
    study = create_study(None, saved('earlier = ["first.polar"]\n' + CLEAN), [tmp_path / "first.polar"])
    assert [person["name"] for person in study.events[0].data["earlier"]] == ["first"]


def test_revising_takes_the_space_and_start_and_refuses_the_rest(saved):
    study = create_study(None, saved(CLEAN))
    revise_study(study, saved(CLEAN.replace("9.5", "12").replace("6.5", "11").replace("seed = 1", "")))
    assert (study.space["Roll"].high, study.settings.start, study.settings.seed) == (12, {"Roll": 11}, 1)
    with pytest.raises(polar.SettingsError, match="strategy differs"):
        revise_study(study, saved(CLEAN.replace("random", "map")))


def test_revising_refuses_earlier_people_that_it_would_ignore(saved, tmp_path):
    create_study(tmp_path / "a.polar", saved(CLEAN))
    study = create_study(None, saved('earlier = ["a.polar"]\n' + CLEAN))
    revise_study(study, tmp_path / "s.toml")
    with pytest.raises(polar.SettingsError, match="earlier differs"):
        revise_study(study, saved('earlier = ["a.polar", "b.polar"]\n' + CLEAN))
