"""Starts a new season: open hands are settled, the richest members are recorded, and every wallet starts again."""

from collections.abc import Iterator

from bot.casino import confirmations
from bot.casino.admin import log
from bot.casino.contests import interruptions, schedule
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import given_roles, limits
from bot.casino.jobs import start_job
from bot.casino.news import announcements
from bot.casino.play import tables
from bot.casino.refusals import Refusal
from bot.model import AdminAction, Board, ContestKind, HouseAccount, Standing
from bot.store import boards, contests, drops, ledger, rounds, stats
from bot.store.jobs import Job, JobKind
from bot.store.transaction import BATCH
from bot.text.messages import _


@only_reads
def leaders(ctx: Context, who: Request) -> list[tuple[int, Standing]]:
    """Return who would win if the season ended now, each with their place."""
    podium = boards.podium(ctx, Board.CHIPS, stats.ALL_TIME)
    return list(zip(boards.places([one.score for one in podium]), podium, strict=True))


@only_reads
def contenders(ctx: Context) -> list[int]:
    """Return the members who may win if the season ends now, or win a tournament that it would pay out.

    They are more than a podium, since open hands and stakes can yet change that.
    """
    user_ids = [each.user_id for each in boards.top(ctx, Board.CHIPS, stats.ALL_TIME, boards.LARGEST_PODIUM)]
    for contest in contests.unfinished(ctx, ContestKind.TOURNAMENT):
        if not contest.is_open(ctx.now):
            user_ids += schedule.likely_winners(ctx, contest.id)
    return list(dict.fromkeys(user_ids))


def propose(ctx: Context, who: Request, reason: str = "") -> int:
    """Return the id that confirms a new season."""
    return confirmations.propose(ctx, who, "season", reason=log.tidy_reason(reason))


def start(ctx: Context, who: Request, confirmation_id: int) -> None:
    """Start the job that changes the season, now that the admin has confirmed it."""
    reason = confirmations.take(ctx, who, "season", confirmation_id)["reason"]
    if not (wallets := ledger.count_wallets(ctx)):
        raise Refusal(_("Nobody has a wallet yet, so there is no season to end."))
    limits.check_books_hold(ctx, wallets * ctx.settings.starting_chips)
    announced_in = str(ctx.settings.usable("announcements"))
    entry_id = log.log_action(ctx, who, AdminAction.SEASON, reason=reason, value=announced_in)
    drops.end_all(ctx)
    given_roles.refund_all_undelivered(ctx)
    start_job(ctx, JobKind.SEASON, change_season, chips=ctx.settings.starting_chips, entry_id=entry_id)


def change_season(ctx: Context, job: Job) -> Iterator[None]:
    """Take the steps of the job: end all play, record the winners, and then reset the wallets in batches."""
    if "last_wallet" not in job.state:
        yield from interruptions.call_off_all(ctx)
        while stored := rounds.any_staked(ctx):
            tables.clear(ctx, stored)
            yield
        boards.add_winners(ctx, boards.podium(ctx, Board.CHIPS, stats.ALL_TIME))
        announcements.season_ended(ctx, job.state["chips"])
        job.state["last_wallet"] = 0
    while owners := [user_id for user_id, _chips in ledger.wallets(ctx, job.state["last_wallet"], BATCH)]:
        ledger.set_wallets(
            ctx, [(user_id, job.state["chips"]) for user_id in owners], HouseAccount.SEASON, job.state["entry_id"]
        )
        job.state["last_wallet"] = owners[-1]
        yield
