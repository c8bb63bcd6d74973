"""Read CSV as people save it, and quote their text back to them."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TextIO

from engine.errors import ParseError

DELIMITERS = ",;\t|"

_QUOTE_LENGTH = 40
_LINES_ABOVE_HEADER = 50
_LONGEST_ROW = 2**20
_MOST_LINES = 10_000_000
# Other code pages read as Latin-1, which keeps their digits and English letters.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def encoding_of(data: bytes) -> str | None:
    """Return the codec that reads a file's bytes and drops any byte order mark, or None if they are not text."""
    from charset_normalizer import from_bytes  # Late, so that a program with no file to read starts quickly.

    # Scored as prose, a table of symbols can lose to the wrong encoding. With no chunk to score, the first fit wins.
    match = from_bytes(data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        return None
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def quote(value: object) -> str:
    """Quote somebody's input for an error message, on one line and cut short if it is long."""
    text = str(value)
    shown = "".join(char if char.isprintable() else " " for char in text[:_QUOTE_LENGTH])
    return f"'{shown}…'" if len(text) > _QUOTE_LENGTH else f"'{shown}'"


def either(choices: Iterable[object]) -> str:
    """Join choices as 'a, b or c'."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def csv_rows(
    text: str | TextIO, is_header: Callable[[list[str]], bool], *, titles: bool = False, delimiters: str = DELIMITERS
) -> Iterator[tuple[int, list[str]]]:
    """Yield the header and the rows below it, each with its line number. Yield nothing if there is no header.

    The delimiter is whichever makes a header appear. Cells are trimmed. Blank rows are skipped, and so are the
    `titles` above the header unless they are asked for.
    """
    stream = io.StringIO(text, newline=None) if isinstance(text, str) else text
    for delimiter in delimiters:
        stream.seek(0)
        rows = _split(stream, delimiter)
        above: list[tuple[int, list[str]]] = []
        for line, cells in islice(rows, _LINES_ABOVE_HEADER):
            if is_header(cells):
                yield from above
                yield line, cells
                yield from rows
                return
            if titles:
                above.append((line, cells))


def _split(stream: TextIO, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with its line number. Refuse a row or a file that would fill the memory."""
    room = _LONGEST_ROW  # Split into cells, a row can take twenty times its length.

    def lines() -> Iterator[str]:
        nonlocal room
        while line := stream.readline(room):
            room -= len(line)
            yield line

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if not room:
                raise ParseError(f"Line {reader.line_num} is in a row of over a million characters. Remove that row.")
            if reader.line_num > _MOST_LINES:
                raise ParseError(f"The file has over {_MOST_LINES:,} lines. Remove the blank ones.")
            room = _LONGEST_ROW
            cells = [cell.strip().lstrip("\ufeff") for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise ParseError(f"Line {reader.line_num} is not CSV ({error}). Save the file as CSV again.") from None
