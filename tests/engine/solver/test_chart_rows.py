import pytest

from engine import Hand, Move, ParseError, Rules
from engine.solver import Chart
from engine.solver.values import UPCARDS

VEGAS = Rules.parse("vegas")
HEADER = "hand,2,3,4,5,6,7,8,9,T,A\n"


def chart_of(*rows, rules=None):
    """From rows like `16 S H`, whose last move goes on to the ace."""
    lines = [[*cells, *cells[-1:] * (11 - len(cells))] for cells in map(str.split, rows)]
    return Chart.parse(HEADER + "\n".join(map(",".join, lines)), rules)


def first_move(chart, cards, upcard=2):
    return chart.move(Hand.parse(cards), upcard, (Move.HIT, Move.STAY, Move.DOUBLE))


def test_the_obvious_rows_may_be_left_out():
    pairs = [f"{card}{card} P" for card in "2346789A"]
    chart = chart_of("9-11 D", "12-16 S H", "A2-A6 D H", "A7 Ds H", *pairs)
    chart.check(VEGAS)
    chart.check("simple")
    for upcard in UPCARDS:
        assert [first_move(chart, cards, upcard) for cards in ("2S 2H", "5S 3H")] == ["hit"] * 2
        assert [first_move(chart, cards, upcard) for cards in ("TS 7H", "TS TH", "AS 8H")] == ["stay"] * 3
    assert (first_move(chart, "AS AH"), first_move(chart, "AS AH", 3)) == ("double", "hit")
    assert chart.move(Hand.parse("5S 5H"), 2, (Move.HIT, Move.DOUBLE, Move.SPLIT)) == "double"


def test_the_lowest_and_highest_rows_stand_for_those_beyond():
    chart = chart_of("13 H", "14 S")
    assert [first_move(chart, cards) for cards in ("5S 6H", "TS 3H", "TS 5H")] == ["hit", "hit", "stay"]


@pytest.mark.parametrize(
    ("rows", "missing"),
    [
        (["4-6 H", "8-16 H", "17 S"], "hard 7"),
        (["11 D", "12+ S"], "hard 2"),
        (["12+ S"], "hard 2"),
        (["4-12 H", "13 S H"], "hard 14"),
        (["4-17 H"], "hard 18"),
    ],
)
def test_a_hole_or_a_chart_cut_short_is_refused(rows, missing):
    with pytest.raises(ParseError, match=f"no row for {missing}"):
        chart_of(*rows).check("simple")
