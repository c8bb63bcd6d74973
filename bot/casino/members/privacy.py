"""This module lets a member delete their data, or take a break from betting.

docs/privacy.md states what a deletion keeps. No function shortens a break.
"""

from collections.abc import Iterator
from typing import NamedTuple

from bot.casino import confirmations, days
from bot.casino.contests import interruptions
from bot.casino.context import Context, Request
from bot.casino.economy import given_roles
from bot.casino.jobs import start_job
from bot.casino.members import journal
from bot.casino.play import tables
from bot.casino.refusals import Refusal
from bot.casino.times import read_time
from bot.model import ContestState
from bot.store import (
    boards,
    challenges,
    contests,
    daily_totals,
    drops,
    imports,
    ledger,
    log,
    rounds,
    shoes,
    shop,
    stats,
)
from bot.store import confirmations as confirmations_store
from bot.store import tables as tables_store
from bot.store.jobs import Job, JobKind
from bot.store.members import Member
from bot.text.formats import when
from bot.text.messages import _

KEPT_SECONDS = days.YEAR
"""The little that outlasts a deletion is kept this long."""


def propose_deletion(ctx: Context, who: Request) -> int:
    """Return the id with which the member can confirm the deletion of their data."""
    return confirmations.propose(ctx, who, "deletion")


def delete(ctx: Context, who: Request, confirmation_id: int) -> None:
    """Start the deletion that the member has confirmed."""
    confirmations.take(ctx, who, "deletion", confirmation_id)
    journal.note_member(ctx, start_deletion(ctx, who.user_id))


def start_deletion(ctx: Context, user_id: int) -> Member:
    """Start the job that erases a member's data, and return the little that is kept of them."""
    if stored := rounds.open_round(ctx, user_id):
        tables.clear(ctx, stored, user_id)
    old = ctx.members.get(user_id)
    shoes.delete(ctx, old.next_shoe_id)
    has_played = stats.load(ctx, old.id).rounds > 0
    # Just enough that deleting is no way around a limit, or to more starting chips, a second bonus or a better rank.
    kept = Member(
        old.id,
        may_retire_at=old.may_retire_at,
        may_change_table_at=old.may_change_table_at,
        daily_at=old.daily_at,
        daily_due=old.daily_due,
        rescue_at=old.rescue_at,
        rescue_due=old.rescue_due,
        is_broke_by_choice=True,
        day_ends=old.day_ends,
        rounds_today=old.rounds_today,
        gifts_today=old.gifts_today,
        break_until=old.break_until,
        break_seconds=old.break_seconds,
        break_everywhere_until=old.break_everywhere_until,
        is_barred=old.is_barred,
        barred_until=old.barred_until,
        is_hidden=old.is_hidden,
        stats_deleted_week=days.week(ctx.now, ctx.settings.time_zone) if has_played else old.stats_deleted_week,
        # A restore tells deletions apart by this.
        last_deletion_at=max(old.last_deletion_at + 1, _after_all_that_began(ctx)),
        tombstone_since=ctx.now,
    )
    ctx.members.replace(kept)
    start_job(ctx, JobKind.DELETE_MEMBER, erase_member, user_id=user_id)
    return kept


def erase_member(ctx: Context, job: Job) -> Iterator[None]:
    """Run the job that erases a member from every table, a step at a time."""
    user_id = job.state["user_id"]
    yield from interruptions.erase_member(ctx, user_id)
    while rounds.erase_some(ctx, user_id) or ledger.erase_some(ctx, user_id):
        yield
    given_roles.erase_member(ctx, user_id)
    for records in (tables_store, shop, stats, daily_totals, boards, log, confirmations_store, challenges, imports):
        records.erase_member(ctx, user_id)
    member = ctx.members.get(user_id)  # Where the casino stayed open, a table may have paid their last hand meanwhile.
    member.achievements = member.untold_achievements = 0


def _after_all_that_began(ctx: Context) -> int:
    """Return the present, or the start of the latest drop or tournament if the clock was set back since.

    What began before a deletion cannot be taken or entered again.
    """
    tournament = contests.latest_tournament(ctx)
    began_at = tournament.starts_at if tournament and tournament.state is not ContestState.SCHEDULED else 0
    return max(ctx.now, drops.latest_start(ctx), began_at)


class BreakPrompt(NamedTuple):
    """A prompt is a break that waits for its member's confirmation."""

    confirmation_id: int
    until: int


class OnBreak(Refusal):
    """This refuses a break that would end before the one that the member is on."""

    def __init__(self, until: int) -> None:
        super().__init__(_("Nobody can shorten a break. Yours ends {when}.", when=when(until)))
        self.until = until


def propose(ctx: Context, who: Request, duration: str) -> BreakPrompt:
    """Read the length of a break, and return the prompt with which the member can confirm it."""
    seconds = read_time(ctx, who, duration) - ctx.now
    if not 0 < seconds <= days.YEAR:
        raise Refusal(_("A break lasts from a minute to a year. Choose a time between them."))
    until = ctx.now + seconds
    current = ctx.members.get(who.user_id).break_until
    if until <= current:
        raise OnBreak(current)
    return BreakPrompt(confirmations.propose(ctx, who, "break", seconds=seconds), until)


def begin(ctx: Context, who: Request, confirmation_id: int) -> int:
    """Begin the break that the member has confirmed, and return when it ends."""
    member = ctx.members.get(who.user_id)
    seconds = confirmations.take(ctx, who, "break", confirmation_id)["seconds"]
    member.break_until = max(member.break_until, ctx.now + seconds)
    member.break_seconds = member.break_until - ctx.now
    journal.note_member(ctx, member)
    return member.break_until
