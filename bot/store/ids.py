"""This module keeps the row ids that buttons hold from ever being used twice.

A restored file has forgotten the ids that were handed out after its copy was made, but old buttons have not. So each
start takes its ids from a new range, in their high bits. The low bits go on counting, and are what people are shown.
"""

import secrets
import sqlite3
import time

_NAMED_BY_BUTTONS = ("rounds", "shoes", "live_messages", "confirmations", "purchases", "contests")
_RANGE = 2**32
_EPOCH = 1_767_225_600  # 2026


def number(row_id: int) -> int:
    """Return the part of an id that people are shown."""
    return row_id % _RANGE


def begin_range(db: sqlite3.Connection) -> None:
    """Start a new range of ids from the time plus a random offset, so that a restored database never reuses an id."""
    last_ids = dict.fromkeys(_NAMED_BY_BUTTONS, 0) | dict(db.execute("SELECT name, seq FROM sqlite_sequence"))
    by_clock = min(int(time.time()) - _EPOCH, 2**30)  # Half of the ranges are left, whatever it says.
    chosen = max(by_clock, max(last_ids.values()) // _RANGE) + 1 + secrets.randbelow(1000)
    for table in _NAMED_BY_BUTTONS:
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, chosen * _RANGE + number(last_ids[table])))
