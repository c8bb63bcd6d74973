"""This module stores one row of totals for each day on which a member played, so that a graph reads no rounds."""

from typing import NamedTuple

from bot.model import MemberDay
from bot.store.transaction import BATCH, Tx


class UncountedSeat(NamedTuple):
    """This is a member's result in a round that ended before daily totals were kept."""

    user_id: int | None
    ended_at: int
    net: int


def add(tx: Tx, user_id: int, day: int, *, net: int = 0, luck: float = 0.0) -> None:
    """Add a round's net, or the luck that its grade found, to a member's day."""
    tx.db.execute(
        """INSERT INTO member_days VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET net = net + excluded.net, luck = luck + excluded.luck""",
        (tx.casino_id, user_id, day, net, luck),
    )


def of_member(tx: Tx, user_id: int, limit: int = -1) -> list[MemberDay]:
    """Return the member's days in order. With a limit, they are the latest."""
    query = "SELECT day, net, luck FROM member_days WHERE casino_id = ? AND user_id = ? ORDER BY day DESC LIMIT ?"
    return sorted(map(MemberDay._make, tx.db.execute(query, (tx.casino_id, user_id, limit))))


def has_uncounted_seats(tx: Tx) -> bool:
    """Return whether some of the casino's rounds are still missing from its daily totals."""
    return bool(tx.db.execute("SELECT 1 FROM uncounted_seats WHERE casino_id = ? LIMIT 1", (tx.casino_id,)).fetchone())


def take_uncounted_seats(tx: Tx) -> list[UncountedSeat]:
    """Remove a batch of seats from those that are missing from the daily totals, and return them to be added."""
    some = f"SELECT seat_id FROM uncounted_seats WHERE casino_id = ? ORDER BY seat_id LIMIT {BATCH}"
    query = f"SELECT user_id, ended_at, net FROM seats JOIN rounds ON rounds.id = round_id WHERE seats.id IN ({some})"
    seats = list(map(UncountedSeat._make, tx.db.execute(query, (tx.casino_id,))))
    tx.db.execute(f"DELETE FROM uncounted_seats WHERE seat_id IN ({some})", (tx.casino_id,))
    return seats


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute("DELETE FROM member_days WHERE casino_id = ? AND user_id = ?", (tx.casino_id, user_id))
