"""What the tests of every layer share."""

import asyncio
import itertools
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

from bot.casino.admin import seasons
from bot.casino.admin import settings as admin_settings
from bot.casino.context import Request
from bot.casino.dispatcher import Dispatcher
from bot.casino.economy import leaderboard, wallets
from bot.casino.host import audit, presence
from bot.casino.snapshot import reading
from bot.chat.background import chores
from bot.model import EVERYWHERE

ROOT = Path(__file__).parents[1]
GUILD, CHANNEL = 900_000_000_000_000_001, 800_000_000_000_000_001
ANN, BOB, CAT, ADMIN = (100_000_000_000_000_000 + number for number in (1, 2, 3, 99))
BOT = 7
MINUTE, HOUR, DAY = 60, 3600, 86_400


class Clock:
    """It stands still until it is moved. It starts on a Wednesday."""

    def __init__(self):
        self.set("2026-03-04T12:00+00:00")

    def __call__(self):
        return self.now

    def set(self, moment):
        self.now = seconds(moment)


class Floor:
    """The casino with no front end."""

    def __init__(self, casino):
        self.casino, self.dispatcher = casino, Dispatcher(casino)
        self._ids = itertools.count(1)

    def request(self, user_id, guild_id=GUILD, channels=(CHANNEL,)):
        return Request(next(self._ids), guild_id, user_id, f"Member {user_id % 100}", channels, guild_id=guild_id)

    async def do(self, user_id, use_case, *args, guild_id=GUILD):
        """Act for a member, and see any job that it starts to its end."""
        result = (await self.casino.answer(use_case, self.request(user_id, guild_id), *args)).result()
        await self.dispatcher.finish(guild_id)
        await chores.write_journal(self.casino)
        return result

    async def new_season(self):
        await self.do(ADMIN, seasons.start, await self.do(ADMIN, seasons.propose))
        return await self.do(ADMIN, leaderboard.last_winners)

    async def tidy(self, present=(GUILD,)):
        """What the bot does each hour."""
        await self.casino.run(presence.roll_call, EVERYWHERE, BOT, set(present))
        await self.casino.run(presence.tidy, EVERYWHERE)
        await self.dispatcher.run_due()
        await chores.write_journal(self.casino)

    async def run_for(self, days, **roll_call):
        """Let days pass as they do while the bot runs, without a leap."""
        clock = self.casino.clock
        until = clock.now + days * DAY
        await self.tidy(**roll_call)
        while clock.now < until:
            clock.now = min(until, clock.now + 2 * DAY)
            await self.tidy(**roll_call)

    async def run(self, job, *args):
        return await self.casino.run(job, GUILD, *args)

    async def set(self, **settings):
        for name, value in settings.items():
            await self.do(ADMIN, admin_settings.change, name, str(value))

    async def chips(self, user_id):
        return (await self.do(ADMIN, wallets.look, user_id)).chips


def seconds(moment):
    return int(datetime.fromisoformat(moment).timestamp())


def shown_net(hand):
    """From a finished solo hand's title."""
    found = re.search(r"(win|lose) ([\d,]+)", hand.embeds[0]["title"])
    return int(found[2].replace(",", "")) * (1 if found[1] == "win" else -1) if found else 0


def shown_round(hand):
    """Its id, from a solo hand that has a move or "Bet again" first."""
    return int(hand.buttons[0].custom_id.split(":")[1])


def assert_sound(path):
    with reading(path) as tx:
        findings = list(audit.findings(tx))
    assert not findings, findings


def sql(path, statement, *values):
    """Run a statement. A query leaves a killed bot's -wal as it is, where a writer would fold it into the file."""
    mode = "ro" if statement.startswith("SELECT") and Path(f"{path}-wal").exists() else "rwc"
    uri = f"{Path(path).absolute().as_uri()}?mode={mode}"
    with closing(sqlite3.connect(uri, isolation_level=None, timeout=10, uri=True)) as db:
        return db.execute(statement, values).fetchall()


def tables_that_name(path, *needles):
    names = [name for (name,) in sql(path, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    return {name for name in names if any(str(each) in str(sql(path, f"SELECT * FROM {name}")) for each in needles)}


def zero_a_page(path, table="transfers"):
    """Ruin a table's first page. Most commands never read the transfers."""
    sql(path, "PRAGMA wal_checkpoint(TRUNCATE)")
    ((page, size),) = sql(path, "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", table)
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


async def eventually(condition, within=10):
    async with asyncio.timeout(within):
        while not condition():  # noqa: ASYNC110 - What is awaited is in a file or another process.
            await asyncio.sleep(0.01)


def blackjack(*args, cwd, typed="", env=None):
    """Run the command in a process of its own, with no token, so that it cannot connect to anything."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("DISCORD_", "BLACKJACK_"))}
    return subprocess.run(
        [sys.executable, "-m", "bot", *map(str, args)],
        cwd=cwd,
        input=typed,
        env=clean | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"} | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
