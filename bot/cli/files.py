"""The one way that a command reads a user's file."""

import sys
from pathlib import Path

from engine import ParseError
from engine.text import decode

MEGABYTE = 2**20


def read_text(path: Path, limit: int) -> str:
    """The file's text however it was saved; `-` is standard input. More than `limit` bytes are refused."""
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
    return decode(data)
