"""Text files, as editors and spreadsheets save them."""

from pathlib import Path

from charset_normalizer import from_bytes

from polar.errors import FileError, LimitError


def decode(content: bytes, name: object) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text, without a byte-order mark. Messages call the file `name`."""
    matches = from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    )
    # Valid UTF-8 is UTF-8, even where its bytes would make a likelier text in Windows-1252.
    match = next((one for one in matches if "utf_8" in one.could_be_from_charset), matches.best())
    if match is None or "\0" in str(match):
        raise FileError(f"{name} is not a text file that can be read; save it as UTF-8")
    return str(match)


def read_text(path: Path, most_bytes: int) -> str:
    """The file's text, with every line end as a line feed."""
    try:
        with path.open("rb") as file:
            size = path.stat().st_size  # 0 for a pipe, which has to be read to be measured
            content = file.read(most_bytes + 1) if size <= most_bytes else b""
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    if max(size, len(content)) > most_bytes:
        raise LimitError(f"{path} is larger than the limit of {most_bytes / 10**6:g} MB")
    return decode(content, path).replace("\r\n", "\n").replace("\r", "\n")
