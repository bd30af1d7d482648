"""Keeping text as text in a spreadsheet, in ways that reading can undo."""

import re

_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@＝＋－＠])")
# What XML cannot hold, and text that only looks like Excel's escape for it.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_XML_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2}|FFF[EF])_")


def like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def to_csv(text: str) -> str:
    return f"'{text}" if like_formula(text) else text


def from_csv(text: str) -> str:
    return text[1:] if text.startswith("'") and like_formula(text) else text


def to_excel(text: str) -> str:
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def from_excel(text: str) -> str:
    return _XML_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
