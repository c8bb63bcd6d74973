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
    note, reason = given_roles.note_refused, None  # Until it is known what the member has.
    try:
        if (role := guild.get_role(holder.role_id)) is None:
            note, reason = given_roles.note_not_held, DisabledReason.ROLE
        else:
            member = await guild.fetch_member(holder.user_id)
            has_role = member.get_role(role.id) is not None
            note = given_roles.note_refused if has_role else given_roles.note_not_held  # Unless all goes well.
            change = await casino.run(given_roles.decide, guild.id, job_id, holder, has_role, joined_at(member))
            if change in (RoleChange.GIVE, RoleChange.KEEP) and permission_checks.powers(role):
                reason = DisabledReason.ROLE_HAS_POWERS  # It was given them after it was chosen.
            else:
                await _change(member, role, change)
                is_held = change in (RoleChange.GIVE, RoleChange.KEEP)
                note = given_roles.note_held if is_held else given_roles.note_taken
    except discord.HTTPException as error:
        if will_pass(error):
            raise
        if error.status == 404:
            note = given_roles.note_not_held
        if error.code not in _UNKNOWN_MEMBER:
            reason = DisabledReason.ROLE if error.status == 404 else DisabledReason.GIVING
    await casino.run(note, guild.id, holder)
    return reason


async def _change(member: discord.Member, role: discord.Role, change: RoleChange) -> None:
    if change is RoleChange.GIVE:
        await member.add_roles(role)
    elif change is RoleChange.TAKE:
        await member.remove_roles(role)
