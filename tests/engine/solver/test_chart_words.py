import pytest

from engine.solver.chart_words import read_hands, read_move


@pytest.mark.parametrize(
    ("labels", "rows"),
    [
        ("5-7|5 to 7|hard 5\u20137|H5-H7", "hard 5|hard 6|hard 7"),
        ("19+|19 or more|>=19|Hard 19 and up", "hard 19|hard 20|hard 21"),
        ("5 or less|<=5|5-", "hard 4|hard 5"),
        ("A9+|A,9-A,10|soft 20-21", "soft 20|soft 21"),
        ("A2-A3|A-2 to A-3", "soft 13|soft 14"),
        ("1010|TT|10-10|K,Q|tens|P10,10", "pair T"),
        ("AA|1111|Aces|Ace-Ace|P11", "pair A"),
        ("11|11.0", "hard 11"),
        ("1|23|10,6|10-6|hard 22|soft 7|pair 16|A|hard A7|88+", ""),
    ],
)
def test_a_label_stands_for_its_rows(labels, rows):
    for label in labels.split("|"):
        assert "|".join(read_hands(label, None)) == rows, label


@pytest.mark.parametrize("text", ["X", "B", "0", "1", "H/S", "D/R", "hit or miss", "D/H/S"])
def test_a_move_that_only_its_legend_explains_is_not_guessed(text):
    assert read_move(text) is None
