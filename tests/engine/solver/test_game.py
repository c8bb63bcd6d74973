"""Published figures are from possibly-wrong/blackjack 7.6. Our own rules and small shoes go by a brute force."""

from collections import Counter
from functools import cache

import pytest

from engine import BlackjackError, Card, EmptyShoe, Rules, Shoe, act, deal
from engine.lab import strategy_chart
from engine.solver import basic_chart, chart_odds, expected_return
from engine.solver import game as whole_game
from engine.solver.values import shoe_without
from tests.engine.solver.brute_force import BruteForce, draws

VEGAS = Rules.parse("vegas")
RETURNS = {
    "vegas": -0.0033027,
    "downtown": -0.0038045,
    "european": -0.0066119,
    "vegas,decks=1,surrender=no": +0.0018193,
    "vegas,blackjack_pays=6:5": -0.0168996,
    "vegas,double=9-11": -0.0042635,
    "vegas,resplit_aces=yes": -0.0026140,
    "vegas,max_hands=1": -0.0089240,
    "vegas,max_hands=2,surrender=no": -0.0045688,  # This and the next four are from an independent enumeration.
    "vegas,max_hands=2,surrender=no,charlie=5": +0.0106312,
    "vegas,max_hands=2,surrender=no,charlie=6": -0.0031063,
    "vegas,max_hands=2,surrender=no,charlie=7": -0.0044700,
    "vegas,max_hands=2,surrender=no,hit_split_aces=yes": -0.0027637,
    "european,max_hands=4,resplit_aces=yes": -0.0055,  # wizardofodds.com/ask-the-wizard/294
}
NAMES = "A23456789T"
HOLE_CARDS = ["hidden", "peek", "none"]


def seen_to_leave(shoe):
    """What has left two decks when they are down to `shoe`."""
    held = (8,) * 9 + (32,)
    return " ".join(" ".join(NAMES[at] * (held[at] - shoe[at])) for at in range(10))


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


def test_exact_odds_are_refused_to_a_chart_that_splits():
    with pytest.raises(BlackjackError, match="never splits"):
        chart_odds(VEGAS, basic_chart(VEGAS))


@pytest.mark.parametrize(("text", "expected"), RETURNS.items())
def test_a_return_is_the_published_one(text, expected):
    rules = Rules.parse(text)
    assert expected_return(rules) == pytest.approx(expected, abs=1e-6 if rules.max_hands == 1 else 5e-5)


def test_staying_on_16_has_the_brute_forces_odds():
    rules = Rules.parse("simple")
    odds = chart_odds(rules, strategy_chart(rules, "stay-on-16"))
    expected = (0.414370, 0.088339, 0.497292, 0.414370 - 0.497292)
    assert (odds.win, odds.push, odds.loss, odds.expected_return) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("hole_card", HOLE_CARDS)
@pytest.mark.parametrize("further", ["charlie=no", "charlie=5,hit_split_aces=yes"])
@pytest.mark.parametrize("shoe", [(5, 0, 0, 0, 3, 0, 0, 0, 0, 7), (1, 3, 0, 0, 0, 0, 0, 0, 1, 8)])
def test_a_depleted_shoe_has_the_brute_forces_return(hole_card, further, shoe):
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
