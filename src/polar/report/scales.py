"""An axis whose ticks are chosen to fit its length, and which knows how much room it takes."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from polar.report.style import LABEL_POINTS, TICK_POINTS, plain
from polar.space import Integer, Parameter
from polar.space.parameters import Ordered

LINE = 0.155  # inches from one line of text to the next
_SLANT = math.sqrt(0.5)
Ticks = dict[float, str]


@dataclass(frozen=True, eq=False)
class Scale:
    title: str
    limits: tuple[float, float]
    choices: Sequence[Ticks]  # sets of ticks, the most detailed first
    log: bool = False
    named: bool = False  # the ticks are words, so slanting them is better than leaving some out
    slanted: bool = False

    @staticmethod
    def linear(title: str, low: float, high: float, *, whole: bool = False, form: str = "") -> "Scale":
        locators = [MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole) for bins in (8, 6, 4, 3, 2)]
        choices = [_numbered(locator.tick_values(low, high), low, high, form) for locator in locators]
        pad = (high - low) * 0.05
        return Scale(title, (low - pad, high + pad), choices)

    @staticmethod
    def of_names(title: str, names: Sequence[object], longest: int = 22) -> "Scale":
        ticks = [(float(i), shorten(str(name), longest)) for i, name in enumerate(names)]
        choices = [dict(ticks[::step]) for step in (1, 2, 3, 5, 10, 20, 50, 100)]
        return Scale(title, (-0.5, len(names) - 0.5), choices, named=True)

    @staticmethod
    def of(parameter: Parameter, numbers: Iterable[float] = ()) -> "Scale":
        """A parameter's axis, widened to any `numbers` from before its bounds were changed."""
        if not isinstance(parameter, Ordered):
            return Scale.of_names(parameter.title, [parameter.value(i) for i in parameter.grid()])
        low, high = min([parameter.low, *numbers]), max([parameter.high, *numbers])
        scale = Scale.linear(parameter.title, low, high, whole=isinstance(parameter, Integer))
        if parameter.log and low > 0:
            pad = (high / low) ** 0.05
            wide = [
                LogLocator(subs=subs, numticks=most) for subs, most in (((1, 2, 5), 99), ((1,), 9), ((1,), 4))
            ]
            decades = [_numbered(locator.tick_values(low, high), low, high) for locator in wide]
            choices = [ticks for ticks in decades if len(ticks) > 2] + list(scale.choices)
            scale = Scale(parameter.title, (low / pad, high * pad), choices, log=True)
        own = [parameter.grid()] if parameter.size <= 7 else []
        first, last = ([_numbered(ticks, low, high) for ticks in sets] for sets in (own, [[low, high]]))
        return replace(scale, choices=[*first, *scale.choices, *last])

    def widened(self, below: float, above: float) -> "Scale":
        """With room at the ends that has no ticks."""
        return replace(self, limits=(self.limits[0] - below, self.limits[1] + above))

    def holding(self, low: float, high: float) -> "Scale":
        """With room for these numbers, and a little beyond them."""
        pad = (high / low) ** 0.03 if self.log else (high - low) * 0.03
        low, high = (low / pad, high * pad) if self.log else (low - pad, high + pad)
        return replace(self, limits=(min(self.limits[0], low), max(self.limits[1], high)))

    def fitted(self, inches: float, across: bool) -> "Scale":
        """The scale with its title wrapped, and only the most detailed ticks that have room."""

        def roomy(ticks: Ticks, size: Callable[[str], float]) -> bool:
            return all(
                (self._share(b) - self._share(a)) * inches >= (size(ticks[a]) + size(ticks[b])) / 2
                for a, b in pairwise(ticks)
            )

        slanted = across and self.named and not roomy(self.choices[0], lambda text: width(text) + 0.06)
        pitch = 0.17 if slanted else 0.13 if self.named else 0.24
        size = (lambda text: width(text) + 0.09) if across and not slanted else (lambda _: pitch)
        ticks = next((ticks for ticks in self.choices if roomy(ticks, size)), self.choices[-1])
        return replace(self, title=wrap(self.title, inches), choices=[ticks], slanted=slanted)

    def depth(self, across: bool) -> float:
        """Inches that the ticks and the title take, away from the panel."""
        return self._tick_depth(across) + (0.05 + LINE * (self.title.count("\n") + 1) if self.title else 0)

    def overhang(self, inches: float) -> tuple[float, float]:
        """Inches by which a horizontal scale's ticks pass the panel's left edge, and its right."""
        before, after = (_SLANT, 0.0) if self.slanted else (0.5, 0.5)
        ticks = [(self._share(at) * inches, width(text)) for at, text in self.choices[0].items()]
        return max([0, *(w * before - x for x, w in ticks)]), max(
            [0, *(x + w * after - inches for x, w in ticks)]
        )

    def apply(self, axes: Axes, across: bool, inches_across: float, shown: bool) -> None:
        """`inches_across` is the panel's size at right angles to this scale."""
        axis, ticks = axes.xaxis if across else axes.yaxis, self.choices[0] if shown else {}
        if self.log:
            (axes.set_xscale if across else axes.set_yscale)("log")
            axis.set_minor_locator(NullLocator())
        slant: dict[str, Any] = (
            {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if self.slanted else {}
        )
        axis.set_ticks(list(ticks), [plain(text) for text in ticks.values()], **slant)
        (axes.set_xlim if across else axes.set_ylim)(self.limits)
        # Placing the title spares Matplotlib from measuring every tick again.
        offset = -(self._tick_depth(across) + 0.05) / inches_across
        axis.set_label_coords(*((0.5, offset) if across else (offset, 0.5)))
        axis.set_label_text(plain(self.title) if shown else "", fontsize=LABEL_POINTS)

    def _tick_depth(self, across: bool) -> float:
        widest = max(map(width, self.choices[0].values()), default=0)
        return 0.1 + ((widest + 0.1) * _SLANT if self.slanted else 0.12 if across else widest)

    def _share(self, number: float) -> float:
        low, at, high = map(math.log if self.log else float, (self.limits[0], number, self.limits[1]))
        return (at - low) / (high - low)


def width(text: str, points: float = TICK_POINTS) -> float:
    """Inches that one line takes."""
    font = FontProperties(size=points)
    return 1.04 * sum(_letter_width(letter, font) for letter in text)  # hinting widens small letters


def wrap(text: str, inches: float) -> str:
    """At most four lines, which keep the end (the unit) in sight."""
    lines = [""]
    for piece in _pieces(" ".join(text.split()), inches, [r"[^(]+|\([^(]*", r"[^ ]* ?", r"[^_./-]*.?", "."]):
        if lines[-1] and width((lines[-1] + piece).strip(), LABEL_POINTS) > inches:
            lines.append("")
        lines[-1] += piece
    kept = lines if len(lines) <= 4 else [*lines[:2], "…", lines[-1]]
    return "\n".join(line.strip() for line in kept)


def _pieces(text: str, inches: float, patterns: list[str]) -> list[str]:
    """The text, cut by one pattern after another for as long as a piece is too wide."""
    if not patterns or width(text.strip(), LABEL_POINTS) <= inches:
        return [text]
    return [piece for part in re.findall(patterns[0], text) for piece in _pieces(part, inches, patterns[1:])]


def shorten(text: str, longest: int) -> str:
    """Names often differ only at one end, so the middle goes."""
    text, half = " ".join(text.split()), longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"


@lru_cache(2000)
def _letter_width(letter: str, font: FontProperties) -> float:
    def measured(text: str) -> float:
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72

    return measured(f"|{letter if letter.isprintable() else ' '}|") - measured("||")


def _numbered(numbers: Iterable[float], low: float, high: float, form: str = "") -> Ticks:
    """Those within the range, all with the same number of decimals unless they span decades."""
    slack = min(high - low, abs(low) or math.inf) * 1e-6
    inside = [0.0 if abs(n) < slack else float(n) for n in numbers if low - slack <= n <= high + slack]
    largest = max(abs(low), abs(high))
    if not form:
        form = f".{max(4, 3 + math.ceil(math.log10(largest / (high - low))))}g"
        if 1e-3 < largest < 1e6 and not 0 < min(inside, default=0) < high / 50:
            plain_forms = (np.format_float_positional(float(format(n, form)), trim="-") for n in inside)
            form = f".{max((len(one.partition('.')[2]) for one in plain_forms), default=0)}f"
        elif 1e4 <= largest < 1e6:
            form = ".6g"
    return {n: re.sub(r"e\+?(-?)0*", r"e\1", format(n, form)).replace("-", "−") for n in inside}
