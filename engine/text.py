"""Reading text as people type and save it, and quoting it back to them."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from engine.errors import ParseError

_QUOTE_LENGTH = 40
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 50


def quote(value: object) -> str:
    """Somebody's input for an error message: on one line, and never all of a long one."""
    text = str(value)
    shown = "".join(char if char.isprintable() else " " for char in text[:_QUOTE_LENGTH])
    return f"'{shown}…'" if len(text) > _QUOTE_LENGTH else f"'{shown}'"


def either(choices: Iterable[object]) -> str:
    """'a, b or c'."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def csv_rows(text: str, is_header: Callable[[list[str]], bool]) -> Iterator[tuple[int, list[str]]]:
    """The header and the rows below it, each with its line number; nothing if there is no header.

    The delimiter is whichever makes a header appear. Titles above it and blank rows are skipped, and cells trimmed.
    """
    for delimiter in _DELIMITERS:
        rows = _split(text, delimiter)
        for line, cells in islice(rows, _LINES_ABOVE_HEADER):
            if is_header(cells):
                yield line, cells
                yield from rows
                return


def _split(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip().lstrip("\ufeff") for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise ParseError(f"Line {reader.line_num} is not CSV ({error}). Save the file as CSV again.") from None
