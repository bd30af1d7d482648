import csv
import zipfile

import openpyxl
import pytest

import polar
from polar import Failure, Preference, Rating, Tie, limits

HEADER = "step_length,kp,mode,rating,preference,failed,note\n"
CLEAN = (
    HEADER
    + """0.12,1250,walk,ok,,no,première
0.135,10.5,trot,very bad,worse,no,"hip, knee"
0.1,100,walk,très bien,much better,no,
0.11,30,walk,bad,same,no,
0.18,2000,trot,,,yes,fell
"""
)
CELLS = list(csv.reader(CLEAN.splitlines()))
A, B, C, D, E = ({"step_length": float(x), "kp": float(kp), "mode": mode} for x, kp, mode, *_ in CELLS[1:])
ANSWERS = [
    *(Rating(A, "ok"), Rating(B, "very bad"), Preference(A, B), Rating(C, "très bien")),
    *(Preference(C, B, strong=True), Rating(D, "bad"), Tie(D, C), Failure(E)),
]
SEMICOLONS = "".join(";".join(row) + "\n" for row in CELLS)
GERMAN = SEMICOLONS.replace(".", ",")


def assert_clean(study):
    assert study.answers == ANSWERS
    assert [trial.action for trial in study.trials] == [A, B, C, D, E]
    assert [trial.notes for trial in study.trials] == [("première",), ("hip, knee",), (), (), ("fell",)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([float(cell) if cell[:1].isdigit() else cell or None for cell in row])
    book.save(path)
    return path


FORMS = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1250", "1.250").replace("2000", "2.000,0"),
    "thousands spaces": GERMAN.replace("1250", "1\u202f250"),
    "thousands commas": CLEAN.replace("1250", '"1,250"'),
    "tabs": SEMICOLONS.replace(";", "\t"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "capitals": CLEAN.replace(HEADER, HEADER.upper())
    .replace("very bad", " Very  Bad")
    .replace("trot", "TROT"),
    "spaces": SEMICOLONS.replace(";", " ; "),
    "separate accents": CLEAN.replace("è", "e\u0300"),
    "unit in brackets": CLEAN.replace("step_length,kp", "Step length [metres],kp (N/m)"),
    "unit as suffix": CLEAN.replace("step_length", "stepLength_m"),
    "unit in a cell": CLEAN.replace("0.12", "0.12 m"),
    "row of units": CLEAN.replace(HEADER, HEADER + "(m),-,,(1-4),,,\n"),
    "row of units and hints": CLEAN.replace(HEADER, HEADER + "m,,,1 to 4,better/worse,,\n"),
    "scale in the header": CLEAN.replace("rating", "Rating (1-4)").replace(",ok", ",3"),
    "title": "sep=;\nSubject 1, day 2\nmode;treadmill\n\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n \n"),
    "extra columns": "".join(f"{i or 'trial'},{line},x{i}\n" for i, line in enumerate(CLEAN.splitlines()))
    + "6,,,",
    "numbered ratings": CLEAN.replace(",ok", ",3").replace("very bad", "1.0"),
    "blanks": CLEAN.replace("ok,,no", "ok,n/a,").replace(",,,yes", ",-,NaN,TRUE"),
    "a note on its own row": CLEAN.replace("yes,fell", "yes\n,,,,,,fell"),
    "repeated header": CLEAN.replace("0.18,", HEADER + "0.18,"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_log_reads_the_same_however_it_is_written(study, saved, form):
    study.import_table(saved(FORMS[form]))
    assert_clean(study)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(study, saved, encoding):
    study.import_table(saved(GERMAN, encoding=encoding))
    assert_clean(study)


@pytest.mark.parametrize("note", ["诚毒奉超", "Зиги", "25 ℃", "é"])
def test_utf_8_is_never_taken_for_a_windows_encoding(study, saved, note):
    study.import_table(saved(f"{HEADER}0.12,1250,walk,ok,,,{note}\n" + "0.12,1250,walk,ok,,,fine\n" * 10))
    assert study.trials[0].notes == (note,)


def test_the_table_is_found_on_a_later_sheet(study, tmp_path):
    shifted = [["Subject 1"], [], *(["", *row] for row in CELLS)]
    study.import_table(workbook(tmp_path / "log.XLSX", about=[["mode", "treadmill"]], trials=shifted))
    assert_clean(study)


def test_two_sheets_of_trials_need_a_choice(study, tmp_path):
    path = workbook(tmp_path / "log.xlsx", monday=CELLS[:2], tuesday=CELLS)
    with pytest.raises(polar.FileError, match="'monday', 'tuesday'; choose one"):
        study.import_table(path)
    study.import_table(path, sheet="Tuesday")
    assert_clean(study)


@pytest.mark.parametrize(("unit", "high", "value"), [("%", 100, 35), ("", 1, 0.35)])
def test_a_cell_formatted_as_a_percentage(tmp_path, unit, high, value):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "assist", 0.35
    book.active["A2"].number_format = "0%"
    book.save(tmp_path / "log.xlsx")
    study = polar.Study(polar.Space([polar.Real("assist", 0, high, unit=unit)]))
    study.import_table(tmp_path / "log.xlsx")
    assert study.trials[0].action == {"assist": value}


def test_a_formula_is_read_as_its_result_and_never_lost_for_having_none(tmp_path):
    rows = [["x", "rating", "note"], ["1", '=IF(A2>1,"ok","")', "=) smooth"], ["2", "=A3", ""]]
    study = polar.Study(polar.Space([polar.Integer("x", 1, 3)]), labels=["bad", "ok"])
    with pytest.raises(polar.PolarError, match="row 2, column 'rating'"):
        study.import_table(workbook(tmp_path / "script.xlsx", log=rows))
    with (
        zipfile.ZipFile(tmp_path / "script.xlsx") as old,
        zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new,
    ):
        for name in old.namelist():  # as a spreadsheet stores the results "" and 2
            part = old.read(name).replace(b'<c r="B2">', b'<c r="B2" t="str">')
            new.writestr(name, part.replace(b"<f>A3</f>", b"<f>A3</f><v>2</v>"))
    study.import_table(tmp_path / "saved.xlsx")
    assert study.answers == [Rating({"x": 2}, "ok")]
    assert study.trials[0].notes == ("=) smooth",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.135", "about 0.135", "row 3, column 'step_length': expected a number in m"),
        ("0.135", "13.5 cm", "row 3, column 'step_length': expected a number in m"),
        ("0.135", "0.2", "row 3, column 'step_length': .* outside its bounds"),
        ("0.135", "", "row 3, column 'step_length': the cell is empty"),
        ("10.5", "NaN", "row 3, column 'kp': expected a number"),
        ("10.5", "10 5", "row 3, column 'kp': expected a number"),
        ("10.5", "1e999", "row 3, column 'kp': .* finite"),
        ("0.135", "0,135", "row 3: it has more cells than the header"),
        ("trot", "trott", "row 3, column 'mode': .* did you mean 'trot'"),
        ("very bad", "0", r"row 3, column 'rating': ratings run from 1 \(very bad\) to 4"),
        ("very bad", "2.5", "row 3, column 'rating': ratings run from 1"),
        ("very bad", "#REF!", "row 3, column 'rating': unknown label"),
        ("worse", "1", "row 3, column 'preference': .* 'better', 'worse', 'same'"),
        ("ok,,", "ok,better,", "row 2, column 'preference': the first trial has no row before"),
        ("yes", "maybe", "row 6, column 'failed': unknown value 'maybe'"),
        ('knee"', "knee", "row 3: check its quotation marks"),
        (
            "step_length",
            "step_length (cm)",
            "row 1, column .* the unit is 'cm', but the study has step_length in m",
        ),
        (HEADER, HEADER + "cm,,,,,,\n", "row 2, column 'step_length': the unit is 'cm'"),
        ("kp", "gain", "row 1: the header has no column for kp; not understood: 'gain'"),
        ("note", "KP", "columns 2 and 7 both hold kp"),
        ("preference", "prefernce", "'prefernce' meant to be 'preference'"),
        ("rating", "Comfort rating", "'Comfort rating' meant to be 'rating'"),
        ("rating", "rating (0-3)", "ratings run from 1 .* to 4"),
        ("rating,preference,failed", "score,verdict,fell", "no column is called rating"),
        (HEADER, "", "found no header"),
        (CLEAN, HEADER, "holds no trials"),
        (CLEAN, "", "is empty"),
    ],
)
def test_a_mistake_is_located_and_nothing_is_stored(study, saved, old, new, message):
    with pytest.raises(polar.FileError, match=message):
        study.import_table(saved(CLEAN.replace(old, new, 1)))
    assert len(study.events) == 1


@pytest.mark.parametrize("name", ["log.xlsx", "log.xls", "log.mat", "log.json", "log.polar"])
def test_a_file_that_is_missing_or_of_another_format(study, saved, tmp_path, name):
    for path in (tmp_path / "nowhere" / name, saved(CLEAN, name)):
        with pytest.raises(polar.FileError, match=name):
            study.import_table(path)


@pytest.mark.parametrize(
    ("limit", "name"), [("IMPORT_ROWS", "a.csv"), ("IMPORT_BYTES", "a.xlsx"), ("IMPORT_BYTES", "a.mat")]
)
def test_limits(study, saved, tmp_path, monkeypatch, limit, name):
    study.import_table(saved(CLEAN))
    study.export(tmp_path / name)
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(polar.LimitError):
        study.import_table(tmp_path / name, again=True)


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.25), (".", 1250)])
def test_a_number_with_two_readings_needs_the_decimal_mark(saved, decimal, value):
    study, path = polar.Study(polar.Space([polar.Real("kp", 1, 2000)])), saved("kp;failed\n1,250;no\n")
    with pytest.raises(polar.FileError, match=r"row 2, column 'kp': '1,250' could be 1\.25 or 1250"):
        study.import_table(path)
    study.import_table(path, decimal=decimal)
    assert study.trials[0].action == {"kp": value}


