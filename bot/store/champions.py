"""Stores who was given a champion's role, so that it can be taken back."""

from bot.model import RoleHolder
from bot.store.transaction import Tx


def holders(tx: Tx) -> list[RoleHolder]:
    rows = tx.db.execute("SELECT user_id, role_id FROM champions WHERE casino_id = ?", (tx.casino_id,))
    return list(map(RoleHolder._make, rows))


def add(tx: Tx, holder: RoleHolder) -> None:
    tx.db.execute("INSERT OR IGNORE INTO champions VALUES (?, ?, ?)", (tx.casino_id, *holder))


def delete(tx: Tx, holder: RoleHolder) -> None:
    tx.db.execute("DELETE FROM champions WHERE casino_id = ? AND user_id = ? AND role_id = ?", (tx.casino_id, *holder))
