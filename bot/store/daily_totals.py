"""This module stores totals by day, for each member who played and for each of the house's accounts.

Graphs and reports read these, and so never the rounds or the ledger.
"""

from typing import NamedTuple

from bot.model import HouseAccount, MemberDay
from bot.store.jobs import JobKind
from bot.store.transaction import BATCH, Tx

BEFORE_UPGRADE = 0
"""This day number holds what the house gained before its days were kept, until a job has moved it to those days."""

COUNTED_ACCOUNTS = frozenset(HouseAccount) - {HouseAccount.TABLE, HouseAccount.ESCROW}
"""Chips leave circulation when they enter one of these. The other two only hold members' stakes."""


class HouseDay(NamedTuple):
    """This is what one of the house's accounts gained on one day."""

    day: int
    account: HouseAccount
    chips: int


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


def add_to_house(tx: Tx, account: int, day: int, chips: int) -> None:
    """Add what one of the counted accounts gained to its day. In a contest's casino, this does nothing."""
    if chips:
        tx.db.execute(
            """INSERT INTO house_days SELECT id, ?, ?, ? FROM casinos WHERE id = ? AND kind != 'contest'
               ON CONFLICT DO UPDATE SET chips = chips + excluded.chips""",
            (day, int(account), chips, tx.casino_id),
        )


def house_total(tx: Tx, account: int) -> int:
    """Return what all the days of one of the house's accounts add up to."""
    query = "SELECT ifnull(sum(chips), 0) FROM house_days WHERE casino_id = ? AND account = ?"
    return int(tx.db.execute(query, (tx.casino_id, int(account))).fetchone()[0])


def of_house(tx: Tx, first_day: int) -> list[HouseDay]:
    """Return the house's days from this one on, in order."""
    query = "SELECT day, account, chips FROM house_days WHERE casino_id = ? AND day >= ? ORDER BY day"
    rows = tx.db.execute(query, (tx.casino_id, first_day))
    return [HouseDay(day, HouseAccount(account), chips) for day, account, chips in rows]


def is_filling_in(tx: Tx) -> bool:
    """Return whether the job that fills in the casino's days before the upgrade is unfinished."""
    query = "SELECT 1 FROM jobs WHERE kind = ? AND casino_id = ?"
    return bool(tx.db.execute(query, (JobKind.FILL_IN_DAYS, tx.casino_id)).fetchone())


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
