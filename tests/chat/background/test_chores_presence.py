"""Which servers the bot takes to have removed it, and the commands that Discord holds."""

import pytest

from bot.chat.background import chores
from tests.harness import DAY, eventually, sql


@pytest.fixture
def run_for(casino, clock):
    """Days of hourly tidy-ups, a few of them. Gives the servers that are still stored."""

    async def days_pass(bot, days):
        for step in (0, *[2] * (days // 2), days % 2):
            clock.now += step * DAY
            await chores.tidy(bot, casino)
            await bot.services.dispatcher.run_due()
        return {guild_id for (guild_id,) in sql(casino.path, "SELECT DISTINCT casino_id FROM transfers")}

    return days_pass


def left(casino):
    return [guild_id for (guild_id,) in sql(casino.path, "SELECT id FROM casinos WHERE left_at")]


async def test_a_servers_data_goes_after_a_removal_but_not_an_outage(discord, guild, ann, bot, casino, run_for):
    other = discord.guild()
    await ann.slash("daily")
    await other.member("Bob").slash("daily")
    await other.outage()
    await guild.remove_bot()
    await eventually(lambda: left(casino) == [guild.id])
    assert await run_for(bot, 29) == {guild.id, other.id}
    assert await run_for(bot, 1) == {other.id}
    assert sql(casino.path, "SELECT name FROM members") == [("Bob",)]


async def test_a_removal_while_the_bot_is_off_counts_until_it_is_invited_back(running, guild, casino):
    async with running():
        await guild.member("Ann").slash("daily")
        await eventually(lambda: sql(casino.path, "SELECT * FROM known_guilds"))
    await guild.remove_bot()
    async with running():
        await eventually(lambda: left(casino))
        await guild.add_bot()
        await eventually(lambda: not left(casino))


async def test_a_server_that_never_had_the_bot_user_is_kept(discord, bot, run_for):
    guild = discord.guild(has_bot=False)
    await guild.member("Ann").slash("daily")
    for _ in range(3):
        assert await run_for(bot, 30) == {guild.id}


@pytest.fixture
async def app_only(discord, bot, monkeypatch):
    """A server that has played with the app, and never had the bot's user."""
    monkeypatch.setattr(chores, "BETWEEN_SERVERS_SECONDS", 0)
    guild = discord.guild(has_bot=False)
    await guild.member("Ann").slash("daily")
    return guild


async def test_a_server_without_the_bot_user_is_deleted_after_it_removes_the_app(app_only, bot, casino, run_for):
    await chores.find_removed_apps(bot, casino)
    assert not left(casino)
    app_only.has_app = False
    await chores.find_removed_apps(bot, casino)
    assert await run_for(bot, 29) == {app_only.id}
    assert await run_for(bot, 1) == set()


async def test_a_refusal_for_another_reason_is_no_removal(discord, app_only, bot, casino):
    discord.chaos = lambda route: 403 if route == "commands" else None
    await chores.find_removed_apps(bot, casino)
    assert not left(casino)


@pytest.mark.parametrize("was_found", [True, False])
async def test_beside_another_application_only_a_server_that_had_this_one_can_remove_it(
    app_only, bot, casino, was_found
):
    sql(casino.path, "INSERT INTO known_guilds VALUES (5, 6)")
    if was_found:
        await chores.find_removed_apps(bot, casino)
    app_only.has_app = False
    await chores.find_removed_apps(bot, casino)
    assert left(casino) == [app_only.id] * was_found


@pytest.mark.parametrize("command", ["chips", "hit", "fair"], ids=["a read", "a refusal", "a write"])
async def test_any_use_after_the_bot_user_is_kicked_keeps_the_server(guild, ann, bot, casino, run_for, command):
    await ann.slash("daily")
    await guild.remove_bot()
    await eventually(lambda: left(casino))
    guild.has_app = True
    await ann.slash(command)
    assert await run_for(bot, 32) == {guild.id}


async def test_commands_that_discord_lost_or_changed_come_back_and_others_are_left(discord, running):
    for syncs, mishap in (
        (1, lambda: None),
        (1, lambda: None),
        (2, discord.commands.clear),
        (3, lambda: discord.commands[None].pop("hit")),
        (4, lambda: discord.commands[None]["bet"]["options"][0].update(required=True)),
        (5, lambda: discord.commands[None]["casino"].update(default_member_permissions=None)),
    ):
        mishap()
        async with running():
            assert discord.syncs == syncs


async def test_commands_show_once_when_their_scope_changes(discord, running, guild):
    def scopes():
        # /privacy stays global, so that it works in direct messages.
        return [where for where, held in discord.commands.items() if held.keys() - {"privacy"}]

    for scope in (None, guild.id, guild.id, None):
        async with running(scope):
            await eventually(lambda: scopes() == [scope])  # noqa: B023
            assert "1,000" in (await guild.member("Ann").slash("chips")).text
    assert discord.syncs == 5


async def test_a_servers_own_copies_go_when_one_is_used(discord, bot):
    guild = discord.guild(has_bot=False)
    discord.commands[guild.id] = {"chips": discord.commands[None]["chips"] | {"guild_id": str(guild.id)}}
    assert "1,000" in (await guild.member("Ann").slash("chips")).text
    await eventually(lambda: not discord.commands[guild.id])


async def test_a_kick_takes_a_servers_commands_and_an_invitation_brings_them_back(discord, running, guild):
    async with running(guild.id):
        await guild.remove_bot()
        await guild.add_bot()
        await eventually(lambda: discord.commands.get(guild.id))


async def test_the_bot_connects_while_the_commands_cannot_be_synced_and_syncs_later(discord, running, monkeypatch):
    monkeypatch.setattr(chores, "RETRY_SECONDS", 0.01)
    discord.chaos = lambda route: 503 if route == "commands" else None
    async with running():
        assert not discord.commands
        discord.chaos = None
        await eventually(lambda: discord.commands)
