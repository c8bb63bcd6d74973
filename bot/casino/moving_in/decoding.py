"""A user's file as text, however it was saved. `name` is what a refusal calls it."""

import io
from typing import TextIO

from bot.casino.refusals import Refusal
from bot.text.messages import _

MEGABYTE = 2**20

# Other code pages read as Latin-1, which keeps their digits and English letters.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_WIDE = ["utf_32", "utf_16_le", "utf_16_be"]
_SAMPLE = 8 * MEGABYTE


def decode(name: str, data: bytes) -> str:
    _check_is_text(name, data)
    return io.TextIOWrapper(io.BytesIO(data), _encoding(name, data)).read().rstrip("\x1a")


def open_bytes(name: str, data: bytes) -> TextIO:
    """The same text, to read in pieces: whole, one emoji would make it four times the size of the file."""
    _check_is_text(name, data)
    data = data.rstrip(b"\x1a")  # The end mark of DOS.
    # Past the sample a stray byte, in a name perhaps, reads as U+FFFD, which no id or amount can hold.
    return io.TextIOWrapper(io.BytesIO(data), _encoding(name, _sample(data)), errors="replace")


def _check_is_text(name: str, data: bytes) -> None:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise Refusal(_("{name} is a workbook or an archive, not text. Save it as CSV or JSON.", name=name))
    if data.startswith(b"SQLite format 3\0"):
        example = 'sqlite3 -header -csv FILE "SELECT * FROM TABLE_NAME" > balances.csv'
        raise Refusal(_("{name} is an SQLite database. Export its table as CSV: {example}", name=name, example=example))


def _sample(data: bytes) -> bytes:
    """The start of a long file, as the library decodes all that it is given. No character is cut in two."""
    if len(data) <= _SAMPLE:
        return data
    return data[: next((end for end in range(_SAMPLE, 0, -4) if data[end - 2 : end].isascii()), _SAMPLE)]


def _encoding(name: str, data: bytes) -> str:
    from charset_normalizer import from_bytes  # Late, so that a command with no file to read starts quickly.

    # Scored as prose, UTF-8 such as "A=♠" loses to UTF-16. With no text to score, the first that decodes wins.
    # Only UTF-16 with no mark needs a score, for its byte order, and its zero bytes would pass for UTF-8.
    encodings, scored = (_WIDE, 16) if b"\0" in data[:2] else (_USUAL, 0)
    match = from_bytes(
        data, steps=1, chunk_size=scored, threshold=4, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    if match is None:
        raise Refusal(_("{name} is not text in a known encoding. Save it as UTF-8.", name=name))
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding
