"""How far the host's clock is believed. What is deleted by a wrong one does not come back when it is put right."""

from bot.casino import days
from bot.store import claims, clock, guilds, members
from bot.store.transaction import Tx

LEEWAY = 2 * days.DAY
"""More than any server's day. A stored time that is further ahead than it can be came from a wrong clock."""


def check(tx: Tx) -> bool:
    """Note the time, and say whether it may expire anything. After a leap it may not for a day."""
    seen_at, doubted_until = clock.load(tx)
    if abs(tx.now - seen_at) > LEEWAY:  # The clock has leapt, or the bot was off and could not be used.
        doubted_until = tx.now + days.DAY
        guilds.shift_absences(tx, tx.now - seen_at)
    clock.save(tx, clock.ClockReading(tx.now, doubted_until))
    if tx.now > claims.newest_time(tx) - LEEWAY:  # Or it is this time that is wrong, and a break would be cut short.
        members.bring_back_from_future(tx, LEEWAY)
    return tx.now >= doubted_until
