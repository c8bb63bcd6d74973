"""Checks this machine for `blackjack doctor`: SQLite, the database, its backups and the disk. No check writes."""

import os
import sqlite3
import time
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from bot.casino import days
from bot.casino.decoding import MEGABYTE
from bot.casino.host import health
from bot.casino.host.backups import newest_first, of_other_databases
from bot.casino.settings import read_changes, read_id
from bot.errors import StoreError
from bot.model import EVERYWHERE
from bot.store import casinos, checks
from bot.store.file import OLDEST_SQLITE, backup_folder, check_backup_folder, check_not_lost, is_current, snapshot
from bot.store.transaction import Tx

_STALE_SECONDS = 48 * days.HOUR
_NO_LIMIT = -1


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    """A note is worth knowing, though nothing is broken."""
    PROBLEM = "PROBLEM"


class Finding(NamedTuple):
    """Holds one line of the doctor's report."""

    verdict: Verdict
    subject: str
    text: str


def ok(subject: str, text: str) -> Finding:
    return Finding(Verdict.OK, subject, text)


def note(subject: str, text: str) -> Finding:
    return Finding(Verdict.NOTE, subject, text)


def problem(subject: str, text: str) -> Finding:
    return Finding(Verdict.PROBLEM, subject, text)


def check_machine(path: Path) -> Iterator[Finding]:
    """Yield what is found of SQLite, the database, its backups, the disk and any running bot."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        yield problem(
            "SQLite",
            f"{sqlite3.sqlite_version} is too old to read the database, which needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))}. Use a newer Python, or the Docker image.",
        )
        return
    yield ok("SQLite", sqlite3.sqlite_version)
    subjects = {"Database": _database, "Backups": _backups, "Free space": _space, "Running bot": _running_bot}
    for subject, check in subjects.items():
        try:
            yield from check(path)
        except StoreError as error:
            yield problem(subject, str(error))
        except OSError as error:
            yield problem(subject, f"Cannot read {error.filename} ({error.strerror}). Check the path and its rights.")


def servers_with_champions(path: Path) -> set[int]:
    """Return the servers that have chosen a champion's role, or none if the database cannot be read."""
    try:
        with snapshot(path) as db:
            stored = {
                each: casinos.load(Tx(db, each, 0)) for each in casinos.of_servers(Tx(db, EVERYWHERE, 0), _NO_LIMIT)
            }
    except (StoreError, OSError):
        return set()
    changes = {each: read_changes(casino.changed_settings) for each, casino in stored.items() if casino}
    return {each for each, changed in changes.items() if read_id(str(changed.get("champion_role")).strip("<@&>"))}


def _database(path: Path) -> Iterator[Finding]:
    if not path.parent.is_dir():
        yield problem("Database", f"The folder of {path} does not exist. Make it, or correct BLACKJACK_DB.")
        return
    if path.is_dir():
        yield problem("Database", f"{path} is a folder. Set BLACKJACK_DB to a file, such as {path / 'blackjack.db'}.")
        return
    yield from _unwritable("Database", path.parent, *_files(path))
    if _size(path):
        yield _soundness(path)
    else:
        check_not_lost(path)
        yield note(
            "Database",
            f"There is none yet at {path}, so the bot will start a new casino. If it has run before, "
            "you are in another folder: go there, or set BLACKJACK_DB.",
        )


def _soundness(path: Path) -> Finding:
    if unbalanced := health.check_database(path):
        return problem("Database", unbalanced)
    if not is_current(path):
        return note("Database", f"{path} is sound, and from an older release. The next start upgrades it.")
    return ok("Database", f"{path} is sound, and its books add up ({_size(path) / MEGABYTE:,.1f} MB).")


def _backups(path: Path) -> Iterator[Finding]:
    if not path.name:
        return
    check_backup_folder(path)
    yield from _unwritable("Backups", backup_folder(path))
    if not (backups := [backup.path for backup in newest_first(path)]):
        yield note("Backups", "There is none yet. The bot makes one each day that it runs, and `blackjack backup` now.")
    if others := of_other_databases(path):
        yield note(
            "Backups",
            f"{len(others):,} daily one(s), such as {others[0]}, are another database's or cannot be read, so they "
            "never expire. They hold members' data: delete them once you do not need them.",
        )
    for backup in backups:
        if _is_good(backup):
            yield _age(backup, path)
            return
        yield problem("Backups", f"{backup} cannot be restored. Move it away, and run `blackjack backup`.")


def _age(backup: Path, path: Path) -> Finding:
    """Judge a backup's age by the database's last change, since a bot that is switched off needs no new one."""
    made = backup.stat().st_mtime
    hours = int((time.time() - made) / days.HOUR)
    if hours < 0:
        return note("Backups", f"The last good one, {backup}, is dated in the future. Check this machine's clock.")
    age = f"{hours} hour(s)" if hours < 48 else f"{hours // 24:,} days"
    text = f"The last good one is {age} old: {backup}."
    if any(file.stat().st_mtime > made + _STALE_SECONDS for file in _files(path)[:2] if _size(file)):
        return problem("Backups", f"{text} The database is days newer. Run `blackjack backup`, and check the log.")
    return ok("Backups", text)


def _space(path: Path) -> Iterator[Finding]:
    if shortage := health.lack_of_space(path):
        yield problem("Free space", shortage)
    else:
        folder, free = health.free_space(path)
        yield ok("Free space", f"{free:,} MB in {folder}.")


def _running_bot(path: Path) -> Iterator[Finding]:
    """Yield what a running bot has reported."""
    for trouble, message in health.published(path, time.time()).items():
        if trouble not in (health.Trouble.LOW_SPACE, health.Trouble.FEW_LOGINS):  # They have lines of their own.
            yield problem("Running bot", message)


def _unwritable(subject: str, *paths: Path) -> Iterator[Finding]:
    for path in paths:
        if path.exists() and not os.access(path, os.W_OK):
            yield problem(subject, f"This user may not write to {path}. The bot's user must: check its owner.")


def _is_good(backup: Path) -> bool:
    try:
        with snapshot(backup) as db:
            return not next(checks.damage(db), None)
    except StoreError:
        return False


def _files(path: Path) -> list[Path]:
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
