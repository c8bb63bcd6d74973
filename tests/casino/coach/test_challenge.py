"""These tests cover the daily challenge's ranks, streaks and expiry."""

from bot.casino.achievements import Achievement
from bot.casino.coach import challenge
from bot.model import ChallengeAnswer
from bot.store import casinos
from engine import Move
from tests.harness import ANN, BOB, CAT, DAY, sql

COUNTS = "SELECT (SELECT count(*) FROM challenges), (SELECT count(*) FROM attempts)"


async def finish(floor, user, cost):
    fingerprint = (await floor.do(user, challenge.begin)).challenge.fingerprint
    for index in range(10):
        progress = await floor.do(user, challenge.answer, fingerprint, index, ChallengeAnswer(Move.HIT, cost))
    return progress.attempt


async def test_ties_share_a_place_and_the_barred_have_none(floor):
    mine = [await finish(floor, user, cost) for user, cost in ((ANN, 0), (BOB, 0), (CAT, 7))][-1]
    board = await floor.do(CAT, challenge.board, mine)
    assert ([rank for rank, _ in board.rows], board.my_rank) == ([1, 1, 3], 3)
    assert sql(floor.casino.path, "SELECT achievements FROM members") == [(Achievement.PERFECT_CHALLENGE,)] * 2
    await floor.run(lambda ctx: setattr(ctx.members.get(ANN), "is_barred", True))
    board = await floor.do(CAT, challenge.board, mine)
    assert ([(rank, row.user_id) for rank, row in board.rows], board.my_rank) == ([(1, BOB), (2, CAT)], 2)


async def test_a_missed_day_ends_a_streak(floor):
    streaks = []
    for days in (0, 1, 2):
        await floor.run_for(days)
        streaks.append((await finish(floor, ANN, 1)).streak)
    assert streaks == [1, 2, 1]


async def test_a_change_of_time_zone_or_rules_keeps_todays_challenge(floor, clock):
    clock.now += DAY // 2
    today = (await floor.do(ANN, challenge.begin)).challenge
    await floor.set(time_zone="America/New_York", rules="vegas")
    assert (await floor.do(ANN, challenge.begin)).challenge == today


async def test_a_challenge_expires_after_three_days(floor):
    for days in (0, 1, 2.5):
        await floor.run_for(days)
        await finish(floor, ANN, 1)
    assert sql(floor.casino.path, COUNTS) == [(2, 2)]


async def test_challenges_go_with_their_server(floor):
    await finish(floor, ANN, 1)
    while await floor.run(casinos.delete_some):
        pass
    assert sql(floor.casino.path, COUNTS) == [(0, 0)]
