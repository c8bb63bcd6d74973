"""`audit` and `backup`."""

from pathlib import Path

import pytest

from tests.harness import GUILD, sql, zero_a_page

EXPORT = f"export --guild {GUILD}"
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


def test_a_backup_passes_its_audit(blackjack, played):
    assert blackjack("backup copy.db")[0] == 0
    assert "2 round(s) replay" in blackjack("audit --db copy.db")[1]


def test_a_backup_overwrites_nothing(blackjack, played):
    assert "exists" in blackjack("backup blackjack.db")[2]


def test_a_backup_with_no_name_goes_beside_the_others(blackjack, played):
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


def test_the_audit_names_a_contests_casino_as_such(blackjack, played):
    sql(played, "INSERT INTO casinos (id, kind, parent_id) SELECT -5, 'contest', id FROM casinos WHERE id > 0")
    sql(played, "INSERT INTO accounts (casino_id, id, balance) VALUES (-5, 0, 7)")
    assert f"Contest 5 of server {GUILD}: the accounts sum to 7" in blackjack("audit")[1]
