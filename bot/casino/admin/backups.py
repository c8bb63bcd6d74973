"""The daily backups. An old one goes only once a new one has passed its check, and never by the clock alone."""

import time
from datetime import UTC, datetime
from pathlib import Path

from bot.casino import days
from bot.store.file import backup_folder, copy, is_current

__all__ = ["backup_folder", "copy"]

KEPT = 7


def back_up_daily(path: Path, now: float) -> Path | None:
    """Make today's backup unless there is one, and drop the oldest. It blocks its thread."""
    folder = backup_folder(path)
    today = folder / f"daily-{datetime.fromtimestamp(now, UTC):%Y-%m-%d}.db"
    if today.exists():
        return None
    for partial in folder.glob("*.partial*"):  # Left by a process that was killed, unless it is fresh.
        if abs(time.time() - partial.stat().st_mtime) > days.HOUR:
            partial.unlink(missing_ok=True)
    copy(path, today)
    # One that is dated in the future had a wrong clock, and counts as the oldest.
    newest_first = sorted(folder.glob("daily-????-??-??.db"), key=lambda file: (file <= today, file), reverse=True)
    expired = newest_first[KEPT:]
    if len(newest_first) >= KEPT and all(map(is_current, newest_first[:KEPT])):
        expired += folder.glob("before-migration-*.db")
    for old in expired:
        old.unlink(missing_ok=True)
    return today
