"""The real bot beside the ceiling, in text and with pictures: python -m benchmarks.throughput"""

import asyncio
import statistics
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import psutil
import typer

from benchmarks.load import measure, median_run, real_bot, verdict
from tests.double import BotProcess, Double, Guild

TARGETS = {"text": 0.6, "pictures": 0.5}


@asynccontextmanager
async def ceiling(upload: int) -> AsyncIterator[tuple[BotProcess, Guild]]:
    async with Double(validate=False, memory=2000) as discord:
        guild = discord.guild()
        async with BotProcess(discord, ".", {"UPLOAD_BYTES": upload}, ("-m", "benchmarks.ceiling")) as bot:
            yield bot, guild


async def compare(members: int, seconds: float, repeats: int) -> None:
    contenders = {
        "ceiling, text": ceiling(0),
        "bot, text": real_bot(pictures=False),
        "ceiling, pictures": ceiling(20_000),
        "bot, pictures": real_bot(pictures=True),
    }
    runs = {name: [] for name in contenders}
    async with AsyncExitStack() as stack:
        started = {name: await stack.enter_async_context(starting) for name, starting in contenders.items()}
        players = {name: [guild.member(f"P{n}") for n in range(members)] for name, (_, guild) in started.items()}
        for _ in range(1 + repeats):
            for name, (bot, _) in started.items():
                process = psutil.Process(bot.pid)
                process.resume()
                runs[name].append(await measure(bot, players[name], seconds))
                await asyncio.sleep(0.05)  # For it to read the last responses.
                process.suspend()  # Or the bot would grade its rounds during the ceiling's turn.
    runs = {name: each[1:] for name, each in runs.items()}  # The first is a warm-up.
    print(f"{'':18} commands/s  median ms  p99 ms  CPU ms   MB")
    for name, each in runs.items():
        print("{:18} {:10,.0f} {:10.1f} {:7.1f} {:7.2f} {:4.0f}".format(name, *vars(median_run(each)).values()))
    for kind, target in TARGETS.items():
        pairs = zip(runs[f"bot, {kind}"], runs[f"ceiling, {kind}"], strict=True)
        shares = sorted(ours.per_second / theirs.per_second for ours, theirs in pairs)
        share = statistics.median(shares)
        spread = f"{shares[0]:.0%} to {shares[-1]:.0%}"
        print(f"{kind}: {share:.0%} of the ceiling ({spread}), target {target:.0%}: {verdict(share >= target)}")
    cost = median_run(runs["bot, pictures"]).cpu_ms / median_run(runs["bot, text"]).cpu_ms
    print(f"A picture costs {cost:.1f} times a text reply's CPU, target 3: {verdict(cost <= 3)}")


def main(members: int = 64, seconds: float = 3, repeats: int = 7) -> None:
    asyncio.run(compare(members, seconds, repeats))


if __name__ == "__main__":
    typer.run(main)
