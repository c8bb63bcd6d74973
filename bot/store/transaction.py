"""What every query is given."""

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

BATCH = 100
"""The rows that one step of a job handles. A query that takes such a step says whether it found any."""


@dataclass(slots=True)
class Tx:
    """An open transaction, the casino that it is about, and the time throughout it."""

    db: sqlite3.Connection
    scope: int | None
    """A casino's id, or `EVERYWHERE`."""
    now: int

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
