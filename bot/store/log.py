"""Stores the admin log. It holds facts, and a front end puts them into words."""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.model import NOBODY, AdminAction, LogEntry, LogLine
from bot.store.transaction import Tx

_COLUMNS = ", ".join(LogEntry._fields)
_IS_UNDONE = "EXISTS (SELECT 1 FROM log AS undo WHERE undo.undoes = log.id)"
_NAME = "ifnull((SELECT name FROM members WHERE (casino_id, id) = (log.casino_id, log.{})), '')"
_LINES = f"""SELECT id, {_NAME.format("actor_id")}, {_NAME.format("subject_id")}, {_IS_UNDONE},
                    transfers_unknown, {_COLUMNS}
             FROM log WHERE casino_id = ?"""


def add(tx: Tx, entry: LogEntry) -> int:
    """Store an entry and return its id, which its transfers are given."""
    query = f"INSERT INTO log (casino_id, {_COLUMNS}) VALUES (?{', ?' * len(entry)})"
    added = tx.db.execute(query, (tx.casino_id, *entry))
    assert added.lastrowid
    return added.lastrowid


def load(tx: Tx, entry_id: int) -> LogLine | None:
    return next(iter(_lines(tx.db.execute(f"{_LINES} AND id = ?", (tx.casino_id, entry_id)))), None)


def latest(
    tx: Tx,
    limit: int,
    offset: int = 0,
    actions: Sequence[AdminAction] = (),
    user_id: int = NOBODY,
    *,
    skips_undone: bool = False,
) -> list[LogLine]:
    """Return the newest entries: if given, only those of these actions, and only those by or about this member."""
    query, values = _LINES, [tx.casino_id, *actions]
    if actions:
        query += f" AND action IN ({', '.join('?' * len(actions))})"
    if user_id:
        query += " AND ? IN (actor_id, subject_id)"
        values.append(user_id)
    if skips_undone:
        query += f" AND NOT {_IS_UNDONE}"
    return _lines(tx.db.execute(f"{query} ORDER BY id DESC LIMIT ? OFFSET ?", (*values, limit, offset)))


def starting_at(tx: Tx, entry_id: int, count: int) -> list[LogLine]:
    """Return this many entries, oldest first, of which this one is the first."""
    return _lines(tx.db.execute(f"{_LINES} AND id >= ? ORDER BY id LIMIT ?", (tx.casino_id, entry_id, count)))


def last_about(tx: Tx, user_id: int, action: AdminAction) -> LogLine | None:
    """Return the newest entry in which this was done to the member."""
    query = f"{_LINES} AND subject_id = ? AND action = ? ORDER BY id DESC LIMIT 1"
    return next(iter(_lines(tx.db.execute(query, (tx.casino_id, user_id, action)))), None)


def about(tx: Tx, user_id: int) -> list[LogEntry]:
    """Return the entries that a member made or is the subject of, oldest first."""
    query = f"{_LINES} AND ? IN (actor_id, subject_id) ORDER BY id"
    return [line.entry for line in _lines(tx.db.execute(query, (tx.casino_id, user_id)))]


def has_season_after(tx: Tx, entry_id: int) -> bool:
    """Return whether a season that is not undone began after the entry."""
    query = f"SELECT 1 FROM log WHERE casino_id = ? AND id > ? AND action = ? AND NOT {_IS_UNDONE}"
    return bool(tx.db.execute(query, (tx.casino_id, entry_id, AdminAction.SEASON)).fetchone())


def count_undone(tx: Tx, undo_id: int, moved: int, missed: int) -> None:
    """Add to the chips that an undo has moved back, and to those that it could not."""
    tx.db.execute(
        "UPDATE log SET amount = ifnull(amount, 0) + ?, missed = ifnull(missed, 0) + ? WHERE id = ?",
        (moved, missed, undo_id),
    )


def erase_member(tx: Tx, user_id: int) -> None:
    """Erase a member as the subject of entries. What they did as an admin stays theirs, or deleting would hide it."""
    tx.db.execute(
        "UPDATE log SET subject_id = NULL, reason = '' WHERE casino_id = ? AND subject_id = ?", (tx.casino_id, user_id)
    )


def forget_erased_actors(tx: Tx, before: int) -> None:
    """Erase, in every casino, the admins who deleted their data before this time from the entries that they made."""
    erased = "SELECT casino_id, id FROM members WHERE tombstone_since <= ?"
    tx.db.execute(f"UPDATE log SET actor_id = NULL WHERE (casino_id, actor_id) IN ({erased})", (before,))


def _lines(rows: Iterable[Any]) -> list[LogLine]:
    return [
        LogLine(
            entry_id,
            actor,
            subject,
            bool(is_undone),
            bool(transfers_unknown),
            LogEntry(at, actor_id, AdminAction(action), *rest),
        )
        for entry_id, actor, subject, is_undone, transfers_unknown, at, actor_id, action, *rest in rows
    ]
