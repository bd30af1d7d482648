import csv
import itertools
import json
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import loadmat

import polar
from polar import Failure, Preference, Ranking, Rating, Suggestion, Tie
from polar.formats.atomic import replacing

SUFFIXES = [".csv", ".xlsx", ".json", ".mat"]
LABELS = ["--", "=1+1", "'+1", "@très bien"]
NOTES = ("=HYPERLINK(A1)", 'a "b";=1+1\nc _x0041_ \x07 歩🙂')
SPACE = polar.Space(
    [
        polar.Real("-x", -1, 1, unit="N/(m s)"),
        polar.Integer("note", 0, 10, step=2),
        polar.Choice("kind", ["=A1", "A", "a", 3, "n/a"]),
        polar.Choice("on", [True, False]),
    ]
)
VALUES = [
    (0.1 + 0.2, 0, "=A1", True),
    (-1.0, 3, "A", False),
    (1e-7, 10, 3, True),
    (0.5, 4, "n/a", False),
    (1.0, 2, "a", True),
]
A, B, C, D, E = (dict(zip(SPACE.names, values, strict=True)) for values in VALUES)
ANSWERS = [
    *(Rating(action, label) for action, label in zip([A, B, C, A], LABELS, strict=True)),
    *(
        Preference(A, B),
        Preference(C, A, strong=True),
        Tie(B, C),
        Suggestion(E, B),
        Ranking([C, A, B]),
        Failure(D),
    ),
]


def blank(**options):
    return polar.Study(SPACE, labels=LABELS, **options)


@pytest.fixture(scope="module")
def full():
    study = blank(seed=0)
    study.tell(*ANSWERS, Preference(B, C))
    study.strike(Preference(B, C))
    study.tell(Tie(A, B))
    study.undo()
    for note in NOTES:
        study.note(note, trial=2)
    return study


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_export_imports_with_the_same_answers_trials_and_posterior(full, tmp_path, suffix):
    path, copy = tmp_path / f"out{suffix}", blank(seed=1)
    full.export(path)
    copy.import_table(path)
    assert copy.answers == ANSWERS
    assert [(t.action, t.notes, t.failed) for t in copy.trials] == [
        *((A, (), False), (B, NOTES, False), (C, (), False), (D, (), True))
    ]
    for moment in ("mean", "std"):
        ours, theirs = (getattr(study.predict([A, B, C, D, E]), moment) for study in (full, copy))
        np.testing.assert_allclose(ours, theirs, atol=0.01)
    with pytest.raises(polar.StateError, match="already has most"):
        full.import_table(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_validation_stays_out_of_the_fit(study, space, tmp_path, suffix):
    for label in ("ok", "bad", "très bien"):
        study.tell(Rating(study.ask().actions[0], label))
    study.validate(1)
    study.tell(Rating(study.ask().actions[0], "very bad"))
    study.ask()
    study.export(tmp_path / f"out{suffix}")
    copy = polar.Study(space, labels=study.settings.labels)
    told = copy.import_table(tmp_path / f"out{suffix}")
    assert [answer.label for answer in copy.answers] == ["ok", "bad", "très bien"]
    assert len(copy.trials) == 3
    assert told.remarks == ["Answers given in validation are never fitted, so these are left out: 1."]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_study_without_answers_or_anything_left_exports(tmp_path, suffix):
    study, path = polar.Study(polar.Space([polar.Choice("x", ["only"])])), tmp_path / f"out{suffix}"
    study.export(path)
    with pytest.raises(polar.FileError, match="holds no trials or answers"):
        study.import_table(path)
    study.tell(Failure({"x": "only"}))
    study.export(path)
    assert polar.Study(study.space).import_table(path).answers == {"failure": 1}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_answers_from_before_the_bounds_were_narrowed_import_under_the_new_ones(tmp_path, suffix):
    wide, narrow = (polar.Space([polar.Real("x", 0, high)]) for high in (2, 1))
    study, path = polar.Study(wide), tmp_path / f"out{suffix}"
    told = [Preference({"x": 1.125}, {"x": 0.5}), Suggestion({"x": 1.75}, {"x": 0.5})]
    study.tell(*told)
    study.export(path)
    with pytest.raises(polar.FileError, match="outside its bounds"):
        polar.Study(narrow).import_table(path)
    study.revise(narrow)
    study.export(path)
    remarks = polar.Study(narrow, path=tmp_path / "copy.polar").import_table(path).remarks
    assert remarks == ["Trials outside the bounds are kept as they are: 1."]
    copy = polar.Study.open(tmp_path / "copy.polar")
    assert copy.answers == told
    assert copy.predict({"x": 0.9}).mean == pytest.approx(study.predict({"x": 0.9}).mean, abs=0.01)
    copy.strike(told[0])
    with pytest.raises(polar.AnswerError, match="outside its bounds"):
        copy.tell(Failure({"x": 1.5}))


def test_trials_without_answers_do_not_count_as_answers(monkeypatch):
    monkeypatch.setattr(polar.limits, "ANSWERS", 1)
    study = blank()
    study.add([polar.Entry(action) for action in (A, B, C)] + [polar.Entry(D, [Failure(D)])])
    assert len(study.trials) == 4
    with pytest.raises(polar.LimitError):
        study.add([polar.Entry(E, [Failure(E)])])


def test_an_export_holds_one_moment_while_another_program_writes(tmp_path, monkeypatch):
    study = blank(path=tmp_path / "shared.polar")
    other, best = polar.Study.open(study.path), study.best
    other.tell(Preference(A, B))
    monkeypatch.setattr(study, "best", lambda: other.tell(Preference(B, C)) or best())
    study.export(tmp_path / "out.json")
    written = json.loads((tmp_path / "out.json").read_bytes())
    assert (len(written["answers"]), len(written["events"]), len(study.answers)) == (1, 2, 2)


WORDS = st.text("aA -_=+@'\",;\t.1é()", min_size=1, max_size=4).map(str.strip).filter(bool)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(WORDS, min_size=2, max_size=2, unique=True), st.floats(0, 2000), st.sampled_from(SUFFIXES[:2])
)
def test_any_words_and_numbers_survive_a_table(tmp_path_factory, words, number, suffix):
    space = polar.Space([polar.Real(words[0], 0, 2000), polar.Choice(words[1], words)])
    study, copy = (polar.Study(space, labels=words) for _ in range(2))
    study.tell(*(Rating({words[0]: number, words[1]: word}, word) for word in words))
    path = tmp_path_factory.mktemp("words") / f"out{suffix}"
    study.export(path)
    copy.import_table(path)
    assert copy.answers == study.answers


