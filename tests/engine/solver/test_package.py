"""The solver as someone calls it from a notebook."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from engine import BlackjackError, Hand, Rules, Shoe, deal
from engine.solver import (
    Chart,
    basic_chart,
    chart_odds,
    dealer_outcomes,
    expected_return,
    hand_values,
    insurance_value,
    move_values,
)

ROUND = deal("vegas", Shoe.stacked("TS 9H 6D TC"), [10])
CALLS = {
    basic_chart: (),
    chart_odds: (basic_chart("classic"),),
    dealer_outcomes: (),
    expected_return: (),
    hand_values: ("T 6", "T"),
    insurance_value: (),
}


def test_threads_get_the_answers_that_one_would():
    # The payout is part of the cache's key but of no value here, so each side does its own work.
    def values(pays, hand):
        return hand_values(Rules.parse(f"vegas,decks=3,dealer_stays=19,blackjack_pays={pays}"), hand, "7")

    hands = [f"{first} {second}" for first in "23456789" for second in "2468"]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(values, ["3:2"] * len(hands), hands)) == [values("6:5", hand) for hand in hands]


def test_the_solver_and_a_small_run_leave_the_extra_alone():
    code = (
        "import sys, engine, engine.lab; engine.lab.simulate(engine.Rules());"
        "sys.exit('numba' in sys.modules or 'matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("function", CALLS)
def test_rules_are_a_rule_set_or_its_text(function):
    assert function("Vegas", *CALLS[function]) == function(Rules.parse("vegas"), *CALLS[function])
    for wrong in ("vegsa", None, 6, {"decks": 6}, ["vegas"]):
        with pytest.raises(BlackjackError, match="is not a rule set"):
            function(wrong, *CALLS[function])


def test_what_is_plainly_meant_is_taken():
    values = hand_values("vegas", "T 6", "T")
    assert hand_values("vegas", [10, np.int64(6)], 10) == values
    assert hand_values("vegas", Hand.parse("KS 6D"), ROUND.upcard) == values
    assert move_values(ROUND, np.int64(0)) == values
    assert expected_return("vegas", ROUND.view().seen) == expected_return("vegas", "6 T T")
    assert hand_values("vegas", np.array([1, 7]), 1) == hand_values("vegas", "A 7", "A")
    assert hand_values("vegas", (card.value for card in ROUND.seats[0].hands[0].cards), "T") == values


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (move_values, ("T 6",), "use hand_values"),
        (move_values, (ROUND, "0"), "no seat"),
        (move_values, (ROUND, 0.5), "no seat"),
        (hand_values, ("vegas", 16, 10), "'16' is not a card"),
        (hand_values, ("vegas", "T 6", None), "'None' is not a card"),
        (Chart.parse, (Path("chart.csv"),), "what the file holds"),
        (basic_chart("classic"), (ROUND,), "from a view, not a Round"),
        (chart_odds, ("vegas", "basic"), "is not a chart"),
        (chart_odds, ("vegas", lambda view: "hit"), "is not a chart"),
        (expected_return, ("vegas", {"5": 4}), "is not a card"),
        (expected_return, ("simple", "5 " * 5), "5 5s"),
        (expected_return, ("simple", "4 5 6 7 8 9 T J Q K " * 4), "may not finish"),
        (insurance_value, ("vegas,decks=1", "2 3 4 5 6 7 8 9 T J Q K " * 4 + "A A A"), "may not finish"),
    ],
)
def test_any_other_mistake_is_named(function, arguments, cause):
    with pytest.raises(BlackjackError, match=cause):
        function(*arguments)
