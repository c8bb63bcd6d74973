"""Turns a user's file into text, however it was saved."""

import io
from typing import TextIO

from bot.casino.refusals import Refusal
from bot.text.messages import _
from engine.text import encoding_of

MEGABYTE = 2**20


def open_text(name: str, data: bytes) -> TextIO:
    """Return the file's text as a stream, with plain line ends. `name` is what a refusal calls the file."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise Refusal(_("{name} is a workbook or an archive, not text. Save it as CSV or JSON.", name=name))
    if data.startswith(b"SQLite format 3\0"):
        example = 'sqlite3 -header -csv FILE "SELECT * FROM TABLE_NAME" > balances.csv'
        raise Refusal(_("{name} is an SQLite database. Export its table as CSV: {example}", name=name, example=example))
    data = data.rstrip(b"\x1a")  # The end mark of DOS.
    if (encoding := encoding_of(data)) is None or b"\0" in data[:2]:
        raise Refusal(_("{name} is not text in a known encoding. Save it as UTF-8.", name=name))
    return io.TextIOWrapper(io.BytesIO(data), encoding)
