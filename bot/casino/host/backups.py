"""Lists a database's backups, makes the daily ones, and deletes the old ones.

An old one goes only once a new one of the same database has passed its check, and never by the clock alone.
"""

import os
import re
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bot.casino import clock, days
from bot.errors import StoreError
from bot.store import checks
from bot.store import file as file_store
from bot.store import restoring as restoring_store
from bot.store.errors import explained
from bot.store.file import backup_name, database_id, is_backup_of, is_current
from bot.store.privacy_choices import JOURNAL_NAME
from engine import BlackjackError

KEPT = 7

_PARTIAL = "tmp*.partial*"  # As `tempfile` names them. A folder that the host chose may hold other programs' files.
_DAILY = re.compile(r"daily-(\d{4}-\d\d-\d\d)(-\d+)?\.db")
_RESCUED = re.compile(r"rescued-(\d{4}-\d\d-\d\d)-\d{6}\.db")
_REPLACED = r"-before-restore-(\d{4}-\d\d-\d\d)-\d{6}\.db(-wal|-shm|-journal)?"  # After the database's stem.


class Backup(NamedTuple):
    made_at: float
    path: Path
    size: int


class BackupSummary(NamedTuple):
    """Holds what a host can tell one backup from another by."""

    wallets: int
    last_transfer_at: int | None


def backup_folder(path: Path) -> Path:
    """Return the folder that a database's backups go to."""
    return file_store.backup_folder(path)


def choose_folder(path: Path, folder: Path | None) -> None:
    """Keep a database's backups in `folder` from now on, or with None in the default one beside it."""
    if folder and os.path.realpath(folder) == os.path.realpath(path.parent):
        raise BlackjackError(f"BLACKJACK_BACKUPS is {folder}, where the database is. Give backups their own folder.")
    file_store.choose_backup_folder(path, folder)


def folders(path: Path) -> list[Path]:
    """Return the folders that may hold a database's backups: the chosen one, and the default."""
    return file_store.backup_folders(path)


def copy(path: Path, target: Path) -> None:
    """Back a database up to `target`, also while the bot runs. The backup appears whole and checked, or not at all."""
    file_store.check_has_log(path)
    file_store.copy(path, target)


def summarize(backup: Path) -> BackupSummary | None:
    """Return what a backup holds, or None if it cannot be read."""
    try:
        with file_store.as_stored(backup) as db:
            return BackupSummary(*restoring_store.wallets_and_last_transfer(db))
    except StoreError:
        return None


def is_sound(backup: Path) -> bool:
    """Return whether a backup can be read, and SQLite finds no damage in it."""
    try:
        with file_store.as_stored(backup) as db:
            return next(checks.damage(db), None) is None
    except StoreError:
        return False


def newest_first(path: Path) -> list[Backup]:
    """Return the database's backups, the newest first."""
    found: list[Backup] = []
    for folder in folders(path):
        with explained(f"Cannot read {folder}", "Run this as the bot's user or as root."):
            files = [file for file in folder.iterdir() if file.suffix == ".db"] if folder.is_dir() else []
            found += (Backup(file.stat().st_mtime, file, file.stat().st_size) for file in files)
    return sorted(found, reverse=True)


def back_up_daily(path: Path, now: float) -> Path | None:
    """Make today's backup unless there is one, and delete those that have expired. It blocks its thread."""
    folder, today = backup_folder(path), f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d}"
    with explained(f"Cannot keep backups in {folder}", "Check its rights and the free space."):
        target = backup_name(path, f"daily-{today}")
        if target.exists() and database_id(target) == database_id(path):
            return None
        for partial in folder.glob(_PARTIAL):  # Left by a process that was killed, unless it is fresh.
            if not clock.is_near(time.time(), partial.stat().st_mtime, days.HOUR):
                partial.unlink(missing_ok=True)
        copy(path, target)
        for old in _expired(path, today):
            old.unlink(missing_ok=True)
    return target


def of_other_databases(path: Path) -> list[Path]:
    """Return the daily backups that never expire, since they are another database's or cannot be read."""
    try:
        own_id = database_id(path)
    except StoreError:  # Then any of them may be its own.
        return []
    return sorted(file for file in _dated(folders(path), _DAILY) if not is_backup_of(file, own_id))


def _expired(path: Path, today: str) -> list[Path]:
    """Return the backups and other files that are no longer kept."""
    own_id = database_id(path)
    dates = {file: date for file, date in _dated(folders(path), _DAILY).items() if is_backup_of(file, own_id)}
    # One that is dated in the future had a wrong clock, and counts as the oldest.
    dailies = sorted(dates, key=lambda file: (dates[file] <= today, dates[file]), reverse=True)
    kept, expired = dailies[:KEPT], dailies[KEPT:]
    # A journal's file from a wrong clock would never expire. Today's backup has its entries, with the right times.
    expired += (file for file, date in _dated(folders(path), JOURNAL_NAME).items() if date > today)
    if len(kept) < KEPT:
        return expired
    if all(map(is_current, kept)):
        for folder in folders(path):
            expired += (file for file in folder.glob("before-migration-*.db") if is_backup_of(file, own_id))
    oldest = min(dates[file] for file in kept)
    return expired + [file for file, date in _other_dated_files(path).items() if date < oldest]


def _other_dated_files(path: Path) -> dict[Path, str]:
    """Return the journal's files, and those that the bot rescued or `restore` replaced, each with its date."""
    real = path.resolve()
    replaced = _dated([real.parent], re.compile(re.escape(real.stem) + _REPLACED))
    return replaced | _dated(folders(path), _RESCUED) | _dated(folders(path), JOURNAL_NAME)


def _dated(places: list[Path], pattern: re.Pattern[str]) -> dict[Path, str]:
    """Return the files in these folders whose names match, each with the date in its name."""
    return {file: named[1] for place in places for file in place.glob("*") if (named := pattern.fullmatch(file.name))}
