"""This module decides how far to believe the host's clock and the times it stored, and knows when the bot was off.

The clock may be wrong for a while and then be put right. So a stored time is compared with the present through these
functions, under which nobody waits for a time that a wrong clock set, and nothing is deleted just after a leap.
"""

from collections.abc import Iterator

from bot.casino import days
from bot.model import SHARD_SHIFT
from bot.store import claims, guilds, members
from bot.store import clock as clock_store
from bot.store.clock import Uptime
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
    """Record that this process's shards are connected now."""
    clock_store.keep_uptimes_since(tx, tx.now - _OUTAGES_KEPT)
    clock_store.extend_uptime(tx, tx.now - _SHORTEST_OUTAGE)


def was_off(tx: Tx, since: int, until: int) -> bool:
    """Return whether no process was connected for this casino for more than half of the span.

    With `EVERYWHERE`, return whether that holds for any shard. An outage is remembered for 30 days after its end.
    """
    uptimes = clock_store.uptimes(tx)
    if tx.scope is None:
        shards = max((uptime.shards.total for uptime in uptimes), default=1)
        casino_ids = [shard << SHARD_SHIFT for shard in range(shards)]
    else:
        casino_ids = [tx.scope]
    for casino_id in casino_ids:
        outages = _outages([uptime for uptime in uptimes if uptime.shards.has(casino_id)], tx.now)
        if 2 * sum(max(0, min(ended, until) - max(began, since)) for began, ended in outages) > until - since:
            return True
    return False


def _outages(uptimes: list[Uptime], now: int) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each gap after an uptime. A command can arrive before the first heartbeat."""
    spans = [(uptime.began_at, uptime.ended_at) for uptime in uptimes if uptime.began_at <= now]
    up_until = spans[0][1] if spans else now
    for began_at, ended_at in (*spans, (now, now)):
        if began_at - up_until >= _SHORTEST_OUTAGE and began_at >= now - _OUTAGES_KEPT:
            yield up_until, began_at
        up_until = max(up_until, ended_at)
