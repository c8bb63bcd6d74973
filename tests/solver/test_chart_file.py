"""Charts as others publish them. Each test spells one known chart in another way."""

import random
import re

import pytest

from engine import Hand, Move, ParseError
from engine.solver import Chart
from engine.solver.chart import COLUMNS
from engine.solver.chart_words import read_hands, read_move
from engine.solver.values import UPCARDS
from tests.solver.test_chart import VEGAS, random_chart

CHART = random_chart(VEGAS, random.Random(16))
"""No two rows are alike, so a cell that lands in the wrong place shows."""
ROWS = [(*name.split(), cells) for name, cells in CHART.rows.items()]
HEADER = "hand,2,3,4,5,6,7,8,9,T,A\n"
WORDS = {"H": "Hit", "S": "Stand", "P": "Split", "D": "Double down", "R": "Surrender"}
CARDS = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Ace"]


def number(card):
    return {"T": "10", "A": "11"}.get(card, card)


def as_cards(kind, size, between=""):
    if kind == "soft":
        return "soft 12" if size == "12" else f"A{between}{int(size) - 11}"
    return size if kind == "hard" else f"{size}{between}{size}"


LABELS = [
    as_cards,
    lambda kind, size: as_cards(kind, size, "-"),
    lambda kind, size: as_cards(kind, size, ","),
    lambda kind, size: '"' + as_cards(kind, size, ", ") + '"',
    lambda kind, size: as_cards(kind, number(size)),
    lambda kind, size: kind[0].upper() + size,
    lambda kind, size: f"Pair of {size}s" if kind == "pair" else size + kind[0],
]
MOVES = [
    str,
    lambda code: " or ".join(WORDS[letter] for letter in code.upper()),
    lambda code: "/".join(reversed(code.upper())),
    lambda code: {"P": "SP", "S": "ST"}.get(code, code.upper()),
]
UPCARD_NAMES = [COLUMNS, CARDS, [*map(number, COLUMNS)], [*COLUMNS[:-1], "1"], [f"vs {card}" for card in COLUMNS]]


def grid(label, move, upcards):
    return [["", *upcards], *([label(kind, size), *map(move, cells)] for kind, size, cells in ROWS)]


def with_court_cards(label, move, upcards):
    header, *rows = grid(label, move, upcards)
    return [[*header, "J", "Queen", "K"], *([*row, *[row[9]] * 3] for row in rows)]


def with_an_empty_column(label, move, upcards):
    return [[first, "", *rest] for first, *rest in grid(as_cards, move, upcards)]


def headed_sections(label, move, upcards):
    lines = []
    for section in ("pair", "soft", "hard"):
        lines.append([section.title(), *upcards])
        lines += [[number(size), *map(move, cells)] for kind, size, cells in ROWS if kind == section]
    return [*lines, ["H", "Hit"], ["P = Split"]]


def titled_sections(label, move, upcards):
    lines = []
    for section, title in {"soft": "SOFT TOTALS", "pair": "Pair splitting", "hard": "Hard hands (no ace)"}.items():
        lines += [[title], ["", "Dealer's upcard"], ["Player", *upcards]]
        lines += [[size, *map(move, cells)] for kind, size, cells in ROWS if kind == section]
    return lines


def kind_column(label, move, upcards):
    return [["Type", "Total", *upcards], *([kind, size, *map(move, cells)] for kind, size, cells in ROWS)]


def each_cell(move, upcards):
    return [
        (kind, size, upcard, move(code))
        for kind, size, cells in ROWS
        for upcard, code in zip(upcards, cells, strict=True)
    ]


def line_a_cell(label, move, upcards):
    lines = [[label(kind, size), *rest] for kind, size, *rest in each_cell(move, upcards)]
    return [["player_hand", "dealer_card", "action"], *lines]


def line_a_cell_with_kinds(label, move, upcards):
    lines = [[upcard, kind, size, "-0.1", code] for kind, size, upcard, code in each_cell(move, upcards)]
    return [["DealerUpcard", "HandType", "PlayerTotal", "EV_Play", "BestMove"], *lines]


