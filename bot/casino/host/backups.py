"""Makes the daily backups, and deletes the old ones.

An old one goes only once a new one of the same database has passed its check, and never by the clock alone.
"""

import re
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bot.casino import clock, days
from bot.errors import StoreError
from bot.store.errors import explained
from bot.store.file import backup_folder, backup_name, copy, database_id, is_backup_of, is_current
from bot.store.restoring import Restore, restoring

__all__ = ["Restore", "backup_folder", "copy", "restoring"]

KEPT = 7

_DAILY = re.compile(r"daily-(\d{4}-\d\d-\d\d)(-\d+)?\.db")
_RESCUED = re.compile(r"rescued-(\d{4}-\d\d-\d\d)-\d{6}\.db")
_REPLACED = r"-before-restore-(\d{4}-\d\d-\d\d)-\d{6}\.db(-wal|-shm|-journal)?"  # After the database's stem.


class Backup(NamedTuple):
    made_at: float
    path: Path
    size: int


def newest_first(path: Path) -> list[Backup]:
    folder = backup_folder(path)
    with explained(f"Cannot read {folder}", "Run this as the bot's user or as root."):
        files = [file for file in folder.iterdir() if file.suffix == ".db"] if folder.is_dir() else []
        return sorted((Backup(file.stat().st_mtime, file, file.stat().st_size) for file in files), reverse=True)


def back_up_daily(path: Path, now: float) -> Path | None:
    """Make today's backup unless there is one, and delete those that have expired. It blocks its thread."""
    folder, today = backup_folder(path), f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d}"
    with explained(f"Cannot keep backups in {folder}", "Check its rights and the free space."):
        target = backup_name(path, f"daily-{today}")
        if target.exists() and database_id(target) == database_id(path):
            return None
        for partial in folder.glob("*.partial*"):  # Left by a process that was killed, unless it is fresh.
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
    return sorted(file for file in _dated(backup_folder(path), _DAILY) if not is_backup_of(file, own_id))


def _expired(path: Path, today: str) -> list[Path]:
    own_id = database_id(path)
    dates = {file: date for file, date in _dated(backup_folder(path), _DAILY).items() if is_backup_of(file, own_id)}
    # One that is dated in the future had a wrong clock, and counts as the oldest.
    dailies = sorted(dates, key=lambda file: (dates[file] <= today, dates[file]), reverse=True)
    kept, expired = dailies[:KEPT], dailies[KEPT:]
    if len(kept) < KEPT:
        return expired
    if all(map(is_current, kept)):
        expired += (file for file in backup_folder(path).glob("before-migration-*.db") if is_backup_of(file, own_id))
    oldest = min(dates[file] for file in kept)
    return expired + [file for file, date in _set_aside(path).items() if date < oldest]


def _set_aside(path: Path) -> dict[Path, str]:
    """Return the files that the bot rescued or `restore` replaced, each with its date."""
    real = path.resolve()
    replaced = _dated(real.parent, re.compile(re.escape(real.stem) + _REPLACED))
    return replaced | _dated(backup_folder(path), _RESCUED)


def _dated(folder: Path, pattern: re.Pattern[str]) -> dict[Path, str]:
    """Return the files in a folder whose names match, each with the date in its name."""
    return {file: named[1] for file in folder.glob("*") if (named := pattern.fullmatch(file.name))}
