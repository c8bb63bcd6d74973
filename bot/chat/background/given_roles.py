"""This module gives roles and takes them back at Discord, and notices when a role can no longer be given."""

from collections.abc import Iterable

import discord

from bot.casino.economy import given_roles
from bot.casino.economy.given_roles import RoleChange
from bot.casino.news import posts
from bot.casino.runner import CasinoRunner
from bot.casino.settings import DisabledReason
from bot.chat import permission_checks
from bot.chat.delivery import will_pass
from bot.chat.membership import joined_at
from bot.model import RoleHolder

_UNKNOWN_MEMBER = (10007, 10013)


async def sync_roles(
    client: discord.Client, casino: CasinoRunner, guild_id: int, job_id: int, holders: Iterable[RoleHolder]
) -> None:
    """Give each member their role or take it back, whichever is due. Raise if Discord may do it later."""
    guild, refused = client.get_guild(guild_id), set()
    for holder in holders:
        if guild is None or holder.role_id in refused:
            await casino.run(given_roles.note_refused, guild_id, holder)
            reason: DisabledReason | None = DisabledReason.GIVING
        else:
            reason = await _sync_one(guild, casino, job_id, holder)
        if reason:
            await casino.run(posts.lose, guild_id, reason, holder.role_id)
        if reason is DisabledReason.GIVING:
            refused.add(holder.role_id)


async def _sync_one(
    guild: discord.Guild, casino: CasinoRunner, job_id: int, holder: RoleHolder
) -> DisabledReason | None:
    """Bring one member's role up to date, and return the reason if the role can no longer be used."""
    role, reason = guild.get_role(holder.role_id), permission_checks.why_not_givable(guild, holder.role_id)
    if role is None or reason is DisabledReason.GIVING:  # Asking would only count against the bot's failed requests.
        await casino.run(given_roles.note_refused if role else given_roles.note_not_held, guild.id, holder)
        return reason
    may_have_role = True
    try:
        member = await guild.fetch_member(holder.user_id)
        may_have_role = member.get_role(role.id) is not None
        change = await casino.run(given_roles.decide, guild.id, job_id, holder, may_have_role, joined_at(member))
        reason = await _change(member, role, change)
    except discord.HTTPException as error:
        if will_pass(error):
            raise
        may_have_role &= error.status != 404
        reason = _reason_for(error)
    else:
        if reason is None:
            is_held = change in (RoleChange.GIVE, RoleChange.KEEP)
            await casino.run(given_roles.note_held if is_held else given_roles.note_taken, guild.id, holder)
            return None
    await casino.run(given_roles.note_refused if may_have_role else given_roles.note_not_held, guild.id, holder)
    return reason


async def _change(member: discord.Member, role: discord.Role, change: RoleChange) -> DisabledReason | None:
    """Give or take the role. One that has gained powers since it was chosen is still taken, but is not given."""
    if change in (RoleChange.GIVE, RoleChange.KEEP) and permission_checks.powers(role):
        return DisabledReason.ROLE_HAS_POWERS
    if change is RoleChange.GIVE:
        await member.add_roles(role)
    elif change is RoleChange.TAKE:
        await member.remove_roles(role)
    return None


def _reason_for(error: discord.HTTPException) -> DisabledReason | None:
    """Return why a refusal means that the role can no longer be used, or None if only its member has left."""
    if error.code in _UNKNOWN_MEMBER:
        return None
    return DisabledReason.ROLE if error.status == 404 else DisabledReason.GIVING
