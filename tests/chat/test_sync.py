"""A command list that Discord delays or refuses."""

import pytest

from bot.casino.host.health import Trouble
from bot.chat import client
from bot.chat.background import chores
from tests.harness import eventually


async def test_a_rate_limited_sync_does_not_hold_up_the_start(discord, running, monkeypatch):
    monkeypatch.setattr(client, "SYNC_SECONDS", 0.05)
    discord.retry_after = 1
    discord.fail_next(429, route="sync")
    async with running():
        assert not discord.commands
        await eventually(lambda: discord.commands)


@pytest.mark.parametrize(
    ("refusal", "way_out"),
    [
        ((400, 30034, "Max number of daily application command creates has been reached (200)"), "each hour"),
        ((400, 50035, "Invalid Form Body"), "Upgrade the bot"),
        ((403, 50001, "Missing Access"), "blackjack doctor"),
    ],
)
async def test_a_refusal_is_told_with_discords_reason(discord, running, casino, caplog, refusal, way_out):
    discord.faults.commands_refusal = refusal
    async with running():
        (line,) = caplog.messages
    assert refusal[2] in line
    assert way_out in line
    assert casino.troubles.current[Trouble.COMMANDS_REFUSED] == line


async def test_the_trouble_ends_once_discord_takes_the_commands(discord, running, casino, monkeypatch):
    monkeypatch.setattr(chores, "TIDY_SECONDS", 0.1)
    discord.faults.commands_refusal = (400, 30034, "Too many creates")
    async with running():
        assert casino.troubles.current
        discord.faults.commands_refusal = None
        await eventually(lambda: not casino.troubles.current, within=3)
        assert discord.commands[None]


async def test_commands_for_a_server_that_lacks_the_bot_are_a_trouble_until_it_is_invited(running, guild, casino):
    await guild.remove_bot()
    async with running(guild.id):
        assert "Invite it there" in casino.troubles.current[Trouble.COMMANDS_REFUSED]
        await guild.add_bot()
        await eventually(lambda: not casino.troubles.current, within=3)
