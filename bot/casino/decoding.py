"""Turns a user's file into text, however it was saved."""

import io
from typing import TextIO

from bot.casino.refusals import Refusal
from bot.text.messages import _

MEGABYTE = 2**20

# Other code pages read as Latin-1, which keeps their digits and English letters.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def open_text(name: str, data: bytes) -> TextIO:
    """Return the file's text as a stream, with plain line ends. `name` is what a refusal calls the file."""
    from charset_normalizer import from_bytes  # Late, so that a command with no file to read starts quickly.

    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise Refusal(_("{name} is a workbook or an archive, not text. Save it as CSV or JSON.", name=name))
    if data.startswith(b"SQLite format 3\0"):
        example = 'sqlite3 -header -csv FILE "SELECT * FROM TABLE_NAME" > balances.csv'
        raise Refusal(_("{name} is an SQLite database. Export its table as CSV: {example}", name=name, example=example))
    data = data.rstrip(b"\x1a")  # The end mark of DOS.
    # Scored as prose, a table of symbols can lose to the wrong encoding. With no chunk to score, the first fit wins.
    match = from_bytes(data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or b"\0" in data[:2]:
        raise Refusal(_("{name} is not text in a known encoding. Save it as UTF-8.", name=name))
    return io.TextIOWrapper(io.BytesIO(data), "utf_8_sig" if match.encoding == "utf_8" else match.encoding)
