"""Charts as others publish them. Most tests spell one known chart in another way."""

import random
import re

import pytest

from engine import BlackjackError, ParseError, Rules
from engine.solver import Chart, basic_chart
from engine.solver.chart import COLUMNS
from tests.engine.examples import random_chart

VEGAS = Rules.parse("vegas")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t").upper(),
        lambda text: text.lower().replace(",t,", ",10,").replace("pair t", "Pair  10").replace("dh", "d"),
        lambda text: "sep=,\nMy chart,,\n,,\n" + text.replace("\n", ",,\n") + ",,,\n\n",
        lambda text: "".join(f',"{line.replace(",", chr(34) + ", " + chr(34))}"\n' for line in text.splitlines()),
        lambda text: "\n".join(text.splitlines()[:1] + sorted(text.splitlines()[1:])),
        lambda text: "\n".join(",".join(reversed(line.split(","))) for line in text.splitlines()),
    ],
)
def test_a_chart_reads_back_however_it_was_saved(saved):
    chart = basic_chart(VEGAS)
    assert Chart.parse(saved(chart.to_csv())) == chart


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("hard 13,S", "hard 13,", "Line 11: hard 13 against 2 is empty"),
        ("hard 13,S", "hard 13,P", "hard 13 against 2 cannot be 'P'"),
        ("hard 13,S,", "hard 13,", "hard 13 against A is empty"),
        ("hard 13", "hard 12", "hard 12 against 2 is given twice"),
        ("hard 13", "hard 31", "'hard 31' is not a row"),
        ("hard 13,S,S,S,S,S,H,H,H,H,H", "", "no row for hard 13"),
        ("pair 8,P,P,P,P,P,P,P,P,P,P", "", "no row for pair 8"),
        (",T,A", ",T", "Line 1: the header has no column for the upcard A"),
    ],
)
def test_a_chart_with_a_hole_is_refused(old, new, cause):
    with pytest.raises(BlackjackError, match=cause):
        Chart.parse(basic_chart(VEGAS).to_csv().replace(old, new)).check(VEGAS)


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


def chart_of(*rows, rules=None):
    """From rows like `16 S H`, whose last move goes on to the ace."""
    lines = [[*cells, *cells[-1:] * (11 - len(cells))] for cells in map(str.split, rows)]
    return Chart.parse(HEADER + "\n".join(map(",".join, lines)), rules)


@pytest.mark.parametrize(("allowed", "row"), [("yes", "P Dh P P P P P S"), ("no", "P Dh S H Dh S H S")])
def test_a_split_may_depend_on_doubling_after_it(allowed, row):
    chart = chart_of("66 Y N Y/N Ph Pd Ps H/P N", "12 H D S", rules=f"vegas,double_after_split={allowed}")
    assert chart.rows["pair 6"][:8] == tuple(row.split())


def test_a_table_of_surrenders_keeps_the_second_choice():
    text = chart_of("16 S H").to_csv() + "Late surrender\n16,SUR,,,,,,,Y,R,N"
    assert " ".join(Chart.parse(text).rows["hard 16"]) == "Rs H H H H H H Rh Rh H"


def test_a_bare_double_hits_and_says_so_where_most_would_stay():
    with pytest.warns(UserWarning, match="Line 3: soft 18 against 3 is 'Double', so it hits"):
        chart = chart_of("A6 Double", "A7 S Double", "A8 S Ds")
    assert chart.rows["soft 18"][1] == "Dh"


def test_in_a_chart_without_ds_a_double_on_soft_18_stays():
    chart = chart_of("A6 D", "A7 S D", "A8 S D")
    assert [chart.rows[f"soft {total}"][1] for total in (17, 18, 19)] == ["Dh", "Ds", "Ds"]


def test_a_legend_may_say_that_a_double_on_soft_18_hits():
    with pytest.warns(UserWarning, match="so it hits"):
        chart = Chart.parse(f"{HEADER}A7{',D' * 10}\nD = Double if allowed, otherwise hit")
    assert chart.rows["soft 18"][1] == "Dh"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("row", "name", "code"),
    [
        ("16 S R", "hard 16", "Rh"),
        ("17 S R", "hard 17", "Rs"),
        ("17 Rs Surrender", "hard 17", "Rs"),
        ("18+ S SU", "hard 21", "Rs"),
        ("88 P R", "pair 8", "Rp"),
        ("88 Y R", "pair 8", "Rp"),
        ("77 P R", "pair 7", "Rh"),
        ("88 S R", "pair 8", "Rh"),
    ],
)
def test_a_bare_surrender_falls_back_on_the_usual_play_of_its_hand(row, name, code):
    assert chart_of(row).rows[name][-1] == code


@pytest.mark.parametrize("preset", ["vegas,hit_soft=yes", "downtown,surrender=yes"])
def test_basic_strategy_with_bare_surrenders_on_17_and_eights_reads_back(preset):
    text = basic_chart(preset).to_csv()
    bare = re.sub(r"(?m)^(hard 17|pair 8),.*", lambda row: re.sub("R[sp]", "R", row[0]), text)
    assert bare != text
    assert Chart.parse(bare) == basic_chart(preset)


def test_a_legend_may_say_that_a_surrender_on_17_hits():
    with pytest.warns(UserWarning, match="so it hits"):
        chart = Chart.parse(f"{HEADER}17{',S' * 9},R\nR = Surrender if allowed, otherwise hit")
    assert chart.rows["hard 17"][-1] == "Rh"


def test_a_table_of_surrenders_may_mark_17():
    text = chart_of("17 S").to_csv() + "Late surrender\n17,,,,,,,,,,R"
    assert Chart.parse(text).rows["hard 17"][-1] == "Rs"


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
        "Hit,Stand,Double,Split",
        "Never take insurance",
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
        (f"{SIXTEEN}Give up 16,,,,,,,,,R,,late,only", "Line 3: 'Give up 16,R,late,only' may say"),
        ("hand,dealer,move,surrender\n16,T,H,true", "Line 1: a column for surrender is not read"),
        (f"{SIXTEEN}Always take insurance", "Line 3: a chart never insures"),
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