def test_no_text_is_a_formula(full, tmp_path):
    full.export(tmp_path / "out.csv")
    full.export(tmp_path / "out.xlsx")
    rows = read_csv(tmp_path / "out.csv")
    assert {cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))} == {"-1.0"}
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if cell.value in [*LABELS, NOTES[0], "=A1"]} == {"s"}
    assert set(LABELS) <= {cell.value for cell in cells}


def test_a_sorted_export_has_the_same_answers_and_a_cut_one_is_refused(full, tmp_path):
    path, copy = tmp_path / "out.csv", blank()
    full.export(path)
    header, *rows = read_csv(path)

    def rewrite(kept):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *kept])

    rewrite(row for row in rows if row[3] != "loser")
    with pytest.raises(polar.FileError, match="needs one row for each of winner, loser"):
        copy.import_table(path)
    rewrite(sorted(rows, key=lambda row: row[3], reverse=True))
    copy.import_table(path)
    assert set(copy.answers) == set(ANSWERS)


def test_json_keeps_what_was_struck_out_or_undone(full, tmp_path):
    full.export(tmp_path / "out.json")
    content = json.loads((tmp_path / "out.json").read_bytes())
    assert [(one["kind"], one["state"]) for one in content["other_answers"]] == [
        ("preference", "struck"),
        ("tie", "undone"),
    ]
    assert polar.Settings.from_dict(content["settings"]) == full.settings
    assert content["best"] == full.best()


