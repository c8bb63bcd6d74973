"""`import` and `export`."""

import asyncio
import io
import json
import re
import sys
import tracemalloc
from pathlib import Path

import pytest

from bot.casino.decoding import MEGABYTE
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat.download import Downloads
from tests.harness import ANN, BOB, CAT, GUILD, Floor, sql

IMPORT, EXPORT = f"import file --guild {GUILD}", f"export --guild {GUILD}"
CLEAN = f"user_id,chips\n{ANN},1234\n{BOB},0\n"
EXPORTED = f"user_id,chips,staked\n{ANN},1234,0\n{BOB},0,0\n"
SAVED = {
    "clean": CLEAN,
    "a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 and tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a title, blank rows and semicolons": f"Our bank;\n;\nUser ID;BALANCE\n\n{ANN};1,234\n{BOB}; 0 \n;\n",
    "quotes, and a rank called id": f'id,name,Discord ID,coins\n1,"=A, n",{ANN},"1,234"\n2,Bob,<@{BOB}>,0.0',
    "UnbelievaBoat": f"rank,user_id,cash,bank,total\n1,{ANN},234,1000,1234\n2,{BOB},-5,5,0\n",
    "cash and bank": f"user,wallet,bank\n{ANN},1244,-10\n{BOB},0,\n",
    "a JSON list": json.dumps([{"userId": ANN, "Balance": 1234}, {"userId": str(BOB), "Balance": "0"}]),
    "JSON pages": json.dumps({"page": 1, "users": [{"user_id": ANN, "total": 1234.0}, {"user_id": BOB, "total": 0}]}),
    "JSON by id": json.dumps({ANN: {"wallet": 1000, "bank": 234}, BOB: 0}, indent=2),
    "JSON lines": f'{{"id": {ANN}, "chips": 1234}}\n{{"id": {BOB}, "chips": 0}}\n',
}
REFUSED = {
    "a ruined id": (CLEAN + "1.23457E+17,5", "Line 4: A spreadsheet has ruined"),
    "rounded ids": ("id,chips\n" + "".join(f"81234567890123{n}000,5\n" for n in (1, 2, 3)), "were rounded"),
    "a duplicate": (CLEAN + f"\n{ANN},5", "Line 5.* twice"),
    "an ambiguous number": (CLEAN.replace("1234", "1.234"), "Line 2.* ambiguous"),
    "a comma outside quotes": (CLEAN.replace("1234", "1,234"), "Line 2.* has more cells"),
    "a debt": (CLEAN.replace("1234", "-3"), "Line 2.* negative"),
    "too many chips": (CLEAN.replace("1234", "9" * 20), "Line 2.* ceiling"),
    "no chips": (CLEAN.replace("1234", ""), "Line 2.* not a number"),
    "a name": (CLEAN + "Cat,5", "Line 4: 'Cat' is not a Discord id"),
    "no header": (f"{ANN},5", "no header"),
    "twin columns": (f"id,chips,chips\n{ANN},1,2", "Two columns"),
    "no members": ("user_id,chips\n", "no members"),
    "a duplicate key": (f'{{"{ANN}": 1, "{ANN}": 2}}', "Entry 2.* twice"),
    "a float for an id": ('[{"id": 1.2345e17, "chips": 1}]', "Entry 1: A spreadsheet"),
    "other JSON": ("[1, 2]", "plain values"),
    "cut JSON": ('[\n{"id": ', "Line 2 is not JSON"),
    "deep JSON": ("[" * 100_000, "nested"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=list(SAVED))
def test_a_file_reads_however_it_was_saved(blackjack, content):
    assert blackjack(IMPORT, content)[0] == 0
    assert blackjack(EXPORT)[1] == EXPORTED


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=list(REFUSED))
def test_a_doubtful_file_is_refused_whole(blackjack, content, cause):
    status, _, err = blackjack(IMPORT, content)
    assert status == 1
    assert re.search(cause, err)
    assert not Path("blackjack.db").exists()


def test_a_balance_that_a_payout_took_past_the_ceiling_reads_back(blackjack):
    content = f"user_id,chips,staked\n{ANN},1000000000099,0\n"
    assert "had no wallets" in blackjack(IMPORT, content)[2]
    assert blackjack(EXPORT)[1] == content


def test_every_bad_row_is_named_and_a_flag_fixes_those_it_can(blackjack):
    rows = f"user_id,cash,bank\n{ANN},2.5,10\n{BOB},-7,5\n{CAT},0,{10**19}\n"
    status, _, err = blackjack(IMPORT, f"{rows}Dan,1,1")
    assert (status, Path("blackjack.db").exists()) == (1, False)
    assert all(
        part in err for part in (f"2, member {ANN}", f"3, member {BOB}", f"4, member {CAT}", "5: 'Dan'", "--fix")
    )
    assert "1 row is bad" in blackjack(f"{IMPORT} --fix", f"{rows}Dan,1,1")[2]
    assert "Fixed 3 " in blackjack(f"{IMPORT} --fix", rows)[1]
    assert blackjack(f"export --guild {GUILD}")[1] == f"user_id,chips,staked\n{ANN},12,0\n{BOB},0,0\n{CAT},{10**12},0\n"


