"""Requests that wait for their asker's confirmation."""

from bot.store.database import Tx


def add(tx: Tx, user_id: int, kind: str, detail: str, expires_at: int) -> int:
    """It replaces the asker's earlier one of its kind."""
    key = (tx.guild_id, user_id, kind)
    tx.db.execute("DELETE FROM proposals WHERE guild_id = ? AND user_id = ? AND kind = ?", key)
    added = tx.db.execute("INSERT INTO proposals VALUES (NULL, ?, ?, ?, ?, ?)", (*key, detail, expires_at))
    assert added.lastrowid
    return added.lastrowid


def take(tx: Tx, proposal_id: int, user_id: int) -> str | None:
    """Its detail, once, and only for its asker."""
    rows = tx.db.execute(
        "DELETE FROM proposals WHERE id = ? AND guild_id = ? AND user_id = ? AND expires_at > ? RETURNING detail",
        (proposal_id, tx.guild_id, user_id, tx.now),
    ).fetchall()
    return rows[0][0] if rows else None


def forget_expired(tx: Tx) -> None:
    """On every server."""
    tx.db.execute("DELETE FROM proposals WHERE expires_at <= ?", (tx.now,))


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute("DELETE FROM proposals WHERE guild_id = ? AND user_id = ?", (tx.guild_id, user_id))
