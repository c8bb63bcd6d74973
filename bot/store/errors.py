"""Tells the host why the database cannot be used."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.errors import Closed, StoreError, Unusable


class TooNew(Unusable):
    """The file is from a newer release."""


class Damaged(Closed):
    """SQLite has found the file to be corrupt."""

    def __init__(self, path: Path, finding: str) -> None:
        super().__init__(
            f"THE DATABASE IS DAMAGED: {path} ({finding}). No chips move until it is restored, and its backups are "
            f"kept. Stop the bot, and run {restore_command(path)}."
        )
        self.finding = finding


def restore_command(path: Path, backup: str = "") -> str:
    """Return what the host types to restore the database at `path`."""
    words = ["blackjack restore", backup]
    if path.absolute() != Path("blackjack.db").absolute():
        words.append(f'--db "{path}"')
    return f"`{' '.join(filter(None, words))}`"


def restore_in_place_command(path: Path) -> str:
    """Return what the host types to go on with the file at `path`, as if it were a backup."""
    return restore_command(path, path.name if path.absolute().parent == Path.cwd() else f'"{path}"')


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorname.startswith("SQLITE_BUSY")


@contextmanager
def explained(problem: str, way_out: str) -> Iterator[None]:
    """Turn an error of SQLite or of the system into a `StoreError` with the problem, its cause and the way out."""
    try:
        yield
    except BrokenPipeError:  # The reader of an export left; the database is fine.
        raise
    except (sqlite3.Error, OSError) as error:
        raise StoreError(f"{problem} ({getattr(error, 'strerror', None) or error}). {way_out}") from error
