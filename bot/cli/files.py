"""Reads the files that users give to commands."""

import sys
from pathlib import Path

from bot.casino.decoding import MEGABYTE, open_text
from engine import BlackjackError, ParseError

__all__ = ["MEGABYTE"]


def read_text(path: Path, limit: int) -> str:
    """Return the file's text, however it was saved."""
    return open_text(str(path), read_bytes(path, limit)).read()


def expanded(path: Path) -> Path:
    """Return the path with the home folder for a ~, which `.env` and Windows leave as it is."""
    try:
        return path.expanduser()
    except RuntimeError:
        raise BlackjackError(f"The ~ of {path} names no home folder. Write the full path.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the file's bytes, and refuse more than `limit` of them. `-` is standard input."""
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
    return data
