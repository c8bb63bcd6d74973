"""Reads members' breaks and deletions from a file of any version, as far as its damage allows."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from bot.store.migrate import stored_version


class Choices(NamedTuple):
    """What a member chose that no restore may undo. Each field is 0 if unset, and else as in `Member`."""

    break_until: int = 0
    break_seconds: int = 0
    erased_at: int = 0
    deleted_at: int = 0
    wiped_week: int = 0

    def merged(self, other: "Choices") -> "Choices":
        """Return the later break and the later deletion of the two."""
        until, seconds = max(self[:2], other[:2])
        return Choices(until, seconds, *map(max, self[2:], other[2:]))


ChoicesByMember: TypeAlias = dict[tuple[int, int], Choices]
"""The key is a server's id and a member's."""

_LONGEST_BREAK = 365 * 86_400  # Assumed where a break's length is unknown, as the migration from version 1 does.
_LATEST_TIME = 2**36  # Far below any Discord id.
_FROM_INDEXES = (
    f"""SELECT guild_id, id, break_until, {_LONGEST_BREAK} FROM members INDEXED BY members_on_break
        WHERE break_until > 0""",
    "SELECT guild_id, id, 0, 0, erased_at FROM members INDEXED BY erased_members WHERE erased_at IS NOT NULL",
)


def add_choices(found: ChoicesByMember, db: sqlite3.Connection) -> bool:
    """Merge the file's choices into `found`, and return whether all of them could be read."""
    is_whole = list(_readable_rows(db, "PRAGMA integrity_check(members)")) == [("ok",)]
    columns = {name for (name,) in _readable_rows(db, "SELECT name FROM pragma_table_info('members')")}
    # Version 1 lacks three columns. In a damaged file, a row of another table can pose as a member: hence the types.
    seconds = "break_seconds" if "break_seconds" in columns else _LONGEST_BREAK
    deletion = "deleted_at, wiped_week" if "deleted_at" in columns else "0, 0"
    query = f"""SELECT guild_id, id, break_until, {seconds}, ifnull(erased_at, 0), {deletion} FROM members NOT INDEXED
                WHERE typeof(name) = 'text' AND typeof(is_barred) = 'integer'"""
    # A scan ends at a damaged page. One from the other end, and the indexes, reach most of what lies behind it.
    queries = [query] if is_whole else [query, f"{query} ORDER BY guild_id DESC, id DESC", *_FROM_INDEXES]
    for each in queries:
        for guild_id, user_id, *values in _readable_rows(db, each):
            choices = Choices(*values)
            is_plausible = all(isinstance(value, int) and 0 <= value < _LATEST_TIME for value in choices)
            if is_plausible and (choices.break_until or choices.erased_at or choices.deleted_at):
                found[guild_id, user_id] = choices.merged(found.get((guild_id, user_id), Choices()))
    return is_whole


def left_guilds(db: sqlite3.Connection) -> list[int]:
    """Return the servers that had removed the bot."""
    column = "left_at" if stored_version(db) > 1 else "removed_at"
    return [guild_id for (guild_id,) in db.execute(f"SELECT id FROM guilds WHERE {column} NOTNULL")]


def _readable_rows(db: sqlite3.Connection, query: str) -> Iterator[Any]:
    with suppress(sqlite3.DatabaseError):
        yield from db.execute(query)
