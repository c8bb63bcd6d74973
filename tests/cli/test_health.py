"""`health` and `--version`."""

import asyncio
import subprocess
import sys

from bot.casino.host import health
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.model import EVERYWHERE
from bot.version import VERSION
from tests.harness import ROOT


def test_health_answers_in_one_line_and_loads_nothing_heavy(blackjack, tmp_path):
    async def beat(live_shards):
        async with CasinoRunner(tmp_path / "blackjack.db", Settings()) as casino:
            await casino.run(health.beat, EVERYWHERE, 1, live_shards, 2, casino.database.inode)

    assert "There is no database" in blackjack("health")[2]
    asyncio.run(beat(1))
    assert blackjack("health") == (1, "", "The bot runs, but only 1 of its 2 shard(s) reach Discord.\n")
    asyncio.run(beat(2))
    command = [sys.executable, "-X", "importtime", "-m", "bot", "health", "--db", tmp_path / "blackjack.db"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert loaded & {"sqlite3", "discord", "aiohttp", "numpy", "PIL", "rich"} == {"sqlite3"}
    assert done.stdout.count("\n") == 1


def test_the_version_is_printed_and_starts_nothing(blackjack):
    status, out, err = blackjack("--version")
    assert (status, out.splitlines(), err) == (0, [f"blackjack {VERSION}"], "")
