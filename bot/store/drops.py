"""Stores drops: chips that each member can take once. The ledger says who has taken one."""

from typing import NamedTuple

from bot.model import Drop
from bot.store.transaction import Tx

_COLUMNS = ", ".join(Drop._fields)


class DropMessage(NamedTuple):
    """Locates a drop's public message, which still shows the button."""

    casino_id: int
    drop_id: int
    channel_id: int
    message_id: int
    language: str


def add(tx: Tx, drop: Drop) -> None:
    tx.db.execute(f"INSERT INTO drops (casino_id, {_COLUMNS}) VALUES (?{', ?' * len(drop)})", (tx.casino_id, *drop))


def load(tx: Tx, drop_id: int) -> Drop | None:
    query = f"SELECT {_COLUMNS} FROM drops WHERE casino_id = ? AND id = ?"
    row = tx.db.execute(query, (tx.casino_id, drop_id)).fetchone()
    return Drop(*row) if row else None


def end(tx: Tx, entry_id: int) -> None:
    """End the drop that has this entry in the admin log."""
    tx.db.execute("UPDATE drops SET ends_at = 0 WHERE casino_id = ? AND entry_id = ?", (tx.casino_id, entry_id))


def end_all(tx: Tx) -> None:
    tx.db.execute("UPDATE drops SET ends_at = 0 WHERE casino_id = ?", (tx.casino_id,))


def save_message(tx: Tx, drop_id: int, message_id: int | None, language: str = "") -> None:
    """Store the message that shows a drop's button. None means that no message needs an edit any more."""
    query = "UPDATE drops SET message_id = ?, language = ? WHERE casino_id = ? AND id = ?"
    tx.db.execute(query, (message_id, language, tx.casino_id, drop_id))


def outdated_messages(tx: Tx, limit: int) -> list[DropMessage]:
    """Return the messages, in this process's casinos, that still offer a drop which has ended."""
    query = f"""SELECT casino_id, id, channel_id, message_id, language FROM drops
               WHERE message_id NOTNULL AND ends_at <= ? AND {tx.ours()} LIMIT ?"""
    return list(map(DropMessage._make, tx.db.execute(query, (tx.now, limit))))


def forget_ended(tx: Tx) -> None:
    """Delete the drops that have ended and whose messages say so."""
    query = "DELETE FROM drops WHERE casino_id = ? AND ends_at <= ? AND message_id ISNULL"
    tx.db.execute(query, (tx.casino_id, tx.now))


def latest_start(tx: Tx) -> int:
    """Return when the casino's newest drop began, or 0 if it has none."""
    query = "SELECT ifnull(max(began_at), 0) FROM drops WHERE casino_id = ?"
    return int(tx.db.execute(query, (tx.casino_id,)).fetchone()[0])
