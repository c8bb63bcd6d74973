"""This module ranks members by their running totals, and takes those who have left the server off the boards."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.casino import days
from bot.casino.context import Context, Request, only_reads
from bot.model import Board, Standing, Winner
from bot.store import boards, members, stats
from bot.store.jobs import JobKind

PAGE = 10


class Period(StrEnum):
    WEEK = "week"
    LAST_WEEK = "last_week"
    ALL = "all"


@dataclass(frozen=True, slots=True)
class Ranking:
    """A ranking is one page of a leaderboard, with the place of the member who asked."""

    board: Board
    period: Period
    page: int
    rows: tuple[tuple[int, Standing], ...]
    """Each standing comes with its rank, which equal scores share."""
    has_more: bool
    my_score: float | None
    my_rank: int | None
    is_me_left_out: bool
    """If true, the asker is kept off this board, however much they play."""
    champions: tuple[Winner, ...]
    """These won the last season."""


@only_reads
def ranking(ctx: Context, who: Request, board: Board, period: Period, page: int = 0) -> Ranking:
    """Return one page of a leaderboard. Pages count from 0."""
    if period is not Period.ALL and board is Board.CHIPS:  # A balance has no week; its gain in one is the profit.
        board = Board.PROFIT
    this_week = days.week(ctx.now, ctx.settings.time_zone)
    week = {Period.WEEK: this_week, Period.LAST_WEEK: this_week - 7, Period.ALL: stats.ALL_TIME}[period]
    top = boards.top(ctx, board, week, PAGE + 1, page * PAGE)
    ranks = [page * PAGE + place for place in boards.places([standing.score for standing in top])]
    if top and (first := boards.rank_of(ctx, board, week, top[0].score)):  # A tie may reach back to an earlier page.
        ranks = [first if rank == ranks[0] else rank for rank in ranks]
    rows = tuple(zip(ranks, top, strict=True))[:PAGE]
    score = boards.score_of(ctx, board, week, who.user_id)
    rank = None if score is None else boards.rank_of(ctx, board, week, score)
    champions = tuple(last_winners(ctx, who)) if board is Board.CHIPS else ()
    me = ctx.members.get(who.user_id)
    is_left_out = me.is_off_boards or (
        board is not Board.CHIPS and me.stats_deleted_week >= boards.first_day(ctx, week)
    )
    return Ranking(board, period, page, rows, len(top) > PAGE, score, rank, is_left_out, champions)


@only_reads
def last_winners(ctx: Context, who: Request) -> list[Winner]:
    """Return the podium of the last season that ended."""
    season = boards.last_season(ctx)
    return [winner for winner in boards.winners(ctx) if winner.season == season]


@only_reads
def changes_among(ctx: Context, names: Mapping[int, str | None]) -> dict[int, str | None]:
    """Return the entries that `update_members` would act on, so that it need not take the write lock for none."""
    found = {user_id: members.load(ctx, user_id) for user_id in names}
    return {user_id: name for user_id, name in names.items() if name is None or name != found[user_id].name}


def update_members(ctx: Context, names: Mapping[int, str | None]) -> bool:
    """Store what Discord calls these members now, where None means that one has left.

    Return whether that took anybody off the boards.
    """
    if ctx.casino is None or ctx.casino.closed_by == JobKind.DELETE_SERVER:
        return False
    has_dropped = False
    for user_id, name in names.items():
        member = ctx.members.get(user_id)
        if name is None:
            has_dropped |= not member.has_left
            member.has_left = True
        elif member.tombstone_since is None:
            member.name = name
    return has_dropped
