"""Notices when the files of an open database are deleted or replaced, which SQLite does not."""

import os
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

from bot.store import wal
from bot.store.errors import Closed, StoreError, restore_command
from bot.store.file import backup_folder, write_backup


class FileGuard:
    """Remembers which files a database had when it was opened."""

    def __init__(self, path: Path) -> None:
        self._path = path
        log = wal.log_file(path)
        self._files = {file: file.stat() for file in (path, log, log.with_name(f"{log.name[:-3]}shm"))}
        self._log = log
        self._last_change: tuple[int, int] | None = None

    @property
    def log_bytes(self) -> int:
        """Return the size that the -wal file had at the last check."""
        return self._files[self._log].st_size

    def check(self, db: sqlite3.Connection) -> None:
        """Raise `Closed` if a commit would not be found at the next start."""
        for file, before in self._files.items():
            try:
                self._files[file] = now = file.stat()
            except (FileNotFoundError, NotADirectoryError):
                raise self._rescue(db, file) from None
            if not os.path.samestat(before, now):
                raise self._rescue(db, file)
        state = self._files[self._path]
        if (change := (state.st_mtime_ns, state.st_size)) != self._last_change:  # By a checkpoint, or by the host.
            self._check_contents(db)
            self._last_change = change

    def _check_contents(self, db: sqlite3.Connection) -> None:
        db.execute("BEGIN")
        try:
            if not wal.belongs(db, self._path):
                raise Closed(
                    f"{self._path} was overwritten while the bot ran, so the casino is closed. "
                    f"Stop the bot, and run {restore_command(self._path)}."
                )
        finally:
            db.rollback()

    def _rescue(self, db: sqlite3.Connection, lost: Path) -> Closed:
        """Back up what `db` still has open, which would go with the process. Return the error that says so."""
        what = f"{lost} was deleted, moved or replaced while the bot ran, so the casino is closed."
        rescued = backup_folder(self._path) / f"rescued-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.db"
        try:
            write_backup(db, self._path, rescued)
        except StoreError as error:
            cause = error.__cause__ or "it is damaged"
            return Closed(
                f"{what} It could not be saved ({cause}). Stop the bot, and run {restore_command(self._path)}."
            )
        if lost != self._path and self._path.exists():
            # The next start would see nothing amiss, and the latest play is in a log that has no name any more.
            wal.checkpoint_lost_log(db)
        return Closed(f"{what} All play is saved. Stop the bot, and run {restore_command(self._path, rescued.name)}.")
