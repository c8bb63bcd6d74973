"""These tests cover hints and a server's odds. Expected values are from published six-deck tables."""

import pytest

from bot.casino.coach import hints
from bot.casino.play import hands
from engine import Move, Rules
from tests.harness import ANN


async def advice_on(floor, bet):
    await floor.set(rules="vegas")
    await floor.do(ANN, hands.bet, str(bet))
    return hints.advise(await floor.do(ANN, hints.ask))


@pytest.mark.parametrize(("bet", "surrender"), [(1, -1), (5, -3)])
async def test_a_hint_gives_the_charts_surrender_and_mentions_that_rounding_favours_a_hit(floor, stack, bet, surrender):
    stack("TS 9H 6D TC KS")
    advice = await advice_on(floor, bet)
    assert (advice.move, advice.best_move) == (Move.SURRENDER, Move.HIT)
    assert advice.values[0].chips == pytest.approx(-0.5346756 * bet, abs=1e-6)
    assert hints.MoveValue(Move.SURRENDER, surrender, True) in advice.values


async def test_insurance_is_valued_at_the_chips_that_it_takes(floor, stack):
    stack("9S 9H 7D AC")
    decline, insure = (await advice_on(floor, 5)).values
    assert (decline.move, decline.chips) == (Move.DECLINE, 0)
    assert insure.chips == pytest.approx(2 * (2 * 96 - 213) / 309)  # Two chips at 2 to 1, on 96 tens among 309 cards.


@pytest.mark.parametrize(
    ("bet", "move", "best"), [(300, Move.SPLIT, Move.SPLIT), (500, Move.SPLIT, Move.HIT), (600, Move.HIT, Move.HIT)]
)
async def test_a_hint_knows_what_the_player_can_afford(floor, stack, bet, move, best):
    stack("4S TH 4D 5C TS")  # Published charts split 4,4 against a 5 where one may double after it, and else hit.
    advice = await advice_on(floor, bet)
    assert (advice.move, advice.best_move) == (move, best)


@pytest.mark.parametrize(
    ("rules", "least", "most", "step", "worst_bet", "has_unrounded"),
    [
        ("vegas", 1, 500, 2, 1, True),
        ("vegas", 10, 500, 2, 11, True),
        ("vegas", 10, 10, 2, None, True),
        ("vegas", 5, 5, 2, 5, False),
        ("vegas,blackjack_pays=6:5,surrender=no", 5, 500, 5, 9, True),
        ("vegas,blackjack_pays=1:1,surrender=no", 1, 500, 1, None, True),
    ],
)
def test_a_servers_odds_cover_only_the_bets_that_it_allows(rules, least, most, step, worst_bet, has_unrounded):
    odds = hints.server_odds(Rules.parse(rules), least, most)
    assert (odds.step, odds.worst and odds.worst[0], odds.unrounded is not None) == (step, worst_bet, has_unrounded)
