"""Shoes so small that the brute force, or the engine itself, can play out every round."""

from collections import Counter
from functools import cache

import pytest

from engine import BlackjackError, Card, EmptyShoe, Move, Rules, Shoe, act, deal
from engine.lab import strategy_chart
from engine.solver import basic_chart, chart_odds, dealer_outcomes, expected_return, hand_values, insurance_value
from engine.solver import game as whole_game
from engine.solver.values import shoe_without
from tests.solver.brute_force import BruteForce, draws

NAMES = "A23456789T"
HOLE_CARDS = ["hidden", "peek", "none"]
SHOE = (5, 4, 0, 0, 3, 0, 0, 0, 0, 7)


def seen_to_leave(shoe):
    """What has left two decks when they are down to `shoe`."""
    held = (8,) * 9 + (32,)
    return " ".join(" ".join(NAMES[at] * (held[at] - shoe[at])) for at in range(10))


def without(shoe, cards):
    return tuple(count - cards.count(value) for value, count in enumerate(shoe, 1))


@pytest.mark.parametrize(
    ("hole_card", "further"),
    [
        *((each, "charlie=5,hit_split_aces=yes") for each in HOLE_CARDS),
        ("none", "charlie=6"),
        ("peek", "hit_split_aces=yes"),
    ],
)
def test_low_hands_under_the_further_rules(hole_card, further):
    rules = Rules.parse(f"vegas,decks=2,max_hands=2,double_after_split=no,hole_card={hole_card},{further}")
    for upcard in (1, 5, 10):
        solver = BruteForce(rules, upcard)
        for cards in [(1, 1), (2, 2), (1, 2, 2), (2, 2, 2, 10), (1, 1, 2, 2), (1, 5, 5), (1, 1, 2, 2, 5)]:
            shoe = without(SHOE, (*cards, upcard))
            hand = [NAMES[value - 1] for value in cards]
            values = hand_values(rules, hand, NAMES[upcard - 1], seen_to_leave(SHOE))
            expected = {move: getattr(solver, move)(cards, shoe) / solver.reaches_turn(shoe) for move in values}
            assert values == pytest.approx(expected, abs=1e-12), (cards, upcard)


@pytest.mark.parametrize("hole_card", HOLE_CARDS)
def test_a_soft_21_draws_to_a_charlie_that_no_blackjack_beats(hole_card):
    rules = f"vegas,charlie=5,hole_card={hole_card}"
    values = hand_values(rules, "A 2 3 5", "A")
    assert values[Move.STAY] < values[Move.HIT] == pytest.approx(1)
    assert hand_values(rules, "T 2 3 4 2", "A") == {"stay": pytest.approx(1)}
    with pytest.raises(BlackjackError, match="ends at 5 cards"):
        hand_values(rules, "2 2 2 2 2 2", "A")


@pytest.mark.parametrize("hole_card", HOLE_CARDS)
@pytest.mark.parametrize("further", ["charlie=no", "charlie=5,hit_split_aces=yes"])
@pytest.mark.parametrize("shoe", [(5, 0, 0, 0, 3, 0, 0, 0, 0, 7), (1, 3, 0, 0, 0, 0, 0, 0, 1, 8)])
def test_the_return_of_a_depleted_shoe(hole_card, further, shoe):
    rules = Rules.parse(f"vegas,decks=2,max_hands=2,double_after_split=no,hole_card={hole_card},{further}")
    expected = 0
    for upcard, up, after_upcard in draws(shoe):
        solver = BruteForce(rules, upcard)
        for first, one, after_first in draws(after_upcard):
            for second, two, rest in draws(after_first):
                cards = tuple(sorted((first, second)))
                if cards == (1, 10):
                    net = 1.5 * sum(chance for card, chance, _ in draws(rest) if {card, upcard} != {1, 10})
                else:
                    moves = ["stay", "hit", "double", "surrender", *(["split"] if first == second else [])]
                    net = max(getattr(solver, move)(cards, rest) for move in moves) - (1 - solver.reaches_turn(rest))
                expected += up * one * two * net
    assert expected_return(rules, seen_to_leave(shoe)) == pytest.approx(expected, abs=1e-12)


def nets_in_the_engine(rules, chart, shoe):
    """The chance of each net, found by stacking one more card whenever the round asks for one."""

    @cache
    def play(stacked, shoe):
        try:
            played = deal(rules, Shoe.stacked(stacked), [2])
            while not played.is_over:
                played = act(played, chart(played.view()))
            return {played.seats[0].net / 2: 1}
        except EmptyShoe:
            nets = Counter()
            for card, chance, rest in draws(shoe):
                for net, then in play((*stacked, Card(NAMES[card - 1], "S")), rest).items():
                    nets[net] += chance * then
            return nets

    return play((), shoe)


@pytest.mark.parametrize(("hole_card", "strategy"), [("hidden", "stay-on-19"), ("peek", "basic"), ("none", "basic")])
def test_a_charts_odds_under_charlie_are_the_engines(monkeypatch, hole_card, strategy):
    rules = Rules.parse(f"vegas,decks=2,max_hands=1,charlie=5,hole_card={hole_card}")
    chart, shoe = strategy_chart(rules, strategy), (2, 0, 0, 4, 0, 0, 0, 0, 0, 6)
    gone = tuple(NAMES.index(name) + 1 for name in seen_to_leave(shoe).split())
    monkeypatch.setattr(whole_game, "solve", lambda rules: whole_game.SolvedGame(rules, shoe_without(rules, gone)))
    odds, nets = chart_odds(rules, chart), nets_in_the_engine(rules, chart, shoe)
    assert odds.win == pytest.approx(sum(chance for net, chance in nets.items() if net > 0), abs=1e-12)
    assert odds.push == pytest.approx(nets[0], abs=1e-12)
    assert odds.expected_return == pytest.approx(sum(net * chance for net, chance in nets.items()), abs=1e-12)


def test_a_charlies_chart_beats_the_usual_one_and_falls_short_of_the_best_play():
    rules = "vegas,max_hands=1,charlie=5"
    usual, own = (chart_odds(rules, basic_chart(text)).expected_return for text in ("vegas,max_hands=1", rules))
    assert usual < own < expected_return(rules) - 0.001


def test_the_dealer_of_a_depleted_shoe_shows_only_the_cards_left():
    outcomes = dealer_outcomes("decks=2,dealer_stays=17", seen_to_leave((0, 0, 0, 0, 0, 0, 1, 0, 0, 8)))
    assert list(outcomes) == ["7", "T"]
    assert (outcomes["7"]["17"], outcomes["T"]["17"], outcomes["T"]["20"]) == pytest.approx((1, 1 / 8, 7 / 8))


def test_insurance_pays_once_over_a_third_of_the_cards_are_tens():
    assert insurance_value("vegas") == pytest.approx(96 / 311 - 215 / 311 / 2)
    assert insurance_value("vegas,decks=1", "2 3 4") == 0
    assert insurance_value("vegas,decks=1", "2 3 4 5") == pytest.approx(16 / 47 - 31 / 47 / 2)
    assert insurance_value("vegas,decks=1", "A A A A") is insurance_value("european") is None
