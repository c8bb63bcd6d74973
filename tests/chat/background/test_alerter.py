"""Each trouble, caused for real under `serve`, reaches the owner's DM."""

import asyncio
import shutil
from contextlib import asynccontextmanager, contextmanager, suppress
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from bot.casino.economy import wallets
from bot.casino.host import backups, health
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat import serving
from bot.chat.background import alerter, chores
from bot.errors import Closed
from tests.double.direct import OWNER_ID
from tests.harness import ANN, DAY, Floor, eventually, sql, zero_a_page


@pytest.fixture
def daily_backups():
    """Leave the daily backup on."""


@pytest.fixture
async def db(tmp_path, clock):
    async with CasinoRunner(tmp_path / "blackjack.db", Settings(), clock) as casino:
        await Floor(casino).do(ANN, wallets.claim_daily)
    return casino.path


@pytest.fixture
async def serve(discord, db, clock, monkeypatch):
    """`async with serve():` runs the bot and stops it, or with `crash` leaves it no time to end in order."""
    stops = []

    @contextmanager
    def stop_requests(stop):  # The real one would take over this process's signals.
        stops.append(stop)
        yield

    monkeypatch.setattr(serving, "_stop_requests", stop_requests)
    monkeypatch.setattr(asyncio.get_running_loop(), "shutdown_default_executor", AsyncMock())  # The next run needs it.
    monkeypatch.setattr(health, "BEAT_SECONDS", 0.03)
    monkeypatch.setattr(alerter, "RETRY_SECONDS", 0.03)
    for name, value in {"RETRY_SECONDS": 0.03, "_RESTS_PER_ATTEMPT": 0}.items():
        monkeypatch.setattr(chores, name, value)
    discord.validate = False

    @asynccontextmanager
    async def run(crash=False):
        casino, count = CasinoRunner(db, Settings(), clock), len(stops)
        task = asyncio.create_task(serving.serve(casino, discord.token, None, lambda _: None))
        await eventually(lambda: len(stops) > count or task.done())
        stop = task.cancel if crash or task.done() else stops[-1]
        try:
            yield casino
        finally:
            stop()
            with suppress(asyncio.CancelledError):
                await task

    with discord.point_here():
        yield run


@pytest.fixture
def told(discord):
    """Wait until the owner has this many messages, and give the last."""

    async def wait_for(count):
        await eventually(lambda: len(discord.dms.to_owner) >= count)
        assert len(discord.dms.to_owner) == count
        assert discord.token not in discord.dms.to_owner[-1]
        return discord.dms.to_owner[-1]

    return wait_for


@pytest.fixture
def full_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3 * 2**20))


async def test_unbalanced_books_are_told_once_again_after_a_day_and_when_over(serve, discord, db, clock, told):
    sql(db, "UPDATE accounts SET balance = balance + 1 WHERE id > 0")
    async with serve():
        first = await told(1)
        await eventually(lambda: any(db.parent.glob("*.alerts/*.told.*")))
    assert "`blackjack audit --settle`" in first
    assert str(ANN) not in first
    discord.dms.forget_nonces()
    clock.now += DAY - 1
    async with serve() as casino:
        await asyncio.sleep(0.2)
        await told(1)
        clock.now += 2
        assert await told(2) == first
        sql(db, "UPDATE accounts SET balance = balance - 1 WHERE id > 0")
        await eventually(lambda: not casino.troubles.current)
        await asyncio.sleep(0.1)
        await told(2)
        clock.now += 121
        assert await told(3) == "✅ The books balance again."


async def test_a_failed_backup_is_told_to_the_owner_of_the_team(serve, discord, db, told):
    discord.dms.team_owner_id = 77
    backups.backup_folder(db).touch()
    async with serve():
        assert "`blackjack backup`" in await told(1)
    assert list(discord.dms.received) == [77]


async def test_a_database_too_damaged_to_start_on_is_told_once_through_restarts(serve, discord, db, told):
    zero_a_page(db, "identity")
    for _ in range(3):
        discord.dms.forget_nonces()
        with pytest.raises(Closed):
            async with serve():
                pass
        assert "`blackjack restore" in await told(1)


