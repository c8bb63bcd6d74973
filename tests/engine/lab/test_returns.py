import pytest

from engine import Rules
from engine.lab.returns import counter_profit


def test_a_counter_gains_from_a_spread_only_if_the_shoe_goes_on():
    rules, shuffled = Rules.parse("vegas,max_hands=2"), Rules.parse("vegas,max_hands=1,reshuffle_at=always")
    assert counter_profit(rules, 10, 10) < 0 < counter_profit(rules, 10, 100) < counter_profit(rules, 1, 100)
    assert counter_profit(shuffled, 10, 100) == pytest.approx(10 * -0.0089240, abs=1e-5)
