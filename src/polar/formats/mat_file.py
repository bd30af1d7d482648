"""Writes a version 5 .mat file whose text MATLAB, Octave and SciPy all read whole."""

import re
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import scipy  # its parts load on first use

from polar.formats.atomic import replacing

_INT8, _INT32, _UINT32, _MATRIX, _UTF16 = 1, 5, 6, 14, 17  # types of element
_CELL, _CHAR = 1, 4  # classes of array
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")  # the three count these differently, so they are spelt out


def write_mat(path: Path, variables: Mapping[str, Any]) -> None:
    """A list of texts, or of such lists, becomes a row of cells.

    SciPy writes the rest. It would store text as UTF-8, which Octave cuts short after an accent.
    """
    texts = {name: value for name, value in variables.items() if isinstance(value, list)}
    with replacing(path) as file:
        scipy.io.savemat(
            file, {name: v for name, v in variables.items() if name not in texts}, do_compression=True
        )
        for name, value in texts.items():
            file.write(_array(value, name))


def _array(value: str | list[Any], name: str = "") -> bytes:
    if isinstance(value, str):
        text = _TWO_UNITS.sub(lambda found: ascii(found[0])[1:-1], value)
        kind, shape, content = (
            _CHAR,
            (min(len(text), 1), len(text)),
            _element(_UTF16, text.encode("utf-16")[2:]),
        )
    else:
        kind, shape, content = _CELL, (1, len(value)), b"".join(map(_array, value))
    head = _element(_UINT32, struct.pack("=2I", kind, 0)) + _element(_INT32, struct.pack("=2i", *shape))
    return _element(_MATRIX, head + _element(_INT8, name.encode()) + content)


def _element(kind: int, data: bytes) -> bytes:
    return struct.pack("=2I", kind, len(data)) + data + bytes(-len(data) % 8)
