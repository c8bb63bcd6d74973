"""Two processes on one database, each with one of two shards. Here each is a client with its own connections."""

import asyncio
import time
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from bot.casino import live_messages
from bot.casino.admin import drops
from bot.casino.coach import grades
from bot.casino.host import backups, health, logins
from bot.casino.news import posts
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat import serving, shards
from bot.chat.background import chores
from bot.chat.client import Bot
from bot.model import EVERYWHERE, Shards
from tests.harness import DAY, eventually, sql

FIRST, SECOND = Shards(0, 0, 2), Shards(1, 1, 2)


@pytest.fixture
def daily_backups():
    """Leave the daily backup on."""


@pytest.fixture
async def casinos(casino, clock):
    async with AsyncExitStack() as stack:
        yield {
            each: await stack.enter_async_context(CasinoRunner(casino.path, Settings(), clock, shards=each))
            for each in (FIRST, SECOND)
        }


@pytest.fixture
def servers(discord, guild):
    return {FIRST if (each.id >> 22) % 2 == 0 else SECOND: each for each in (guild, discord.guild())}


@pytest.fixture
def process(discord, casinos, servers, running, monkeypatch):
    """`async with process(FIRST) as bot:`. `running` has pointed discord.py at the double."""
    monkeypatch.setattr(logins, "TURN_SECONDS", 0)

    @asynccontextmanager
    async def connected(given):
        client = Bot(casinos[given])
        client._connection.guild_ready_timeout = 0.02
        task = asyncio.create_task(client.start(discord.token))
        try:
            await discord.connected(10, given.ids)
            await client.wait_until_ready()
            yield client
        finally:
            await client.close()
            await task

    return connected


async def tidy_for(days, bot, clock):
    for _ in range(days // 2):
        clock.now += 2 * DAY
        await chores.tidy(bot, bot.services.casino)
        await bot.services.dispatcher.run_due()


async def test_each_process_plays_its_own_servers(discord, process, servers):
    async with process(FIRST) as first, process(SECOND) as second:
        for given, bot in ((FIRST, first), (SECOND, second)):
            assert [guild.id for guild in bot.guilds] == [servers[given].id]
            assert (await servers[given].member("Ann").slash("bet", amount="10")).embeds
    assert discord.identifies == 2


async def test_health_names_the_shard_that_has_no_process(process, casino, clock):
    async with process(FIRST):
        async with process(SECOND):
            await eventually(lambda: not health.trouble(casino.path, clock.now))
        assert "No process is at work on shard(s) 1/2," in health.trouble(casino.path, clock.now)


async def test_only_the_first_process_syncs_and_backs_up(discord, process, casino):
    async with process(SECOND) as bot:
        await chores.back_up(bot.services.casino)
        assert (discord.syncs, list(backups.backup_folder(casino.path).glob("daily*"))) == (0, [])
    async with process(FIRST):
        await eventually(lambda: discord.syncs == 1 and list(backups.backup_folder(casino.path).glob("daily*")))


async def test_another_processs_server_is_not_taken_for_removed(process, servers, casino, clock):
    async with process(FIRST) as first:
        async with process(SECOND) as second:
            await servers[SECOND].member("Ann").slash("daily")
            await tidy_for(2, second, clock)
        servers[SECOND].has_app = False
        await chores.find_removed_apps(first, first.services.casino)
        await tidy_for(2, first, clock)
    assert sql(casino.path, "SELECT id FROM casinos WHERE NOT ifnull(left_at, 0)") == [(servers[SECOND].id,)]


async def test_a_removed_server_is_deleted_by_its_own_process_alone(process, servers, casino, clock):
    async with process(FIRST) as first:
        async with process(SECOND):
            await servers[SECOND].member("Ann").slash("daily")
            await eventually(
                lambda: sql(casino.path, "SELECT * FROM known_guilds WHERE guild_id = ?", servers[SECOND].id)
            )
            await servers[SECOND].remove_bot()
            await eventually(lambda: sql(casino.path, "SELECT id FROM casinos WHERE left_at"))
        await tidy_for(32, first, clock)  # It may have invited the bot back, which only its own process would see.
        assert not sql(casino.path, "SELECT * FROM jobs WHERE closes")
        assert sql(casino.path, "SELECT name FROM members") == [("Ann",)]
        async with process(SECOND):
            await eventually(lambda: not sql(casino.path, "SELECT name FROM members"))


async def test_background_work_is_found_only_by_the_servers_process(
    process, servers, casinos, clock, stack, monkeypatch
):
    monkeypatch.setattr(chores, "GRADE_SECONDS", 1000)
    stack("TS 9H 9S 9D")
    server = servers[SECOND]
    async with process(FIRST), process(SECOND):
        boss = server.member("Boss", admin=True)
        await boss.click(await boss.slash("bet", amount="10"), "Stay")
        await boss.slash("table", bet="10")
        await boss.slash("casino drop", amount="5")
    job = "INSERT INTO jobs (casino_id, kind, state, closes, due_at, saved_at) VALUES (?, 'post week', '{}', 0, 0, 0)"
    sql(casinos[FIRST].path, job, server.id)
    clock.now += 8 * DAY
    for given, casino in casinos.items():
        found = [
            await casino.run(each, EVERYWHERE) for each in (live_messages.watch, drops.outdated_messages, posts.waiting)
        ]
        found.append(await grades.next_casino_to_grade(casino, None))
        assert list(map(bool, found)) == [given == SECOND] * 4


async def test_processes_that_start_together_take_turns_to_log_in(discord, process, monkeypatch):
    discord.login_window = 0.3
    monkeypatch.setattr(logins, "TURN_SECONDS", 0.6)
    monkeypatch.setattr(shards, "STALL_SECONDS", 0.25)  # The wait for a turn is no stall.
    async with AsyncExitStack() as stack:
        await asyncio.gather(*(stack.enter_async_context(process(each)) for each in (FIRST, SECOND)))
    assert discord.identifies == 2


async def test_processes_keep_within_discords_requests_between_them(discord, process):
    async with process(FIRST) as first, process(SECOND) as second:
        discord.has_global_limit, began = True, time.monotonic()
        await asyncio.gather(*(bot.application_info() for bot in (first, second) for _ in range(27)))
        assert time.monotonic() - began > 1
    assert not discord.refusals


async def test_too_few_shards_are_refused_for_good_with_the_way_out(discord, process, casinos):
    discord.gateway.servers_a_shard = 0
    with pytest.raises(serving.Rejected, match="Raise the number after the / in BLACKJACK_SHARDS"):
        await serving.keep_connected(casinos[FIRST], discord.token, None, lambda _: None)
