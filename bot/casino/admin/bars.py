"""Bars a member from betting, bonuses, gifts and drops, for a time or until a moderator lifts the bar."""

from collections.abc import Iterator

from bot.casino import contest_casino, days, staff_log
from bot.casino.admin import log
from bot.casino.context import Context, Request
from bot.casino.news import champion_role
from bot.casino.refusals import Refusal
from bot.casino.times import read_time
from bot.model import HOST, AdminAction, LogEntry
from bot.store import jobs, members
from bot.store.jobs import Job, JobKind
from bot.text.messages import _


def set_barred(
    ctx: Context, who: Request, user_id: int, is_barred: bool, reason: str, name: str = "", duration: str | None = None
) -> int:
    """Bar a member or lift their bar, and return when it ends, or 0. Barring them again changes how long it lasts."""
    if user_id == who.user_id:
        raise Refusal(_("You cannot bar yourself or lift your own bar. Ask another moderator."))
    member = ctx.members.get(user_id)
    until = ctx.now + _read_length(ctx, who, duration) if duration else 0
    if (member.is_barred, member.barred_until) == (is_barred, until):
        raise Refusal(_("That member is barred already.") if is_barred else _("That member is not barred."))
    member.is_barred, member.barred_until = is_barred, until
    ctx.members.keep_name(user_id, name)
    action = AdminAction.BAR if is_barred else AdminAction.UNBAR
    log.log_action(ctx, who, action, user_id, reason, value=str(until) if until else None)
    if until:
        jobs.add(ctx, JobKind.LIFT_BARS, {}, closes=False, due_at=until)
    champion_role.review(ctx)
    contest_casino.queue_post_update(ctx)
    return until


def lift_ended(ctx: Context, job: Job) -> Iterator[None]:
    """Lift every bar whose time is up. The job names no member, so it does no harm after a bar was changed."""
    for user_id in [member.id for member in members.restricted(ctx) if 0 < member.barred_until <= ctx.now]:
        member = ctx.members.get(user_id)
        member.is_barred, member.barred_until = False, 0
        subject_id = user_id if member.tombstone_since is None else None  # Their deletion holds for new entries too.
        staff_log.log_entry(ctx, LogEntry(ctx.now, HOST, AdminAction.BAR_ENDED, subject_id))
        champion_role.review(ctx)
        contest_casino.queue_post_update(ctx)
        yield


def _read_length(ctx: Context, who: Request, duration: str) -> int:
    seconds = read_time(ctx, who, duration) - ctx.now
    if not 0 < seconds <= days.YEAR:
        raise Refusal(_("A bar lasts from a minute to a year. Leave duration out for one with no end."))
    return seconds