def test_where_labels_are_numbers_a_number_is_a_name(space, saved):
    study, log = (
        polar.Study(space, labels=["0", "+1", "2"]),
        "step_length,kp,mode,rating\n0.12,1250,walk,{}\n",
    )
    with pytest.raises(polar.FileError, match="unknown label '3'"):
        study.import_table(saved(log.format(3)))
    study.import_table(saved(log.format(1)))
    assert study.answers == [Rating(A, "+1")]


def test_it_says_what_it_understood(study, saved):
    text = FORMS["extra columns"].replace("step_length", "Step length (m)")
    told = study.import_table(saved(text), dry_run=True)
    assert (told.layout, told.trials, told.notes, told.stored) == ("one row per trial", 5, 3, False)
    assert told.answers == {"rating": 4, "preference": 2, "tie": 1, "failure": 1}
    assert (told.columns["Step length (m)"], told.ignored) == ("step_length", ["trial", "x0"])
    assert told.remarks == [
        "Rows with nothing in the columns that are read are left out: 7.",
        "Trials between grid points are kept as they are: 1.",
    ]
    assert not study.trials


def test_a_repeated_action_keeps_its_rating_but_is_not_compared_with_itself(study, saved):
    told = study.import_table(saved(HEADER + "0.12,1250,walk,ok\n0.12,1250,walk,bad,worse\n"))
    assert study.answers == [Rating(A, "ok"), Rating(A, "bad")]
    assert "Row 3 compares an action with itself" in told.remarks[0]


