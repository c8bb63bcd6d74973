"""Who did what to a server's casino. It holds facts, and a front end words them."""

import sqlite3
from enum import StrEnum
from typing import NamedTuple

from bot.store.transaction import Tx

HOST = NOBODY = 0


class Deed(StrEnum):
    GRANT = "grant"
    TAKE = "take"
    SET = "set"
    BAR = "bar"
    UNBAR = "unbar"
    HIDE = "hide"
    UNHIDE = "unhide"
    SEASON = "season"
    IMPORT = "import"
    SETTING = "setting"
    TOURNAMENT = "tournament"
    CALL_OFF = "call off"


class Entry(NamedTuple):
    """An id of None is a member whose data is deleted."""

    at: int
    actor_id: int | None
    deed: Deed
    subject_id: int | None = NOBODY
    reason: str = ""
    amount: int | None = None
    """Of chips, or for an import of balances."""
    before: int | None = None
    """What a wallet held before it was set."""
    setting: str | None = None
    value: str | None = None


_COLUMNS = ", ".join(Entry._fields)


def add(tx: Tx, entry: Entry) -> None:
    tx.db.execute(f"INSERT INTO log (guild_id, {_COLUMNS}) VALUES (?{', ?' * len(entry)})", (tx.guild_id, *entry))


def latest(tx: Tx, limit: int, offset: int) -> list[Entry]:
    query = f"SELECT {_COLUMNS} FROM log WHERE guild_id = ? ORDER BY id DESC LIMIT ? OFFSET ?"
    return _entries(tx.db.execute(query, (tx.guild_id, limit, offset)))


def about(tx: Tx, user_id: int) -> list[Entry]:
    query = f"SELECT {_COLUMNS} FROM log WHERE guild_id = ? AND ? IN (actor_id, subject_id) ORDER BY id"
    return _entries(tx.db.execute(query, (tx.guild_id, user_id)))


def erase_member(tx: Tx, user_id: int) -> None:
    """What the member did as an admin stays theirs for now, or deleting would hide it."""
    tx.db.execute(
        "UPDATE log SET subject_id = NULL, reason = '' WHERE guild_id = ? AND subject_id = ?", (tx.guild_id, user_id)
    )


def forget_erased_actors(tx: Tx, before: int) -> None:
    """On every server."""
    erased = "SELECT guild_id, id FROM members WHERE erased_at <= ?"
    tx.db.execute(f"UPDATE log SET actor_id = NULL WHERE (guild_id, actor_id) IN ({erased})", (before,))


def _entries(rows: sqlite3.Cursor) -> list[Entry]:
    return [entry._replace(deed=Deed(entry.deed)) for entry in map(Entry._make, rows)]
