"""The heartbeat of the real bot, as `blackjack health` reads it."""

import asyncio
import shutil
import sqlite3
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from bot.casino.admin import members
from bot.casino.economy import wallets
from bot.casino.host import backups, health
from bot.casino.host.health import Trouble, Troubles
from bot.chat.background import chores
from bot.model import EVERYWHERE
from bot.store.errors import Damaged
from tests.harness import ANN, ROOT, eventually, sql


@pytest.fixture
def daily_backups():
    """Leave the daily backup on."""


@pytest.fixture
def trouble(casino, clock):
    return lambda: health.trouble(casino.path, clock.now) or ""


@pytest.fixture
def beat(casino):
    return lambda *said: casino.run(health.beat, EVERYWHERE, *said, casino.database.inode)


async def test_health_follows_the_gateway_and_ends_with_a_stop(running, discord, trouble):
    assert "No bot" in trouble()
    async with running():
        await eventually(lambda: not trouble())
        await discord.drop_gateway(downtime=0.2)
        await eventually(lambda: "only 0 of its 1 shard" in trouble())
        await eventually(lambda: not trouble())
    assert "No bot" in trouble()


async def test_a_bot_that_cannot_write_goes_stale_and_recovers(running, casino, clock, trouble, errors, monkeypatch):
    monkeypatch.setattr(health, "BEAT_SECONDS", 0.02)
    async with running():
        await eventually(lambda: not trouble())
        await casino.database._writer.run(lambda db: db.execute("PRAGMA query_only = ON").close())
        clock.now += 31
        await eventually(lambda: "could not be written (attempt to write a readonly database)" in trouble())
        assert "has not written for 31 s" in trouble()
        await casino.database._writer.run(lambda db: db.execute("PRAGMA query_only = OFF").close())
        await eventually(lambda: not trouble())
    assert all("could not be written" in error for error in errors)
    errors.clear()


async def test_one_bot_with_all_of_its_shards_is_enough(casino, beat, trouble):
    await beat(1, 1, 2)
    assert "only 1 of its 2" in trouble()
    await beat(2, 2, 2)
    await casino.run(health.stop, EVERYWHERE, 1)
    assert not trouble()


@pytest.mark.parametrize(("later", "cause"), [(30, ""), (31, "killed"), (-31, "set back")])
async def test_a_killed_bots_beat_lasts_half_a_minute(casino, clock, beat, trouble, later, cause):
    await beat(1, 1, 1)
    clock.now += later
    assert cause in trouble() if cause else not trouble()
    await beat(2, 1, 1)
    assert len(sql(casino.path, "SELECT * FROM heartbeats")) == (1 if cause else 2)


async def test_no_copy_is_healthy(casino, clock, beat, trouble, tmp_path):
    await beat(1, 1, 1)
    await casino.database.checkpoint_wal()
    backups.copy(casino.path, tmp_path / "backup.db")
    for ending in ("", "-wal"):
        shutil.copy(f"{casino.path}{ending}", tmp_path / f"by hand.db{ending}")
    assert not trouble()
    assert sql(tmp_path / "backup.db", "SELECT * FROM heartbeats") == []  # A restore keeps the file's inode.
    assert "No bot" in health.trouble(tmp_path / "by hand.db", clock.now)
    old = shutil.copy(ROOT / "tests/releases/1.0.0/backup.sqlite", tmp_path / "old.db")
    assert "No bot of this release" in health.trouble(old, clock.now)


@pytest.mark.parametrize("kind", [Trouble.COMMANDS_REFUSED, Trouble.NO_ANSWERS])
async def test_a_trouble_of_any_process_fails_health_until_it_is_cleared(casino, clock, beat, trouble, kind):
    await beat(1, 1, 1)
    other = Troubles(casino.path, clock)
    other.report(kind, "The cause.")
    casino.troubles.publish()
    assert trouble() == "The cause."
    other.clear(kind)
    assert not trouble()


async def test_a_killed_bots_troubles_lapse(casino, clock, beat, trouble):
    Troubles(casino.path, clock).report(Trouble.NO_ANSWERS, "The cause.")
    clock.now += 31
    await beat(1, 1, 1)
    assert not trouble()


async def test_a_bot_that_cannot_list_its_troubles_does_not_seem_well(running, casino, trouble, monkeypatch):
    monkeypatch.setattr(health, "BEAT_SECONDS", 0.02)
    async with running():
        await eventually(lambda: not trouble())
        casino.path.with_name("blackjack.db.troubles").touch()
        casino.troubles.report(Trouble.DATABASE_CLOSED, "The cause.")
        await eventually(trouble)


async def test_a_nearly_full_disk_fails_health(beat, trouble, monkeypatch):
    await beat(1, 1, 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3 * 2**20))
    assert "Only 3 MB are free" in trouble()


async def test_books_that_balance_again_end_their_trouble(casino, floor, errors, monkeypatch):
    monkeypatch.setattr(chores, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(chores, "_RESTS_PER_ATTEMPT", 0)
    await floor.do(ANN, wallets.claim_daily)
    sql(casino.path, "UPDATE accounts SET balance = balance + 1 WHERE id > 0")
    checking = asyncio.create_task(chores.check_database(casino))
    await eventually(lambda: Trouble.BOOKS_UNBALANCED in casino.troubles.current)
    sql(casino.path, "UPDATE accounts SET balance = balance - 1 WHERE id > 0")
    await checking
    assert not casino.troubles.current
    assert "audit --settle" in errors.pop()


async def test_damage_that_a_long_read_meets_closes_the_casino(boss, ann, casino, trouble, errors, monkeypatch):
    def meet_damage(*_):
        raise Damaged(casino.path, "malformed")

    await ann.slash("daily")
    monkeypatch.setattr(members, "of_member", meet_damage)
    assert "casino is closed" in (await boss.slash("moderate member", member=ann)).text
    await eventually(lambda: "DAMAGED" in trouble())
    assert "casino is closed" in (await ann.slash("bet", amount="5")).text
    assert "DAMAGED" in errors.pop()


async def test_play_reaches_the_file_itself_though_little_is_written(running, casino, guild, monkeypatch):
    def wallets_in_the_file():
        alone = sqlite3.connect(f"{casino.path.as_uri()}?immutable=1", uri=True)
        with suppress(sqlite3.DatabaseError), closing(alone) as db:  # A checkpoint may be half done.
            return db.execute("SELECT balance FROM accounts WHERE id > 0").fetchall()

    monkeypatch.setattr(chores, "CHECKPOINT_SECONDS", 0.1)
    monkeypatch.setattr(chores, "JOB_SECONDS", 60)  # A job ends with a checkpoint too.
    async with running():
        await guild.member("Ann").slash("daily")
        await eventually(lambda: wallets_in_the_file() == [(1200,)])


async def test_a_journal_that_cannot_be_written_is_a_trouble(ann, casino, tmp_path, errors, trouble, monkeypatch):
    monkeypatch.setattr(chores, "RETRY_SECONDS", 0.05)
    await eventually(lambda: backups.newest_first(casino.path))
    backups.choose_folder(casino.path, disk := tmp_path / "disk")
    await ann.click(await ann.slash("break", duration="1 day"), "Start my break")
    await eventually(lambda: "Connect its disk" in trouble())
    assert not disk.exists()
    disk.mkdir()
    await eventually(lambda: not trouble())
    assert str(ann.id) in next(disk.glob("privacy-*")).read_text()
    assert "Connect its disk" in errors.pop()
