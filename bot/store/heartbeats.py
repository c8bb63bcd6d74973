"""Stores the latest heartbeat of each running bot."""

from pathlib import Path
from typing import NamedTuple

from bot.errors import StoreError
from bot.model import Shards
from bot.store.file import as_stored
from bot.store.migrate import latest_version, stored_version
from bot.store.transaction import Tx


class Heartbeat(NamedTuple):
    at: int
    live_shards: int
    shards: int
    """The process makes this many connections."""
    given: Shards


def inode(path: Path) -> str:
    """Return what tells a file from a copy of it."""
    return str(path.stat().st_ino)  # On Windows it can outgrow an INTEGER.


def save(tx: Tx, run_id: int, beat: Heartbeat, written_to: str) -> None:
    values = (run_id, beat.at, beat.live_shards, beat.shards, written_to, *beat.given)
    tx.db.execute("REPLACE INTO heartbeats VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)


def forget(tx: Tx, run_id: int) -> None:
    tx.db.execute("DELETE FROM heartbeats WHERE id = ?", (run_id,))


def forget_stale(tx: Tx, seconds: int) -> None:
    tx.db.execute("DELETE FROM heartbeats WHERE abs(at - ?) > ?", (tx.now, seconds))


def read(path: Path) -> list[Heartbeat]:
    """Return the heartbeats that were written to this very file, newest first."""
    with as_stored(path) as db:
        if stored_version(db) < latest_version():
            raise StoreError(f"No bot of this release has run on {path}. Start it, or restart the older one.")
        query = """SELECT at, live_shards, shards, first_shard, last_shard, total_shards FROM heartbeats
                   WHERE inode = ? ORDER BY at DESC"""
        return [
            Heartbeat(at, live, shards, Shards(*given))
            for at, live, shards, *given in db.execute(query, (inode(path),))
        ]
