"""What the benchmarks of the bot share: members who play as fast as it answers, and what that costs it."""

import asyncio
import random
import statistics
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.double import BotProcess, Double, Guild, Member

DELAY = 0.25
"""The seconds that each request takes to reach Discord."""


@dataclass
class Run:
    per_second: float
    median_ms: float
    p99_ms: float
    cpu_ms: float
    """The bot's processor time for each command, on all its threads."""
    megabytes: float


@contextmanager
def scratch(parent: Path = Path()) -> Iterator[Path]:
    """A folder in the working one: a temporary folder may be in memory, where a commit costs nothing."""
    with TemporaryDirectory(dir=parent, prefix=".benchmark-") as folder:
        yield Path(folder).resolve()


async def until(is_done: Callable[[], object], every: float = 0.02, within: float | None = None) -> None:
    async with asyncio.timeout(within):
        while not is_done():  # noqa: ASYNC110 - It is another process that is watched.
            await asyncio.sleep(every)


def cpu_seconds(bot: BotProcess) -> float:
    return sum(psutil.Process(bot.pid).cpu_times()[:2])


def megabytes(bot: BotProcess) -> float:
    return psutil.Process(bot.pid).memory_info().rss / 1e6


@asynccontextmanager
async def real_bot(
    *,
    pictures: bool,
    guild_id: int | None = None,
    db: Path | None = None,
    delay: float = DELAY,
    code: Path | None = None,
) -> AsyncIterator[tuple[BotProcess, Guild]]:
    """Start the bot on a double of its own. `code` is another checkout to run it from."""
    with scratch() as folder:
        async with Double(validate=False, memory=2000, delay=delay) as discord:
            guild = discord.guild(id=guild_id)
            env = {"BLACKJACK_STARTING_CHIPS": "1m", "BLACKJACK_DB": db or folder / "blackjack.db"}
            async with BotProcess(discord, folder, env, code=code) as bot:
                boss = guild.member("Boss", admin=True)
                await boss.slash("casino settings", name="pictures", value="on" if pictures else "off")
                yield bot, guild
                assert not discord.violations, discord.violations


@asynccontextmanager
async def ceiling(upload: int, delay: float = DELAY) -> AsyncIterator[tuple[BotProcess, Guild]]:
    """Start the bot of ceiling.py, which uploads this many bytes with each answer."""
    async with Double(validate=False, memory=2000, delay=delay) as discord:
        guild = discord.guild()
        async with BotProcess(discord, ".", {"UPLOAD_BYTES": upload}, ("-m", "benchmarks.ceiling")) as bot:
            yield bot, guild


async def play(member: Member, deadline: float, latencies: list[float]) -> None:
    """A typed bet, and then clicks: hit one time in three, or stay."""
    rng, hand = random.Random(member.id), None
    while time.perf_counter() < deadline:
        if hand and "Hit" in hand.labels:
            asked = await member.click(hand, rng.choice(["Hit", "Stay", "Stay"]), wait=False)
        else:
            asked = await member.slash("bet", amount="10", wait=False)
        hand = await asked.answer()
        if not hand.embeds:  # It was deferred, so the hand follows in a message of its own.
            await until(lambda asked=asked: len(asked.messages) > 1, within=10)
            hand = asked.messages[-1]
        assert hand.embeds, hand
        latencies.append(asked.latency)


async def measure(bot: BotProcess, members: list[Member], seconds: float) -> Run:
    latencies, cpu, began = [], cpu_seconds(bot), time.perf_counter()
    await asyncio.gather(*(play(member, began + seconds, latencies) for member in members))
    elapsed, cpu = time.perf_counter() - began, cpu_seconds(bot) - cpu
    cuts = statistics.quantiles(latencies, n=100)
    return Run(len(latencies) / elapsed, cuts[49] * 1000, cuts[98] * 1000, cpu / len(latencies) * 1000, megabytes(bot))


def median_run(runs: list[Run]) -> Run:
    return Run(*map(statistics.median, zip(*(vars(run).values() for run in runs), strict=True)))


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
