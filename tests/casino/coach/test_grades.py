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
    totals = stats.totals
    assert (totals.graded, totals.decisions, totals.best_decisions) == (1, 1, 0)
    assert totals.mistakes == pytest.approx(4.1, abs=0.1)
    assert totals.luck == pytest.approx(-100 + 4.1 + 0.33, abs=0.2)
    assert stats.costliest_mistake[:5] == ("hard 16", 10, Move.STAY, Move.SURRENDER, 1)


async def test_only_the_hinted_decision_is_left_out_of_skill(floor, stack):
    stack("2S 9H 3D TC 4S TS")
    totals = (await stats_after(floor, "hit", "hint", "hint", "hit", "stay")).totals
    assert (totals.decisions, totals.best_decisions, totals.mistakes) == (2, 2, 0)


async def test_a_double_that_cannot_be_afforded_is_not_missed(floor, stack):
    stack("6S TH 5D 6C 9S")
    assert (await stats_after(floor, "hit", "stay", amount="all")).costliest_mistake is None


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


@pytest.mark.parametrize(("bet", "surrender"), [(1, -1), (5, -3)])
async def test_a_surrender_that_rounds_down_is_worse_than_a_hit(floor, stack, bet, surrender):
    stack("TS 9H 6D TC KS")
    await floor.do(ANN, hands.bet, bet)
    options = hints.advise(await floor.do(ANN, hints.ask))
    assert hints.best_move(options) is Move.HIT
    assert options[0].chips == pytest.approx(-0.5346756 * bet, abs=1e-6)
    assert hints.MoveValue(Move.SURRENDER, surrender, True) in options
    await floor.do(ANN, hands.play, Move.HIT)
    assert (await stats_after(floor, "hit", amount=bet)).costliest_mistake is None
    stats = await stats_after(floor, "surrender", amount=bet)
    assert stats.costliest_mistake[:5] == ("hard 16", 10, Move.SURRENDER, Move.HIT, 1)
    assert stats.totals.mistakes == pytest.approx(-0.5346756 * bet - surrender, abs=1e-6)


async def test_insurance_is_valued_at_the_chips_that_it_takes(floor, stack):
    stack("9S 9H 7D AC")
    await floor.do(ANN, hands.bet, 5)
    decline, insure = hints.advise(await floor.do(ANN, hints.ask))
    assert (decline.move, decline.chips) == (Move.DECLINE, 0)
    assert insure.chips == pytest.approx(2 * (2 * 96 - 213) / 309)  # Two chips at 2 to 1, on 96 tens among 309 cards.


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


@pytest.mark.parametrize(("bet", "best"), [("300", Move.SPLIT), ("500", Move.HIT)])
async def test_fours_are_split_only_with_chips_left_to_double(floor, stack, bet, best):
    stack("4S TH 4D 5C TS")  # Published charts split 4,4 against a 5 where one may double after it, and else hit.
    await floor.do(ANN, hands.bet, bet)
    assert hints.best_move(hints.advise(await floor.do(ANN, hints.ask))) is best
    for move in (Move.HIT, Move.STAY):
        await floor.do(ANN, hands.play, move)
    await grades.grade_pending(floor.casino, GUILD, ANN, 10)
    assert ((await floor.do(ANN, grades.stats, ANN)).costliest_mistake is None) == (best is Move.HIT)
