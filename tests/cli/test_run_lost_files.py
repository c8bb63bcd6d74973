"""What hosts do by hand to the files of a real bot, which has a week of play behind it."""

import asyncio
import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest

from bot.casino.economy import wallets
from bot.casino.host import backups
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from tests.double import BotProcess, Double
from tests.harness import DAY, ROOT, Floor, assert_sound, eventually, sql, zero_a_page

not_on_windows = pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody do this to an open file.")
CLOSED = "The casino is closed"


@pytest.fixture
async def discord():
    async with Double() as double:
        yield double
    assert not double.violations


@pytest.fixture
def guild(discord):
    return discord.guild()


@pytest.fixture
def ann(guild):
    return guild.member("Ann")


@pytest.fixture
async def db(tmp_path, clock, guild, ann):
    """Ann has claimed her bonus on each of the last seven days, and each has its backup."""
    async with CasinoRunner(tmp_path / "blackjack.db", Settings(), clock) as casino:
        floor = Floor(casino)
        for days_ago in range(7, 0, -1):
            clock.now = time.time() - days_ago * DAY
            await floor.do(ann.id, wallets.claim_daily, guild_id=guild.id)
            os.utime(backups.back_up_daily(casino.path, clock.now), (clock.now, clock.now))
    return casino.path


@pytest.fixture
async def bot(discord, db):
    process = BotProcess(discord, db.parent)
    yield process
    await process.kill()


def wallets_in(path):
    return sql(path, "SELECT id, balance FROM accounts WHERE id > 0")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.db*") if file.is_file() and "-shm" not in file.name}


def follow_advice(blackjack, advice, db):
    """Type the `restore` that a message names. Where it lists the backups, take the first."""
    command = re.search(r"`blackjack (restore[^`]*)`", advice)[1]
    if command == "restore":
        command = re.search(r"`blackjack (restore [^`]*)`", blackjack(command)[2])[1]
    status, _, errors = blackjack(f"{command} --yes")
    assert status == 0, errors
    assert_sound(db)


async def start_and_back_up(bot):
    await bot.start()
    await eventually(lambda: "Backed up" in bot.output)


async def refusal(bot):
    await bot.start(wait=False)
    assert await bot.wait(within=30) == 78
    (line,) = (line for line in bot.output.splitlines() if "Told the host" not in line)
    return line


def ruin_header(db):
    with db.open("r+b") as file:
        file.write(bytes(100))


@pytest.mark.parametrize("slip", [Path.unlink, lambda db: db.write_bytes(b""), ruin_header])
async def test_a_lost_file_is_refused_and_the_advice_brings_it_back(discord, bot, db, blackjack, slip):
    week = wallets_in(db)
    slip(db)
    before = contents(db.parent)
    advice = await refusal(bot)
    assert contents(db.parent) == before
    assert ["`blackjack restore`" in text for text in discord.dms.to_owner] == [True]
    assert blackjack("health")[2] == f"{advice}\n"
    assert advice in (await asyncio.to_thread(blackjack, "doctor"))[1]
    follow_advice(blackjack, advice, db)
    assert wallets_in(db) == week


def test_an_import_makes_no_new_database_beside_the_backups_of_a_lost_one(db, blackjack, guild, ann):
    db.unlink()
    status, _, errors = blackjack(f"import file --guild {guild.id}", f"user_id,chips\n{ann.id},5\n")
    assert (status, db.exists()) == (1, False)
    assert "yet it has backups" in errors


def test_the_file_that_restore_replaced_expires(db, blackjack):
    said = blackjack(f"restore {backups.newest_first(db)[0].path.name} --yes")[1]
    aside = Path(re.search(r", as (.*)", said)[1])
    assert aside.exists()
    for days in range(1, 8):
        backups.back_up_daily(db, time.time() + days * DAY)
    assert not aside.exists()


async def test_moving_the_backups_away_begins_afresh(bot, db, ann):
    db.unlink()
    backups.backup_folder(db).rename(db.with_name("old"))
    await bot.start()
    assert "1,000" in (await ann.slash("chips")).text


@not_on_windows
@pytest.mark.parametrize("slip", ["deleted", "replaced", "log deleted"])
async def test_a_file_that_goes_while_the_bot_runs_loses_no_play(bot, db, ann, guild, blackjack, slip):
    await start_and_back_up(bot)
    await ann.slash("daily")
    played = wallets_in(db)
    if slip == "replaced":
        shutil.copy(backups.newest_first(db)[-1].path, db.with_name("old.db")).replace(db)
    else:
        (db if slip == "deleted" else Path(f"{db}-wal")).unlink()
    assert CLOSED in (await guild.member("Bob").slash("daily")).text
    status, _, advice = blackjack("health")
    assert status == 1
    assert await bot.terminate() == 0
    assert bot.output.count(advice) == bot.output.count("ERROR") == 1
    if slip == "log deleted":  # Also for a host who only restarts.
        assert wallets_in(db) == played
    follow_advice(blackjack, advice, db)
    assert wallets_in(db) == played


