"""How far the host's clock is believed. What is deleted by a wrong one does not come back when it is put right."""

from bot.casino import days
from bot.store import claims, clock, guilds, members
from bot.store.transaction import Tx

LEAP = 20 * days.DAY
"""Less than a removed server's time, so that no jump that is believed can use all of it."""
LEEWAY = 2 * days.DAY
"""More than any server's day. A stored time that is further ahead than it can be came from a wrong clock."""


def check(tx: Tx) -> bool:
    """Note the time, and say whether it may expire anything. After a leap it may not for a day."""
    seen_at, doubted_until = clock.load(tx)
    if abs(tx.now - seen_at) > LEAP:
        doubted_until = tx.now + days.DAY
        guilds.restart_absences(tx)
    clock.save(tx, clock.Reading(tx.now, doubted_until))
    if tx.now > claims.newest_time(tx) - LEEWAY:  # Or it is this time that is wrong, and a break would be cut short.
        members.bring_back_from_future(tx, LEEWAY)
    return tx.now >= doubted_until
