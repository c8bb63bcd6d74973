"""Measures how many commands the bot answers, beside the ceiling: python -m benchmarks.throughput"""

import asyncio
import statistics
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks.load import DELAY, Run, ceiling, measure, median_run, real_bot


async def compare(members: int, seconds: float, repeats: int, delay: float, against: Path | None) -> None:
    contenders = {
        "ceiling, text": ceiling(0, delay),
        "bot, text": real_bot(pictures=False, delay=delay),
        "ceiling, pictures": ceiling(20_000, delay),
        "bot, pictures": real_bot(pictures=True, delay=delay),
    }
    if against:
        contenders["other, pictures"] = real_bot(pictures=True, delay=delay, code=against)
    runs = {name: [] for name in contenders}
    async with AsyncExitStack() as stack:
        started = {name: await stack.enter_async_context(starting) for name, starting in contenders.items()}
        players = {name: [guild.member(f"P{n}") for n in range(members)] for name, (_, guild) in started.items()}
        for _ in range(1 + repeats):
            for name, (bot, _) in started.items():
                process = psutil.Process(bot.pid)
                process.resume()
                runs[name].append(await measure(bot, players[name], seconds))
                await asyncio.sleep(0.05 + delay)  # For it to read the last responses.
                process.suspend()  # Or the bot would grade its rounds during the ceiling's turn.
    runs = {name: each[1:] for name, each in runs.items()}  # The first is a warm-up.
    print(f"{'':18} commands/s  median ms  p99 ms  CPU ms   MB")
    for name, each in runs.items():
        print("{:18} {:10,.0f} {:10.1f} {:7.1f} {:7.2f} {:4.0f}".format(name, *vars(median_run(each)).values()))
    for name in runs:
        if not name.startswith("bot"):
            ours = f"bot, {name.split()[-1]}"
            print(f"{ours} answers {_ratio(runs[ours], runs[name])} times as many as {name}")


def _ratio(ours: list[Run], theirs: list[Run]) -> str:
    ratios = sorted(one.per_second / other.per_second for one, other in zip(ours, theirs, strict=True))
    return f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"


def main(
    members: int = 150,
    seconds: float = 3,
    repeats: int = 7,
    delay: float = DELAY,
    against: Annotated[Path | None, typer.Option(help="Another checkout, whose libraries are installed here.")] = None,
) -> None:
    asyncio.run(compare(members, seconds, repeats, delay, against))


if __name__ == "__main__":
    typer.run(main)
