"""This module stores live messages: the public messages of tables and duels, which the bot keeps up to date.

A row lasts until its game is over and its message says so.
"""

from dataclasses import dataclass, fields
from operator import attrgetter

from bot.store.transaction import Tx


@dataclass(slots=True)
class LiveMessage:
    """A live message has a version and a deadline. The schema explains the fields."""

    id: int
    casino_id: int
    guild_id: int | None
    channel_id: int
    contest_id: int | None = None
    message_id: int | None = None
    is_open: bool = True
    is_lost: bool = False
    deadline: int = 0
    owed_seconds: int = 0
    version: int = 0
    shown: int = 0

    def allow(self, now: int, seconds: int) -> None:
        """Give the players this long. It counts afresh from when the message shows it."""
        self.deadline, self.owed_seconds = now + seconds, seconds

    def allow_at_least(self, now: int, seconds: int) -> None:
        self.deadline, self.owed_seconds = max(self.deadline, now + seconds), max(self.owed_seconds, seconds)

    def allow_at_most(self, now: int, seconds: int) -> None:
        self.deadline, self.owed_seconds = min(self.deadline, now + seconds), min(self.owed_seconds, seconds)

    def close(self) -> None:
        self.is_open, self.owed_seconds = False, 0


_COLUMNS = [field.name for field in fields(LiveMessage)]
_ADD = f"INSERT INTO live_messages ({', '.join(_COLUMNS)}) VALUES (NULL{', ?' * (len(_COLUMNS) - 1)})"
_SAVE = f"UPDATE live_messages SET {', '.join(f'{column} = ?' for column in _COLUMNS[1:])} WHERE id = ?"
_values = attrgetter(*_COLUMNS[1:])


def add(tx: Tx, guild_id: int | None, channel_id: int, contest_id: int | None = None) -> LiveMessage:
    message = LiveMessage(0, tx.casino_id, guild_id, channel_id, contest_id)
    added = tx.db.execute(_ADD, _values(message))
    assert added.lastrowid
    message.id = added.lastrowid
    return message


def load(tx: Tx, live_id: int | None) -> LiveMessage | None:
    return next(iter(_select(tx, "id = ? AND casino_id = ?", live_id, tx.casino_id)), None)


def of_contest(tx: Tx, contest_id: int) -> LiveMessage | None:
    return next(iter(_select(tx, "casino_id = ? AND contest_id = ?", tx.casino_id, contest_id)), None)


def everywhere(tx: Tx) -> list[LiveMessage]:
    """Return the live messages that this process tends, which are those whose clicks come to it."""
    return _select(tx, tx.ours("guild_id"))


def count_open(tx: Tx, channel_id: int) -> int:
    return len(_select(tx, "casino_id = ? AND channel_id = ? AND is_open", tx.casino_id, channel_id))


def save(tx: Tx, message: LiveMessage) -> None:
    """Save the message, or delete it with its table once the game is over and nothing is left to show."""
    if not message.is_open and (message.is_lost or message.shown == message.version):
        tx.db.execute("DELETE FROM live_messages WHERE id = ?", (message.id,))
    else:
        tx.db.execute(_SAVE, (*_values(message), message.id))


def save_change(tx: Tx, message: LiveMessage) -> None:
    """Save the message under a new version, so that it is edited to show what has changed in its game."""
    message.version += 1
    save(tx, message)


def delete_all(tx: Tx) -> None:
    """Delete the casino's live messages, and with them its tables."""
    tx.db.execute("DELETE FROM live_messages WHERE casino_id = ?", (tx.casino_id,))


def _select(tx: Tx, condition: str, *values: object) -> list[LiveMessage]:
    rows = tx.db.execute(f"SELECT {', '.join(_COLUMNS)} FROM live_messages WHERE {condition}", values)
    return [LiveMessage(*row) for row in rows]
