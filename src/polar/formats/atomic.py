"""Writing a file so that no reader ever sees half of it."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from polar.checked import as_path
from polar.errors import FileError

_SQLITE = b"SQLite format 3\0"


def write_atomic(path: str | PathLike[str], data: bytes) -> None:
    """Replaces the file by `data`, or leaves it as it was. Never replaces a study file."""
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only if the block ends without an error."""
    target = Path(os.path.realpath(as_path(path)))  # through a link, not over it
    draft = target.with_name(f".polar-{secrets.token_hex(6)}.tmp")
    try:
        _check_replaceable(target, path)
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(target: Path, shown: object) -> None:
    if not target.exists():
        return
    if not target.is_file():
        raise FileError(
            f"cannot write {shown}: it is {'a folder' if target.is_dir() else 'not a regular file'}"
        )
    with target.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            raise FileError(f"cannot write {shown}: it is a study file; choose another name")