@not_on_windows
async def test_a_backup_copied_over_the_running_bots_file_closes_the_casino(bot, db, ann, blackjack):
    await start_and_back_up(bot)
    backup = backups.newest_first(db)[-1].path
    shutil.copy(backup, db)
    assert CLOSED in (await ann.slash("daily")).text
    assert await bot.terminate() == 0
    assert db.read_bytes() == backup.read_bytes()
    assert "was overwritten" in bot.output


@pytest.mark.parametrize("made_by", ["the bot", "hand"])
async def test_a_copy_put_back_after_a_kill_is_refused_until_it_is_restored(bot, db, ann, blackjack, made_by):
    copy = shutil.copy(db if made_by == "hand" else backups.newest_first(db)[2].path, db.with_name("copy.db"))
    await start_and_back_up(bot)
    await ann.slash("daily")
    await bot.kill()
    shutil.copy(copy, db)
    before = contents(db.parent)
    assert "run `blackjack restore`" in await refusal(bot)
    assert contents(db.parent) == before
    assert blackjack("restore copy.db --yes")[0] == 0
    assert wallets_in(db) == wallets_in(copy)
    assert_sound(db)


async def test_a_log_that_goes_after_a_kill_is_missed_and_undoes_no_break(bot, db, ann, blackjack):
    week = wallets_in(db)
    await bot.start()
    await ann.click(await ann.slash("break", duration="1 year"), "Start")
    await eventually(lambda: any(backups.backup_folder(db).glob("*.jsonl")) and not sql(db, "SELECT * FROM jobs"))
    await bot.kill()
    db.with_name("blackjack.db-wal").unlink()
    before = contents(db.parent)
    advice = await refusal(bot)
    assert ("lacks its newest play" in advice, contents(db.parent)) == (True, before)
    assert advice in (await asyncio.to_thread(blackjack, "doctor"))[1]
    for command in ("health", "audit", "backup", f"export --guild {ann.guild.id}"):
        status, _, errors = blackjack(command)
        assert (status, "lacks its newest play" in errors) == (1, True)
    follow_advice(blackjack, advice, db)
    assert wallets_in(db) == week
    async with CasinoRunner(db, Settings()):
        assert sql(db, "SELECT id FROM members WHERE break_until") == [(ann.id,)]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGHUP.")
async def test_closing_the_terminal_leaves_all_play_in_the_one_file(bot, db, ann):
    await bot.start()
    await ann.slash("daily")
    played = wallets_in(db)
    for _ in range(2):  # From the terminal, and from its shell.
        os.kill(bot.pid, signal.SIGHUP)
    assert await bot.wait() == 0
    assert wallets_in(shutil.copy(db, db.with_name("copy.db"))) == played


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGHUP.")
async def test_under_nohup_the_bot_outlives_its_terminal(bot, ann):
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        await bot.start()
    finally:
        signal.signal(signal.SIGHUP, usual)
    os.kill(bot.pid, signal.SIGHUP)
    await asyncio.sleep(0.1)
    assert "Ann" in (await ann.slash("chips")).text


async def test_a_damaged_table_closes_the_casino_until_it_is_restored(bot, db, ann, blackjack):
    week = wallets_in(db)
    backups.back_up_daily(db, time.time())  # So that it is not the day's backup that finds the damage.
    zero_a_page(db)
    await bot.start()
    await eventually(lambda: "DAMAGED" in bot.output)
    assert CLOSED in (await ann.slash("daily")).text
    assert CLOSED in (await ann.slash("bet", amount="5")).text
    status, _, advice = blackjack("health")
    assert (status, "DAMAGED" in advice) == (1, True)
    assert await bot.terminate() == 0
    assert (bot.output.count("ERROR"), "Traceback" in bot.output) == (1, False)
    assert "DAMAGED" in await refusal(bot)
    follow_advice(blackjack, advice, db)
    assert wallets_in(db) == week


async def test_an_edited_balance_and_a_blocked_backup_are_told_everywhere(bot, db, blackjack):
    sql(db, "UPDATE accounts SET balance = balance + 500 WHERE id > 0")
    shutil.rmtree(backups.backup_folder(db))
    backups.backup_folder(db).touch()
    await bot.start()
    await eventually(lambda: bot.output.count("ERROR") == 2)
    status, _, causes = blackjack("health")
    assert status == 1
    for told in (bot.output, causes, (await asyncio.to_thread(blackjack, "doctor"))[1]):
        assert "`blackjack audit --settle`" in told
        assert "Cannot write the backup" in told


async def test_an_upgrade_says_what_it_does(discord, tmp_path):
    shutil.copy(ROOT / "tests/releases/1.1.0/database.sqlite", tmp_path / "blackjack.db")
    async with BotProcess(discord, tmp_path) as bot:
        steps = "being upgraded.*Backing up to .*before-migration-3.db.*Converting.*Checking.*upgrade is done"
        assert re.search(steps, bot.output, re.DOTALL)
