"""`health`."""

import asyncio
import subprocess
import sys

from bot.casino.host import health
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.model import EVERYWHERE
from tests.harness import ROOT


def beat(path, live_shards):
    """Leave the heartbeat of a bot that has two shards."""

    async def write():
        async with CasinoRunner(path, Settings()) as casino:
            await casino.run(health.beat, EVERYWHERE, 1, live_shards, 2, casino.database.inode)

    asyncio.run(write())


def test_a_missing_database_is_reported(blackjack):
    assert "There is no database" in blackjack("health")[2]


def test_a_shard_that_is_down_is_reported_in_one_line(blackjack, tmp_path):
    beat(tmp_path / "blackjack.db", 1)
    assert blackjack("health") == (1, "", "The bot runs, but only 1 of its 2 shard(s) reach Discord.\n")


def test_a_healthy_answer_loads_nothing_heavy(tmp_path):
    beat(tmp_path / "blackjack.db", 2)
    command = [sys.executable, "-X", "importtime", "-m", "bot", "health", "--db", tmp_path / "blackjack.db"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert loaded & {"sqlite3", "discord", "aiohttp", "numpy", "PIL", "rich"} == {"sqlite3"}
    assert done.stdout.count("\n") == 1
