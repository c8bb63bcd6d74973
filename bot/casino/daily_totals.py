"""This module turns a member's daily totals into their winnings over time, and fills in the days before an upgrade.

A round's net is added by `Context.count_round` when it ends, and its luck by the coach when it is graded.
"""

from collections.abc import Iterator
from typing import NamedTuple

from bot.casino import days
from bot.casino.context import Context
from bot.model import Stats
from bot.store import daily_totals as daily_totals_store
from bot.store.jobs import Job

_DAYS_SHOWN = 365


class Winnings(NamedTuple):
    """This is where a member stood at the end of a day, counting all their rounds until then."""

    day: int
    net: int
    deserved: float
    """This is the net without the luck."""


def winnings_over_time(ctx: Context, user_id: int, totals: Stats) -> list[Winnings]:
    """Return where the member stood before and after each of their latest days of play. `totals` are of all time.

    The list is empty while the casino's earlier days are being filled in.
    """
    if daily_totals_store.has_uncounted_seats(ctx):
        return []
    played = daily_totals_store.of_member(ctx, user_id, _DAYS_SHOWN)
    net, luck = totals.net - sum(each.net for each in played), totals.luck - sum(each.luck for each in played)
    standings: list[Winnings] = []
    for each in played:
        if not standings or standings[-1].day < each.day - 1:  # So that the line is flat where they did not play.
            standings.append(Winnings(each.day - 1, net, net - luck))
        net, luck = net + each.net, luck + each.luck
        standings.append(Winnings(each.day, net, net - luck))
    return standings


def fill_in_days(ctx: Context, job: Job) -> Iterator[None]:
    """Add the rounds that ended before the upgrade to their members' days."""
    while seats := daily_totals_store.take_uncounted_seats(ctx):
        for user_id, ended_at, net in seats:
            if user_id is not None:  # Otherwise the member has deleted their data since.
                daily_totals_store.add(ctx, user_id, days.day(ended_at, ctx.settings.time_zone), net=net)
        yield
