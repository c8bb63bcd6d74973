"""This module stores the ids of the interactions that were acted on, so that none acts twice.

The ids hold Discord's own time, which no wrong clock here can change.
"""

import sqlite3

from bot.store.transaction import BATCH, Tx

_SECOND = 1000 << 22  # As a difference between Discord's ids.
_DISCORD_EPOCH = 1_420_070_400
_LIFE = 24 * 60 * 60 * _SECOND


def take(db: sqlite3.Connection, interaction_id: int) -> bool:
    """Record an interaction, and return whether it is new."""
    return db.execute("INSERT OR IGNORE INTO claims VALUES (?)", (interaction_id,)).rowcount == 1


def newest_time(tx: Tx) -> int:
    """Return the time of the newest interaction, by Discord's clock."""
    (newest,) = tx.db.execute("SELECT ifnull(max(id), 0) FROM claims").fetchone()
    return made_at(newest)


def made_at(discord_id: int) -> int:
    """Return the Unix time at which Discord made this id."""
    return _DISCORD_EPOCH + discord_id // _SECOND


def first_id_at(moment: int) -> int:
    """Return the lowest id that Discord gives to what is made at this moment."""
    return (moment - _DISCORD_EPOCH) * _SECOND


def forget_some_old(tx: Tx) -> bool:
    """Delete a batch of ids that are a day older than the newest, and return whether there were any."""
    old = f"SELECT id FROM claims WHERE id < (SELECT max(id) FROM claims) - ? LIMIT {BATCH}"
    return tx.db.execute(f"DELETE FROM claims WHERE id IN ({old})", (_LIFE,)).rowcount > 0
