"""Grades. The expected values are from published six-deck tables, to within what a few known cards shift them."""

import asyncio

import pytest

from bot.casino.coach import grades, hints
from bot.casino.play import hands
from engine import Move
from tests.harness import ANN, BOB, GUILD


@pytest.fixture(autouse=True)
async def vegas(floor):
    await floor.set(rules="vegas,reshuffle_at=always")


async def stats_after(floor, *moves, amount="100"):
    await floor.do(ANN, hands.bet, amount)
    for move in moves:
        await (floor.do(ANN, hints.ask) if move == "hint" else floor.do(ANN, hands.play, Move(move)))
    await asyncio.gather(*(grades.grade_pending(floor.casino, GUILD, ANN, 10) for _ in range(2)))
    return await floor.do(BOB, grades.stats, ANN)


async def test_a_mistake_costs_its_expected_value_and_the_rest_is_luck(floor, stack):
    stack("TS 9H 6D TC")
    stats = await stats_after(floor, "stay")  # Staying on 16 against a ten is worth -0.541, and surrendering -0.5.
    tally = stats.tally
    assert (tally.graded, tally.decisions, tally.best_decisions) == (1, 1, 0)
    assert tally.mistakes == pytest.approx(4.1, abs=0.1)
    assert tally.luck == pytest.approx(-100 + 4.1 + 0.33, abs=0.2)
    assert stats.habit[:5] == ("hard 16", 10, Move.STAY, Move.SURRENDER, 1)


async def test_only_the_hinted_decision_is_left_out_of_skill(floor, stack):
    stack("2S 9H 3D TC 4S TS")
    tally = (await stats_after(floor, "hit", "hint", "hint", "hit", "stay")).tally
    assert (tally.decisions, tally.best_decisions, tally.mistakes) == (2, 2, 0)


async def test_a_double_that_cannot_be_afforded_is_not_missed(floor, stack):
    stack("6S TH 5D 6C 9S")
    assert (await stats_after(floor, "hit", "stay", amount="all")).habit is None


async def test_a_forced_stay_is_no_decision(floor, stack):
    stack("2S 9H 3D TC")
    await floor.do(ANN, hands.bet, "100")
    await floor.new_season()
    await grades.grade_pending(floor.casino, GUILD, None, 10)
    tally = (await floor.do(ANN, grades.stats, ANN)).tally
    assert (tally.graded, tally.decisions, tally.mistakes) == (1, 0, 0)


async def test_streaks_and_the_biggest_win_are_counted(floor, stack):
    stack("TS 9H TD 9C")
    await stats_after(floor, "stay", amount="30")
    await stats_after(floor, "stay", amount="20")
    await stats_after(floor, "surrender")
    tally = (await stats_after(floor, "stay", amount="10")).tally
    assert (tally.wins, tally.losses, tally.best_streak, tally.biggest_win, tally.net) == (3, 1, 2, 30, 10)
