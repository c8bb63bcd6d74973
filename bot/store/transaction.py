"""Defines the transaction that every query is given."""

import sqlite3
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo

from bot.model import ALL_SHARDS, SHARD_SHIFT, Shards

BATCH = 100
"""One step of a job handles this many rows. A query that takes such a step says whether it found any."""


@dataclass(slots=True)
class Tx:
    """Holds an open transaction, the casino that it is about, and the time throughout it."""

    db: sqlite3.Connection
    scope: int | None
    """This is a casino's id, or `EVERYWHERE`."""
    now: int
    shards: Shards = field(default=ALL_SHARDS, kw_only=True)
    """These are the shards of this process."""

    @property
    def time_zone(self) -> tzinfo:
        """Return where the casino's days begin. A use case's context knows that from the settings."""
        return UTC

    @property
    def today(self) -> int:
        return datetime.fromtimestamp(self.now, self.time_zone).toordinal()

    @property
    def casino_id(self) -> int:
        assert self.scope is not None, "This needs one casino, and the transaction covers them all."
        return self.scope

    def ours(self, column: str = "casino_id") -> str:
        """Return the SQL condition that a row's casino or server is this process's to tend. NULL is on shard 0.

        Every query that finds background work across casinos must have it.
        """
        first, last, total = self.shards
        return f"(max(ifnull({column}, 0), 0) >> {SHARD_SHIFT}) % {total:d} BETWEEN {first:d} AND {last:d}"
