"""This module reads the daily totals as a member's winnings or a casino's economy, and fills in older days.

A round's net is added by `Context.count_round` when it ends, and its luck by the coach when it is graded.
The ledger adds what the house gains or pays.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bot.casino import days
from bot.casino.context import Context
from bot.model import HouseAccount, Stats
from bot.store import daily_totals as daily_totals_store
from bot.store import ledger
from bot.store.daily_totals import BEFORE_UPGRADE, COUNTED_ACCOUNTS
from bot.store.jobs import Job

_DAYS_SHOWN = 365
_ECONOMY_DAYS_SHOWN = 90
_WEEK = 7


class DailyWinnings(NamedTuple):
    """This is where a member stood at the end of a day, counting all their rounds until then."""

    day: int
    net: int
    deserved: float
    """This is the net without the luck."""


def winnings_over_time(ctx: Context, user_id: int, totals: Stats) -> list[DailyWinnings]:
    """Return where the member stood before and after each of their latest days of play. `totals` are of all time.

    The list is empty while the casino's earlier days are being filled in.
    """
    if daily_totals_store.has_uncounted_seats(ctx):
        return []
    played = daily_totals_store.of_member(ctx, user_id, _DAYS_SHOWN)
    net, luck = totals.net - sum(each.net for each in played), totals.luck - sum(each.luck for each in played)
    standings: list[DailyWinnings] = []
    for each in played:
        if not standings or standings[-1].day < each.day - 1:  # So that the line is flat where they did not play.
            standings.append(DailyWinnings(each.day - 1, net, net - luck))
        net, luck = net + each.net, luck + each.luck
        standings.append(DailyWinnings(each.day, net, net - luck))
    return standings


class Circulation(NamedTuple):
    """This is how the chips that members hold have changed."""

    by_day: dict[int, int]
    """These are the chips at the end of each day, in order, up to today."""
    week: dict[HouseAccount, int]
    """Each of the house's accounts added this many chips in the last seven days, today included."""


def circulation_over_time(ctx: Context, chips_now: int) -> Circulation | None:
    """Return the casino's latest days, or None while its earlier days are being filled in."""
    if daily_totals_store.is_filling_in(ctx):
        return None
    today = ctx.today
    added: Counter[int] = Counter()
    week: Counter[HouseAccount] = Counter()
    for day, account, chips in daily_totals_store.of_house(ctx, today - _ECONOMY_DAYS_SHOWN + 1):
        added[min(day, today)] -= chips  # A wrong clock or a change of time zone can date a row in the future.
        if day > today - _WEEK:
            week[account] -= chips
    held = chips_now - added.total()
    first_day = today - _ECONOMY_DAYS_SHOWN if held else min(added, default=today) - 1
    by_day = {}
    for day in range(first_day, today + 1):
        held += added[day]
        by_day[day] = held
    return Circulation(by_day, dict(week))


def fill_in_days(ctx: Context, job: Job) -> Iterator[None]:
    """Add the rounds before the upgrade to their members' days, and the transfers to the house's."""
    while seats := daily_totals_store.take_uncounted_seats(ctx):
        for user_id, ended_at, net in seats:
            if user_id is not None:  # Otherwise the member has deleted their data since.
                daily_totals_store.add(ctx, user_id, days.day(ended_at, ctx.settings.time_zone), net=net)
        yield
    while transfers := ledger.transfers_up_to(ctx, job.state["up_to_transfer"]):
        gains: Counter[tuple[int, int]] = Counter()
        for transfer in transfers:
            day = days.day(transfer.at, ctx.settings.time_zone)
            gains[transfer.source, day] -= transfer.amount
            gains[transfer.target, day] += transfer.amount
        for (account, day), chips in gains.items():
            if account in COUNTED_ACCOUNTS:
                daily_totals_store.add_to_house(ctx, account, day, chips)
                daily_totals_store.add_to_house(ctx, account, BEFORE_UPGRADE, -chips)
        job.state["up_to_transfer"] = transfers[-1].id - 1
        yield
