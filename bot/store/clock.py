"""This module stores what the host's clock said when the bot last looked, and the spans in which the bot was off."""

from typing import NamedTuple

from bot.store.transaction import Tx


class ClockReading(NamedTuple):
    """A reading holds the time last seen, and until when nothing may expire because the clock leapt."""

    seen_at: int
    doubted_until: int


def load(tx: Tx) -> ClockReading:
    return ClockReading(*tx.db.execute("SELECT seen_at, doubted_until FROM clock").fetchone())


def save(tx: Tx, reading: ClockReading) -> None:
    tx.db.execute("UPDATE clock SET seen_at = ?, doubted_until = ?", reading)


def connected_at(tx: Tx) -> int | None:
    """Return when the bot was last known to be connected to Discord, or None if it never was."""
    moment: int | None = tx.db.execute("SELECT connected_at FROM clock").fetchone()[0]
    return moment


def mark_connected(tx: Tx) -> None:
    tx.db.execute("UPDATE clock SET connected_at = ?", (tx.now,))


def add_outage(tx: Tx, began_at: int) -> None:
    """Record an outage that has just ended."""
    tx.db.execute("INSERT INTO outages VALUES (?, ?)", (began_at, tx.now))


def keep_outages_since(tx: Tx, since: int) -> None:
    """Delete the outages that ended before `since`, and those that a wrong clock ended in the future."""
    tx.db.execute("DELETE FROM outages WHERE ended_at NOT BETWEEN ? AND ?", (since, tx.now))


def outage_seconds(tx: Tx, since: int, until: int) -> int:
    """Return how many seconds of the span fall within recorded outages."""
    query = "SELECT total(max(0, min(ended_at, ?) - max(began_at, ?))) FROM outages"
    return int(tx.db.execute(query, (until, since)).fetchone()[0])
