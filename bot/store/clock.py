"""What the host's clock said when the bot last looked."""

from typing import NamedTuple

from bot.store.transaction import Tx


class ClockReading(NamedTuple):
    seen_at: int
    doubted_until: int


def load(tx: Tx) -> ClockReading:
    return ClockReading(*tx.db.execute("SELECT seen_at, doubted_until FROM clock").fetchone())


def save(tx: Tx, reading: ClockReading) -> None:
    tx.db.execute("UPDATE clock SET seen_at = ?, doubted_until = ?", reading)
