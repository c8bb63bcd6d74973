"""Chips that each member can take once. Who has is in the ledger."""

from bot.model import Drop
from bot.store.transaction import Tx

_COLUMNS = ", ".join(Drop._fields)


def add(tx: Tx, drop: Drop) -> None:
    tx.db.execute(f"INSERT INTO drops (casino_id, {_COLUMNS}) VALUES (?{', ?' * len(drop)})", (tx.casino_id, *drop))


def load(tx: Tx, drop_id: int) -> Drop | None:
    query = f"SELECT {_COLUMNS} FROM drops WHERE casino_id = ? AND id = ?"
    row = tx.db.execute(query, (tx.casino_id, drop_id)).fetchone()
    return Drop(*row) if row else None


def end(tx: Tx, entry_id: int) -> None:
    tx.db.execute("DELETE FROM drops WHERE casino_id = ? AND entry_id = ?", (tx.casino_id, entry_id))


def end_all(tx: Tx) -> None:
    tx.db.execute("DELETE FROM drops WHERE casino_id = ?", (tx.casino_id,))


def forget_ended(tx: Tx) -> None:
    tx.db.execute("DELETE FROM drops WHERE casino_id = ? AND ends_at <= ?", (tx.casino_id, tx.now))


def latest_start(tx: Tx) -> int:
    query = "SELECT ifnull(max(began_at), 0) FROM drops WHERE casino_id = ?"
    return int(tx.db.execute(query, (tx.casino_id,)).fetchone()[0])
