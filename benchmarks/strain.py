"""Puts the real bot through a flood and a long run: python -m benchmarks.strain"""

import asyncio
import statistics
import time

import typer

from benchmarks.load import measure, real_bot
from tests.double import Guild, Member


async def flood(guild: Guild, per_second: int, seconds: float) -> None:
    victim, flooder = guild.member("Patient"), guild.member("Flooder")
    medians: dict[bool, list[float]] = {False: [], True: []}
    for is_flooded in (False, True) * 3:
        flooding = asyncio.create_task(_flood(flooder, per_second if is_flooded else 0))
        medians[is_flooded].append(await _patient_latency(victim, seconds))
        flooding.cancel()
    calm, flooded = (statistics.median(each) for each in medians.values())
    print(
        f"Another member's median: {calm:.1f} ms, and {flooded:.1f} ms while one sends {per_second} commands a second"
    )


async def _flood(member: Member, per_second: int) -> None:
    while per_second:
        for number in range(10):
            await (member.slash("stay", wait=False) if number % 2 else member.slash("bet", amount="1", wait=False))
        await asyncio.sleep(10 / per_second)


async def _patient_latency(member: Member, seconds: float) -> float:
    latencies, until = [], time.perf_counter() + seconds
    while time.perf_counter() < until:
        asked = await member.slash("chips", wait=False)
        await asked.answer()
        latencies.append(asked.latency * 1000)
        await asyncio.sleep(0.037)
    return statistics.median(latencies)


async def run(minutes: float) -> None:
    async with real_bot(pictures=True) as (bot, guild):
        members, commands = [guild.member(f"P{number}") for number in range(64)], 0.0
        for _ in range(10):
            stretch = await measure(bot, members, 6 * minutes)
            commands += stretch.per_second * 6 * minutes
            print(f"After {commands:9,.0f} commands: {stretch.megabytes:.0f} MB", flush=True)
    async with real_bot(pictures=True) as (bot, guild):
        await flood(guild, 100, 3)


def main(minutes: float = 5) -> None:
    asyncio.run(run(minutes))


if __name__ == "__main__":
    typer.run(main)
