"""Decides who loses the champion's role and who gets it. Discord takes either change twice without harm."""

from typing import NamedTuple

from bot.casino.context import Context
from bot.model import RoleHolder
from bot.store import champions, jobs
from bot.store.jobs import JobKind


class Handover(NamedTuple):
    losers: list[RoleHolder]
    gainers: list[RoleHolder]


def review(ctx: Context) -> None:
    """Queue moving the role to whoever leads last week's board now, since a member has left it or come back."""
    if ctx.settings.usable("champion_role"):
        jobs.add(ctx, JobKind.MOVE_ROLE, {}, closes=False, due_at=0)


def plan(ctx: Context, job_id: int, winner_ids: list[int]) -> Handover:
    """Return who must lose the role and who must get it.

    The gainers are stored before they get it, so that no crash leaves it with someone for good.
    """
    job, role_id = jobs.load(ctx, job_id), ctx.settings.champion_role
    if job is None or role_id != ctx.settings.usable("champion_role"):
        return Handover([], [])
    if "user_id" in job.state:
        return Handover([RoleHolder(job.state["user_id"], job.state["role_id"])], [])
    gainers = [RoleHolder(user_id, role_id) for user_id in winner_ids if role_id]
    for holder in gainers:
        champions.add(ctx, holder)
    return Handover([holder for holder in champions.holders(ctx) if holder not in gainers], gainers)


def forget(ctx: Context, holder: RoleHolder) -> None:
    """Note that the role has been taken from this member."""
    champions.delete(ctx, holder)


def give_up(ctx: Context, holder: RoleHolder) -> None:
    """Stop trying to take a role that Discord will not take back.

    If it is still the champion's role, its holder is remembered, and loses it once an admin has set it again.
    """
    if holder.role_id != ctx.settings.champion_role:
        champions.delete(ctx, holder)


def erase_member(ctx: Context, user_id: int) -> None:
    """Forget that a member holds the role, and queue taking it from them, since no record of it will be left."""
    for holder in champions.holders(ctx):
        if holder.user_id == user_id:
            champions.delete(ctx, holder)
            jobs.add(ctx, JobKind.MOVE_ROLE, holder._asdict(), closes=False, due_at=0)
