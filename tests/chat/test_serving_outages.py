"""The bot through outages, lost sessions and bans, kept connected as `blackjack run` keeps it."""

import asyncio
import threading
import time
from contextlib import asynccontextmanager, suppress

import pytest
from discord.backoff import ExponentialBackoff
from discord.gateway import KeepAliveHandler

from bot.chat import serving as gateway
from bot.chat import shards
from tests.harness import eventually, sql


@pytest.fixture
def links():
    return []


@pytest.fixture
def serving(discord, guild, casino, running, links, monkeypatch):
    """`running` has pointed discord.py at the double."""
    monkeypatch.setattr(gateway, "RETRY_SECONDS", (0.01,))

    @asynccontextmanager
    async def serve(wait=True):
        task = asyncio.create_task(gateway.keep_connected(casino, discord.token, None, links.append))
        try:
            if wait:
                await discord.connected(10)
            yield task
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await asyncio.wait_for(task, 10)

    yield serve
    for thread in threading.enumerate():  # That of a socket which never logged in would outlive the test's loop.
        if isinstance(thread, KeepAliveHandler):
            thread.stop()


def left(casino):
    return [guild_id for (guild_id,) in sql(casino.path, "SELECT id FROM casinos WHERE left_at")]


async def test_a_lost_session_is_logged_and_costs_only_its_own_shard_a_login(discord, serving, guild, caplog):
    discord.shards = 2
    async with serving():
        discord.gateway.invalidate(shard=1)
        await eventually(lambda: discord.identifies == 3)
        assert "1,000" in (await guild.member("Ann").slash("chips")).text
    assert discord.logins_left == 997
    assert caplog.messages == ["Shard 1 lost its session, and logs in again."]


async def test_sessions_that_are_refused_again_and_again_make_the_bot_pause(discord, serving, caplog, monkeypatch):
    monkeypatch.setattr(gateway, "REFUSED_SESSION_SECONDS", 0.5)
    discord.gateway.refuses_sessions = True
    async with serving(wait=False):
        await eventually(lambda: "keeps ending the bot's sessions" in caplog.text, within=3)
        await asyncio.sleep(0.2)
        assert discord.identifies == 3
        discord.gateway.refuses_sessions = False
        await discord.connected(10)


async def test_a_lost_session_waits_once_half_of_the_days_logins_are_used(discord, serving, caplog):
    discord.logins_left = 501
    async with serving():
        discord.gateway.invalidate()
        await eventually(lambda: "waits 691 s" in caplog.text, within=3)  # A day, over a quarter of the 500.
    assert discord.identifies == 1


async def test_no_shard_logs_in_while_the_days_logins_cannot_be_counted(discord, serving, caplog):
    async with serving():
        discord.chaos = lambda route: 503 if route == "gateway" else None
        discord.gateway.invalidate()
        await eventually(lambda: "Cannot reach Discord (HTTP 503)" in caplog.text, within=3)
    assert discord.identifies == 1


async def test_the_bot_is_back_after_an_outage_however_far_a_shard_has_backed_off(discord, serving, links, monkeypatch):
    monkeypatch.setattr(shards, "STALL_SECONDS", 0.3)
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda _: 1024)
    async with serving():
        discord.fail_connections(503)
        await discord.drop_gateway()
        await discord.connected(5)
    assert len(links) == 1


async def test_shards_that_connect_one_after_another_are_given_time(discord, serving, monkeypatch):
    monkeypatch.setattr(shards, "STALL_SECONDS", 0.4)
    monkeypatch.setattr("discord.Client.before_identify_hook", lambda *_, initial: asyncio.sleep(0.1))
    discord.shards = 10
    async with serving():
        assert discord.identifies == 10


async def test_an_unreachable_gateway_is_logged_in_one_line(discord, serving, caplog, monkeypatch):
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda _: 0.01)
    async with serving():
        discord.fail_connections(503, 503, 503)
        await discord.drop_gateway()
        await discord.connected(5)
    outage, login = caplog.text.splitlines()
    assert "Cannot reach Discord's gateway (503" in outage
    assert "logs in again" in login


async def test_a_start_without_a_gateway_logs_no_traceback(discord, serving, caplog, monkeypatch):
    monkeypatch.setattr(shards, "STALL_SECONDS", 0.3)
    discord.fail_connections(503)
    async with serving():
        assert all("Cannot reach Discord" in line for line in caplog.text.splitlines())
        assert "503" in caplog.text


async def test_the_bot_can_be_stopped_while_a_shard_reconnects(discord, serving):
    async with serving() as task:
        await discord.drop_gateway(downtime=5)
        await asyncio.sleep(0.1)
        task.cancel()
        await eventually(task.done, within=2)


async def test_a_client_ends_though_discord_py_misses_its_cancellation(discord, serving, caplog, monkeypatch):
    async def launch_shard(*_, initial):
        with suppress(asyncio.CancelledError):  # As when a connection fails in the same instant.
            await asyncio.sleep(60)
        await asyncio.sleep(60)

    monkeypatch.setattr(shards, "STALL_SECONDS", 0.1)
    monkeypatch.setattr("discord.AutoShardedClient.launch_shard", launch_shard)
    async with serving(wait=False):
        await eventually(lambda: "the gateway does not answer" in caplog.text, within=3)


@pytest.mark.parametrize("met_by", ["the login", "an answer", "the gateway"])
async def test_a_ban_is_logged_in_one_line_and_waited_out(discord, serving, guild, caplog, met_by):
    async with serving(wait=met_by != "the login"):
        discord.faults.ban(1)
        began = time.monotonic()
        if met_by == "an answer":
            discord.patience = 0.2
            with suppress(TimeoutError):
                await guild.member("Ann").slash("chips")
        elif met_by == "the gateway":
            await discord.drop_gateway()
        await discord.connected(5)
    assert time.monotonic() - began >= 1
    assert discord.faults.requests_while_banned == 1
    assert caplog.text.count("address for 1 s") == 1
    assert "203.0.113.7" not in caplog.text


async def test_a_removal_between_two_sessions_is_noticed_and_an_outage_is_not_one(discord, running, guild, casino):
    discord.shards = 2
    neighbour, unavailable = discord.guild(), discord.guild()  # On the other shard, and on the same.
    async with running() as bot:
        for server in (guild, neighbour, unavailable):
            await server.member("Ann").slash("daily")
        discord.gateway.invalidate(shard=bot.get_guild(guild.id).shard_id)
        guild.has_bot = unavailable.available = False
        await eventually(lambda: left(casino), within=3)
        assert {each.id for each in bot.guilds} == {neighbour.id, unavailable.id}
    assert left(casino) == [guild.id]


async def test_an_invitation_between_two_sessions_is_noticed(discord, bot, guild, ann, casino):
    await ann.slash("daily")
    await bot.wait_until_ready()
    await guild.remove_bot()
    await eventually(lambda: left(casino))
    discord.gateway.invalidate()
    guild.has_bot = True
    await eventually(lambda: not left(casino), within=3)
