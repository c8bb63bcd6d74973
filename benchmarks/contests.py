"""Duels and a tournament on the real process, with double clicks, walk-outs and kills: python -m benchmarks.contests

With --entrants it instead times another member's commands while a tournament of that many ends.
"""

import asyncio
import random
import re
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count
from statistics import median

import typer

from benchmarks.load import scratch
from bot.casino import contest_casino
from bot.casino.contests import tournaments
from bot.casino.context import Request
from bot.casino.play import hands
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from tests.double import BotProcess, ClientRefusal, Double
from tests.harness import assert_sound, eventually, sql

ENV = {"BLACKJACK_RULES": "vegas", "BLACKJACK_GIFTS": "5000"}
CHIPS, STAKE, PRIZE = 1000, 50, 1001
PLAYED = r"Accept|Enter|Bet|Half|Twice|Max|Back to|Hit|Stay|Double|Split|Insure|No ins|\d"
rng = random.Random(1)


async def press(member, message):
    """Any button that plays, and one time in five twice. It returns what the member then sees."""
    with suppress(TimeoutError, ClientRefusal):
        seen = message.snapshot()
        if labels := [each for each in seen.buttons if re.match(PLAYED, each.label) and not each.disabled]:
            button = rng.choice(labels)
            asked = [await member.click(seen, button, wait=False) for _ in range(1 + (rng.random() < 0.2))]
            return await asked[0].answer(within=2)
    return message


async def insist(member, command, expected, /, **options):
    while True:
        with suppress(TimeoutError):
            answer = await (await member.slash(command, wait=False, **options)).answer(within=3)
            if expected in answer.text.lower():
                return answer


async def duel(guild, number):
    one, other = (guild.member(f"{side} {number}") for side in ("Left", "Right"))
    channel = guild.add_channel()
    while not (offers := [each for each in channel.messages if not each.private and each.labels]):
        await insist(one, "duel", "duel", member=other, stake=str(STAKE), channel=channel)
        await asyncio.sleep(1)
    message = offers[0]
    walks_out_at = rng.randint(2, 12) if number % 10 == 0 else -1
    for turn in count():
        if "Rematch" in message.labels or not message.labels:
            return
        for member in (one,) if 0 < walks_out_at <= turn else (one, other):
            await press(member, message)
        await asyncio.sleep(rng.random() * 2)


async def compete(member):
    page = await insist(member, "tournament", "tournament")
    walks_out_at = rng.randint(3, 8) if rng.random() < 0.1 else 30
    for _ in range(walks_out_at):
        answer = await press(member, page)
        page = answer if answer.labels else await insist(member, "tournament", "tournament")
        if "all that you can" in page.text or page.labels == ["Standings"]:
            return
        await asyncio.sleep(rng.random() * 3)


async def begin(guild):
    boss = guild.member("Boss", admin=True)
    plan = await boss.slash("casino tournament", hands=5, stake=str(STAKE), prize=str(PRIZE))
    await boss.click(plan, "Start it")


def end_now(path):
    sql(path, "UPDATE contests SET ends_at = starts_at + 1 WHERE kind = 'tournament'")
    sql(path, "UPDATE jobs SET due_at = 0")


def is_over(path):
    return not sql(path, "SELECT 1 FROM contests WHERE state != 'over' UNION ALL SELECT 1 FROM jobs")


async def under_faults(discord, bot, path):
    guild = discord.guild()
    await begin(guild)
    kills, members = 0, [guild.member(f"Entrant {number}") for number in range(200)]
    playing = asyncio.gather(*(duel(guild, number) for number in range(100)), *map(compete, members))
    while not (await asyncio.wait([playing], timeout=8))[0] and kills < 8:
        await bot.kill()
        await bot.start()
        kills += 1
    await playing
    end_now(path)
    await eventually(lambda: sql(path, "SELECT 1 FROM contests WHERE kind = 'tournament' AND state != 'running'"))
    await bot.kill()
    await bot.start()
    await eventually(lambda: is_over(path), within=200)
    ((held, wallets),) = sql(path, "SELECT sum(balance), count(*) FROM accounts WHERE casino_id > 0 AND id > 0")
    assert held == wallets * CHIPS + PRIZE, "Chips were lost or minted."
    assert sum("is over" in each.text and not each.private for each in guild.channel.messages) == 1
    print(f"{kills + 1} kills; {wallets} wallets hold their starting chips and the prize")
    print("kind, contests, entrants:", sql(path, "SELECT kind, count(*), sum(entrants) FROM contests GROUP BY 1"))
    print("forfeits, rounds:", sql(path, "SELECT sum(is_out), (SELECT count(*) FROM rounds) FROM entries"))


async def at_scale(discord, path, entrants):
    def enter(ctx, users):
        for user in users:
            who = Request(user, ctx.casino_id, user, f"Entrant {user}", (guild.channel.id,))
            contest = tournaments.enter(ctx, who, tournaments.show(ctx, who).contest.id).contest
            hands.bet(
                contest_casino.enter(ctx, contest), replace(who, contest_id=contest.id), str(rng.randint(10, 250))
            )

    async def wait_for_an_answer():
        began = time.perf_counter()
        await bystander.slash("daily")
        return 1000 * (time.perf_counter() - began)

    guild = discord.guild()
    bystander = guild.member("Bystander")
    await begin(guild)
    async with CasinoRunner(path, Settings()) as casino:
        for first in range(1, entrants + 1, 100):
            await casino.run(enter, guild.id, range(first, first + 100))
    usual, waits, began = median([await wait_for_an_answer() for _ in range(100)]), [], time.perf_counter()
    end_now(path)
    while not is_over(path):
        waits.append(await wait_for_an_answer())
        await asyncio.sleep(0.02)
    print(f"{entrants:,} open hands ended in {time.perf_counter() - began:.0f} s")
    print(f"Another member waited {median(waits):.0f} ms, at most {max(waits):.0f}; usually {usual:.1f}")


async def run(folder, entrants):
    path = folder / "blackjack.db"
    async with Double(validate=False) as discord, BotProcess(discord, folder, ENV) as bot:
        await (at_scale(discord, path, entrants) if entrants else under_faults(discord, bot, path))
    assert_sound(path)
    print("The audit passed.")


def main(entrants: int = 0) -> None:
    with scratch() as folder:
        asyncio.run(run(folder, entrants))


if __name__ == "__main__":
    typer.run(main)
