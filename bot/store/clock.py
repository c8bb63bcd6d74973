"""Stores what the host's clock last said, when each process was connected, and whose turn to log in it is."""

from typing import NamedTuple

from bot.model import Shards
from bot.store.transaction import Tx

_SAME_SHARDS = "(first_shard, last_shard, total_shards) = (?, ?, ?)"


class ClockReading(NamedTuple):
    """A reading holds the time last seen, and until when nothing may expire because the clock leapt."""

    seen_at: int
    doubted_until: int


class Uptime(NamedTuple):
    """An uptime is a span in which a process had all of its shards connected."""

    shards: Shards
    began_at: int
    ended_at: int


def load(tx: Tx) -> ClockReading:
    return ClockReading(*tx.db.execute("SELECT seen_at, doubted_until FROM clock").fetchone())


def save(tx: Tx, reading: ClockReading) -> None:
    tx.db.execute("UPDATE clock SET seen_at = ?, doubted_until = ?", reading)


def uptimes(tx: Tx) -> list[Uptime]:
    """Return the uptimes of all processes, in the order in which they began."""
    query = "SELECT began_at, ended_at, first_shard, last_shard, total_shards FROM uptimes ORDER BY began_at"
    return [Uptime(Shards(*shards), began_at, ended_at) for began_at, ended_at, *shards in tx.db.execute(query)]


def extend_uptime(tx: Tx, ended_after: int) -> None:
    """Make the latest uptime of this process's shards last until now, or begin one if it ended too long ago."""
    extended = tx.db.execute(
        f"""UPDATE uptimes SET ended_at = ?
            WHERE id = (SELECT max(id) FROM uptimes WHERE {_SAME_SHARDS}) AND ended_at > ?""",
        (tx.now, *tx.shards, ended_after),
    )
    if not extended.rowcount:
        tx.db.execute("INSERT INTO uptimes VALUES (NULL, ?, ?, ?, ?, ?)", (*tx.shards, tx.now, tx.now))


def keep_uptimes_since(tx: Tx, since: int) -> None:
    """Delete the uptimes that a wrong clock began in the future, and this process's that tell nothing after `since`."""
    tx.db.execute("DELETE FROM uptimes WHERE began_at > ?", (tx.now,))
    tx.db.execute(
        f"""DELETE FROM uptimes
            WHERE {_SAME_SHARDS} AND id < (SELECT max(id) FROM uptimes WHERE {_SAME_SHARDS} AND began_at < ?)""",
        (*tx.shards, *tx.shards, since),
    )


def last_login(tx: Tx) -> float:
    """Return the time of the latest turn to log in that a process has taken. It may be still to come."""
    return float(tx.db.execute("SELECT login_at FROM clock").fetchone()[0])


def save_login(tx: Tx, at: float) -> None:
    tx.db.execute("UPDATE clock SET login_at = ?", (at,))
