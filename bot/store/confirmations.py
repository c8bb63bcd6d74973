"""Requests that wait for their asker's confirmation."""

from typing import NamedTuple

from bot.store.transaction import Tx

_ABOUT = "confirmations WHERE casino_id = ?1 AND (user_id = ?2 OR (kind = 'grant' AND detail LIKE ?2 || ' %'))"
"""A member's own, and any grant to them: its detail begins with their id."""


class Confirmation(NamedTuple):
    kind: str
    detail: str
    expires_at: int


def add(tx: Tx, user_id: int, kind: str, detail: str, expires_at: int) -> int:
    """It replaces the asker's earlier one of its kind."""
    key = (tx.casino_id, user_id, kind)
    tx.db.execute("DELETE FROM confirmations WHERE casino_id = ? AND user_id = ? AND kind = ?", key)
    added = tx.db.execute("INSERT INTO confirmations VALUES (NULL, ?, ?, ?, ?, ?)", (*key, detail, expires_at))
    assert added.lastrowid
    return added.lastrowid


def take(tx: Tx, confirmation_id: int, user_id: int) -> Confirmation | None:
    """Once, and only for its asker."""
    rows = tx.db.execute(
        "DELETE FROM confirmations WHERE id = ? AND casino_id = ? AND user_id = ? RETURNING kind, detail, expires_at",
        (confirmation_id, tx.casino_id, user_id),
    ).fetchall()
    return Confirmation(*rows[0]) if rows else None


def forget_expired(tx: Tx, life: int) -> None:
    """On every server, and with them any that a wrong clock gave a longer life."""
    tx.db.execute("DELETE FROM confirmations WHERE expires_at NOT BETWEEN ? AND ?", (tx.now, tx.now + life))


def about(tx: Tx, user_id: int) -> list[tuple[int, Confirmation]]:
    """Each with its asker's id."""
    rows = tx.db.execute(f"SELECT user_id, kind, detail, expires_at FROM {_ABOUT} ORDER BY id", (tx.casino_id, user_id))
    return [(asker_id, Confirmation(*rest)) for asker_id, *rest in rows]


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute(f"DELETE FROM {_ABOUT}", (tx.casino_id, user_id))