@pytest.mark.parametrize(
    ("one", "other", "form"), [("a", "b", "{}_{}"), ("1", "2", "{} {}"), ("Left", "Right", "{1} {0}")]
)
def test_one_row_per_comparison(study, saved, one, other, form):
    names = [form.format(name, side) for side in (one, other) for name in ("step_length (m)", "kp", "mode")]
    pair = "0.12,1250,walk,0.135,10.5,trot"
    log = f"{','.join(names)},winner,rating_{other}\n{pair},{one},\n{pair},much {other},ok\n{pair},tie,\n"
    study.import_table(saved(log))
    assert study.answers == [Preference(A, B), Rating(B, "ok"), Preference(B, A, strong=True), Tie(A, B)]


def test_winner_and_loser_columns_need_no_outcome(study, saved):
    names = [f"{side}_{name}" for side in ("loser", "winner") for name in ("step_length", "kp", "mode")]
    study.import_table(saved(",".join(names) + "\n0.12,1250,walk,0.135,10.5,trot\n"))
    assert study.answers == [Preference(B, A)]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("x_a,x_b,preference\n1,2,better", "row 2, column 'preference': .* 'a', 'b', 'same'"),
        ("x_a,x_b,preference\n1,2,1", "row 2, column 'preference'"),
        ("x_a,x_b\n1,2", "no column for preference"),
        ("x_a,x_b,preference,failed\n1,2,a,yes", "say which action it is about: failed_a or failed_b"),
    ],
)
def test_an_ambiguous_comparison(saved, log, message):
    with pytest.raises(polar.FileError, match=message):
        polar.Study(polar.Space([polar.Real("x", 0, 5)])).import_table(saved(log))


def test_the_same_rows_in_another_form_are_noticed_until_undone(study, saved, tmp_path):
    study.import_table(saved(CLEAN))
    other = workbook(tmp_path / "copy.xlsx", trials=CELLS)
    with pytest.raises(polar.StateError, match="imported before"):
        study.import_table(other)
    study.undo()
    study.import_table(other)
    assert study.answers == ANSWERS
    study.import_table(other, again=True)
    assert study.answers == ANSWERS * 2


def test_a_log_that_has_grown_adds_only_its_new_rows(study, saved):
    study.import_table(saved("".join(CLEAN.splitlines(keepends=True)[:3])))
    assert study.import_table(saved(CLEAN)).trials == 3
    assert_clean(study)


def test_a_corrected_copy_is_not_counted_twice(study, saved):
    study.import_table(saved(CLEAN))
    with pytest.raises(polar.StateError, match="already has most of the answers"):
        study.import_table(saved(CLEAN.replace(",ok", ",bad")))


def test_importing_fits_nothing(study, saved, monkeypatch):
    study.ask()
    for method in ("fit", "refit"):
        monkeypatch.setattr(f"polar.model.Learner.{method}", lambda *_: pytest.fail("the model was fitted"))
    study.import_table(saved(CLEAN))
    assert study.answers == ANSWERS
