"""Reading a user's file: its encoding, its size, and the quotes of a setting."""

import json
import os
import tracemalloc
from pathlib import Path

import pytest

from bot.casino.refusals import Refusal
from bot.cli import environment
from bot.cli.files import MEGABYTE, open_text, read_text
from tests.harness import ANN, BOB, GUILD

IMPORT = f"import file --guild {GUILD}"


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", 256 * MEGABYTE)

    return read


FAMILY = "👨\u200d👩\u200d👧\u200d👦"
ODD = ["", "é", "$^", "A=♠\n", "♠♥♦♣", "Ã©", "😀", "\x1b[0m", "# coding: cp1252 é", "中文", "\u200b", f"{FAMILY} bank"]


@pytest.mark.parametrize("text", ODD)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_and_odd_text_is_not_misread(read, text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("José,1’234 €\n", "cp1252"),
        ("José,1’234 €", "cp1252"),
        ('{"shoe": "T♠ 9♥ 6♦ 9♣"}', "utf-16-le"),
        ('{"shoe": "T♠ 9♥ 6♦ 9♣"}', "utf-16-be"),
    ],
)
def test_an_encoding_with_no_mark_is_read(read, text, encoding):
    assert read(text.encode(encoding)) == text


def test_another_code_page_keeps_its_english(read):
    assert read("# 設定、ボット\nA=1\n".encode("shift-jis")).endswith("\nA=1\n")


def test_line_ends_are_made_plain(read):
    assert read(b"a\r\nb\rc\n\x1a") == "a\nb\nc\n"


def test_a_file_that_is_not_text_is_refused(read):
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        read(b"\x81" + bytes(100))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("start", range(4))
def test_a_sample_cuts_no_character_in_two(tmp_path, monkeypatch, encoding, start):
    monkeypatch.setattr("bot.casino.moving_in.decoding._SAMPLE", 64)
    text = "x" * start + "chips 😀😀😀" * 20
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert open_text(tmp_path / "file", MEGABYTE).read() == text


def test_an_accent_past_the_sample_does_not_stop_an_import(blackjack, monkeypatch):
    monkeypatch.setattr("bot.casino.moving_in.decoding._SAMPLE", 16)
    assert "+5." in blackjack(f"{IMPORT} --dry-run", f"id,chips,name\n{ANN},5,José\n".encode("cp1252"))[1]


def many(entry):
    return "".join(entry % (ANN + number) for number in range(150_000))


MEMBER = '{"id": %d, "chips": 1, "name": "😀"}'
LARGE = {
    "a list": (lambda: "[" + many(MEMBER + ",") + "0]", "over 100 members"),
    "wrapped": (lambda: '{"users": [' + many(MEMBER + ",") + "0]}", "over 100 members"),
    "by id": (lambda: "{" + many('"%d": {"chips": 1, "name": "😀"},') + '"": 0}', "over 100 members"),
    "JSON lines": (lambda: many(MEMBER + "\n") * 2, "over 100 members"),
    "CSV": (lambda: "id,chips,name\n" + many("%d,1,😀\n") * 3, "over 100 members"),
    "tiny entries": (lambda: "[" + "1234567," * 1_000_000 + "0]", "plain values"),
    "empty entries": (lambda: "{}" * 1000, "over 500 entries"),
    "a giant entry": (lambda: '[{"log": [' + "1234567," * 1_000_000 + "0]}]", "An entry is over 1,000,000 characters"),
    "a giant text": (lambda: '{\n"log": "😀' + "x" * 12_000_000 + '"}', "Line 2 has a value of over 1,000,000"),
    "a giant row": (lambda: "id,chips\n" + "1234567," * 1_000_000, "Line 2 is in a row of over a million"),
}


@pytest.mark.parametrize(("content", "cause"), LARGE.values(), ids=list(LARGE))
def test_a_large_file_is_refused_in_little_memory(blackjack, monkeypatch, tmp_path, content, cause):
    monkeypatch.setattr("bot.cli.balances.MOST_MEMBERS", 100)
    monkeypatch.setattr("bot.cli.balances._LARGEST_IMPORT", 16 * MEGABYTE)
    monkeypatch.setattr("bot.casino.moving_in.decoding._SAMPLE", MEGABYTE)
    (tmp_path / "large").write_bytes(content().encode())
    tracemalloc.start()
    try:
        _, _, err = blackjack(f"import large --guild {GUILD}")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 55 * MEGABYTE
    assert cause in err


def test_endless_blank_lines_are_refused(blackjack, monkeypatch):
    monkeypatch.setattr("engine.text._MOST_LINES", 100)
    assert "over 100 lines" in blackjack(IMPORT, "id,chips" + "\n" * 200)[2]


