"""Start-up, memory and latency with 25,000 servers on ten shards, beside one server's: python -m benchmarks.servers

One server is played by the real casino, and the others are copies of it. docs/measurements.md has its figures.
"""

import asyncio
import gc
import math
import random
import sqlite3
import statistics
import time
from collections.abc import Awaitable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import typer

from benchmarks.load import DELAY, cpu_seconds, measure, megabytes, scratch, until
from benchmarks.scale import COPIES, FIRST_MEMBER, fill
from bot.casino.admin import settings
from bot.casino.context import Request
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from tests.double import BotProcess, Double, Guild, Member
from tests.harness import GUILD, sql

A_SHARD = 2500
CHANNELS, ROLES, EMOJIS, MEMBERS = 30, 20, 20, 2
HANDS_A_SECOND = 25
PATIENCE = 120
NEXT_SERVER, NEXT_ROWS = 1 << 22, 1000  # The first also puts it on the next shard.
NEWS = 10**18  # The channel for announcements.

OVERWRITES = [{"id": str(NEWS + 100 + n), "type": 0, "allow": "1024", "deny": "2048"} for n in range(2)]
FURNITURE = {  # Beside the channel and the three roles that each server of the double has.
    "channels": [
        {"id": str(NEWS + n), "type": 0, "name": f"channel-{n}", "position": n, "permission_overwrites": OVERWRITES}
        for n in range(CHANNELS - 1)
    ],
    "roles": [
        {"id": str(NEWS + 100 + n), "name": f"Role {n}", "permissions": "1071698660929", "position": n}
        for n in range(ROLES - 3)
    ],
    "emojis": [{"id": str(NEWS + 200 + n), "name": f"emoji_{n}", "roles": []} for n in range(EMOJIS)],
}


class Wait(NamedTuple):
    seconds: float
    ended: float


class Furnished(Guild):
    """All send the same furniture, which spares the double. The bot keeps a copy for each."""

    def payload(self) -> dict:
        bare = super().payload()
        return bare | {kind: bare.get(kind, []) + more for kind, more in FURNITURE.items()}


async def build(path: Path, servers: int) -> None:
    """Every other server has announcements, and so a job that looks at its calendar each hour."""
    one = path.with_name("one.db")
    await fill(one, MEMBERS)
    async with CasinoRunner(one, Settings()) as casino:
        await casino.run(
            settings.change, GUILD, Request(1, GUILD, FIRST_MEMBER, "Boss", guild_id=GUILD), "announcements", str(NEWS)
        )
    sql(one, "VACUUM INTO ?", str(path))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size = -200000")
        db.execute("ATTACH ? AS one", (str(one),))
        db.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY)")
        db.executemany("INSERT INTO copies VALUES (?)", zip(range(1, servers)))
        for table in ("casinos", "jobs", *COPIES):
            names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            columns = ", ".join(_in_copy(table, name) for name in names)
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM copies CROSS JOIN one.{table}")
        is_odd = f"({{}} - {GUILD}) / {NEXT_SERVER} % 2"
        db.execute(f"UPDATE main.casinos SET changed_settings = '{{}}' WHERE {is_odd.format('id')}")
        db.execute(f"DELETE FROM main.jobs WHERE {is_odd.format('casino_id')}")
        db.execute("UPDATE main.jobs SET due_at = saved_at + 3600")  # Or a real hour might turn during the run.


def _in_copy(table: str, column: str) -> str:
    if column == "casino_id" or (table, column) == ("casinos", "id"):
        return f"{column} + n * {NEXT_SERVER}"
    if column in COPIES.get(table, ["id"]):
        return f"iif({column} > 0, {column} + n * {NEXT_ROWS}, {column})"
    return column


