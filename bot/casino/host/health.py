"""Tells whether a bot is at work and its data is safe.

A running bot writes a heartbeat to the database, which also shows that it can write. Whatever stops play or puts data
at risk is a trouble. Each process lists its troubles in a file of its own, in a folder beside the database. So another
program can read them while the database does not work, and no process overwrites another's.
"""

import json
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from bot.casino.clock import is_near, note_connected
from bot.casino.context import Context
from bot.errors import StoreError
from bot.model import ALL_SHARDS, Shards
from bot.store import checks, heartbeats, migrate, wal
from bot.store.errors import Damaged, explained
from bot.store.file import check_has_log, hand_over, snapshot
from bot.store.heartbeats import Heartbeat

BEAT_SECONDS = 10.0
STALE_SECONDS = 30
"""A heartbeat counts for this long.

There is room for a beat that waits out another's lock, and for one that is lost.
"""

_MEGABYTE = 2**20
_SPARE_BYTES = 50 * _MEGABYTE
_STEPS_BETWEEN_LOOKS = 10**6  # Of SQLite's, which take some milliseconds.


def beat(ctx: Context, run_id: int, live_shards: int, shards: int, written_to: str) -> None:
    """Store the heartbeat of one run of the bot. `written_to` is the inode of the file that it has open."""
    heartbeats.forget_stale(ctx, STALE_SECONDS)
    heartbeats.save(ctx, run_id, Heartbeat(ctx.now, live_shards, shards, ctx.shards), written_to)
    if 0 < shards <= live_shards:
        note_connected(ctx)


def stop(ctx: Context, run_id: int) -> None:
    """Remove a run's heartbeat, so that it counts as stopped at once."""
    heartbeats.forget(ctx, run_id)


def trouble(path: Path, now: float) -> str | None:
    """Return, in one line, all that keeps members from playing or puts data at risk."""
    with explained(f"Cannot read beside {path}", "Run this as the bot's user or as root."):
        found = published(path, now)
        if shortage := lack_of_space(path):  # On a full disk, a bot may be unable to say so.
            found[Trouble.LOW_SPACE] = shortage
    why_absent = [found.pop(each) for each in (Trouble.BANNED, Trouble.OFFLINE) if each in found]
    # A bot that has got past these two is at work.
    causes = [message for each, message in found.items() if each not in (Trouble.FEW_LOGINS, Trouble.CRASHING)]
    if Trouble.DATABASE_CLOSED not in found:
        try:
            check_has_log(path)
            if absence := _absence(path, now):
                causes += why_absent or [absence]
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
    """Return why some servers seem to have no bot at work. For each shard, one process that is well will do."""
    beats = heartbeats.read(path)
    fresh = [each for each in beats if is_near(now, each.at, STALE_SECONDS)]
    if fresh:
        return _missing_shards(fresh)
    if not beats:
        return f"No bot is at work on {path}: it is stopped, or has not logged in to Discord."
    if beats[0].at > now:
        return "The bot last wrote at a time that is still to come: the clock was set back."
    return f"The bot has not written for {now - beats[0].at:,.0f} s: it was killed, hangs, or cannot write to {path}."


def _missing_shards(fresh: list[Heartbeat]) -> str | None:
    """Return what keeps the running processes from having every shard connected between them."""
    well = [each.given for each in fresh if each.live_shards >= each.shards]
    totals = sorted({each.given.total for each in fresh})
    if any(not _left_over(well, total) for total in totals):
        return None
    if len(totals) > 1:
        given = ", ".join(map(str, sorted({each.given for each in fresh})))
        return f"The processes have the shards {given}. Give each the same number after the / in BLACKJACK_SHARDS."
    if absent := _left_over([each.given for each in fresh], totals[0]):
        names = ", ".join(f"{shard}/{totals[0]}" for shard in absent)
        return f"No process is at work on shard(s) {names}, so their servers cannot play. Start it, or read its log."
    ailing = next(each for each in fresh if each.live_shards < each.shards and each.given not in well)
    who = "The bot" if ailing.given == ALL_SHARDS else f"The process for {ailing.given}"
    return f"{who} runs, but only {ailing.live_shards} of its {ailing.shards} shard(s) reach Discord."


def _left_over(given: list[Shards], total: int) -> list[int]:
    """Return which of `total` shards are in none of these."""
    return sorted(set(range(total)).difference(*(each.ids for each in given if each.total == total)))


class Trouble(StrEnum):
    """Names the kinds of trouble, with the gravest first."""

    DATABASE_CLOSED = "database closed"
    CANNOT_START = "cannot start"
    CANNOT_WRITE = "cannot write"
    BANNED = "banned"
    OFFLINE = "offline"
    NO_ANSWERS = "no answers"
    COMMANDS_REFUSED = "commands refused"
    BOOKS_UNBALANCED = "books unbalanced"
    BACKUP_FAILED = "backup failed"
    JOURNAL_FAILED = "journal failed"
    LOW_SPACE = "low space"
    FEW_LOGINS = "few logins"
    CRASHING = "crashing"


class Troubles:
    """Holds this process's troubles, each with a message that tells the host the cause and the way out."""

    def __init__(self, database: Path, clock: Callable[[], float] = time.time) -> None:
        self.current: dict[Trouble, str] = {}
        self.cleared_at: dict[Trouble, float] = {}
        """This says when this process last looked for each trouble, and found none."""
        self._clock = clock
        self._file = _folder(database) / f"{secrets.token_hex(8)}.json"

    def report(self, trouble: Trouble, message: str) -> bool:
        """Note a trouble until it is cleared. Return whether it is new, and so worth a line in the log."""
        is_new = trouble not in self.current
        if self.current.get(trouble) != message:
            self.current[trouble] = message
            self.publish()
        return is_new

    def clear(self, trouble: Trouble) -> bool:
        """Note that a trouble is over. Return whether there was one."""
        self.cleared_at[trouble] = self._clock()
        if self.current.pop(trouble, None) is None:
            return False
        self.publish()
        return True

    def publish(self) -> bool:
        """Write the list for others to read, and return whether that worked. It must be repeated, or it goes stale."""
        if not self.current:
            self.withdraw()
            return True
        folder, draft = self._file.parent, self._file.with_suffix(".partial")
        try:
            folder.mkdir(exist_ok=True)
            hand_over(folder, folder.parent)
            draft.write_text(json.dumps({"at": self._clock(), "troubles": self.current}), "utf-8")
            draft.replace(self._file)
        except OSError:
            return False
        return True

    def withdraw(self) -> None:
        """Remove this process's list, those that killed processes left, and the folder if it is then empty."""
        with suppress(OSError):
            for file in self._file.parent.iterdir():
                if file.stem == self._file.stem or not is_near(time.time(), file.stat().st_mtime, STALE_SECONDS):
                    file.unlink()
            self._file.parent.rmdir()


def published(database: Path, now: float) -> dict[Trouble, str]:
    """Return the troubles of every process that is running on a database."""
    found: dict[str, str] = {}
    for file in _folder(database).glob("*.json"):
        with suppress(FileNotFoundError, ValueError):  # It was withdrawn just now, or a power cut emptied it.
            listed = json.loads(file.read_text("utf-8"))
            if is_near(now, listed["at"], STALE_SECONDS):
                found |= listed["troubles"]
    return {trouble: found[trouble] for trouble in Trouble if trouble in found}


def _folder(database: Path) -> Path:
    return Path(f"{database}.troubles")
