"""This module stores shared tables. Each has the id of its live message, and is deleted with it."""

from dataclasses import dataclass, fields
from operator import attrgetter

from bot.store import live_messages
from bot.store.live_messages import LiveMessage
from bot.store.transaction import Tx


@dataclass(slots=True)
class StoredTable:
    message: LiveMessage
    opener_id: int | None
    bet: int
    shoe_id: int
    round_id: int | None = None
    last_round_id: int | None = None
    language: str = "en"

    @property
    def id(self) -> int:
        return self.message.id


_COLUMNS = [field.name for field in fields(StoredTable)[1:]]
_MESSAGE_COLUMNS = [field.name for field in fields(LiveMessage)]
_SELECT = f"SELECT {', '.join(_MESSAGE_COLUMNS + _COLUMNS)} FROM live_messages JOIN tables USING (id)"
_SAVE = f"REPLACE INTO tables (id, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})"
_values = attrgetter("id", *_COLUMNS)


def load(tx: Tx, table_id: int | None) -> StoredTable | None:
    return next(iter(_select(tx, "id = ?", table_id)), None)


def still_open(tx: Tx) -> list[StoredTable]:
    return _select(tx, "is_open")


def open_in(tx: Tx, channel_id: int) -> list[StoredTable]:
    return _select(tx, "channel_id = ? AND is_open", channel_id)


def opened_by(tx: Tx, user_id: int) -> list[StoredTable]:
    return _select(tx, "opener_id = ?", user_id)


def save_change(tx: Tx, table: StoredTable) -> None:
    """Save the table, and its message under a new version."""
    tx.db.execute(_SAVE, _values(table))
    live_messages.save_change(tx, table.message)


def erase_member(tx: Tx, user_id: int) -> None:
    """Forget which tables the member opened."""
    here = "SELECT id FROM live_messages WHERE casino_id = ?"
    tx.db.execute(f"UPDATE tables SET opener_id = NULL WHERE id IN ({here}) AND opener_id = ?", (tx.casino_id, user_id))


def _select(tx: Tx, condition: str, *values: object) -> list[StoredTable]:
    rows = tx.db.execute(f"{_SELECT} WHERE casino_id = ? AND {condition}", (tx.casino_id, *values))
    split = len(_MESSAGE_COLUMNS)
    return [StoredTable(LiveMessage(*row[:split]), *row[split:]) for row in rows]
