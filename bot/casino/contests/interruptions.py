"""This module ends or erases contests when a new season begins or data is deleted."""

from collections.abc import Iterator

from bot.casino import contest_casino
from bot.casino.contests import duels, schedule
from bot.casino.context import Context
from bot.casino.play import dealing
from bot.model import ContestKind, ContestState
from bot.store import casinos, contests, ledger, members, rounds, shoes, stats


def call_off_all(ctx: Context) -> Iterator[None]:
    """Call off every contest under way, and return its stakes. A tournament whose end has come is paid instead."""
    duels.end_all(ctx)
    for contest in contests.unfinished(ctx, ContestKind.TOURNAMENT):
        if contest.is_open(ctx.now):
            contest.state, contest.is_called_off = ContestState.ENDING, True
            contests.save(ctx, contest)
        yield from schedule.wind_up(ctx, contest)


def erase_member(ctx: Context, user_id: int) -> Iterator[None]:
    """Erase a member from every contest. They forfeit a duel; in a tournament only their stake stays."""
    duels.end_all(ctx, user_id)
    while found := contests.entries_of_member(ctx, user_id, limit=1):
        (entry,) = found
        contest = contest_casino.find_contest(ctx, entry.contest_id)
        inside = contest_casino.enter(ctx, contest)
        if stored := rounds.open_round(inside, user_id):
            dealing.force(inside, stored, [0])
        while rounds.erase_some(inside, user_id) or ledger.erase_some(inside, user_id):
            yield
        shoes.delete(inside, members.load(inside, user_id).next_shoe_id)
        stats.erase_member(inside, user_id)
        members.delete(inside, user_id)
        is_undecided = contest.state is ContestState.ENDING and contest.placed is None and not contest.is_called_off
        contests.erase_entry(
            ctx, entry.id, is_out=entry.is_out or is_undecided or contest.state is ContestState.RUNNING
        )
        contest_casino.queue_post_update(ctx, contest)
        yield


def delete_all(ctx: Context) -> Iterator[None]:
    """Delete all of a casino's contests, a few rows at a step."""
    while contest := contests.any_of_casino(ctx):
        while casinos.delete_some(contest_casino.enter(ctx, contest)) or contests.delete_some(ctx, contest):
            yield