class Trial:
    def __init__(self, discord: Double, path: Path) -> None:
        self.discord, self.path, self.bot = discord, path, BotProcess(discord, path.parent)
        self.figures: dict[str, str] = {}
        self._rng = random.Random(1)

    async def start(self, name: str) -> None:
        """Play begins once the bot has read its servers. It tidies up when it is ready, as it does each hour."""
        began, identifies = time.perf_counter(), self.discord.identifies
        await self.bot.start(wait=False)

        def note(moment: str) -> None:
            wall, processor = time.perf_counter() - began, cpu_seconds(self.bot)
            self.figures[f"{name}, to {moment}: s (processor s)"] = f"{wall:.1f} ({processor:.1f})"

        async def settle() -> float:
            await until(lambda: "Ready as" in self.bot.output, 0.1, PATIENCE)
            note("ready")
            return await asyncio.sleep(4, time.perf_counter())

        await until(lambda: self.discord.identifies > identifies, within=PATIENCE)
        on_first_shard = next(each for each in self.discord.guilds if each.id // NEXT_SERVER % self.discord.shards == 0)
        await on_first_shard.member("Early").slash("chips")
        note("the first answer")
        await self.discord.connected(PATIENCE)
        settling = asyncio.create_task(settle())
        waits, nearly_ready = await self.play(settling), settling.result() - 0.5
        self.report(f"{name}, until ready", [wait for wait in waits if wait.ended < nearly_ready])
        self.report(f"{name}, over the hourly tidy-up", [wait for wait in waits if wait.ended >= nearly_ready])

    async def midnight(self, seconds: float) -> None:
        """On all servers at once. Nobody took yesterday's challenge, so nothing is posted."""
        sql(self.path, "UPDATE jobs SET due_at = 0, state = json_set(state, '$.day', json_extract(state, '$.day') - 1)")
        began, waiting = time.perf_counter(), "SELECT count(*) FROM jobs WHERE due_at = 0"

        def is_over() -> bool:
            return time.perf_counter() > began + seconds or sql(self.path, waiting) == [(0,)]

        async def work() -> None:
            await until(is_over, 0.25, PATIENCE)
            ((left,),), took = sql(self.path, waiting), time.perf_counter() - began
            self.figures["midnight's jobs: s"] = f"over {took:.0f}, with {left:,} left" if left else f"{took:.1f}"

        self.report("over midnight", await self.play(asyncio.gather(work(), asyncio.sleep(5))))

    async def play(self, meanwhile: Awaitable[object]) -> list[Wait]:
        """Hands begin on time whether or not the last is answered, so that a stall counts for all who meet it."""
        waits, lasting, due = [], asyncio.ensure_future(meanwhile), time.perf_counter()
        async with asyncio.TaskGroup() as hands:
            while not lasting.done():
                hands.create_task(_hand(self._newcomer(), waits))
                due += 1 / HANDS_A_SECOND
                await asyncio.sleep(due - time.perf_counter())
        await lasting
        return waits

    def report(self, name: str, waits: list[Wait]) -> None:
        latencies = [wait.seconds * 1000 for wait in waits]
        cuts = statistics.quantiles(latencies, n=100, method="inclusive")
        self.figures[f"{name}: ms"] = f"{cuts[49]:,.0f} / {cuts[98]:,.0f} / {max(latencies):,.0f}"

    async def flat_out(self, seconds: float) -> None:
        run = await measure(self.bot, [self._newcomer() for _ in range(64)], seconds)
        self.figures["flat out: commands a second (processor ms each)"] = f"{run.per_second:.0f} ({run.cpu_ms:.1f})"
        self.figures["memory after that: MB"] = f"{run.megabytes:,.0f}"

    async def log_in_again(self) -> None:
        """As after an outage. Each server is then held twice, until Python's collector finds the old one."""
        await self.discord.drop_gateway(resumable=False)
        await self.discord.connected(PATIENCE)
        self.figures["memory once every shard has logged in again: MB"] = f"{megabytes(self.bot):,.0f}"

    def _newcomer(self) -> Member:
        return self._rng.choice(self.discord.guilds).member("Member")


async def _hand(member: Member, waits: list[Wait]) -> None:
    asked = await member.slash("bet", amount="10", wait=False)
    hand = await asked.answer()
    assert hand.embeds, hand
    waits.append(Wait(asked.latency, time.perf_counter()))
    if "Stay" in hand.labels:
        asked = await member.click(hand, "Stay", wait=False)
        await asked.answer()
        waits.append(Wait(asked.latency, time.perf_counter()))


async def try_with(folder: Path, servers: int, seconds: float) -> dict[str, str]:
    await build(path := folder / "blackjack.db", servers)
    async with Double(shards=math.ceil(servers / A_SHARD), validate=False, delay=DELAY) as discord:
        discord.deadline = discord.patience = PATIENCE  # A late answer is measured, not refused.
        discord.guilds += (Furnished(discord, GUILD + n * NEXT_SERVER, "Casino") for n in range(servers))
        gc.freeze()  # Or the double's own pauses would count as the bot's.
        trial = Trial(discord, path)
        trial.figures["database: MB"] = f"{path.stat().st_size / 1e6:,.1f}"
        try:
            await trial.start("first start")
            await until(lambda: "Backed up" in trial.bot.output, 0.1, PATIENCE)
            await trial.bot.terminate()
            await trial.start("restart")
            trial.report("usual play", await trial.play(asyncio.sleep(seconds)))
            await trial.flat_out(seconds / 2)
            await trial.midnight(4 * seconds)
            assert "Traceback" not in trial.bot.output, trial.bot.output[-5000:]
            await trial.log_in_again()
            assert not discord.violations, discord.violations
        finally:
            await trial.bot.kill()
    return trial.figures


def main(servers: int = 25_000, seconds: float = 8) -> None:
    columns = []
    for count in (1, servers):
        with scratch() as folder:
            columns.append(asyncio.run(try_with(folder, count, seconds)))
    print(f"| | one server | {servers:,} servers |\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]} | {columns[1][name]} |")


if __name__ == "__main__":
    typer.run(main)
