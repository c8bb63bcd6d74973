from fractions import Fraction

import numpy as np
import pytest

from engine import ParseError, Rules, Shoe, act, deal
from engine.lab.counts import COUNTS, HI_LO, CardCounter, Count, read_count
from engine.solver import basic_chart
from tests.engine.examples import PLAYS
from tests.engine.pages import table

VEGAS = Rules.parse("vegas")


@pytest.mark.parametrize(
    ("running", "cards", "hits", "move"),
    [  # The cards are the player's, the hole card, the player's and the upcard. Half the shoe is dealt.
        (10, "9S TH 9D AC", 0, "insure"),  # 9 over 153 cards is 3.06.
        (9, "9S 2H 9D AC", 0, "decline"),  # 8 is 2.72: the hole card is not seen.
        (9, "TS 9H 6D TC", 0, "surrender"),
        (-7, "TS 9H 6D TC", 0, "surrender"),
        (-8, "TS 9H 6D TC", 0, "hit"),  # -9 is -3.06, which rounds down to -4.
        (0, "TS 9H 2D TC 4S", 1, "stay"),
        (-1, "TS 9H 2D TC 4S", 1, "hit"),
        (9, "8S 9H 8D TC", 0, "split"),
        (13, "TS 9H KD 6C", 0, "split"),
        (12, "TS 9H KD 6C", 0, "stay"),
        (20, "4S 9H 6D TC", 0, "double"),
        (20, "4S 9H 2D TC 4S", 1, "hit"),
    ],
)
def test_a_counter_goes_by_all_the_cards_seen(running, cards, hits, move):
    earlier = ["5S" if running > 0 else "KS"] * abs(running) + ["8S"] * (156 - abs(running))
    now = deal(VEGAS, Shoe(Shoe.stacked(earlier + cards.split()).cards, 156), [10])
    for _ in range(hits):
        now = act(now, "hit")
    assert CardCounter(basic_chart(VEGAS), HI_LO, PLAYS)(now.view()) == move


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


def test_a_count_is_read_as_books_write_it():
    assert [read_count(name).name for name in ("Hi-Opt I", "Hi-Opt II", "Omega II")] == [
        "hi-opt-1",
        "hi-opt-2",
        "omega-2",
    ]


def test_the_page_lists_the_counts():
    assert {name: tuple(map(float, tags)) for name, *tags in table("lab.md", "count")[1:]} == COUNTS
