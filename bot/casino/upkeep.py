"""The host's chores: backups, forgetting on time, and knowing which servers the bot is in."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from bot.casino import days, privacy
from bot.casino.house import Visit
from bot.store import guilds, log, members, proposals, tallies
from bot.store.database import forget_old_claims
from bot.store.file import backup_folder, copy
from bot.store.guilds import save_sync, syncs

__all__ = ["backup_folder", "copy", "save_sync", "syncs"]

REMOVED_DAYS = 30
"""How long a server's data outlasts the bot's removal from it."""
BACKUPS = 7


def tidy(visit: Visit, present: Collection[int]) -> list[int]:
    """`present` are the servers that have the bot, those in an outage included. Returns the ones deleted."""
    guilds.mark_present(visit, present)
    for guild_id in guilds.removals(visit).keys() - present:
        guilds.mark_removed(replace(visit, guild_id=guild_id))
    forget_old_claims(visit)
    proposals.forget_expired(visit)
    log.forget_erased_actors(visit, visit.now - privacy.KEPT_SECONDS)
    members.forget_erased(visit, visit.now - privacy.KEPT_SECONDS)
    tallies.forget_weeks(visit, days.week(visit.now - 14 * days.DAY, visit.settings.time_zone))
    return guilds.delete_removed(visit, visit.now - REMOVED_DAYS * days.DAY)


def back_up_daily(path: Path, now: float) -> Path | None:
    """Make today's backup unless there is one, and drop those that are too old. It blocks its thread."""
    folder = backup_folder(path)
    today = folder / f"daily-{datetime.fromtimestamp(now, UTC):%Y-%m-%d}.db"
    if today.exists():
        return None
    copy(path, today)
    # Only after a good copy: a bot that cannot write new backups keeps its old ones.
    for old in sorted(set(folder.glob("daily-????-??-??.db")) - {today}, reverse=True)[BACKUPS - 1 :]:
        old.unlink(missing_ok=True)
    for old in (*folder.glob("before-migration-*.db"), *folder.glob("*.partial*")):
        if old.stat().st_mtime < now - BACKUPS * days.DAY:
            old.unlink(missing_ok=True)
    return today
