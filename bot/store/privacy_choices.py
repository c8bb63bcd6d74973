"""Reads the breaks and deletions that no restore may undo, from a database of any version or from the journal.

The journal has a file of JSON lines for each day, among the backups. So it is still there when the database is lost.
"""

import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from bot.errors import Closed
from bot.store import older_files
from bot.store.errors import explained, restore_in_place_command
from bot.store.file import (
    OWNER_ONLY,
    as_stored,
    backup_folder,
    backup_folders,
    check_backup_folder,
    database_id,
    hand_over,
)


class PrivacyChoices(NamedTuple):
    """Holds what a member chose that no restore may undo. Each field is 0 if unset, and else as in `Member`."""

    break_until: int = 0
    break_seconds: int = 0
    tombstone_since: int = 0
    last_deletion_at: int = 0
    stats_deleted_week: int = 0
    break_everywhere_until: int = 0

    def merged(self, other: "PrivacyChoices") -> "PrivacyChoices":
        """Return the later break and the later deletion of the two."""
        until, seconds = max(self[:2], other[:2])
        return PrivacyChoices(until, seconds, *map(max, self[2:], other[2:]))


ChoicesByMember: TypeAlias = dict[tuple[int, int], PrivacyChoices]
"""The key is a casino's id and a member's."""

WHOLE_SERVER = 0
"""In the journal, this stands for the member where all of a server's data was deleted."""
JOURNAL_NAME = re.compile(r"privacy-(\d{4}-\d\d-\d\d)\.jsonl")

_LONGEST_BREAK = 365 * 86_400  # Assumed where a break's length is unknown, as the migration from version 1 does.
_LATEST_TIME = 2**36  # Far below any Discord id.


def add_from_database(found: ChoicesByMember, db: sqlite3.Connection) -> bool:
    """Merge a file's choices into `found`, as far as its damage allows. Return whether all could be read."""
    is_whole = list(_readable_rows(db, "PRAGMA integrity_check(members)")) == [("ok",)]
    columns = {name for (name,) in _readable_rows(db, "SELECT name FROM pragma_table_info('members')")}
    casino, tombstone, last_deletion, stats_deleted = (
        name if "casino_id" in columns else older_files.old_column(name)
        for name in ("casino_id", "tombstone_since", "last_deletion_at", "stats_deleted_week")
    )
    # Version 1 lacks three columns. In a damaged file, a row of another table can pose as a member: hence the types.
    seconds = "break_seconds" if "break_seconds" in columns else _LONGEST_BREAK
    deletion = f"{last_deletion}, {stats_deleted}" if last_deletion in columns else "0, 0"
    everywhere = "break_everywhere_until" if "break_everywhere_until" in columns else 0
    query = f"""SELECT {casino}, id, break_until, {seconds}, ifnull({tombstone}, 0), {deletion}, {everywhere}
                FROM members NOT INDEXED WHERE typeof(name) = 'text' AND typeof(is_barred) = 'integer'"""
    queries = [query]
    if not is_whole:  # A scan ends at a damaged page. One from the other end, and the indexes, reach most of the rest.
        queries += [
            f"{query} ORDER BY {casino} DESC, id DESC",
            f"""SELECT {casino}, id, break_until, {_LONGEST_BREAK} FROM members INDEXED BY members_on_break
                WHERE break_until > 0""",
            f"""SELECT {casino}, id, 0, 0, {tombstone} FROM members INDEXED BY erased_members
                WHERE {tombstone} IS NOT NULL""",
        ]
    for each in queries:
        for casino_id, user_id, *values in _readable_rows(db, each):
            choices = PrivacyChoices(*values)
            is_plausible = all(isinstance(value, int) and 0 <= value < _LATEST_TIME for value in choices)
            if is_plausible and (choices.break_until or choices.tombstone_since or choices.last_deletion_at):
                found[casino_id, user_id] = choices.merged(found.get((casino_id, user_id), PrivacyChoices()))
    return is_whole


def add_from_journal(found: ChoicesByMember, folder: Path, database_id: str | None) -> None:
    """Merge into `found` the choices that the journal in a folder has for one database."""
    with explained(f"Cannot read the journal in {folder}", "Run this as the bot's user or as root."):
        texts = [file.read_bytes() for file in folder.glob("*.jsonl") if JOURNAL_NAME.fullmatch(file.name)]
    for line in b"\n".join(texts).splitlines():
        with suppress(ValueError):  # The line is blank, or a crash cut it short and it was written again.
            entry = json.loads(line)
            member = entry.pop("casino_id"), entry.pop("user_id")
            if entry.pop("database_id") == database_id:
                found[member] = PrivacyChoices(**entry).merged(found.get(member, PrivacyChoices()))


def append_to_journal(path: Path, entries: Iterable[Mapping[str, object]], now: float) -> None:
    """Write to the journal of the database at `path`. Each entry has a casino's id, a member's, and their choices."""
    folder = backup_folder(path)
    journal = folder / f"privacy-{datetime.fromtimestamp(now, UTC):%Y-%m-%d}.jsonl"
    with explained(f"Cannot write to {journal}", "Check its rights and the free space."):
        check_backup_folder(path)
        if not folder.is_dir():
            folder.mkdir(exist_ok=True)
            hand_over(folder, path)
        owner = {"database_id": database_id(path)}
        journal.touch(OWNER_ONLY)
        hand_over(journal, path)
        with journal.open("a", encoding="utf-8") as file:
            file.writelines(f"\n{json.dumps({**owner, **entry})}" for entry in entries)  # Off any line that was cut.
            file.flush()
            os.fsync(file.fileno())


def check_not_stale_backup(path: Path) -> None:
    """Raise `Closed` if the database is a backup that was put there by hand, and lacks a later break or deletion."""
    if not os.path.isfile(path):  # noqa: PTH113 - It never raises.
        return
    if not any(any(folder.glob("privacy-*.jsonl")) for folder in backup_folders(path)):
        return
    in_file: ChoicesByMember = {}
    with as_stored(path) as db:
        if db.execute("PRAGMA journal_mode").fetchone() == ("wal",):  # A start or a restore has made it so.
            return
        add_from_database(in_file, db)
    journaled: ChoicesByMember = {}
    for folder in backup_folders(path):
        add_from_journal(journaled, folder, database_id(path))
    for member, choices in journaled.items():
        kept = in_file.get(member, PrivacyChoices())
        if choices.break_until > kept.break_until or choices.last_deletion_at > kept.last_deletion_at:
            raise Closed(
                f"{path} is a backup that was copied there by hand, and would undo members' later breaks or "
                f"deletions. Nothing was changed. To carry those over, run {restore_in_place_command(path)}."
            )


def _readable_rows(db: sqlite3.Connection, query: str) -> Iterator[Any]:
    with suppress(sqlite3.DatabaseError):
        yield from db.execute(query)
