"""Stores the requests that wait for a member's confirmation. The details of each are one JSON object."""

import json
from typing import Any, NamedTuple

from bot.store.transaction import Tx

_BY_OR_ABOUT_MEMBER = "confirmations WHERE casino_id = ? AND ? IN (user_id, json_extract(detail, '$.user_id'))"


class Confirmation(NamedTuple):
    kind: str
    details: dict[str, Any]
    expires_at: int


def add(tx: Tx, user_id: int, confirmation: Confirmation) -> int:
    """Store a confirmation in place of the member's earlier one of its kind, and return its id."""
    key = (tx.casino_id, user_id, confirmation.kind)
    tx.db.execute("DELETE FROM confirmations WHERE casino_id = ? AND user_id = ? AND kind = ?", key)
    added = tx.db.execute(
        "INSERT INTO confirmations VALUES (NULL, ?, ?, ?, ?, ?)",
        (*key, json.dumps(confirmation.details), confirmation.expires_at),
    )
    assert added.lastrowid
    return added.lastrowid


def take(tx: Tx, confirmation_id: int, user_id: int) -> Confirmation | None:
    """Delete and return a confirmation, if it is this member's."""
    rows = tx.db.execute(
        "DELETE FROM confirmations WHERE id = ? AND casino_id = ? AND user_id = ? RETURNING kind, detail, expires_at",
        (confirmation_id, tx.casino_id, user_id),
    ).fetchall()
    return _confirmation(*rows[0]) if rows else None


def forget_expired(tx: Tx, life: int) -> None:
    """Delete every casino's expired confirmations, and any that a wrong clock gave more than `life` seconds."""
    tx.db.execute("DELETE FROM confirmations WHERE expires_at NOT BETWEEN ? AND ?", (tx.now, tx.now + life))


def about(tx: Tx, user_id: int) -> list[tuple[int, Confirmation]]:
    """Return the confirmations that a member asked for or is named in, each with the id of whoever asked."""
    query = f"SELECT user_id, kind, detail, expires_at FROM {_BY_OR_ABOUT_MEMBER} ORDER BY id"
    return [(asker_id, _confirmation(*rest)) for asker_id, *rest in tx.db.execute(query, (tx.casino_id, user_id))]


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute(f"DELETE FROM {_BY_OR_ABOUT_MEMBER}", (tx.casino_id, user_id))


def _confirmation(kind: str, details: str, expires_at: int) -> Confirmation:
    return Confirmation(kind, json.loads(details), expires_at)
