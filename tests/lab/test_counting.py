"""Counts, index plays and the counting study, against published figures and first principles."""

from collections import Counter
from fractions import Fraction
from math import comb

import numpy as np
import pytest

from engine import Move, ParseError, Rules
from engine.lab.biased_shoes import biased_shoes, counts_at_bets
from engine.lab.counting_study import correlation, study_counting
from engine.lab.counts import COUNTS, HI_LO, Count, read_count
from engine.lab.indices import index_plays
from engine.lab.returns import counter_profit
from engine.solver import basic_chart, chart_odds, expected_return
from tests.engine.pages import table

# Points of return for one card out of six decks, from bjstrat.net.
EFFECTS = (-0.094, 0.069, 0.082, 0.110, 0.141, 0.079, 0.041, -0.008, -0.040, -0.091)


@pytest.fixture(scope="module")
def study():
    return study_counting("vegas,max_hands=2", "hi-lo")


def indices(plays):
    return {(play.hand, play.upcard, play.move): (play.index, play.below) for play in plays}


@pytest.mark.parametrize(
    "given",
    [
        "halves",
        " Halves ",
        "-1,.5,1,1,1.5,1,.5,0,-.5,-1",
        "[\N{MINUS SIGN}1, +0.5, +1, +1, +1.5, +1, +0.5, 0, -0.5, -1]",
        "-1 0.5 1 1 1.5 1 0.5 0 -0.5 -1.0",
        np.array(COUNTS["halves"]),
        {2: 0.5, 3: 1, 4: 1, 5: 1.5, 6: 1, 7: 0.5, 8: 0, 9: -0.5, "T": -1, "A": -1},
        [Fraction(tag) for tag in COUNTS["halves"]],
    ],
)
def test_a_count_is_read_by_its_name_or_its_tags(given):
    assert read_count(given) == Count("halves", (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1))


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ("red 7", "not a count. Choose hi-lo"),
        ("", "not a count"),
        (None, "not a count"),
        (dict.fromkeys(range(10), 1), "not a count"),
        ("-1,1,1,1,1,1,0,0,0,-1,-1,-1,-1", "ten tags, not 13"),
        ("-1,1,1,1,1.25,1,0,0,0,-1", "tag of 5 cannot be '1.25'"),
        ("-1,1,1,1,1,1,0,0,0,-6", "tag of T cannot be '-6'"),
        ("-1,1,1,x,1,1,0,0,0,-1", "tag of 4 cannot be 'x'"),
        ([float("nan")] + [1] * 9, "tag of A cannot be 'nan'"),
        ("1,1,1,1,1,0,0,0,-1,-1", "hi-lo with the ace last"),
        ([1, 1, 1, 1, 1, 1, 0, 0, -1, -1], "ko with the ace last"),
        ([0] * 10, "all alike"),
    ],
)
def test_a_bad_count_is_refused(given, told):
    with pytest.raises(ParseError, match=told):
        read_count(given)


def test_a_count_is_read_as_books_and_the_study_write_it(study):
    assert [read_count(name).name for name in ("Hi-Opt I", "Hi-Opt II", "Omega II")] == [
        "hi-opt-1",
        "hi-opt-2",
        "omega-2",
    ]
    assert read_count(study.tags) == HI_LO


def test_the_effects_of_removal_are_the_published_ones(study):
    assert list(study.effects) == list("A23456789T")
    assert [100 * effect for effect in study.effects.values()] == pytest.approx(EFFECTS, abs=0.004)


def test_the_betting_correlations_are_the_published_ones(study):
    """From blackjackapprenticeship.com."""
    assert study.betting_correlation == pytest.approx(0.97, abs=0.02)
    for name, published in (("hi-opt-1", 0.88), ("hi-opt-2", 0.91)):
        found = correlation(np.array(COUNTS[name]), np.array([*study.effects.values()]))
        assert found == pytest.approx(published, abs=0.02)


@pytest.mark.parametrize(
    ("hand", "upcard", "move", "index", "below"),
    [
        ("insurance", "A", Move.INSURE, 3, Move.DECLINE),
        ("hard 16", "T", Move.STAY, 0, Move.HIT),
        ("hard 12", "2", Move.STAY, 3, Move.HIT),
        ("hard 12", "4", Move.STAY, 0, Move.HIT),
        ("hard 16", "9", Move.STAY, 5, Move.HIT),
        ("hard 10", "T", Move.DOUBLE, 4, Move.HIT),
        ("hard 9", "7", Move.DOUBLE, 3, Move.HIT),
        ("pair T", "6", Move.SPLIT, 4, Move.STAY),
    ],
)
def test_hi_lo_has_its_published_indices(hand, upcard, move, index, below):
    """possibly-wrong/blackjack's indices folder has two such lists."""
    found = indices(index_plays("vegas,surrender=no", "hi-lo"))[hand, upcard, move]
    assert found == (pytest.approx(index, abs=1), below)


def test_plays_come_by_their_worth_and_a_cell_can_have_two(study):
    worths = [play.worth for play in study.indices]
    assert worths == sorted(worths, reverse=True)
    assert {("insurance", "A"), ("hard 16", "T")} < {(play.hand, play.upcard) for play in study.indices[:3]}
    found = indices(study.indices)
    assert found["hard 15", "T", Move.SURRENDER][0] < found["hard 15", "T", Move.STAY][0]
    assert not [play for play in study.indices if (play.move, play.below) == (Move.HIT, Move.STAY)]


def test_the_plays_worths_add_up_to_the_best_plays_gain(study):
    gain = sum(level.frequency * (level.expected_return - level.basic) for level in study.levels)
    assert 0.75 * gain < sum(play.worth for play in study.indices) < gain


def test_a_count_of_tens_is_perfect_for_insurance():
    """This one starts two decks at -4, and stands at 4 when exactly a third of the unseen cards are tens."""
    tens = study_counting("classic,decks=2,insurance=yes,reshuffle_at=52", [1] * 9 + [-2])
    assert (tens.is_balanced, tens.start, tens.insurance_correlation) == (False, -4, pytest.approx(1))
    assert indices(tens.indices)["insurance", "A", Move.INSURE][0] in (4, 5)


def test_playing_efficiency_is_near_hi_los_well_known_half(study):
    assert study.playing_efficiency == pytest.approx(0.5, abs=0.1)


def test_the_page_lists_the_counts():
    assert {name: tuple(map(float, tags)) for name, *tags in table("counting.md", "count")[1:]} == COUNTS


@pytest.mark.parametrize("text", ["classic,hole_card=peek", "european,charlie=5,max_hands=1,surrender=yes"])
def test_the_shoe_with_no_lean_has_the_solvers_returns(text):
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


def test_the_return_rises_half_a_point_with_each_true_count(study):
    basic = {level.count: level.basic for level in study.levels}
    assert (basic[3] - basic[-3]) / 6 == pytest.approx(0.005, abs=0.001)
    assert basic[0] < 0 < basic[1]


def test_a_counter_gains_from_a_spread_only_if_the_shoe_goes_on():
    rules, shuffled = Rules.parse("vegas,max_hands=2"), Rules.parse("vegas,max_hands=1,reshuffle_at=always")
    assert counter_profit(rules, 10, 10) < 0 < counter_profit(rules, 10, 100) < counter_profit(rules, 1, 100)
    assert counter_profit(shuffled, 10, 100) == pytest.approx(10 * -0.0089240, abs=1e-5)
