"""Has a crowd bet at one moment, on cold connections, beside the ceiling: python -m benchmarks.crowd"""

import asyncio
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.load import ceiling, real_bot, scratch, verdict
from tests.double import Guild, Interaction
from tests.harness import assert_sound, sql

ALL_DEALT_UP_TO = 500
QUIET_SECONDS = 4


async def crowd(guild: Guild, size: int) -> tuple[set[int], float]:
    """Return the members who saw a hand, and the seconds until the last of them did."""
    guild.discord.memory = 10 * size
    began, seen = time.perf_counter(), set()
    asked = [await guild.member("Guest").slash("bet", amount="10", wait=False) for _ in range(size)]
    last = active = time.perf_counter()
    requests = 0
    while len(seen) < size and time.perf_counter() < active + QUIET_SECONDS:
        await asyncio.sleep(0.1)
        if (dealt := {each.member.id for each in asked if _shows_hand(each)}) != seen:
            seen, last = dealt, time.perf_counter()
        if guild.discord.requests.total() != requests:
            requests, active = guild.discord.requests.total(), time.perf_counter()
    return seen, last - began


def _shows_hand(asked: Interaction) -> bool:
    return any(message.embeds and not message.private for message in asked.messages)


async def run(sizes: list[int], code: Path | None) -> None:
    print("crowd  ceiling: hands  seconds    bot: hands  seconds  staked unseen")
    for size in sizes:
        async with ceiling(20_000) as (_, guild):
            best, best_seconds = await crowd(guild, size)
        with scratch() as folder:
            async with real_bot(pictures=True, db=folder / "crowd.db", code=code) as (_, guild):
                seen, seconds = await crowd(guild, size)
            unseen = {user_id for (user_id,) in sql(folder / "crowd.db", "SELECT user_id FROM seats")} - seen
            if not code:
                assert_sound(folder / "crowd.db")
        is_met = not unseen and (len(seen) == size or size > ALL_DEALT_UP_TO)
        figures = f"{len(best):15} {best_seconds:8.1f} {len(seen):13} {seconds:8.1f} {len(unseen):14}"
        print(f"{size:5} {figures}  {verdict(is_met)}", flush=True)


def main(
    sizes: Annotated[list[int] | None, typer.Argument()] = None,
    code: Annotated[Path | None, typer.Option(help="Another checkout to run the bot from.")] = None,
) -> None:
    asyncio.run(run(sizes or [100, 300, 500, 1000, 4000], code))


if __name__ == "__main__":
    typer.run(main)
