"""JSON of any length, with only a window of it in memory.

The standard decoder reads whatever fits the window. Streaming libraries respell numbers, refuse the NaN that Python
bots write, and name no line.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from bot.casino.refusals import Refusal
from bot.text.messages import _

LONGEST = 1_000_000
"""A value of this many characters always fits the window, which holds at most twice as many."""


class Number(str):
    """One whose point is surely a decimal point, as it was written."""

    __slots__ = ()


_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=Number, parse_constant=str)
_MARK = re.compile(r"[^ \t\n\r]")
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")  # Joined files keep their byte order marks.
_LONGEST_WORD = len("-Infinity")


@dataclass(frozen=True)
class LongList:
    items: Iterator[Any]


@dataclass(frozen=True)
class LongObject:
    pairs: Iterator[tuple[str, Any]]


def json_values(file: TextIO) -> Iterator[Any]:
    """One value, or one after another. A number is its text, and an object a tuple of pairs, which loses no key.

    What does not fit the window is a `LongList` or a `LongObject`: read it to its end before asking for more.
    """
    window = _Window(file)
    while window.skip_to(_NEXT_VALUE):
        yield window.value()


def too_deep() -> Refusal:
    return Refusal(_("The JSON is nested too deeply. Check that it is the right file."))


class _Window:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0
        self._first_line = 1
        self._is_last = False

    def skip_to(self, mark: re.Pattern[str]) -> str:
        """The next such character, with `LONGEST` in view from there; nothing at the end of the file."""
        while True:
            found = mark.search(self._text, self._at)
            self._at = found.start() if found else len(self._text)
            if self._is_last or len(self._text) - self._at > LONGEST:
                return found[0] if found else ""
            more = self._file.read(LONGEST)
            self._first_line = self._line(self._at)
            self._text, self._at, self._is_last = self._text[self._at :] + more, 0, not more

    def value(self) -> Any:
        self.skip_to(_MARK)
        try:
            value, self._at = _DECODER.raw_decode(self._text, self._at)
        except RecursionError:
            raise too_deep() from None
        except json.JSONDecodeError as error:
            ran_out = error.pos >= len(self._text) - _LONGEST_WORD or error.msg.startswith("Unterminated string")
            if self._is_last or not ran_out:
                raise self._not_json(error.msg, error.pos) from None
        else:
            return value
        if self._take("["):
            return LongList(self.value() for _item in self._until("]"))
        if self._take("{"):
            return LongObject(self._pair() for _item in self._until("}"))
        line = str(self._line(self._at))
        raise Refusal(_("Line {n} has a value of over {most} characters. Remove it.", n=line, most=LONGEST))

    def _until(self, end: str) -> Iterator[None]:
        """Stops at each item of a list or an object."""
        if self._take(end):
            return
        yield
        while self._take(","):
            yield
        if not self._take(end):
            raise self._not_json("Expecting ',' delimiter", self._at)

    def _pair(self) -> tuple[str, Any]:
        if self.skip_to(_MARK) != '"':
            raise self._not_json("Expecting property name enclosed in double quotes", self._at)
        name = self.value()
        if not self._take(":"):
            raise self._not_json("Expecting ':' delimiter", self._at)
        return name, self.value()

    def _take(self, mark: str) -> bool:
        if self.skip_to(_MARK) != mark:
            return False
        self._at += 1
        return True

    def _line(self, at: int) -> int:
        return self._first_line + self._text.count("\n", 0, at)

    def _not_json(self, cause: str, at: int) -> Refusal:
        return Refusal(_("Line {n} is not JSON ({cause}). Export the file again.", n=str(self._line(at)), cause=cause))
