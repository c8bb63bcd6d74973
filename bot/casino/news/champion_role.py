"""This module decides who is due the champion's role. `given_roles` gives it and takes it back."""

from bot.casino.context import Context
from bot.model import RoleHolder
from bot.store import given_roles as given_roles_store
from bot.store import jobs
from bot.store.jobs import JobKind


def review(ctx: Context) -> None:
    """Queue moving the role to whoever leads last week's board now, since a member has left it or come back."""
    if ctx.settings.usable("champion_role"):
        jobs.add(ctx, JobKind.MOVE_ROLE, {}, closes=False, due_at=0)


def hand_over(ctx: Context, winner_ids: list[int]) -> list[RoleHolder]:
    """Make the winners the only champions, and return whose roles to bring up to date, the former champions first."""
    role_id = ctx.settings.champion_role
    if role_id != ctx.settings.usable("champion_role"):
        return []
    winners = [RoleHolder(user_id, role_id) for user_id in winner_ids if role_id]
    for holder in {*winners, *(given.holder for given in given_roles_store.champions(ctx))}:
        given = given_roles_store.load(ctx, holder)
        given.is_champion = holder in winners
        given_roles_store.save(ctx, given)
    return [given.holder for given in given_roles_store.ended(ctx)] + winners
