"""Checks whether a channel or a role will do for the bot. Only Discord knows, so the casino cannot check it."""

from datetime import timedelta
from typing import Any, cast

import discord

from bot.casino.refusals import Refusal
from bot.casino.settings import DisabledReason, Settings
from bot.chat.pages.page import LONGEST_CHOICE
from bot.text.messages import Text, _, joined, raw

_NEW_ROLE_AGE = timedelta(hours=1)
_POWERS = discord.Permissions.elevated() | discord.Permissions(
    view_audit_log=True,
    view_guild_insights=True,
    manage_nicknames=True,
    manage_events=True,
    mention_everyone=True,
    pin_messages=True,
    bypass_slowmode=True,
    priority_speaker=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
)


def check_setting(interaction: discord.Interaction, current: Settings, name: str, text: str) -> None:
    """Refuse a channel or a role that is unfit for its setting."""
    if name not in ("channels", "announcements", "staff_log", "champion_role") or text.strip().lower() == "default":
        return
    if name == "channels":
        _check_channels_exist(interaction, set(current.changed(name, text).channels) - set(current.channels))
        return
    if not (chosen := getattr(Settings().changed(name, text), name)):
        return
    if name in ("announcements", "staff_log"):
        check_can_post(interaction, chosen)
        return
    # The same role is set again to turn it back on after a failure.
    check_role(interaction, chosen, is_new=chosen != current.champion_role)


def check_role(interaction: discord.Interaction, role_id: int, *, is_new: bool) -> None:
    """Refuse a role that the bot should not give, whether to the champion or to buyers."""
    guild, admin = _server_and_admin(interaction)
    role = guild.get_role(role_id)
    if role is None:
        raise Refusal(_("This server has no such role. Pick one after typing @, or write off."))
    _check_role(role, admin)
    if is_new:
        _check_unseen_powers(role, interaction.created_at - role.created_at)


def why_not_givable(guild: discord.Guild, role_id: int) -> DisabledReason | None:
    """Return why the bot can no longer give a role that was once fit, or None if it still can."""
    if (role := guild.get_role(role_id)) is None:
        return DisabledReason.ROLE
    if powers(role):
        return DisabledReason.ROLE_HAS_POWERS
    return None if _may_give(guild.me, role) else DisabledReason.GIVING


def channel_choices(interaction: discord.Interaction, *, only_text: bool = False) -> dict[str, Text]:
    """Return a label for the mention of each category and channel that both the bot and the member can view."""
    guild, member = interaction.guild, interaction.user
    if not (guild and isinstance(member, discord.Member)):
        return {}
    return {
        channel.mention: f"{'📁 ' if channel in guild.categories else '#'}{channel.name}"[:LONGEST_CHOICE]
        for channel in guild.channels
        if not _is_hidden(channel) and channel.permissions_for(member).view_channel
        if isinstance(channel, discord.TextChannel) or not only_text
    }


def role_choices(guild: discord.Guild | None) -> dict[str, Text]:
    """Return a label for the mention of each role, leaving out those that are plainly unfit for the champion."""
    return {
        role.mention: f"@{role.name}"[:LONGEST_CHOICE]
        for role in (guild.roles if guild else ())
        if not (role.is_default() or role.managed or role.permissions & discord.Permissions.elevated())
    }


def lacking_for_play(interaction: discord.Interaction, current: Settings) -> dict[int, list[str]]:
    """Return the permissions that the bot lacks, by channel: in those chosen for play, or else in this one."""
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    if current.channels and guild and guild.me:
        held = {
            channel.id: (channel, channel.permissions_for(guild.me))
            for channel in guild.channels
            if current.allows((channel.id, channel.category_id or 0))
            and not isinstance(channel, discord.CategoryChannel)
        }
        lacking = {channel_id: _lacking(*found) for channel_id, found in held.items()}
    else:
        lacking = {interaction.channel_id or 0: _lacking(interaction.channel, interaction.app_permissions)}
    return {channel_id: names for channel_id, names in lacking.items() if names}


def _lacking(channel: object, held: discord.Permissions) -> list[str]:
    is_threaded = isinstance(channel, discord.Thread | discord.ForumChannel)
    needed = (
        "view_channel",
        "send_messages_in_threads" if is_threaded else "send_messages",
        "embed_links",
        "attach_files",
    )
    return [name for name in needed if not (held.administrator or getattr(held, name))]


