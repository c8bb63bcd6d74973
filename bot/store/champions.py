"""Who was given a champion's role, so that it can be taken back."""

from typing import NamedTuple

from bot.store.transaction import Tx


class Holder(NamedTuple):
    user_id: int
    role_id: int


def holders(tx: Tx) -> list[Holder]:
    rows = tx.db.execute("SELECT user_id, role_id FROM champions WHERE casino_id = ?", (tx.casino_id,))
    return list(map(Holder._make, rows))


def add(tx: Tx, holder: Holder) -> None:
    tx.db.execute("INSERT OR IGNORE INTO champions VALUES (?, ?, ?)", (tx.casino_id, *holder))


def delete(tx: Tx, holder: Holder) -> None:
    tx.db.execute("DELETE FROM champions WHERE casino_id = ? AND user_id = ? AND role_id = ?", (tx.casino_id, *holder))
