"""These tests cover what the boards count in a week and in a season."""

import pytest

from bot.casino.admin import chips, seasons
from bot.casino.economy import leaderboard
from bot.casino.economy.leaderboard import Period, ranking
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.model import AdminAction, Board
from engine import Move
from tests.harness import ADMIN, ANN, BOB, CAT, sql

WIN = "TS 9H TD 9C"


async def play(floor, user, amount="100"):
    await floor.do(user, hands.bet, amount)
    return await floor.do(user, hands.play, Move.STAY)


async def set_chips(floor, user, amount):
    await floor.do(ADMIN, chips.adjust, AdminAction.SET, user, "", str(amount), "Test")


async def test_boards_rank_play_by_week_and_share_ties(floor, stack, clock):
    stack(WIN)
    await floor.set(rules="reshuffle_at=always")
    for _ in range(20):
        await play(floor, ANN, "1")
    await set_chips(floor, CAT, 9000)
    clock.set("2026-03-09T00:00+00:00")  # Monday
    await play(floor, BOB, "20")

    async def board(kind, period):
        found = await floor.do(BOB, ranking, kind, period)
        return [(rank, row.user_id, row.score) for rank, row in found.rows], found.my_rank

    assert await board(Board.CHIPS, Period.ALL) == ([(1, CAT, 9000), (2, ANN, 1020), (2, BOB, 1020)], 2)
    assert await board(Board.PROFIT, Period.WEEK) == ([(1, BOB, 20)], 1)
    assert await board(Board.WIN_RATE, Period.ALL) == ([(1, ANN, 1.0)], None)


async def test_a_season_settles_open_hands_before_it_counts(floor, stack):
    stack(WIN)
    await floor.do(ANN, hands.bet, "all")
    await set_chips(floor, BOB, 1500)
    proposal = await floor.do(ADMIN, seasons.propose)
    await floor.do(ADMIN, seasons.start, proposal)
    winners = await floor.do(ADMIN, leaderboard.last_winners)
    assert [(won.user_id, won.chips) for won in winners] == [(ANN, 2000), (BOB, 1500)]
    assert sql(floor.casino.path, "SELECT balance FROM accounts WHERE id >= 0") == [(0,), (1000,), (1000,)]
    with pytest.raises(Refusal, match="is used"):
        await floor.do(ADMIN, seasons.start, proposal)
