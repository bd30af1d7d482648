import multiprocessing
import os
import random
import shutil
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest

import polar
from benchmarks import durability
from polar import Rating

resource = pytest.importorskip("resource", reason="these tests need a POSIX system")
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

SPACE = polar.Space([polar.Integer("x", 0, 1000)])
PICTURE = bytes(range(256)) * 20


def rating(x):
    return Rating({"x": x}, "ok")


def fill(path):
    with polar.Study(SPACE, labels=["bad", "ok"], strategy="random", path=path, seed=0) as study:
        for x in range(40):
            study.tell(rating(x))
        study.attach(1, PICTURE, "image/png")
    return path


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("original") / "s.polar")


@pytest.fixture
def path(original, tmp_path):
    return shutil.copy(original, tmp_path / "s.polar")


def in_processes(function, *calls):
    with multiprocessing.get_context("fork").Pool(len(calls)) as pool:
        return pool.starmap(function, calls)


def test_kills_lose_and_tear_nothing(tmp_path):
    counts = durability.survive(tmp_path / "s.polar", 10, random.Random(0))
    assert (counts["kills"], counts["lost"], counts["torn"]) == (10, 0, 0)


def write_ten(path, first):
    study = polar.Study.open(path)
    for x in range(first, first + 10):
        study.tell(rating(x))


def test_several_processes_write_at_once(path):
    in_processes(write_ten, (path, 40), (path, 50), (path, 60))
    assert sorted(answer.action["x"] for answer in polar.Study.open(path).answers) == list(range(70))


def test_only_one_of_several_answers_to_a_question_counts(path):
    shared = polar.Study.open(path)
    question = shared.ask()

    def reply(study):
        with suppress(polar.StaleQuestionError):
            study.tell(Rating(question.actions[0], "bad"), question=question.id)
            return True
        return False

    with ThreadPoolExecutor(4) as pool:
        accepted = list(pool.map(reply, [shared, shared, polar.Study.open(path), polar.Study.open(path)]))
    assert (sum(accepted), len(shared.answers)) == (1, 41)


def write_to_a_full_disk(path):
    study, before = polar.Study.open(path), path.read_bytes()
    room = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), room[1]))
    with pytest.raises(polar.FileError, match=r"full.*nothing was stored"):
        study.tell(rating(99), note="x" * 9000)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, room[1]))
    for write in (study.backup, lambda new: polar.Study(SPACE, path=new)):
        with pytest.raises(polar.FileError, match="full"):
            write(path.with_name("new.polar"))
    resource.setrlimit(resource.RLIMIT_FSIZE, room)
    assert (len(study.answers), path.read_bytes(), list(path.parent.iterdir())) == (40, before, [path])
    study.tell(rating(40))


def test_a_full_disk_refuses_and_leaves_the_file_as_it_was(path):
    in_processes(returning_failures, (write_to_a_full_disk, path))
    assert polar.Study.open(path).answers == list(map(rating, range(41)))


def returning_failures(function, *arguments):
    """Pytest's own failures are not Exceptions, and would leave the pool waiting."""
    try:
        function(*arguments)
    except pytest.fail.Exception as failure:
        raise AssertionError(str(failure)) from None


def write_without_permission(path):
    if os.getuid() == 0:
        os.setuid(65534)  # root may write anything
    study = polar.Study.open(path)
    with pytest.raises(polar.FileError, match=r"read-only|permissions"):
        study.tell(rating(99))
    assert len(study.answers) == 40


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_study_can_be_read_and_refuses_to_change(original, file_mode, folder_mode):
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copy(original, Path(folder, "s.polar"))
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        in_processes(returning_failures, (write_without_permission, path))
        assert path.read_bytes() == original.read_bytes()


def test_a_file_cut_short_is_refused_untouched(path):
    whole = path.read_bytes()
    for length in [0, 50, *range(4096, len(whole), 2048), len(whole) - 1]:
        path.write_bytes(whole[:length])
        with pytest.raises(polar.FileError, match=r"damaged or cut short|not a POLAR study"):
            polar.Study.open(path)
        assert path.read_bytes() == whole[:length]


def test_a_damaged_byte_is_noticed_or_harmless(path):
    whole, rng, noticed = path.read_bytes(), random.Random(0), 0
    page_headers = [page + offset for page in range(0, len(whole), 4096) for offset in range(12)]
    for place in [*range(16, 125), *page_headers, *rng.sample(range(len(whole)), 150)]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        try:
            with polar.Study.open(path) as study:
                assert (study.answers, study.media(1)[0]) == (list(map(rating, range(40))), PICTURE)
        except polar.FileError:
            noticed += 1
        assert path.read_bytes() == damaged
    assert noticed > 100


def test_other_files_are_refused_and_never_overwritten(path, tmp_path):
    (text := tmp_path / "notes.txt").write_text("notes\n" * 100)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other, closing(sqlite3.connect(path)) as newer:
        other.execute("CREATE TABLE t (x)")
        newer.execute("PRAGMA user_version = 2")
    causes = {"notes.txt": "not a POLAR", "other.db": "not a POLAR", "s.polar": "newer format 2"}
    for name, cause in (causes | {"gone": "does not exist", ".": "is a folder"}).items():
        with pytest.raises(polar.FileError, match=cause):
            polar.Study.open(tmp_path / name)
    with pytest.raises(polar.FileError, match="already exists"):
        polar.Study(SPACE, path=text)
    assert text.read_text() == "notes\n" * 100


def test_a_file_that_vanishes_or_goes_back_in_time_refuses_answers(path, original):
    study = polar.Study.open(path)
    study.tell(rating(40))
    shutil.copy(original, path)
    with pytest.raises(polar.FileError, match="older copy"):
        study.tell(rating(41))
    assert len(study.answers) == 40
    path.unlink()
    with pytest.raises(polar.FileError, match="moved or deleted"):
        study.tell(rating(41))


def test_a_backup_is_whole_and_overwrites_nothing(path, tmp_path):
    study, copy = polar.Study.open(path), tmp_path / "a copy #1?.polar"
    study.backup(copy)
    assert polar.Study.open(copy).events == study.events
    with pytest.raises(polar.FileError, match="already exists"):
        study.backup(path)
    assert len(study.answers) == 40
