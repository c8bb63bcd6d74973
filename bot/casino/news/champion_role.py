"""Who must lose the champion's role, and who gets it. Discord takes either twice without harm."""

from typing import NamedTuple

from bot.casino.context import Context
from bot.model import RoleHolder
from bot.store import champions, jobs
from bot.store.jobs import JobKind


class Handover(NamedTuple):
    losers: list[RoleHolder]
    gainers: list[RoleHolder]


def plan(ctx: Context, job_id: int, winner_ids: list[int]) -> Handover:
    """The gainers are stored before they get it, so that no crash leaves it with someone for good."""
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
    champions.delete(ctx, holder)


def give_up(ctx: Context, holder: RoleHolder) -> None:
    """Discord will not take it back. The role that is still the champion's is taken once an admin has mended it."""
    if holder.role_id != ctx.settings.champion_role:
        champions.delete(ctx, holder)


def erase_member(ctx: Context, user_id: int) -> None:
    """The role goes too, since nothing will be left to say that they have it."""
    for holder in champions.holders(ctx):
        if holder.user_id == user_id:
            champions.delete(ctx, holder)
            jobs.add(ctx, JobKind.MOVE_ROLE, holder._asdict(), closes=False, due_at=0)