GAP = "\n" * 300
ONE, OTHER = (json.dumps({"id": user, "chips": 6, "luck": float("nan")}) for user in (ANN, BOB))
LONG = {
    "a list": (f"[{ONE},{GAP}{OTHER}]", "+12."),
    "wrapped twice": (f'{{"data": {{"page": 1, "users": [{ONE},{GAP}{OTHER}]}}, "next": null}}', "+12."),
    "by id": (f'{{"{ANN}": 5,{GAP}"{BOB}": {{"cash": 3, "bank": 4}}}}', "+12."),
    "joined": (f"[{ONE}{GAP}]\ufeff[{GAP}]{{{GAP}}}{OTHER}", "+12."),
    "a duplicate key": (f'{{"{ANN}": 5,{GAP}"{ANN}": 5}}', f"Entry 2, member {ANN}: That member is there twice"),
    "an exponent": (f'{{"{ANN}": 5,{GAP}"{BOB}": "1e0"}}', "'1e0' has an exponent"),
    "two lists": (f'{{"users": [{ONE}{GAP}], "bots": [{OTHER}]}}', "several places"),
    "a server and a total": (f'{{"id": {GUILD}, "total": 2, "users": [{ONE},{GAP}{OTHER}]}}', "+12."),
    "two servers": (f'{{"{GUILD}": {{"{ANN}": 5{GAP}}}, "{10**18 + 7}": {{"{BOB}": 7{GAP}}}}}', "+5."),
    "another server, named last": (f'{{"users": [{ONE}{GAP}], "guild_id": {10**18 + 7}}}', "another server"),
    "a member with a past": (f'{{"{ANN}": {{"log": [{{"amount": 1}}{GAP}], "cash": 3}}}}', "An entry is over"),
    "no comma": (f"[{ONE}{GAP}{OTHER}]", "Line 301 is not JSON (Expecting ',' delimiter)"),
    "no colon": (f'{{"{ANN}": 5,{GAP}"{BOB}" 5}}', "Line 301 is not JSON (Expecting ':' delimiter)"),
    "no quotes": (f'{{"{ANN}": 5,{GAP}{BOB}: 5}}', "Line 301 is not JSON (Expecting property name"),
    "cut": (f"[{ONE},{GAP}{OTHER}", "Line 301 is not JSON"),
}


@pytest.mark.parametrize(("content", "said"), LONG.values(), ids=list(LONG))
def test_json_longer_than_the_window_reads_the_same(blackjack, monkeypatch, content, said):
    monkeypatch.setattr("bot.casino.moving_in.long_json.LONGEST", 100)
    _, out, err = blackjack(f"{IMPORT} --dry-run", content)
    assert said in out + err


QUOTED = {
    '"chips.db"': "chips.db",
    "'my chips.db'": "my chips.db",
    '"a #1.db"  # ours': "a #1.db",
    '" vegas "': "vegas",
    '"Ann\'s.db"': "Ann's.db",
    '""': None,
    r'"C:\new\table.db"': r"C:\new\table.db",
    r"'C:\new\table.db'": r"C:\new\table.db",
    r"C:\new\table.db": r"C:\new\table.db",
    r'"C:\\new\\table.db"': r"C:\new\table.db",
    r'"\\nas\bots\a.db"': r"\\nas\bots\a.db",
    '"C:\\bots\\"': "C:\\bots\\",
}


@pytest.mark.parametrize(("written", "meant"), QUOTED.items())
@pytest.mark.parametrize("is_saved", [True, False])
def test_every_setting_reads_alike_from_the_file_and_the_environment(blackjack, monkeypatch, written, meant, is_saved):
    if is_saved:
        Path(".env").write_text("".join(f"{name}={written}\n" for name in environment.NAMES))
    else:
        for name in environment.NAMES:
            monkeypatch.setenv(name, written)
    environment.load()
    assert {os.environ.get(name) for name in environment.NAMES} == {meant}


def test_a_quoted_path_in_the_environment_reaches_a_command(blackjack, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DB", '"chips.db"')
    blackjack(IMPORT, f"id,chips\n{ANN},5\n")
    assert Path("chips.db").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows makes up a home folder for any name.")
@pytest.mark.parametrize(
    "command", ["run --db", "health --db", "audit --db", "backup", "restore", "export --guild 1 --db", "doctor --db"]
)
def test_a_home_folder_that_nobody_has_is_explained(blackjack, command):
    status, out, err = blackjack(f"{command} ~no-such-user/chips.db")
    assert status == 1
    assert "The ~ of ~no-such-user/chips.db names no home folder" in out + err


def test_a_home_folder_in_a_setting_is_found(blackjack, monkeypatch, tmp_path):
    (home := tmp_path / "home").mkdir()
    for name, value in {"HOME": str(home), "USERPROFILE": str(home), "BLACKJACK_DB": "~/chips.db"}.items():
        monkeypatch.setenv(name, value)
    blackjack(IMPORT, f"id,chips\n{ANN},5\n")
    assert (home / "chips.db").exists()
