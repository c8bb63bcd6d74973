"""Tells whether a bot is at work and its data is safe. A bot beats by writing to the database, which shows it can."""

import shutil
from collections.abc import Callable
from pathlib import Path

from bot.casino.context import Context
from bot.casino.host import troubles
from bot.casino.host.troubles import STALE_SECONDS, Trouble
from bot.store import checks, heartbeats, migrate, wal
from bot.store.errors import Damaged, StoreError, explained
from bot.store.file import snapshot
from bot.store.heartbeats import Beat

BEAT_SECONDS = 10.0

_MEGABYTE = 2**20
_SPARE_BYTES = 50 * _MEGABYTE
_STEPS_BETWEEN_LOOKS = 10**6  # Of SQLite's, which take some milliseconds.


def beat(ctx: Context, run_id: int, live_shards: int, shards: int, written_to: str) -> None:
    heartbeats.forget_stale(ctx, STALE_SECONDS)
    heartbeats.save(ctx, run_id, Beat(ctx.now, live_shards, shards), written_to)


def stop(ctx: Context, run_id: int) -> None:
    heartbeats.forget(ctx, run_id)


def trouble(path: Path, now: float) -> str | None:
    """Return, in one line, all that keeps members from playing or puts data at risk."""
    with explained(f"Cannot read beside {path}", "Run this as the bot's user or as root."):
        found = troubles.published(path, now)
        if shortage := lack_of_space(path):  # On a full disk, a bot may be unable to say so.
            found[Trouble.LOW_SPACE] = shortage
    causes = list(found.values())
    if Trouble.DATABASE_CLOSED not in found:
        try:
            if absence := _absence(path, now):
                causes.append(absence)
        except StoreError as error:
            causes.insert(0, str(error))
    return " ".join(causes) or None


def check_database(path: Path, should_stop: Callable[[], bool] = lambda: False) -> str | None:
    """Read the whole database. Raise if it is damaged, and return a message if its books do not balance."""
    with snapshot(path) as db:
        db.set_progress_handler(should_stop, _STEPS_BETWEEN_LOOKS)
        if finding := next(checks.damage(db), None):
            raise Damaged(path, finding)
        if fault := next(migrate.faults(db), None):
            return (
                f"{fault.text} Was {path} edited by hand? `blackjack audit` shows each difference, and "
                "`blackjack audit --settle` enters those in balances in the ledger."
            )
    return None


def free_space(path: Path) -> tuple[Path, int]:
    """Return the nearest folder of a database that exists, and the megabytes that are free there."""
    folder = next(filter(Path.is_dir, path.parents), path)
    return folder, shutil.disk_usage(folder).free // _MEGABYTE


def lack_of_space(path: Path) -> str | None:
    """Return a message if the disk has too little room for a backup and an upgrade."""
    (folder, free), needed = free_space(path), (_SPARE_BYTES + 2 * wal.size(path)) // _MEGABYTE
    if free >= needed:
        return None
    return f"Only {free:,} MB are free in {folder}. Backups and upgrades need {needed:,} MB: make room."


def _absence(path: Path, now: float) -> str | None:
    """Return why no bot seems to be at work. Of several bots on a file, one that is well is enough."""
    beats = heartbeats.read(path)
    fresh = [each for each in beats if abs(now - each.at) <= STALE_SECONDS]
    if any(each.live_shards >= each.shards for each in fresh):
        return None
    if fresh:
        return f"The bot runs, but only {fresh[0].live_shards} of its {fresh[0].shards} shard(s) reach Discord."
    if not beats:
        return f"No bot is at work on {path}: it is stopped, or has not logged in to Discord."
    if beats[0].at > now:
        return "The bot last wrote at a time that is still to come: the clock was set back."
    return f"The bot has not written for {now - beats[0].at:,.0f} s: it was killed, hangs, or cannot write to {path}."
