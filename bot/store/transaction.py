"""What every query is given."""

import sqlite3
from dataclasses import dataclass

EVERYWHERE = 0
"""In place of a server's id, for work that covers them all."""

BATCH = 100
"""The rows that one step of a job handles. A query that takes such a step says whether it found any."""


@dataclass(slots=True)
class Tx:
    """An open transaction, the server that it is about, and the time throughout it."""

    db: sqlite3.Connection
    guild_id: int
    now: int