def line_a_cell_with_flags(label, move, upcards):
    lines = [[size, str(kind == "soft"), str(kind == "pair"), *rest] for kind, size, *rest in each_cell(move, upcards)]
    return [["total", "usable ace", "is_pair", "upcard", "move"], *lines]


@pytest.mark.parametrize(
    "layout",
    [
        grid,
        with_court_cards,
        with_an_empty_column,
        headed_sections,
        titled_sections,
        kind_column,
        line_a_cell,
        line_a_cell_with_kinds,
        line_a_cell_with_flags,
    ],
)
def test_any_mixture_of_spellings_reads_as_the_same_chart(layout):
    rng = random.Random(layout.__name__)
    for label in LABELS if layout in (grid, line_a_cell) else rng.sample(LABELS, 2):
        lines, delimiter = layout(label, rng.choice(MOVES), rng.choice(UPCARD_NAMES)), rng.choice(",,;\t")
        assert Chart.parse("\n".join(map(delimiter.join, lines))) == CHART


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


@pytest.mark.parametrize(("allowed", "row"), [("yes", "P Dh P P P P P S"), ("no", "P Dh S H Dh S H S")])
def test_a_split_may_depend_on_doubling_after_it(allowed, row):
    chart = chart_of("66 Y N Y/N Ph Pd Ps H/P N", "12 H D S", rules=f"vegas,double_after_split={allowed}")
    assert chart.rows["pair 6"][:8] == tuple(row.split())


def test_a_table_of_surrenders_keeps_the_second_choice():
    text = chart_of("16 S H").to_csv() + "Late surrender\n16,SUR,,,,,,,Y,R,N"
    assert " ".join(Chart.parse(text).rows["hard 16"]) == "Rs H H H H H H Rh Rh H"


def test_a_bare_double_hits_and_says_so_where_most_would_stay():
    with pytest.warns(UserWarning, match="Line 3: soft 18 against 3 is 'Double', so it hits"):
        chart = chart_of("A6 Double", "A7 S Double")
    assert chart.rows["soft 18"][1] == "Dh"


