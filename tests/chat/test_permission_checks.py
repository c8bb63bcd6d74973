"""Choosing channels and roles on a server with channels that the bot cannot view."""

import pytest

from tests.double import Permission
from tests.double.roles import MANAGE_ROLES, Role
from tests.double.wire import ORDINARY, snowflake
from tests.harness import MINUTE

MANAGE_GUILD, MANAGE_MESSAGES = 1 << 5, 1 << 13


@pytest.fixture
async def staff(bot, guild):
    """A hidden channel. The admin and the bot manage roles, and neither is an administrator."""
    await guild.roles[guild.admin_role_id].edit(permissions=MANAGE_GUILD | MANAGE_ROLES)
    await guild.bot_role.edit(permissions=ORDINARY | MANAGE_ROLES)
    return guild.add_channel("staff", hidden=True)


def role_made(guild, minutes_ago):
    role = Role(guild, "Champion", id=snowflake() - (minutes_ago * MINUTE * 1000 << 22))
    guild.announce("GUILD_ROLE_CREATE", {"guild_id": str(guild.id), "role": role.payload()})
    return role


async def choose(boss, name, value):
    return (await boss.slash("casino settings", name=name, value=value)).text


async def test_a_hidden_channel_is_not_suggested(boss, guild, staff):
    await guild.roles[guild.admin_role_id].edit(permissions=Permission.ADMINISTRATOR)
    guild.add_channel("games")
    suggested = await boss.autocomplete("casino settings", focused="value", name="channels")
    assert [choice.label for choice in suggested if choice.label.startswith("#")] == ["#games"]


async def test_a_hidden_channel_can_still_be_played_in(boss, staff):
    assert "Changed" in await choose(boss, "channels", f"<#{staff.id}>")
    assert not (await boss.slash("bet", amount="1", channel=staff)).private


async def test_announcing_in_a_hidden_channel_is_refused_for_the_true_reason(boss, staff):
    assert f"cannot post in <#{staff.id}>. Allow it View Channel" in await choose(boss, "announcements", str(staff.id))


async def test_a_channel_will_do_for_announcements_once_the_bot_is_let_in(boss, staff):
    staff.permissions = ORDINARY
    assert "Changed" in await choose(boss, "announcements", str(staff.id))


async def test_an_old_role_is_refused_while_its_powers_may_be_hidden(boss, guild, staff):
    role = role_made(guild, minutes_ago=61)
    staff.allow(role, MANAGE_MESSAGES)
    assert "Make a new role" in await choose(boss, "champion_role", role.mention)


async def test_a_new_role_will_do_beside_hidden_channels(boss, guild, staff):
    role = role_made(guild, minutes_ago=59)
    assert "Changed" in await choose(boss, "champion_role", role.mention)


async def test_the_champions_role_can_be_set_again_beside_hidden_channels(boss, guild, staff):
    role = role_made(guild, minutes_ago=600)
    staff.permissions = ORDINARY
    assert "Changed" in await choose(boss, "champion_role", role.mention)
    staff.permissions = Permission(0)
    assert "Changed" in await choose(boss, "champion_role", role.mention)