def test_other_settings_are_pointed_out_and_another_unit_is_refused(full, tmp_path):
    full.export(tmp_path / "out.json")
    assert (
        "other settings (strategy)" in blank(strategy="roial").import_table(tmp_path / "out.json").remarks[0]
    )
    other = polar.Space([polar.Real("-x", -1, 1, unit="kg"), *SPACE.parameters[1:]])
    with pytest.raises(polar.FileError, match="in kg in this study"):
        polar.Study(other, labels=LABELS).import_table(tmp_path / "out.json")


def test_matlab_matrices_count_from_one(full, tmp_path):
    full.export(tmp_path / "out.mat")
    found = loadmat(tmp_path / "out.mat")
    assert found["actions"][1].tolist() == [-1, 3, 2, 2]
    expected = {
        "preferences": [[1, 2], [3, 1]],
        "strong": [[0], [1]],
        "ties": [[2, 3]],
        "suggestions": [[5, 2]],
        "ratings": [[1, 1], [2, 2], [3, 3], [1, 4]],
        "failures": [[4]],
    }
    assert {name: found[name].tolist() for name in expected} == expected
    assert found["rankings"][0, 0].tolist() == [[3, 1, 2]]


@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
def test_octave_loads_the_mat_file(full, tmp_path):
    full.export(tmp_path / "out.mat")
    script = "load out.mat; printf('%s|%g|%s', labels{4}, actions(failures, 1), jsondecode(json).format)"
    run = subprocess.run(
        ["octave", "--norc", "--eval", script], cwd=tmp_path, capture_output=True, check=True
    )
    assert run.stdout.decode() == "@très bien|0.5|polar-export-1"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_landscape_holds_the_predictions_on_the_grid(full, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("polar.formats.landscape._PIECE", 7)
    path = tmp_path / f"out{suffix}"
    full.export(path, landscape={"-x": np.array([0.5, -0.123]), "kind": "n/a"})
    grid = itertools.product([0.5, -0.123], range(0, 11, 2), ["n/a"], [True, False])
    actions = [dict(zip(SPACE.names, values, strict=True)) for values in grid]
    if suffix in (".csv", ".xlsx"):
        header, *rows = read_csv(path) if suffix == ".csv" else openpyxl.load_workbook(path).active.values
        found = dict(zip(header, zip(*rows, strict=True), strict=True))
        assert [int(value) for value in found["note"]] == [action["note"] for action in actions]
        with pytest.raises(polar.FileError, match="no column is called rating"):
            blank().import_table(path)
    else:
        found = loadmat(path) if suffix == ".mat" else json.loads(path.read_bytes())
        assert np.shape(found["utility"]) == (2, 6, 1, 2)
    np.testing.assert_allclose(
        np.array(found["utility"], float).ravel(), full.predict(actions).mean, atol=1e-9
    )
    np.testing.assert_allclose(np.array(found["utility_std"], float).ravel(), full.predict(actions).std)
    assert [str(one) in ("True", "1") for one in np.ravel(found["permitted"])] == [
        one != D for one in actions
    ]


def test_a_grid_that_is_too_large_is_refused(tmp_path):
    study = polar.Study(polar.Space([polar.Real(f"x{i}", 0, 1, step=1e-9) for i in range(30)]))
    with pytest.raises(polar.LimitError, match="fewer values"):
        study.export(tmp_path / "out.csv", landscape=True)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".polar"])
@pytest.mark.parametrize("landscape", [False, True])
def test_an_export_never_replaces_a_study_file(full, tmp_path, suffix, landscape):
    path, link = tmp_path / f"study{suffix}", tmp_path / "link.csv"
    blank(path=path).close()
    link.symlink_to(path)
    before = path.read_bytes()
    for target in (path, link):
        with pytest.raises(polar.FileError):
            full.export(target, landscape=landscape)
    assert path.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_no_draft(saved):
    path = saved("old")

    def fill_the_disk():
        with replacing(path) as file:
            file.write(b"new")
            raise OSError(28, "No space left on device")

    with pytest.raises(polar.FileError, match="No space left"):
        fill_the_disk()
    assert [(one.name, one.read_text()) for one in path.parent.iterdir()] == [("log.csv", "old")]
