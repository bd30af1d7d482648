"""Numbers, as they are written in different countries."""

import re
from typing import NamedTuple

from polar.formats.tables.words import fold

_WRITTEN = re.compile(r"([-+]?[0-9.,'’]*[0-9][.,]?(?:e[-+]?[0-9]+)?)(.*)")
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}'’][0-9]{{3}})+)(?:[{mark}][0-9]*)?(?:e.*)?"
    )
    for mark, group in (".,", ",.")
}
_DIGITS = {".": str.maketrans("", "", ",'’"), ",": str.maketrans(",", ".", ".'’")}
_STRAY_GAP = re.compile(r"\d[\s_]+\d(?!\d\d(?!\d))")  # "1 250" is one number, and "1 2" is not


class Written(NamedTuple):
    by_mark: dict[str, float]  # its value under each decimal mark that it allows: "1,250" allows both
    unit: str


def parse(text: str) -> Written | None:
    found = _WRITTEN.fullmatch(fold(text).replace("−", "-"))
    if not found or _STRAY_GAP.search(text):
        return None
    digits, unit = found.groups()
    by_mark = {
        mark: float(digits.translate(_DIGITS[mark]))
        for mark, form in _FORMS.items()
        if form.fullmatch(digits)
    }
    return Written(by_mark, unit) if by_mark else None


def plain(text: str) -> float | None:
    """The number, if the text is nothing else and has one reading."""
    written = parse(text)
    values = set(written.by_mark.values()) if written and not written.unit else set()
    return values.pop() if len(values) == 1 else None
