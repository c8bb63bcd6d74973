"""`import`, `export`, `audit` and `backup`."""

import asyncio
import io
import json
import re
import sys
from pathlib import Path

import pytest

from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat.download import Downloads
from engine import Move
from tests.harness import ANN, BOB, GUILD, Floor, sql, zero_a_page

IMPORT, EXPORT = f"import file --guild {GUILD}", f"export --guild {GUILD}"
CLEAN = f"user_id,chips\n{ANN},1234\n{BOB},0\n"
DAMAGE = {
    "UPDATE accounts SET balance = balance + 1 WHERE id > 0": "sum to 1, not zero",
    "DELETE FROM transfers WHERE source = -2": "its entries sum to",
    "UPDATE seats SET net = net + 1": "its replay gives",
    "UPDATE seats SET bet = 3 WHERE net ISNULL": "the open stakes are 3",
    """UPDATE rounds SET moves = '[[0, "split"]]'""": "does not replay",
    "UPDATE rounds SET moves = '[]'": "stored as over",
    "UPDATE rounds SET moves = 'x'": "cannot be read",
    "UPDATE rounds SET position = 0": "does not start where",
    "UPDATE shoes SET position = 50": "does not stand where",
    "UPDATE stats SET rounds = 9": "totals of",
    "DELETE FROM shoes": "names a missing row",
}


@pytest.fixture
def played(tmp_path, stack):
    """A database with one finished round and one open."""

    async def play():
        async with CasinoRunner(tmp_path / "blackjack.db", Settings()) as casino:
            floor = Floor(casino)
            await floor.do(ANN, hands.bet, "100")
            await floor.do(ANN, hands.play, Move.STAY)
            await floor.do(ANN, hands.bet, "10")

    stack("TS 9H TD 9C 2S 3S 4S 5S")
    asyncio.run(play())
    return tmp_path / "blackjack.db"


def test_an_import_previews_and_doubles_nothing(blackjack, played):
    assert "1 new, 1 changed, 0 the same. Chips in circulation: +144" in blackjack(f"{IMPORT} --dry-run", CLEAN)[1]
    assert blackjack(EXPORT)[1] == f"user_id,chips,staked\n{ANN},1090,10\n"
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


@pytest.mark.parametrize(("statement", "finding"), DAMAGE.items())
def test_an_audit_finds_what_was_changed(blackjack, played, statement, finding):
    sql(played, statement)
    status, out, _ = blackjack("audit")
    assert status == 1
    assert finding in out


def test_an_audit_fails_on_a_damaged_file(blackjack, played):
    data = played.read_bytes()
    played.write_bytes(data[:20_000] + b"\xff" * 20_000 + data[40_000:])
    assert blackjack("audit")[0] == 1


def test_a_backup_passes_its_audit_and_overwrites_nothing(blackjack, played):
    assert blackjack("backup copy.db")[0] == 0
    assert "2 round(s) replay" in blackjack("audit --db copy.db")[1]
    assert "exists" in blackjack("backup blackjack.db")[2]
    assert Path(blackjack("backup")[1].split()[-1]).parent.name == "blackjack.db.backups"


@pytest.mark.parametrize("target", ["nas/", "nas/.", "nas/bot/", "nas/bot/copy.db", "file/copy.db"])
def test_a_backup_to_a_folder_that_is_not_there_is_refused(blackjack, played, target):
    status, _, err = blackjack(f"backup {target}")
    assert (status, "There is no folder" in err) == (1, True)
    assert {path.name for path in Path().iterdir()} == {"file", played.name}


@pytest.mark.parametrize("target", ["nas", "nas/", "nas/copy.db", "blackjack.db.backups/"])
def test_a_backup_goes_into_a_folder_that_is_there_or_is_the_bots_own(blackjack, played, target):
    Path("nas").mkdir()
    assert blackjack(f"backup {target}")[0] == 0
    assert len(list(Path(Path(target).parts[0]).glob("*.db"))) == 1


def test_a_backup_to_an_unset_variable_is_refused(blackjack, played):
    assert "name is empty" in blackjack("backup ''")[2]


def test_a_damaged_file_makes_no_backup(blackjack, played):
    zero_a_page(played)
    status, out, err = blackjack("backup copy.db")
    assert (status, out, list(Path().glob("*copy*")), list(Path().glob("*partial*"))) == (1, "", [], [])
    assert "DAMAGED" in err


@pytest.mark.parametrize("command", ["audit", "backup", EXPORT])
def test_a_missing_database_is_not_made(blackjack, tmp_path, command):
    assert "There is no database" in blackjack(command)[2]
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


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
