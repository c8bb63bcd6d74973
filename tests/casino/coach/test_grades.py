"""Grades. The expected values are from published six-deck tables, to within what a few known cards shift them."""

import asyncio

import pytest

from bot.casino.coach import grades, hints
from bot.casino.play import hands
from bot.store import stats as stats_store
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


async def mistakes(floor):
    return [mistake[:5] for mistake in await floor.run(stats_store.mistakes, ANN)]


async def test_a_mistake_costs_its_expected_value_and_the_rest_is_luck(floor, stack):
    stack("TS 9H 6D TC")
    stats = await stats_after(floor, "stay")  # Staying on 16 against a ten is worth -0.541, and surrendering -0.5.
    totals = stats.totals
    assert (totals.graded, totals.decisions, totals.best_decisions) == (1, 1, 0)
    assert totals.mistakes == pytest.approx(4.1, abs=0.1)
    assert totals.luck == pytest.approx(-100 + 4.1 + 0.33, abs=0.2)
    assert await mistakes(floor) == [("hard 16", 10, Move.STAY, Move.SURRENDER, 1)]


async def test_only_the_hinted_decision_is_left_out_of_skill(floor, stack):
    stack("2S 9H 3D TC 4S TS")
    totals = (await stats_after(floor, "hit", "hint", "hint", "hit", "stay")).totals
    assert (totals.decisions, totals.best_decisions, totals.mistakes) == (2, 2, 0)


async def test_a_double_that_cannot_be_afforded_is_not_missed(floor, stack):
    stack("6S TH 5D 6C 9S")
    await stats_after(floor, "hit", "stay", amount="all")
    assert await mistakes(floor) == []


async def test_a_forced_stay_is_no_decision(floor, stack):
    stack("2S 9H 3D TC")
    await floor.do(ANN, hands.bet, "100")
    await floor.new_season()
    await grades.grade_pending(floor.casino, GUILD, None, 10)
    totals = (await floor.do(ANN, grades.stats, ANN)).totals
    assert (totals.graded, totals.decisions, totals.mistakes) == (1, 0, 0)


async def test_streaks_and_the_biggest_win_are_counted(floor, stack):
    stack("TS 9H TD 9C")
    await stats_after(floor, "stay", amount="30")
    await stats_after(floor, "stay", amount="20")
    await stats_after(floor, "surrender")
    totals = (await stats_after(floor, "stay", amount="10")).totals
    assert (totals.wins, totals.losses, totals.best_streak, totals.biggest_win, totals.net) == (3, 1, 2, 30, 10)


@pytest.mark.parametrize("move", ["surrender", "hit"])
@pytest.mark.parametrize("bet", [1, 5, 25])
async def test_neither_the_charts_surrender_nor_a_hit_that_rounding_favours_is_a_mistake(floor, stack, bet, move):
    stack("TS 9H 5D TC KS")
    totals = (await stats_after(floor, move, amount=bet)).totals
    assert (totals.decisions, totals.best_decisions, totals.mistakes, await mistakes(floor)) == (1, 1, 0, [])


async def test_the_half_chip_of_the_charts_surrender_counts_as_rounding(floor, stack):
    stack("TS 9H 6D TC KS")
    hit = (await stats_after(floor, "hit", amount=1)).totals
    both = (await stats_after(floor, "surrender", amount=1)).totals
    assert both.expected - 2 * hit.expected == pytest.approx(-1 + 0.5346756)
    assert both.rounding - 2 * hit.rounding == pytest.approx(-1 + 0.5346756)


async def test_a_mistake_names_the_charts_move_where_another_is_a_little_better(floor, stack):
    stack("TS 9H 5D TC KS")
    await stats_after(floor, "stay", amount=25)
    assert await mistakes(floor) == [("hard 15", 10, Move.STAY, Move.SURRENDER, 1)]


async def test_an_ignored_hint_counts_against_skill(floor, stack):
    stack("TS 9H 2D 9C")
    totals = (await stats_after(floor, "hint", "stay")).totals
    assert (totals.decisions, totals.best_decisions) == (1, 0)


async def test_a_mistake_is_a_habit_from_its_second_time(floor, stack):
    stack("TS 9H 2D 9C")
    assert (await stats_after(floor, "stay")).costliest_habit is None
    assert (await stats_after(floor, "stay")).costliest_habit[:5] == ("hard 12", 9, Move.STAY, Move.HIT, 2)


async def test_a_forced_stay_is_forgone_and_the_parts_add_up_to_the_net(floor, stack):
    stack("6S 9H 5D AC")
    await floor.do(ANN, hands.bet, 5)
    await floor.new_season()
    await grades.grade_pending(floor.casino, GUILD, None, 10)
    totals = (await floor.do(ANN, grades.stats, ANN)).totals
    assert totals.forgone == pytest.approx(5 * (0.1475957 + 0.6618828), abs=1e-5)
    assert totals.rounding < 0
    assert totals.expected - totals.rounding == pytest.approx(5 * -0.0033027, abs=3e-4)
    assert totals.expected - totals.mistakes - totals.forgone + totals.luck == pytest.approx(totals.net)


async def test_a_split_that_cannot_be_afforded_is_forgone_and_a_worse_move_is_still_a_mistake(floor, stack):
    stack("2S 9H 2D 5C")
    totals = (await stats_after(floor, "stay", amount="all")).totals
    bet = abs(totals.net)
    assert totals.forgone / bet == pytest.approx(0.17411 + 0.0049627, abs=0.003)
    assert totals.mistakes / bet == pytest.approx(0.1579594 - 0.0049627, abs=1e-6)


@pytest.mark.parametrize(("bet", "is_mistake"), [("300", True), ("500", False)])
async def test_not_splitting_fours_is_a_mistake_only_with_chips_left_to_double(floor, stack, bet, is_mistake):
    stack("4S TH 4D 5C TS")  # Published charts split 4,4 against a 5 where one may double after it, and else hit.
    await stats_after(floor, "hit", "stay", amount=bet)
    assert bool(await mistakes(floor)) == is_mistake