HITS = ",H" * 10


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no rows below"),
        (f"16{HITS}", "Line 1: '16,H,H,H,H,H,H,H,H,H,H' does not name the upcards"),
        (f"Mine\n{HEADER.replace('7,', '')}", "Line 2: the header has no column for the upcard 7"),
        (HEADER.strip() + "," + HEADER, "has an upcard twice"),
        (f"0,1,2,3,4,5,6,7,8,9,10\n16{HITS}", "numbers its columns from 0"),
        (f"{HEADER.strip()},K\n16{HITS},S", "hard 16 against T is given twice: 'H' in line 2, column 10, and 'S'"),
        (f"{HEADER}16{HITS}\n16{',S' * 10}", "Line 3: hard 16 against 2 is given twice"),
        (f"{HEADER}16,H,X{HITS[4:]}", "Line 2: hard 16 against 3 cannot be 'X', in column 3"),
        (f"{HEADER}16,Y{HITS[2:]}", "hard 16 against 2 cannot be 'Y'"),
        (f"{HEADER}22,Ph{HITS[2:]}", "Line 2: pair 2 against 2 depends on double_after_split"),
        (f"{HEADER}88{',N' * 10}", "no row for hard 16, by which pair 8 plays"),
        (f"{HEADER}Soft\n7{HITS}", "Line 3: '7' is not a row of a chart under Soft, in column 1"),
        ("hand,dealer,move\n16,2,S", "no move for hard 16 against 3, 4"),
        ("hand,dealer,move\n16,12,S", "Line 2: '12' is not an upcard, in column 2"),
        ("hand,dealer,move,action\n16,2,S,H", "the move could be in 'move' or 'action'"),
        ("hand,soft,dealer,move\n16,maybe,2,S", "Line 2: column 2 cannot be 'maybe'"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_place(text, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        Chart.parse(text)


CSV = CHART.to_csv()
SIXTEEN = f"{HEADER}hard 16,S,S,S,S,S,H,H,H,S,H\n"


@pytest.mark.parametrize("label", ["Surrender 16", "Late surrender: hard 16", "16 (surrender)"])
@pytest.mark.parametrize("comes_first", [True, False])
def test_a_row_of_surrenders_amends_its_hand(label, comes_first):
    row = f"{label},,,,,,,,R,R,R\n"
    text = SIXTEEN.replace(HEADER, HEADER + row) if comes_first else SIXTEEN + row
    assert " ".join(Chart.parse(text).rows["hard 16"]) == "S S S S S H H Rh Rs Rh"


@pytest.mark.parametrize("text", [CSV.replace(",", " "), CSV.replace(",", "   ").replace("hand", "#"), str(CHART)])
def test_columns_may_be_parted_by_spaces(text):
    assert Chart.parse(text) == CHART


@pytest.mark.parametrize(("heading", "note"), [("vs 6", "0.12"), ("Notes", "always split aces"), ("", ",H,Hit")])
def test_a_column_of_notes_is_passed_over(heading, note):
    assert Chart.parse(CSV.replace("\n", f",{note}\n").replace(note, heading, 1)) == CHART


@pytest.mark.parametrize(
    "note",
    [
        "Dealer stands on soft 17; double after split",
        "H,Hit,S,Stand",
        "H = Hit; S = Stand",
        "D = Double or hit",
        "Y/N,Split if DAS is offered",
    ],
)
def test_a_note_that_changes_no_move_is_passed_over(note):
    assert Chart.parse(f"{note}\n{CSV}{note}\n") == CHART


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{SIXTEEN}Give up 16,,,,,,,,R,R,R", "Line 3: 'Give up 16,R,R,R' may say how to play"),
        (f"{SIXTEEN}Give up 16,,,,,,,,,X,", "Line 3: 'Give up 16,X' may say how to play"),
        (f"{SIXTEEN}Insurance,,,,,,,,,,Y", "Line 3: 'Insurance,Y' may say"),
        (f"{SIXTEEN},,,,,,,,,R,", "Line 3: 'R' may say"),
        (f"{SIXTEEN}Surrender,9,T,A\n16,R,R,R", "Line 3: 'Surrender,9,T,A' may say"),
        (f"{SIXTEEN}Surrender\n16,R,R,R", "Line 4: the row has fewer cells than upcards"),
        (f"{SIXTEEN.replace(',', ' ')}Surrender 16      R R R", "Line 3: 'Surrender,16,R,R,R' may say"),
        (f"{SIXTEEN}Surrender 16 against a ten", "Line 3: 'surrender 16 against a ten' may say"),
        (f"{SIXTEEN}Always split aces and eights", "Line 3: 'always split aces and eights' may say"),
        (f"pair 8{',P' * 10}\n{SIXTEEN}", "Line 1: 'pair 8 p p p"),
        (f"{SIXTEEN}pair 8{';P' * 10}", "Line 3: 'pair 8;p;p;p"),
        (f'{SIXTEEN}"Pairs\npair 8{",P" * 10}', "'pair 8,p,p,p"),
        (f'{SIXTEEN.strip()},"hard\npair 8{",P" * 10}', "'pair 8,p,p,p"),
        (f"{HEADER}16,S{HITS}", "Line 2: 'H' may say"),
        ("hand,dealer,move,else\nhard 11,2,Double,Stand", "Line 2: 'Stand' may say"),
        (f"{HEADER.strip()},Surrender\n16{HITS},9 10 A", "Line 1: a column for surrender is not read"),
        (f"{SIXTEEN}S = Split", "Line 3: the legend has 'S' for 'Split'"),
        (f"D,Double or stand\n{SIXTEEN}", "Line 1: the legend has 'D' for 'Double or stand'"),
        (f"{SIXTEEN}D: Double if allowed, otherwise stand", "Line 3: the legend has 'D' for"),
        (f"{HEADER}16,S*{HITS[2:]}", "hard 16 against 2 cannot be 'S*'"),
        (f"{HEADER.strip()},K\n16{HITS},X", "hard 16 against T cannot be 'X'"),
    ],
)
def test_what_could_change_a_move_is_never_passed_over(text, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        Chart.parse(text)
