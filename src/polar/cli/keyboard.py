"""Menus that take one key on a terminal, and one line from a pipe. The end of input raises EOFError."""

import shutil
import signal
import string
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import typer

from polar.cli.common import say


class Keyboard:
    def __init__(self, *, err: bool = False) -> None:
        self._err, self._terminal = err, sys.stdin.isatty()

    def say(self, text: str = "", *, end: str = "\n", bold: bool = False) -> None:
        say(text, err=self._err, end=end, bold=bold)

    def list(self, menu: Mapping[str, str]) -> None:
        line, width = " ", shutil.get_terminal_size().columns
        for entry in (f" [{key}] {text} " if key != text else f" [{key}] " for key, text in menu.items()):
            if line.strip() and len(line + entry) > width:
                self.say(line.rstrip())
                line = " "
            line += entry
        self.say(line.rstrip())

    def choose(self, prompt: str, menu: Mapping[str, str], others: Mapping[str, str]) -> str:
        """A key of `menu`, which is shown, or of `others`. A line may spell out the option instead."""
        options = {**menu, **others}
        one_key = self._terminal and all(len(key) == 1 for key in options)
        spelt = {} if one_key else {text.lower(): key for key, text in (*others.items(), *menu.items())}
        spelt |= {key: key for key in options}
        if not one_key:  # a label "F" is not the command f
            spelt |= {text: key for key, text in menu.items() if text not in options}
        self.say(prompt if one_key or not self._terminal else f"{prompt} Type it, then Enter.")
        self.list(menu)
        while True:
            typed = self._key() if one_key else self.line("> ")
            key = spelt.get(typed, spelt.get(typed.lower()))
            if one_key:
                self.say(typed if key is None else options[key])
            if key is not None:
                return key
            self.say(f"{typed!r:.40} is not one of the choices:")
            self.list(options)

    def line(self, prompt: str) -> str:
        self.say(prompt, end="")
        try:
            typed = sys.stdin.readline()
        except UnicodeDecodeError:
            return "\N{REPLACEMENT CHARACTER}"
        if not typed:
            raise EOFError
        if not self._terminal:
            self.say(typed.strip())
        return typed.strip()

    def _key(self) -> str:
        """Enter never counts, or pressing it out of habit would answer the next question too."""
        self.say("> ", end="")
        while not (typed := typer.getchar()).strip():
            if not typed:
                raise EOFError  # the terminal is gone
        return typed.strip()


def keyed(options: Sequence[str], reserved: str) -> dict[str, str]:
    """A key for each option. Options that are numbers, such as ratings from 0 to 5, are their own keys."""
    if all(option.lstrip("-").replace(".", "", 1).isdecimal() for option in options):
        return {option: option for option in options}
    keys = [*"123456789", *(letter for letter in string.ascii_lowercase if letter not in reserved)]
    keys = keys if len(options) <= len(keys) else [str(i + 1) for i in range(len(options))]
    return dict(zip(keys, options, strict=False))


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C back until an answer that was given is on disk."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if held:
        raise KeyboardInterrupt