def test_flags_choose_columns_and_a_name_is_taken_once(blackjack):
    content = '[{"who": %d, "at": %d, "nuts": %d, "name": "%s"}]'
    assert "--chips-column" in blackjack(IMPORT, content % (ANN, GUILD, 1, "Ann"))[2]
    for chips, name in enumerate(("Ann\\ud83d", "Annie")):
        flags = "--member-column who --server-column at --chips-column nuts"
        assert blackjack(f"{IMPORT} {flags}", content % (ANN, GUILD, chips, name))[0] == 0
    assert sql("blackjack.db", "SELECT id, name FROM members") == [(ANN, "Ann")]


def test_a_database_is_named_for_what_it_is(blackjack):
    sql("other.db", "CREATE TABLE money (id, chips)")
    assert "is an SQLite database. Export" in blackjack(f"import other.db --guild {GUILD}")[2]


def many(entry):
    return "".join(entry % (ANN + number) for number in range(1000))


MEMBER = '{"id": %d, "chips": 1, "name": "😀"}'
MANY = {
    "a list": ("[" + many(MEMBER + ",") + "{}]", "over 100 members"),
    "JSON lines": (many(MEMBER + "\n"), "over 100 members"),
    "CSV": ("id,chips,name\n" + many("%d,1,😀\n"), "over 100 members"),
    "empty entries": ("{}" * 1000, "over 500 entries"),
    "a giant row": ("id,chips\n" + "1234567," * 200_000, "Line 2 is in a row of over a million"),
}


@pytest.mark.parametrize(("content", "cause"), MANY.values(), ids=list(MANY))
def test_a_file_past_a_limit_is_refused(blackjack, monkeypatch, content, cause):
    monkeypatch.setattr("bot.cli.balances.MOST_MEMBERS", 100)
    assert cause in blackjack(IMPORT, content)[2]


@pytest.mark.parametrize("line_end", ["", "\n"])
def test_a_json_document_over_32_mb_is_refused_before_it_is_decoded(blackjack, monkeypatch, tmp_path, line_end):
    monkeypatch.setattr("bot.cli.balances._LARGEST_IMPORT", 40 * MEGABYTE)
    (tmp_path / "large").write_bytes(b"[" + (MEMBER % ANN + "," + line_end).encode() * 650_000 + b"{}]")
    tracemalloc.start()
    try:
        _, _, err = blackjack(f"import large --guild {GUILD}")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "over 32 MB" in err
    assert peak < 120 * MEGABYTE  # Its text alone would take 130.


LINES = {
    "sound": ("", "Would set 1,000 "),
    "a bad line": ("{oops}", "Line 1001 is not JSON"),
    "a long line": ("[" + " " * 2000 + "]", "Save it as CSV or JSON Lines"),
}


@pytest.mark.parametrize(("last", "said"), LINES.values(), ids=list(LINES))
def test_json_lines_may_be_longer_than_a_document(blackjack, monkeypatch, last, said):
    monkeypatch.setattr("bot.casino.importing.rows._LARGEST_DOCUMENT", 1000)
    _, out, err = blackjack(f"{IMPORT} --dry-run", many(MEMBER + "\n") + last)
    assert said in out + err


def test_endless_blank_lines_are_refused(blackjack, monkeypatch):
    monkeypatch.setattr("engine.text._MOST_LINES", 100)
    assert "over 100 lines" in blackjack(IMPORT, "id,chips" + "\n" * 200)[2]


