"""Members who play as fast as a bot answers, and what that costs it."""

import asyncio
import random
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.double import BotProcess, Double, Guild, Member


@dataclass
class Run:
    per_second: float
    median_ms: float
    p99_ms: float
    cpu_ms: float
    """The bot's processor time for each command, on all its threads."""
    megabytes: float


@asynccontextmanager
async def real_bot(
    *, pictures: bool, guild_id: int | None = None, db: Path | None = None
) -> AsyncIterator[tuple[BotProcess, Guild]]:
    """Its database is in the working folder: a temporary folder may be in memory, where a commit costs nothing."""
    with TemporaryDirectory(dir=".", prefix=".benchmark-") as folder:
        async with Double(validate=False, memory=2000) as discord:
            guild = discord.guild(id=guild_id)
            env = {"BLACKJACK_STARTING_CHIPS": "1m", "BLACKJACK_DB": db}
            async with BotProcess(discord, folder, env) as bot:
                boss = guild.member("Boss", admin=True)
                await boss.slash("casino settings", name="pictures", value="on" if pictures else "off")
                yield bot, guild
                assert not discord.violations, discord.violations


async def play(member: Member, until: float, latencies: list[float]) -> None:
    """A typed bet, and then clicks: hit one time in three, or stay."""
    rng, hand = random.Random(member.id), None
    while time.perf_counter() < until:
        if hand and "Hit" in hand.labels:
            asked = await member.click(hand, rng.choice(["Hit", "Stay", "Stay"]), wait=False)
        else:
            asked = await member.slash("bet", amount="10", wait=False)
        hand = await asked.answer()
        assert hand.embeds, hand
        latencies.append(asked.latency)


async def measure(bot: BotProcess, members: list[Member], seconds: float) -> Run:
    process, latencies = psutil.Process(bot.pid), []
    cpu, began = sum(process.cpu_times()[:2]), time.perf_counter()
    await asyncio.gather(*(play(member, began + seconds, latencies) for member in members))
    elapsed, cpu = time.perf_counter() - began, sum(process.cpu_times()[:2]) - cpu
    cuts = statistics.quantiles(latencies, n=100)
    megabytes = process.memory_info().rss / 1e6
    return Run(len(latencies) / elapsed, cuts[49] * 1000, cuts[98] * 1000, cpu / len(latencies) * 1000, megabytes)


def median_run(runs: list[Run]) -> Run:
    return Run(*map(statistics.median, zip(*(vars(run).values() for run in runs), strict=True)))


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
