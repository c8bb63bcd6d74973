from collections import Counter
from math import comb

import pytest

from engine import Rules
from engine.lab.biased_shoes import biased_shoes, counts_at_bets
from engine.lab.counts import HI_LO
from engine.solver import basic_chart, chart_odds, expected_return


@pytest.mark.parametrize("text", ["classic,hole_card=peek", "european,charlie=5,max_hands=1,surrender=yes"])
def test_the_shoe_with_no_bias_has_the_solvers_returns(text):
    rules = Rules.parse(f"{text},reshuffle_at=always")
    fresh = min(biased_shoes(rules, HI_LO), key=lambda shoe: abs(shoe.bias))
    assert fresh.best == pytest.approx(expected_return(rules))
    assert fresh.basic == pytest.approx(chart_odds(rules, basic_chart(rules)).expected_return)


def test_how_often_a_count_comes_is_exact():
    distribution = counts_at_bets(Rules.parse("classic,decks=1"), HI_LO)
    assert distribution.chance.sum() == pytest.approx(1)
    expected = Counter()
    for low in range(14):
        for high in range(14 - low):
            expected[(low - high) * 52 // 39] += comb(20, low) * comb(20, high) * comb(12, 13 - low - high)
    here = distribution.dealt == 13
    found = dict(
        zip(distribution.level[here], distribution.chance[here] / distribution.chance[here].sum(), strict=True)
    )
    assert found == pytest.approx({level: ways / comb(52, 13) for level, ways in expected.items()})
