"""The one way that a command reads a user's file."""

import io
import sys
from pathlib import Path
from typing import TextIO

from engine import ParseError

MEGABYTE = 2**20

# Other code pages read as Latin-1, which keeps their digits and English letters.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_WIDE = ["utf_32", "utf_16_le", "utf_16_be"]
_SAMPLE = 8 * MEGABYTE


def read_text(path: Path, limit: int) -> str:
    """The file's text however it was saved; `-` is standard input. More than `limit` bytes are refused."""
    data = _read_bytes(path, limit)
    return io.TextIOWrapper(io.BytesIO(data), _encoding(path, data)).read().rstrip("\x1a")


def open_text(path: Path, limit: int) -> TextIO:
    """The same text, to read in pieces: whole, one emoji would make it four times the size of the file."""
    data = _read_bytes(path, limit).rstrip(b"\x1a")  # The end mark of DOS.
    # Past the sample a stray byte, in a name perhaps, reads as U+FFFD, which no id or amount can hold.
    return io.TextIOWrapper(io.BytesIO(data), _encoding(path, _sample(data)), errors="replace")


def _read_bytes(path: Path, limit: int) -> bytes:
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with path.open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise ParseError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise ParseError(f"{path} is over the limit of {limit // MEGABYTE} MB. Check that it is the right file.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ParseError(f"{path} is a workbook or an archive, not text. Save it as CSV or JSON.")
    return data


def _sample(data: bytes) -> bytes:
    """The start of a long file, as the library decodes all that it is given. No character is cut in two."""
    if len(data) <= _SAMPLE:
        return data
    return data[: next((end for end in range(_SAMPLE, 0, -4) if data[end - 2 : end].isascii()), _SAMPLE)]


def _encoding(path: Path, data: bytes) -> str:
    from charset_normalizer import from_bytes  # Late, so that a command with no file to read starts quickly.

    # Scored as prose, UTF-8 such as "A=♠" loses to UTF-16. With no text to score, the first that decodes wins.
    # Only UTF-16 with no mark needs a score, for its byte order, and its zero bytes would pass for UTF-8.
    encodings, scored = (_WIDE, 16) if b"\0" in data[:2] else (_USUAL, 0)
    match = from_bytes(
        data, steps=1, chunk_size=scored, threshold=4, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    if match is None:
        raise ParseError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding
