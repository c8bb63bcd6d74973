"""Measures two processes on one database beside one, and then kills either in mid-play: python -m benchmarks.cores"""

import asyncio
import random
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import typer

from benchmarks import chaos
from benchmarks.load import DELAY, cpu_seconds, play, scratch
from benchmarks.timed_bot import LockTimes, read_lock_times
from bot.model import ALL_SHARDS, Shards
from tests.double import BotProcess, Double, Member
from tests.harness import assert_sound, sql

HALVES = (Shards(0, 0, 2), Shards(1, 1, 2))
SERVERS = 8
WARM_UP_STEPS = 4


@asynccontextmanager
async def processes(
    discord: Double, folder: Path, layout: tuple[Shards, ...], module: str = "bot"
) -> AsyncIterator[list[BotProcess]]:
    """Start a process for each part of the layout, all on the folder's database."""
    async with AsyncExitStack() as stack:
        bots = []
        for shards in layout:
            env = chaos.ENV | {"BLACKJACK_SHARDS": None if shards == ALL_SHARDS else shards}
            bots.append(await stack.enter_async_context(BotProcess(discord, folder, env, ("-m", module, "run"))))
        yield bots


async def play_for(members: list[Member], seconds: float) -> tuple[list[float], int]:
    """Have the members play flat out. Return each command's wait, and how many members were left without a hand."""
    latencies: list[float] = []
    deadline = time.perf_counter() + seconds

    async def is_left_waiting(member: Member) -> bool:
        try:
            await play(member, deadline, latencies)
        except TimeoutError:
            return True
        return False

    return latencies, sum(await asyncio.gather(*map(is_left_waiting, members)))


async def measure(layout: tuple[Shards, ...], players: int, seconds: float) -> float:
    """Print the figures of one layout, and return its commands a second."""
    with scratch() as folder:
        async with Double(shards=2, validate=False, memory=20 * players, delay=DELAY) as discord:
            guilds = [discord.guild() for _ in range(SERVERS)]
            members = [guilds[number % SERVERS].member(f"P{number}") for number in range(players)]
            async with processes(discord, folder, layout, "benchmarks.timed_bot") as bots:
                for step in range(1, WARM_UP_STEPS + 1):  # New connections are dear, so they open a few at a time.
                    await play_for(members[: players * step // WARM_UP_STEPS], 0.5)
                before = [(cpu_seconds(bot), read_lock_times(folder, bot.pid)) for bot in bots]
                began, double_cpu = time.perf_counter(), time.process_time()
                latencies, unanswered = await play_for(members, seconds)
                elapsed, double_cpu = time.perf_counter() - began, time.process_time() - double_cpu
                after = [(cpu_seconds(bot), read_lock_times(folder, bot.pid)) for bot in bots]
                log_bytes = (folder / "blackjack.db-wal").stat().st_size
            assert not discord.violations, discord.violations
        assert_sound(folder / "blackjack.db")
    commands, cuts, held = len(latencies), statistics.quantiles(latencies, n=100), 0.0
    print(
        f"{len(layout)} process(es): {commands / elapsed:.0f} commands a second, median {cuts[49] * 1000:.0f} ms, "
        f"99th percentile {cuts[98] * 1000:.0f} ms. The double used {double_cpu / elapsed:.0%} of a core. "
        f"The -wal ended at {log_bytes / 1e6:.0f} MB, and {unanswered} commands went unanswered."
    )
    for shards, (cpu_before, lock_before), (cpu_after, lock_after) in zip(layout, before, after, strict=True):
        lock = LockTimes(*(new - old for old, new in zip(lock_before, lock_after, strict=True)))
        cpu, held = cpu_after - cpu_before, held + lock.held
        print(
            f"  {shards}: {cpu:.1f} processor s ({cpu / elapsed:.0%} of a core), {lock.commits:.0f} commits. It held "
            f"the write lock {lock.held / elapsed:.0%} of the time, and waited for it {lock.waited / elapsed:.1%}, "
            f"or {lock.waited / lock.commits * 1000:.2f} ms a commit."
        )
    print(f"  The lock is held {held / commands * 1000:.2f} ms a command: full at {commands / held:,.0f} a second.")
    return commands / elapsed


async def play_through_kills(kills: int, rng: random.Random) -> None:
    """Kill each process in turn while members play on both. The other must play on, and no chip may be lost."""
    with scratch() as folder:
        async with Double(shards=2, validate=False, delay=DELAY) as discord:
            crowds = [chaos.Crowd(discord, folder / "blackjack.db", rng) for _ in HALVES]
            crowds.sort(key=lambda crowd: HALVES[1].has(crowd.guild.id))
            async with processes(discord, folder, HALVES) as bots, crowds[0].playing(), crowds[1].playing():
                for kill in range(kills):
                    victim, survivor = kill % 2, 1 - kill % 2
                    await crowds[victim].expect_play()
                    await asyncio.sleep(rng.random() * 0.2)
                    await bots[victim].kill()
                    await crowds[survivor].expect_play()
                    await bots[victim].start()
                for crowd in crowds:
                    await crowd.expect_play()
        for crowd in crowds:
            crowd.check()
            assert not crowd.seen["errors shown"], crowd.seen
        ((rounds, shared),) = sql(folder / "blackjack.db", "SELECT count(*), count(table_id) FROM rounds")
    shown = sum(len(crowd.results) for crowd in crowds)
    print(f"{kills} kills: every chip and all {shown:,} results are there ({rounds:,} rounds, {shared:,} at tables).")


async def run(players: int, seconds: float, kills: int, seed: int) -> None:
    one, two = [await measure(layout, players, seconds) for layout in ((ALL_SHARDS,), HALVES)]
    print(f"Two processes answer {two / one:.2f} times as many commands as one.", flush=True)
    await play_through_kills(kills, random.Random(seed))


def main(players: int = 256, seconds: float = 10, kills: int = 6, seed: int = 1) -> None:
    asyncio.run(run(players, seconds, kills, seed))


if __name__ == "__main__":
    typer.run(main)
