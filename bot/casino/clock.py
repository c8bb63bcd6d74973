"""This module decides how far to believe the host's clock and the times it stored, and knows when the bot was off.

The clock may be wrong for a while and then be put right. So a stored time is compared with the present through these
functions, under which nobody waits for a time that a wrong clock set, and nothing is deleted just after a leap.
"""

from bot.casino import days
from bot.store import claims, guilds, members
from bot.store import clock as clock_store
from bot.store.transaction import Tx

_LEEWAY = 2 * days.DAY
"""This is longer than any server's day. A stored time that is further ahead came from a wrong clock."""

_SHORTEST_OUTAGE = 5 * days.MINUTE
_OUTAGES_KEPT = 30 * days.DAY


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
    """Record the time, and return whether it may expire anything. After a leap it may not for a day."""
    seen_at, doubted_until = clock_store.load(tx)
    if not is_near(tx.now, seen_at, _LEEWAY):  # The clock has leapt, or the bot was off and could not be used.
        doubted_until = tx.now + days.DAY
        guilds.shift_absences(tx, tx.now - seen_at)
    clock_store.save(tx, clock_store.ClockReading(tx.now, doubted_until))
    if tx.now > claims.newest_time(tx) - _LEEWAY:  # Or it is this time that is wrong, and a break would be cut short.
        members.bring_back_from_future(tx, _LEEWAY)
    return tx.now >= doubted_until


def note_connected(tx: Tx) -> None:
    """Record that the bot is connected now. A gap since the last such call is recorded as an outage."""
    if (began_at := _unrecorded_outage(tx)) is not None:
        clock_store.add_outage(tx, began_at)
    clock_store.mark_connected(tx)
    clock_store.keep_outages_since(tx, tx.now - _OUTAGES_KEPT)


def was_off(tx: Tx, since: int, until: int) -> bool:
    """Return whether the bot was not running, or not connected, for more than half of the span.

    An outage is remembered for 30 days after its end.
    """
    seconds = clock_store.outage_seconds(tx, since, until)
    if (began_at := _unrecorded_outage(tx)) is not None:  # A command can arrive before the first heartbeat.
        seconds += max(0, min(tx.now, until) - max(began_at, since))
    return 2 * seconds > until - since


def _unrecorded_outage(tx: Tx) -> int | None:
    """Return when the bot was last known to be connected, if that is long enough ago to be an outage."""
    connected_at = clock_store.connected_at(tx)
    return connected_at if connected_at is not None and tx.now - connected_at >= _SHORTEST_OUTAGE else None
