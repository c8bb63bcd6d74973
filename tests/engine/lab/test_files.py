from dataclasses import replace

import pytest

from engine import Move, ParseError
from engine.lab import IndexPlay, batches, simulate, strategy_chart
from engine.lab.files import parse_plays, plays_csv

PLAYS = (
    IndexPlay("insurance", "A", Move.INSURE, 3, Move.DECLINE),
    IndexPlay("hard 13", "2", Move.STAY, -1, Move.HIT),
    IndexPlay("pair T", "6", Move.SPLIT, 4, Move.STAY),
)
HEADER = "hand,upcard,move,index,below\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeffMy plays\r\n\r\n" + text.replace("\n", "\r\n").upper(),
        lambda text: text.replace(",", ";").replace("-1", "\N{MINUS SIGN}1,00").replace(";3;", ";+3.0;"),
        lambda text: "\n".join("\t".join(reversed(line.split(","))) for line in text.splitlines()),
        lambda text: text.replace("hard 13", "13").replace("pair T", "TT").replace("stay", "S").replace("split", "P"),
    ],
)
def test_a_table_of_plays_reads_back_however_it_was_saved(saved):
    assert parse_plays(saved(plays_csv(PLAYS))) == PLAYS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hand,upcard,index\n16,T,0", "No line names the columns"),
        ("hand,upcard,move,index,below,Index\n", "two columns are called index"),
        (HEADER + "hard 30,T,stay,0,hit", "Line 2: 'hard 30' is not a hand"),
        (HEADER + "16,X,stay,0,hit", "'X' is not an upcard"),
        (HEADER + "16,T,stay,0.5,hit", "index cannot be '0.5'"),
        (HEADER + "16,T,stay,1e30,hit", "index cannot be '1e30'"),
        (HEADER + "16,T,stay,0", "'' is not a move"),
        (HEADER + "16,T,stay,0,stand", "both stay"),
        (HEADER + "16,T,split,0,hit", "hard 16 cannot split"),
        (HEADER + "insurance,A,decline,3,insure", "Insurance has a row of its own"),
        (HEADER + "15-16,T,stay,0,hit\n16,K,hit,2,stay", "Line 3: line 2 already chooses"),
    ],
)
def test_a_bad_table_of_plays_is_refused(text, cause):
    with pytest.raises(ParseError, match=cause):
        parse_plays(text)


def test_plays_are_given_as_values_as_dicts_or_by_a_path(tmp_path):
    path = tmp_path / "plays.csv"
    path.write_text(plays_csv(PLAYS), "utf-16")
    tables = [PLAYS, [play.to_dict() for play in PLAYS], path, str(path), []]
    *same, without = (simulate("vegas", games=20_000, count="hi-lo", indices=table) for table in tables)
    assert same == [same[0]] * 4
    assert without == simulate("vegas", games=20_000, count="hi-lo") != same[0]


def test_an_edited_index_is_played(monkeypatch):
    monkeypatch.setattr(batches, "SMALL_RUN", 10)
    always = [replace(PLAYS[1], hand=f"hard {total}", upcard="T", index=-99) for total in range(12, 17)]
    chart = strategy_chart("simple", "stay-on-17")

    def stays_against_a_ten(view):
        return "stay" if view.upcard.value == 10 and view.seats[0].hands[0].total >= 12 else chart(view)

    edited = simulate("simple", chart, 300, count="zen", indices=always)
    assert edited == simulate("simple", stays_against_a_ten, 300, count="zen")


def test_a_chart_is_given_by_its_path(tmp_path):
    path = tmp_path / "chart.csv"
    path.write_text(strategy_chart("simple", "stay-on-13").to_csv(), "utf-8-sig")
    assert simulate("simple", path, 99) == simulate("simple", str(path), 99) == simulate("simple", "stay-on-13", 99)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "Cannot read"), (b"PK\3\4\0\0\0", "is not text"), (b"x" * 2**21, "over the limit"), (b"x", "csv: Line 1")],
    ids=["missing", "workbook", "huge", "no chart"],
)
def test_a_file_that_is_no_chart_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "chart.csv").write_bytes(content)
    with pytest.raises(ParseError, match=cause):
        simulate("simple", tmp_path / "chart.csv")
