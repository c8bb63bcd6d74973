"""This module takes a member's break or deletion to every casino, and forgets wallets that nobody uses."""

from collections.abc import Iterator

from bot.casino import days
from bot.casino.context import Context, Request, only_reads
from bot.casino.members import journal, privacy
from bot.casino.refusals import Refusal
from bot.store import casinos, jobs, members
from bot.store.jobs import Job, JobKind
from bot.store.transaction import Tx
from bot.text.messages import _

UNUSED_SECONDS = days.YEAR + days.DAY
"""A member's data in the bot's own casino goes this long after the start of the day on which they last used it."""

_RETRY_SECONDS = days.MINUTE


@only_reads
def can_spread_break(ctx: Context, who: Request, until: int) -> bool:
    """Return whether a break that ends at `until` could be made to hold everywhere, and does not yet."""
    return ctx.defaults.anywhere and ctx.own_casino().members.get(who.user_id).break_everywhere_until < until


def spread_break(ctx: Context, who: Request, until: int) -> int:
    """Make the member's break hold in every casino, also one that they have yet to use, and return when it ends.

    `until` is the end that they were shown. A longer break that they have taken here since is not spread.
    """
    until = min(until, ctx.members.get(who.user_id).break_until)
    if until <= ctx.now:
        raise Refusal(_("That break is over. /break starts another."))
    own = ctx.own_casino()
    own.ensure_stored()
    member = own.members.get(who.user_id)
    member.break_everywhere_until = max(member.break_everywhere_until, until)
    if until > member.break_until:
        member.break_until, member.break_seconds = until, until - ctx.now
    member.used_at = ctx.now - ctx.now % days.DAY
    journal.note_member(own, member)
    return member.break_everywhere_until


def servers_of(tx: Tx, user_id: int) -> list[int]:
    """Return the servers that store anything of a member. This is a long read."""
    return casinos.of_member(tx, user_id)


def delete(ctx: Context, who: Request, confirmation_id: int, server_ids: list[int]) -> None:
    """Start the confirmed deletion in this casino, and queue one on each of these servers, which may be closed."""
    privacy.delete(ctx, who, confirmation_id)
    for casino_id in server_ids:
        jobs.add(
            Tx(ctx.db, casino_id, ctx.now), JobKind.QUEUED_DELETION, {"user_id": who.user_id}, closes=False, due_at=0
        )


def start_queued(ctx: Context, user_id: int) -> bool:
    """Start the member's queued deletion without waiting for its turn. Return False if it must still wait."""
    for job in jobs.of_kind(ctx, JobKind.QUEUED_DELETION):
        if job.state["user_id"] == user_id:
            if ctx.is_closed:
                return False
            jobs.delete(ctx, job)
            _start(ctx, user_id)
            break
    return True


def start_when_open(ctx: Context, job: Job) -> Iterator[None]:
    """Run the job that starts a queued deletion, or queues it again while the server is closed."""
    if ctx.is_closed:
        jobs.add(ctx, job.kind, job.state, closes=False, due_at=ctx.now + _RETRY_SECONDS)
    else:
        _start(ctx, job.state["user_id"])
    yield from ()


def forget_unused(ctx: Context, now: int) -> Iterator[None]:
    """Delete, one at each step, the members who have not used the bot's own casino for a year."""
    own = ctx.own_casino()
    while user_id := members.unused_since(own, now - UNUSED_SECONDS):
        # Dated a year back, what a deletion keeps goes too. They asked for none, so they may start afresh.
        privacy.start_deletion(own, user_id).tombstone_since = now - privacy.KEPT_SECONDS
        own.members.save_changes()
        yield


def _start(ctx: Context, user_id: int) -> None:
    if ctx.casino:  # Or all of the server's data has gone since.
        journal.note_member(ctx, privacy.start_deletion(ctx, user_id))
