import random

import pytest

from engine import Rules
from engine.solver import basic_chart, chart_odds, expected_return
from tests.engine.examples import random_rules


@pytest.mark.parametrize("seed", range(6))
def test_basic_strategy_gives_little_away_to_the_best_play(seed):
    rules = Rules.parse(f"{random_rules(random.Random(seed))},max_hands=1")
    given_away = expected_return(rules) - chart_odds(rules, basic_chart(rules)).expected_return
    assert -1e-12 < given_away < 0.0012 / rules.decks


@pytest.mark.parametrize(
    ("rules", "row", "cells"),
    [
        ("vegas", "hard 9", "H Dh Dh Dh Dh H H H H H"),
        ("vegas", "hard 11", "Dh Dh Dh Dh Dh Dh Dh Dh Dh H"),
        ("vegas", "hard 12", "H H S S S H H H H H"),
        ("vegas", "hard 15", "S S S S S H H H Rh H"),
        ("vegas", "soft 18", "S Ds Ds Ds Ds S S H H H"),
        ("vegas", "pair 4", "H H H P P H H H H H"),
        ("vegas", "pair 9", "P P P P P S P P S S"),
        ("vegas,hit_soft=yes", "hard 17", "S S S S S S S S S Rs"),
        ("vegas,hit_soft=yes", "soft 19", "S S S S Ds S S S S S"),
        ("vegas,hit_soft=yes", "pair 8", "P P P P P P P P P Rp"),
        ("european", "hard 11", "Dh Dh Dh Dh Dh Dh Dh Dh H H"),
        ("european", "pair 8", "P P P P P P P P H H"),
        ("european", "pair A", "P P P P P P P P P H"),
    ],
)
def test_basic_strategy_is_the_well_known_one(rules, row, cells):
    assert basic_chart(Rules.parse(rules)).rows[row] == tuple(cells.split())


def test_a_charlies_chart_beats_the_usual_one_and_falls_short_of_the_best_play():
    rules = "vegas,max_hands=1,charlie=5"
    usual, own = (chart_odds(rules, basic_chart(text)).expected_return for text in ("vegas,max_hands=1", rules))
    assert usual < own < expected_return(rules) - 0.001
