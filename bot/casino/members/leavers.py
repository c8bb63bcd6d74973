"""Members who have left the server: whom to ask Discord about, and storing what it says."""

from collections.abc import Mapping

from bot.casino import days
from bot.casino.context import Context, only_reads
from bot.store import boards, contests, members, tallies
from bot.store.boards import Board

_FINAL_SECONDS = 2 * days.MINUTE


@only_reads
def news_among(ctx: Context, names: Mapping[int, str | None]) -> dict[int, str | None]:
    """What `note` would change, so that no news takes no write lock."""
    found = {user_id: members.load(ctx, user_id) for user_id in names}
    return {user_id: name for user_id, name in names.items() if name is None or name != found[user_id].name}


def note(ctx: Context, names: Mapping[int, str | None]) -> bool:
    """What Discord calls these members now, or None for one who has left. Returns whether that took anyone off."""
    if ctx.guild is None or ctx.is_closed:
        return False
    has_dropped = False
    for user_id, name in names.items():
        member = ctx.members.get(user_id)
        if name is None:
            has_dropped |= not member.has_left
            member.has_left = True
        elif member.erased_at is None:
            member.name = name
    return has_dropped


@only_reads
def richest(ctx: Context) -> list[int]:
    """More than a season's podium, since open hands and stakes can yet change it."""
    return [each.user_id for each in boards.top(ctx, Board.CHIPS, tallies.ALL_TIME, boards.LARGEST_PODIUM)]


@only_reads
def closing_tournaments(ctx: Context) -> list[tuple[int, int]]:
    """On every server, those about to end: the server and the contest."""
    return contests.ending_by(ctx, ctx.now + _FINAL_SECONDS)


@only_reads
def finalists(ctx: Context, contest_id: int) -> list[int]:
    contest = contests.load(ctx, contest_id)
    leaders = contests.ranked(ctx, contest, boards.LARGEST_PODIUM) if contest else ()
    return [entry.user_id for entry in leaders if entry.user_id]
