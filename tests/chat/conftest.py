"""The real bot in this process, connected to the double through real discord.py."""

import asyncio
from contextlib import asynccontextmanager
from unittest import mock

import pytest

from bot.chat import double_taps
from bot.chat.background import chores, message_updater
from bot.chat.client import Bot
from bot.chat.commands import shop
from tests.double import Double
from tests.harness import sql


@pytest.fixture
async def discord():
    async with Double() as double:
        double.edit_window, double.has_global_limit = 0.05, False
        yield double
    assert not double.violations


@pytest.fixture
def guild(discord):
    return discord.guild()


@pytest.fixture
def quick_background(monkeypatch):
    monkeypatch.setattr(message_updater, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(message_updater, "EDIT_SECONDS", 0.012)
    monkeypatch.setattr(message_updater, "IDLE_SECONDS", 0.2)
    monkeypatch.setattr(message_updater, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(message_updater, "BOT_EDITS_A_SECOND", 1000)
    monkeypatch.setattr(double_taps, "DOUBLE_TAP_SECONDS", 0)  # The double's members tap faster than any person.
    monkeypatch.setattr(shop, "LOOK_SECONDS", 0.01)
    monkeypatch.setattr(chores, "JOB_SECONDS", 0.05)
    monkeypatch.setattr(chores, "GRADE_SECONDS", 0.05)


@pytest.fixture
def daily_backups(monkeypatch):
    """Spare each start its backup. A file whose tests need that overrides this fixture."""
    monkeypatch.setattr(chores, "back_up", mock.AsyncMock())


@pytest.fixture
def running(discord, guild, casino, errors, quick_background, daily_backups):
    """`async with running() as bot:`, as often as a test likes."""

    @asynccontextmanager
    async def connected(only_guild_id=None):
        client = Bot(casino, only_guild_id)
        client._connection.guild_ready_timeout = 0.02
        task = asyncio.create_task(client.start(discord.token))
        try:
            await discord.connected()
            yield client
        finally:
            await client.close()
            await task

    with discord.point_here():
        yield connected


@pytest.fixture
async def bot(running):
    async with running() as client:
        yield client


@pytest.fixture
def ann(bot, guild):
    return guild.member("Ann")


@pytest.fixture
def bob(bot, guild):
    return guild.member("Bob")


@pytest.fixture
def boss(bot, guild):
    return guild.member("Boss", admin=True)


@pytest.fixture
def settle(bot, casino, clock):
    """Let time pass, and wait until all that was due is done."""

    async def until_idle(seconds=0):
        clock.now += seconds
        while sql(casino.path, "SELECT 1 FROM jobs WHERE due_at <= ? + 60", clock.now):
            await bot.services.dispatcher.run_due()
            await bot.announcer.post_waiting()

    return lambda seconds=0: asyncio.wait_for(until_idle(seconds), 10)


@pytest.fixture
def configure(boss):
    """Change settings as an admin does. The preview of rules leaves out counting, which takes seconds to solve."""

    @mock.patch("bot.chat.commands.settings.level_returns", mock.Mock(return_value=()))
    async def change(**settings):
        for name, value in settings.items():
            answer = await boss.slash("casino settings", name=name, value=str(value))
            if name in ("rules", "time_zone"):
                await boss.click(answer, "Apply")
            assert "Changed" in answer.text

    return change
