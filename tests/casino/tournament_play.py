"""Plays a tournament for tests of other features. Every hand must be stacked to win by staying."""

from dataclasses import replace

from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import TournamentOptions
from bot.casino.play import hands
from engine import Move
from tests.harness import ADMIN, ANN, BOB, CAT


async def start(floor, entrants=(ANN, BOB, CAT), **options):
    plan = await floor.do(
        ADMIN, tournaments.propose, TournamentOptions(**{"hands": 1, "end": "1 hour", "stake": "100"} | options)
    )
    contest = await floor.do(ADMIN, tournaments.start, plan.confirmation_id)
    for user in entrants:
        await floor.do(user, tournaments.enter, contest.id)
    return contest


async def inside(floor, contest, user, use_case, *args):
    return (await floor.casino.answer(use_case, replace(floor.request(user), contest_id=contest.id), *args)).result()


async def win(floor, contest, user, bet):
    await inside(floor, contest, user, hands.bet, str(bet))
    await inside(floor, contest, user, hands.play, Move.STAY)


async def end(floor, contest):
    floor.casino.clock.now = contest.ends_at
    await floor.dispatcher.run_due()
    return await floor.do(ADMIN, tournaments.show, contest.id)