def _check_channels_exist(interaction: discord.Interaction, channel_ids: set[int]) -> None:
    """Refuse an id that is no channel of this server. Discord vouches for this one, and for those from a menu."""
    picked = cast(dict[str, Any], interaction.data).get("resolved", {}).get("channels", {})
    for channel_id in channel_ids - {interaction.channel_id, *map(int, picked)}:
        guild, _admin = _server_and_admin(interaction)
        if guild.get_channel_or_thread(channel_id) is None:
            raise Refusal(
                _("{text} is no channel or category of this server. Pick one after typing #.", text=str(channel_id))
            )


def powers(role: discord.Role) -> list[str]:
    """Return the moderator's powers that the role gives, on the server or in any channel that the bot can view."""
    given = role.permissions
    if role.guild.default_role.permissions.mention_everyone:  # As on a new server, whose new roles copy it.
        given.mention_everyone = False
    for channel in role.guild.channels:
        given |= channel.overwrites_for(role).pair()[0]
    return [name for name, is_given in given & _POWERS if is_given]


def _is_hidden(channel: discord.abc.GuildChannel) -> bool:
    """Return whether the bot cannot view the channel. Discord then sends a false name and false overwrites."""
    return not channel.permissions_for(channel.guild.me).view_channel


def _server_and_admin(interaction: discord.Interaction) -> tuple[discord.Guild, discord.Member]:
    guild, admin = interaction.client.get_guild(interaction.guild_id or 0), interaction.user
    if not (guild and guild.me and isinstance(admin, discord.Member)):
        raise Refusal(_("That needs the bot in this server's member list. Invite it again with its host's link."))
    return guild, admin


def check_can_post(interaction: discord.Interaction, channel_id: int) -> None:
    """Refuse a channel unless it is a text channel of this server that the admin can view and the bot can post in."""
    guild, admin = _server_and_admin(interaction)
    channel = guild.get_channel(channel_id)
    # Who may view a hidden channel is not known. It is refused below, for the true reason.
    if not (
        isinstance(channel, discord.TextChannel)
        and (_is_hidden(channel) or channel.permissions_for(admin).view_channel)
    ):
        raise Refusal(_("That is not a text channel of this server. Pick one after typing #; a thread will not do."))
    rights = channel.permissions_for(channel.guild.me)
    if not (rights.view_channel and rights.send_messages and rights.embed_links):
        raise Refusal(
            _(
                "The bot cannot post in {channel}. Allow it View Channel, Send Messages and Embed Links there.",
                channel=raw(channel.mention),
            )
        )


def _check_role(role: discord.Role, admin: discord.Member) -> None:
    """Refuse a role unless it is harmless, and both the admin and the bot may give it."""
    if role.is_default() or role.managed:
        raise Refusal(_("Nobody can give that role by hand. Make a new one."))
    if found := powers(role):
        raise Refusal(
            _(
                "{role} has a moderator's powers, here or in a channel: {powers}. Choose a role with none.",
                role=role.name,
                powers=joined(", ", (raw(f"`{name}`") for name in found)),
            )
        )
    if not _may_give(admin, role):
        raise Refusal(
            _(
                "You could not give {role} by hand. Ask someone who has Manage Roles and a role above it.",
                role=role.name,
            )
        )
    if not role.guild.me.guild_permissions.manage_roles:
        raise Refusal(
            _("For this alone the bot needs Manage Roles. Turn it on for the bot's role in Server Settings, Roles.")
        )
    if not _may_give(role.guild.me, role):
        raise Refusal(
            _("The bot gives only roles below its own. In Server Settings, Roles, drag {role} lower.", role=role.name)
        )


def _check_unseen_powers(role: discord.Role, age: timedelta) -> None:
    """Refuse a role that may have forgotten powers in a hidden channel. One that was just made has none."""
    if age > _NEW_ROLE_AGE and any(map(_is_hidden, role.guild.channels)):
        raise Refusal(
            _(
                "The bot cannot view every channel, so it cannot tell whether {role} has a moderator's powers in one. "
                "Make a new role, and choose it within an hour.",
                role=role.name,
            )
        )


def _may_give(member: discord.Member, role: discord.Role) -> bool:
    return member.id == role.guild.owner_id or (member.guild_permissions.manage_roles and role < member.top_role)
