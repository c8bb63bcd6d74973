"""Who did what to a server's casino. It holds facts, and a front end words them."""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.model import AdminAction, LogEntry, LogLine
from bot.store.transaction import Tx

_COLUMNS = ", ".join(LogEntry._fields)
_IS_UNDONE = "EXISTS (SELECT 1 FROM log AS undo WHERE undo.undoes = log.id)"
_NAME = "ifnull((SELECT name FROM members WHERE (casino_id, id) = (log.casino_id, log.{})), '')"
_LINES = f"""SELECT id, {_NAME.format("actor_id")}, {_NAME.format("subject_id")}, {_IS_UNDONE},
                    transfers_unknown, {_COLUMNS}
             FROM log WHERE casino_id = ?"""


def add(tx: Tx, entry: LogEntry) -> int:
    """Its id, which its transfers are given."""
    query = f"INSERT INTO log (casino_id, {_COLUMNS}) VALUES (?{', ?' * len(entry)})"
    added = tx.db.execute(query, (tx.casino_id, *entry))
    assert added.lastrowid
    return added.lastrowid


def load(tx: Tx, entry_id: int) -> LogLine | None:
    return next(iter(_lines(tx.db.execute(f"{_LINES} AND id = ?", (tx.casino_id, entry_id)))), None)


def latest(tx: Tx, limit: int, offset: int, standing: Sequence[AdminAction] = ()) -> list[LogLine]:
    """With `standing`, only the entries of those actions that are not undone."""
    only = f"AND action IN ({', '.join('?' * len(standing))}) AND NOT {_IS_UNDONE}" if standing else ""
    query = f"{_LINES} {only} ORDER BY id DESC LIMIT ? OFFSET ?"
    return _lines(tx.db.execute(query, (tx.casino_id, *standing, limit, offset)))


def about(tx: Tx, user_id: int) -> list[LogEntry]:
    query = f"{_LINES} AND ? IN (actor_id, subject_id) ORDER BY id"
    return [line.entry for line in _lines(tx.db.execute(query, (tx.casino_id, user_id)))]


def has_season_after(tx: Tx, entry_id: int) -> bool:
    """One that is not undone."""
    query = f"SELECT 1 FROM log WHERE casino_id = ? AND id > ? AND action = ? AND NOT {_IS_UNDONE}"
    return bool(tx.db.execute(query, (tx.casino_id, entry_id, AdminAction.SEASON)).fetchone())


def count_undone(tx: Tx, undo_id: int, moved: int, missed: int) -> None:
    tx.db.execute(
        "UPDATE log SET amount = ifnull(amount, 0) + ?, missed = ifnull(missed, 0) + ? WHERE id = ?",
        (moved, missed, undo_id),
    )


def erase_member(tx: Tx, user_id: int) -> None:
    """What the member did as an admin stays theirs for now, or deleting would hide it."""
    tx.db.execute(
        "UPDATE log SET subject_id = NULL, reason = '' WHERE casino_id = ? AND subject_id = ?", (tx.casino_id, user_id)
    )


def forget_erased_actors(tx: Tx, before: int) -> None:
    """On every server."""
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
