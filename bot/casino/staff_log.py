"""This module queues the posts for a server's staff: entries of the admin log, and warnings that something has stopped.

A job names entries only by their ids, so it holds nothing of a member, and one who deletes their data before it is
posted is not named in it. It waits a few seconds, and what happens meanwhile joins it.
"""

from dataclasses import dataclass

from bot.casino.context import Context
from bot.casino.settings import DisabledReason
from bot.model import AdminAction, LogEntry, LogLine
from bot.store import jobs, log, shop
from bot.store.jobs import Job, JobKind

KINDS = (JobKind.POST_LOG, JobKind.POST_WARNING)

_GATHER_SECONDS = 5
_MOST_ENTRIES = 8  # That many of the longest stay within the 6,000 characters of an embed.
_CAN_GIVE_CHIPS = (AdminAction.GRANT, AdminAction.SET, AdminAction.REFUND, AdminAction.UNDO)


@dataclass(frozen=True, slots=True)
class StaffEntries:
    """Holds the entries of the admin log that go into one post, oldest first."""

    lines: list[LogLine]


@dataclass(frozen=True, slots=True)
class StaffWarning:
    """Says which settings and which of the shop's roles have stopped working, and why."""

    settings: list[DisabledReason]
    shop_roles: dict[int, DisabledReason]


def is_own_chips(entry: LogEntry) -> bool:
    """Return whether an admin did something to their own wallet that can add to it."""
    return entry.action in _CAN_GIVE_CHIPS and bool(entry.actor_id) and entry.actor_id == entry.subject_id


def log_entry(ctx: Context, entry: LogEntry) -> int:
    """Add an entry to the admin log, queue it for the staff log, and return its id.

    It goes to the channel that is the staff log now, whatever becomes of the setting.
    """
    entry_id = log.add(ctx, entry)
    if not (channel_id := ctx.settings.usable("staff_log")):
        return entry_id
    job = _gathering(ctx, JobKind.POST_LOG, channel_id)
    if job and job.state["count"] < _MOST_ENTRIES:
        job.state["count"] += 1
        jobs.save(ctx, job)
    else:
        _queue(ctx, JobKind.POST_LOG, channel_id, first_id=entry_id, count=1)
    return entry_id


def queue_opening(ctx: Context, entry_id: int) -> None:
    """Queue the entry that chose the staff log, as that channel's first. It joins no post from before the choice."""
    _queue(ctx, JobKind.POST_LOG, ctx.settings.staff_log, first_id=entry_id, count=1)


def warn_of_setting(ctx: Context, name: str) -> None:
    """Queue a warning that the bot has stopped using a setting's channel or role."""
    _warn(ctx, {name: 1})


def warn_of_shop_role(ctx: Context, role_id: int, *, is_deleted: bool) -> None:
    """Queue a warning that the bot has stopped selling a role."""
    _warn(ctx, {str(role_id): int(is_deleted)})


def of_job(ctx: Context, job: Job) -> StaffEntries | StaffWarning | None:
    """Return what a queued post tells, or None if all that it warned of has been mended."""
    if job.kind is JobKind.POST_LOG:
        return StaffEntries(log.starting_at(ctx, job.state["first_id"], job.state["count"]))
    settings = [reason for reason in ctx.settings.losses if reason.setting in job.state]
    shop_roles = {
        int(key): DisabledReason.ROLE for key, is_deleted in job.state.items() if key.isdigit() and is_deleted
    } | {
        role.role_id: DisabledReason(role.disabled_reason)
        for role in shop.roles(ctx)
        if role.disabled_reason and str(role.role_id) in job.state
    }
    return StaffWarning(settings, shop_roles) if settings or shop_roles else None


def _warn(ctx: Context, subject: dict[str, int]) -> None:
    if channel_id := ctx.settings.usable("staff_log"):
        job = _gathering(ctx, JobKind.POST_WARNING, channel_id) or _queue(ctx, JobKind.POST_WARNING, channel_id)
        job.state |= subject
        jobs.save(ctx, job)


def _gathering(ctx: Context, kind: JobKind, channel_id: int) -> Job | None:
    """Return the newest job if more can join it. One that was tried may have arrived, so it must not change."""
    job = max(jobs.of_kind(ctx, kind), key=lambda each: each.id, default=None)
    return job if job and job.state["channel_id"] == channel_id and "is_taken" not in job.state else None


def _queue(ctx: Context, kind: JobKind, channel_id: int, **state: int) -> Job:
    state |= {"channel_id": channel_id, "at": ctx.now}
    return jobs.add(ctx, kind, state, closes=False, due_at=ctx.now + _GATHER_SECONDS)
