from itertools import islice

import pytest

from engine import Rules
from engine.lab import play_game, simulate, watch

SIMPLE = Rules.parse("simple")
VEGAS = Rules.parse("vegas")


def test_one_game_gives_the_sign_of_its_net():
    results = [play_game(SIMPLE, seed=seed) for seed in range(60)]
    assert set(results) == {1, 0, -1}
    assert results == [simulate(SIMPLE, "stay-on-16", 1, seed=seed).mean_return for seed in range(60)]


def test_a_function_that_ignores_insurance_plays_as_its_chart_does():
    def textbook(view):
        return "hit" if view.seats[0].hands[0].total < 16 else "Stand"

    assert simulate(VEGAS, textbook, 500) == simulate(VEGAS, "stay-on-16", 500)


def test_a_function_may_insure():
    def insuring(view):
        return "insure" if "insure" in view.legal_moves[0] else "stay"

    # Staying takes no card, so both meet the same games. Insurance nets +1 or -0.5.
    dealers = [game[-1].dealer for game in islice(watch(VEGAS, "stay-on-2", seed=0), 500) if game[0].upcard.value == 1]
    gain = sum(1 if dealer.is_blackjack else -0.5 for dealer in dealers) / 500
    assert simulate(VEGAS, insuring, 500).mean_return - simulate(VEGAS, "stay-on-2", 500).mean_return == pytest.approx(
        gain
    )