async def test_damage_is_told_while_running_and_is_over_after_a_restore(serve, db, tmp_path, told):
    sound = db.read_bytes()
    zero_a_page(db)
    async with serve():
        assert "DAMAGED" in await told(1)
        await eventually(lambda: any(db.parent.glob("*.alerts/*.told.*")))
    for file in tmp_path.glob("blackjack.db-*"):
        file.unlink()
    db.write_bytes(sound)
    async with serve():
        assert "casino is open" in await told(2)


async def test_a_full_disk_is_told_once_by_two_bots_on_one_file(serve, discord, told, full_disk):
    discord.delay_next(0.2, "channel_post")  # So that the second finds it due as well.
    async with serve(), serve():
        await eventually(lambda: discord.requests["channel_post"] == 2)
        await asyncio.sleep(0.3)
        assert "Only 3 MB are free" in await told(1)


async def test_a_database_that_cannot_be_written_is_told(serve, told):
    async with serve() as casino:
        await casino.database._writer.run(lambda db: db.execute("PRAGMA query_only = ON").close())
        assert "cannot be written" in await told(1)


async def test_refused_commands_are_told(serve, discord, told):
    discord.faults.commands_refusal = (403, 50001, "Missing Access")
    async with serve():
        assert "`blackjack doctor`" in await told(1)


async def test_few_logins_are_told_and_health_names_the_pause(serve, discord, db, clock, told):
    discord.logins_left = 400
    async with serve():
        assert "Only 400 of today's 1,000" in await told(1)
        assert "to spare its token" in health.trouble(db, clock.now)
    assert discord.identifies == 0


async def test_health_names_a_ban_for_as_long_as_it_lasts(serve, discord, db, clock):
    sql(db, "UPDATE accounts SET balance = balance + 1 WHERE id > 0")  # Its alert must wait for the ban to end.
    discord.faults.ban(600)
    async with serve():
        await eventually(lambda: "has blocked" in health.trouble(db, clock.now))
        await asyncio.sleep(0.1)
        requests = discord.faults.requests_while_banned
        clock.now += 60
        await asyncio.sleep(0.15)
        assert "has blocked" in health.trouble(db, clock.now)
        assert "No bot" not in health.trouble(db, clock.now)
        assert discord.faults.requests_while_banned == requests


async def test_a_crash_loop_is_told_once_and_is_over_after_a_quiet_hour(serve, discord, clock, told):
    for crashes_before in range(5):
        async with serve(crash=True):
            assert len(discord.dms.to_owner) == (crashes_before >= 3)
        discord.dms.forget_nonces()
        clock.now += 60
    assert "crashed 3 times" in await told(1)
    async with serve():
        clock.now += 3600
        assert "no longer" in await told(2)


async def test_orderly_restarts_are_no_crashes(serve, discord, clock):
    for _ in range(4):
        async with serve():
            clock.now += 60
        clock.now += 60
    assert not discord.dms.to_owner


async def test_a_refused_dm_is_logged_and_not_tried_again(serve, discord, caplog, full_disk):
    discord.dms.closed.add(OWNER_ID)
    async with serve():
        await eventually(lambda: "refused the DM" in caplog.text)
        await asyncio.sleep(0.15)
    assert discord.requests["channel_post"] == 1


async def test_an_alert_that_did_not_get_through_is_sent_later(serve, discord, told, full_disk):
    discord.fail_next(503, route="open_dm")
    async with serve():
        assert "nearly full" in await told(1)


async def test_a_refused_token_is_tried_once_an_hour_however_often_the_bot_restarts(serve, discord, db, clock):
    for wait, logins in ((0, 1), (60, 1), (3500, 1), (60, 2)):
        clock.now += wait
        with pytest.raises(serving.Rejected):
            await serving.serve(CasinoRunner(db, Settings(), clock), "not.the.one", None, print)
        assert discord.requests["login"] == logins
    async with serve():
        await discord.connected()
