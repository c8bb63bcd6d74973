"""When the daily bonus is due, and how much it is."""

from typing import NamedTuple

from bot.casino import clock, days
from bot.casino.context import Context
from bot.store.members import Member

LONGEST_STREAK = 7
"""Each day of a streak up to this one adds a tenth of the bonus."""


class NextBonus(NamedTuple):
    amount: int
    streak: int
    """The days in a row that it would make."""
    due_at: int | None
    """None if it can be claimed now."""


def next_bonus(ctx: Context, member: Member) -> NextBonus | None:
    """None on a server that gives none."""
    base, zone = ctx.settings.daily_bonus, ctx.settings.time_zone
    if not base:
        return None
    # The day must be over both in the zone of the last claim and in today's, or a change of zone would pay twice.
    due = max(member.daily_due, days.next_midnight(member.daily_at, zone))
    if member.daily_at > ctx.now + clock.LEEWAY:  # The last was claimed under a wrong clock.
        due = 0
    streak = member.daily_streak + 1 if ctx.now < days.next_midnight(due, zone) else 1
    return NextBonus(base + base * (min(streak, LONGEST_STREAK) - 1) // 10, streak, due if ctx.now < due else None)