GAP = "\n" * 300
ONE, OTHER = (json.dumps({"id": user, "chips": 6, "luck": float("nan")}) for user in (ANN, BOB))
JSON = {
    "a list": (f"[{ONE},{GAP}{OTHER}]", "+12."),
    "wrapped twice": (f'{{"data": {{"page": 1, "users": [{ONE},{GAP}{OTHER}]}}, "next": null}}', "+12."),
    "by id": (f'{{"{ANN}": 5,{GAP}"{BOB}": {{"cash": 3, "bank": 4}}}}', "+12."),
    "joined": (f"[{ONE}{GAP}]\ufeff[{GAP}]{{{GAP}}}{OTHER}", "+12."),
    "a duplicate key": (f'{{"{ANN}": 5,{GAP}"{ANN}": 5}}', f"Entry 2, member {ANN}: That member is there twice"),
    "an exponent": (f'{{"{ANN}": 5,{GAP}"{BOB}": "1e0"}}', "'1e0' has an exponent"),
    "two lists": (f'{{"users": [{ONE}{GAP}], "bots": [{OTHER}]}}', "several places"),
    "a server and a total": (f'{{"id": {GUILD}, "total": 2, "users": [{ONE},{GAP}{OTHER}]}}', "+12."),
    "two servers": (f'{{"{GUILD}": {{"{ANN}": 5{GAP}}}, "{10**18 + 7}": {{"{BOB}": 7{GAP}}}}}', "+5."),
    "another server, named last": (f'{{"users": [{ONE}{GAP}], "guild_id": {10**18 + 7}}}', "a server other than"),
    "a member with a past": (f'{{"{ANN}": {{"log": [{{"amount": 1}}{GAP}], "cash": 3}}}}', "+3."),
    "no comma": (f"[{ONE}{GAP}{OTHER}]", "Line 301 is not JSON (Expecting ',' delimiter)"),
    "no colon": (f'{{"{ANN}": 5,{GAP}"{BOB}" 5}}', "Line 301 is not JSON (Expecting ':' delimiter)"),
    "no quotes": (f'{{"{ANN}": 5,{GAP}{BOB}: 5}}', "Line 301 is not JSON (Expecting property name"),
    "cut": (f"[{ONE},{GAP}{OTHER}", "Line 301 is not JSON"),
}


@pytest.mark.parametrize(("content", "said"), JSON.values(), ids=list(JSON))
def test_json_is_read_or_refused_by_its_line(blackjack, content, said):
    _, out, err = blackjack(f"{IMPORT} --dry-run", content)
    assert said in out + err


def test_a_dry_run_says_what_would_change_and_changes_nothing(blackjack, played):
    assert "1 new, 1 changed, 0 the same. Chips in circulation: +144" in blackjack(f"{IMPORT} --dry-run", CLEAN)[1]
    assert blackjack(EXPORT)[1] == f"user_id,chips,staked\n{ANN},1090,10\n"


def test_a_second_import_doubles_nothing(blackjack, played):
    blackjack(IMPORT, CLEAN)
    entries = sql(played, "SELECT * FROM transfers")
    assert "0 new, 0 changed, 2 the same" in blackjack(IMPORT, blackjack(f"{EXPORT} --json")[1])[1]
    assert sql(played, "SELECT * FROM transfers") == entries
    assert blackjack("audit")[0] == 0


def test_the_ledger_exports_with_no_formula_and_no_seed(blackjack, played):
    header, *rows = (line.split(",") for line in blackjack(f"{EXPORT} --ledger")[1].splitlines())
    assert header == ["id", "at", "from", "to", "chips", "round"]
    assert [row[2:] for row in rows] == [
        ["house:starting", str(ANN), "1000", ""],
        [str(ANN), "table", "100", "1"],
        ["house:play", "table", "100", "1"],
        ["table", str(ANN), "200", "1"],
        [str(ANN), "table", "10", "2"],
    ]


def download(path, limit):
    casino = CasinoRunner(path, Settings())
    return asyncio.run(Downloads().pack(casino, Floor(casino).request(ANN), limit))


def test_the_command_that_a_too_large_download_names_gives_that_download(blackjack, played, monkeypatch):
    sql(played, "UPDATE members SET name = 'Änn 🂡'")
    with pytest.raises(Refusal) as refusal:
        download(played, 10)
    (command,) = re.findall("`blackjack (.*)`", str(refusal.value))
    redirected = io.TextIOWrapper(io.BytesIO(), "cp1252")  # As on Windows.
    monkeypatch.setattr(sys, "stdout", redirected)
    assert blackjack(command)[0] == 0
    exported = redirected.buffer.getvalue()
    assert exported == download(played, 10**6).data
    assert (json.loads(exported)["member"]["name"], json.loads(exported)["chips"]) == ("Änn 🂡", 1090)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"{EXPORT} --member Ann", "Copy User ID"),
        (f"{EXPORT} --member ''", "Copy User ID"),
        (f"{EXPORT} --member {BOB}", "Nothing is stored"),
        (f"{EXPORT} --member {ANN} --ledger", "not both"),
        (f"export --guild {ANN} --member {GUILD}", "Check both ids"),
    ],
)
def test_no_member_is_guessed_at(blackjack, played, arguments, cause):
    status, out, err = blackjack(arguments)
    assert (status, out) == (1, "")
    assert cause in err


def test_a_member_who_was_only_imported_exports(blackjack):
    blackjack(IMPORT, CLEAN)
    assert [json.loads(blackjack(f"{EXPORT} --member {each}")[1])["chips"] for each in (ANN, BOB)] == [1234, 0]


def test_many_ids_in_a_row_are_not_taken_for_rounded_ones(blackjack):
    rows = "".join(f"{10**17 + number},5\n" for number in range(100_000))
    assert "100,000 new" in blackjack(f"import file --guild {GUILD} --dry-run", f"user_id,chips\n{rows}")[1]
