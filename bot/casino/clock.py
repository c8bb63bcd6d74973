"""How far the host's clock, and the times that were stored by it, are believed.

The clock may be wrong for a while and then be put right. So a stored time is compared with the present through these
functions, under which nobody waits for a time that a wrong clock set, and nothing is deleted just after a leap.
"""

from bot.casino import days
from bot.store import claims, clock, guilds, members
from bot.store.transaction import Tx

_LEEWAY = 2 * days.DAY
"""More than any server's day. A stored time that is further ahead than it can be came from a wrong clock."""


def is_impossible(now: int, moment: int, longest_wait: int = _LEEWAY) -> bool:
    """Return whether a stored time is further ahead than it can have been set by a clock that was right."""
    return moment > now + longest_wait


def is_impossible_day(today: int, day: int) -> bool:
    """Return whether a stored day number is further ahead than any change of time zone can explain."""
    return is_impossible(today * days.DAY, day * days.DAY)


def is_pending(now: int, moment: int, longest_wait: int = _LEEWAY) -> bool:
    """Return whether a stored time is still to come. An impossible one counts as past."""
    return now < moment and not is_impossible(now, moment, longest_wait)


def is_near(now: float, moment: float, seconds: float) -> bool:
    """Return whether a stored time is within these seconds of now, on either side: the clock may have been set back."""
    return abs(now - moment) <= seconds


def check(tx: Tx) -> bool:
    """Note the time, and say whether it may expire anything. After a leap it may not for a day."""
    seen_at, doubted_until = clock.load(tx)
    if not is_near(tx.now, seen_at, _LEEWAY):  # The clock has leapt, or the bot was off and could not be used.
        doubted_until = tx.now + days.DAY
        guilds.shift_absences(tx, tx.now - seen_at)
    clock.save(tx, clock.ClockReading(tx.now, doubted_until))
    if tx.now > claims.newest_time(tx) - _LEEWAY:  # Or it is this time that is wrong, and a break would be cut short.
        members.bring_back_from_future(tx, _LEEWAY)
    return tx.now >= doubted_until
