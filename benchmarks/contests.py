"""Duels and a tournament on the real process, with double clicks, walk-outs and kills: python -m benchmarks.contests

With --entrants it instead times another member's commands while a tournament of that many ends.
With --weekly it runs three weeks of a tournament of 200 on a set clock, with idle entrants, spare accounts, summer
time, a moved end and kills, and compares what the post showed with what the wallets got.
"""

import asyncio
import multiprocessing
import random
import re
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count
from statistics import median
from typing import Annotated

import typer

from benchmarks.load import DELAY, scratch
from bot.casino import contest_casino, jobs
from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import TournamentOptions
from bot.casino.context import Request
from bot.casino.dispatcher import Dispatcher
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat.pages.tournaments import post_page
from bot.store import claims
from bot.text.language import ENGLISH
from engine import Move
from tests.casino.tournament_play import inside
from tests.double import BotProcess, ClientRefusal, Double
from tests.harness import ADMIN, ANN, DAY, Clock, Floor, assert_sound, eventually, seconds, sql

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
        if "Rematch" in "".join(message.labels) or not message.labels:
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
        if "You finished" in page.text or page.labels == ["Standings"]:
            return
        await asyncio.sleep(rng.random() * 3)


async def begin(guild, hand_count=5):
    boss = guild.member("Boss", admin=True)
    plan = await boss.slash("casino tournament", hands=hand_count, stake=str(STAKE), prize=str(PRIZE))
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
        return 1000 * (time.perf_counter() - began - DELAY)

    guild = discord.guild()
    bystander = guild.member("Bystander")
    await begin(guild, hand_count=1)  # So that every entrant finishes, and has to be ranked.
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


def end_until_killed(path, now, is_running):
    async def work():
        async with CasinoRunner(path, Settings(), lambda: now) as casino:
            is_running.set()
            await Dispatcher(casino).run_due()

    jobs.SLICE_SECONDS = 0
    asyncio.run(work())


def end_with_kills(path, now):
    """Run the end in other processes, kill each in the middle of its work, and yield whether it was still at work."""
    spawning = multiprocessing.get_context("spawn")
    for _ in range(3):
        process = spawning.Process(target=end_until_killed, args=(path, now, is_running := spawning.Event()))
        process.start()
        is_running.wait()
        time.sleep(rng.uniform(0.03, 0.15))
        yield process.is_alive()
        process.kill()
        process.join()


async def play_hands(floor, contest, user, most, stop_above=10**9):
    """Bet at random and hit below 15. Stop after `most` hands, or as soon as the stack is large enough."""
    with suppress(Refusal):
        for _ in range(most):
            hand = await inside(floor, contest, user, hands.bet, str(rng.randint(10, 250)))
            while not hand.round_view.view.is_over:
                move = Move.HIT if hand.round_view.view.seats[0].hands[0].total < 15 else Move.STAY
                hand = await inside(floor, contest, user, hands.play, move)
            if hand.chips > stop_above:
                return


async def one_week(floor, clock):
    contest = (await floor.do(ADMIN, tournaments.show)).contest
    members = [ANN + 1000 + number for number in range(200)]
    players, quitters, idle = members[:140], members[140:170], members[170:]
    for spare in (claims.first_id_at(clock.now - DAY) + number for number in range(10)):
        with suppress(Refusal):
            await floor.do(spare, tournaments.enter, contest.id)
            raise AssertionError("A new account entered.")
    for user in members:
        await floor.do(user, tournaments.enter, contest.id)
    await asyncio.gather(
        *(play_hands(floor, contest, user, contest.hands) for user in players),
        *(play_hands(floor, contest, user, contest.hands - 1, stop_above=1300) for user in quitters),
    )
    prompt = await floor.do(ADMIN, tournaments.propose, TournamentOptions(end="2h45m"))
    shown = await floor.do(ADMIN, tournaments.change, prompt.confirmation_id)
    post = ENGLISH.plain(post_page(shown).text)
    on_post = [int(chips.replace(",", "")) for chips in re.findall(r"\xa0\**([\d,]+)", post)]
    promised = {user: (await floor.do(user, tournaments.show)).mine.chips for user in members}
    before = {user: await floor.chips(user) for user in members}
    clock.now = shown.contest.ends_at
    kills = sum(end_with_kills(floor.casino.path, clock.now))
    await floor.dispatcher.run_due()
    paid = {user: await floor.chips(user) - before[user] for user in members}
    best = sorted(paid.values(), reverse=True)
    assert paid == promised, "Somebody was not paid what they were shown."
    assert all(paid[row.entry.user_id] == row.chips for row in shown.leaders)
    assert sum(best) == PRIZE + STAKE * len(members)
    assert not any(paid[user] for user in idle)
    assert not any(paid[user] for user in quitters), "Stopping while ahead won a prize."
    print(f"{kills} kills; the post showed {on_post}, and the wallets got {best[: len(on_post)]}")


async def weekly(path):
    clock = Clock()
    clock.set("2026-03-20T12:00+01:00")
    async with CasinoRunner(path, Settings(), clock) as casino:
        floor = Floor(casino)
        await floor.set(time_zone="Europe/Berlin", min_account_age=30, gifts=2000)
        options = TournamentOptions(5, None, None, "Sunday 8pm", str(STAKE), str(PRIZE), True, "Friday 6pm")
        await floor.do(ADMIN, tournaments.start, (await floor.do(ADMIN, tournaments.propose, options)).confirmation_id)
        for start, end in (
            ("03-20T18+01", "03-22T20+01"),
            ("03-27T18+01", "03-29T20+02"),
            ("04-03T18+02", "04-05T20+02"),
        ):
            clock.set(f"2026-{start}")
            await floor.dispatcher.run_due()
            contest = (await floor.do(ADMIN, tournaments.show)).contest
            assert (contest.starts_at, contest.ends_at) == (clock.now, seconds(f"2026-{end}"))
            await one_week(floor, clock)
    assert_sound(path)
    print("The audit passed.")


async def run(folder, entrants):
    path = folder / "blackjack.db"
    async with Double(validate=False, delay=DELAY) as discord, BotProcess(discord, folder, ENV) as bot:
        await (at_scale(discord, path, entrants) if entrants else under_faults(discord, bot, path))
    assert_sound(path)
    print("The audit passed.")


def main(entrants: int = 0, is_weekly: Annotated[bool, typer.Option("--weekly")] = False) -> None:
    with scratch() as folder:
        asyncio.run(weekly(folder / "blackjack.db") if is_weekly else run(folder, entrants))


if __name__ == "__main__":
    typer.run(main)
