"""`audit --settle`, after what a host does to the file by hand."""

import asyncio
import shutil
from pathlib import Path

import pytest

from bot.casino.admin import undo as admin_undo
from bot.casino.contests import duels
from bot.casino.economy import wallets
from bot.casino.host import audit
from bot.casino.play import hands
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from engine import BlackjackError, Move
from tests import harness
from tests.double import Double
from tests.double.process import BotProcess
from tests.harness import ADMIN, ANN, BOB, CAT, GUILD, ROOT, Floor, assert_sound, sql, zero_a_page

RAISE = f"UPDATE accounts SET balance = balance + 500 WHERE id = {ANN}"
EDITS = {
    "a wallet raised": RAISE,
    "a wallet emptied": f"UPDATE accounts SET balance = 0 WHERE id = {ANN}",
    "a wallet added": f"INSERT INTO accounts VALUES ({GUILD}, {ADMIN}, 77)",
    "every account": "UPDATE accounts SET balance = 3",
    "a book of the house": "UPDATE accounts SET balance = 0 WHERE id = -2 AND casino_id > 0",
    "a book deleted": "DELETE FROM accounts WHERE id = -1",
    "the table": "UPDATE accounts SET balance = 0 WHERE id = 0",
    "the escrow": "UPDATE accounts SET balance = 0 WHERE id = -8",
    "starting chips deleted": "DELETE FROM transfers WHERE source = -2",
    "a payout deleted": "DELETE FROM transfers WHERE source = 0",
    "every bet deleted": "DELETE FROM transfers WHERE target = 0",
    "a duel's stakes deleted": "DELETE FROM transfers WHERE target = -8",
    "the whole ledger deleted": "DELETE FROM transfers",
}


def live(path, step):
    async def run():
        async with CasinoRunner(path, Settings()) as casino:
            floor = Floor(casino)
            floor._ids = iter(range(sql(path, "SELECT ifnull(max(id), 0) + 1 FROM claims")[0][0], 1000))
            return await step(floor)

    return asyncio.run(run())


def wallets_of(path):
    return dict(sql(path, "SELECT id, balance FROM accounts WHERE casino_id = ? AND id > 0", GUILD))


@pytest.fixture
def db(tmp_path, stack):
    """Ann has won 100, has 10 on the table and 1,090 in her wallet. Bob and Cat are in a duel for 25."""

    async def play(floor):
        await floor.do(ANN, hands.bet, "100")
        await floor.do(ANN, hands.play, Move.STAY)
        await floor.do(ANN, hands.bet, "10")
        duel = await floor.do(BOB, duels.challenge, CAT, "Cat", "25")
        await floor.do(CAT, duels.accept, duel.contest.id)

    stack("TS 9H TD 9C TH 9S TC 9D")
    live(tmp_path / "blackjack.db", play)
    return tmp_path / "blackjack.db"


@pytest.mark.parametrize("edit", EDITS.values(), ids=list(EDITS))
def test_the_books_balance_afterwards_and_every_wallet_is_as_it_was(blackjack, db, edit):
    sql(db, edit)
    held = wallets_of(db)
    assert "--settle" in blackjack("audit")[2]
    status, out, err = blackjack("audit --settle --yes")
    assert (status, wallets_of(db)) == (0, held), out + err
    live(db, lambda floor: floor.do(ANN, hands.play, Move.STAY))
    assert_sound(db)


def test_it_shows_what_it_would_do_and_waits_for_a_yes(blackjack, db):
    sql(db, RAISE)
    before = db.read_bytes()
    status, out, err = blackjack("audit --settle")
    assert f"keep the balance of {ANN}, and enter that the host gave them 500." in out
    assert (status, "Add --yes" in err, db.read_bytes()) == (1, True, before)


@pytest.mark.parametrize("edit", [RAISE, f"DELETE FROM accounts WHERE id = {ANN}"])
def test_an_admin_can_put_the_balance_back(blackjack, db, edit):
    async def undo(floor):
        (line,) = (await floor.do(ADMIN, admin_undo.choices, 0)).lines
        await floor.do(ADMIN, admin_undo.start, await floor.do(ADMIN, admin_undo.propose, line.id))

    sql(db, edit)
    assert blackjack("audit --settle --yes")[0] == 0
    live(db, undo)
    assert wallets_of(db)[ANN] == 1090
    assert_sound(db)


@pytest.mark.parametrize(
    "edit", ["UPDATE seats SET net = net + 1", "UPDATE rounds SET moves = 'x'", "UPDATE stats SET net = 1"]
)
def test_an_edited_round_or_total_is_not_papered_over(blackjack, db, edit):
    sql(db, edit)
    ledger = sql(db, "SELECT * FROM transfers")
    status, _, err = blackjack("audit --settle --yes")
    assert (status, "No entry in the ledger can settle" in err) == (1, True)
    assert sql(db, "SELECT * FROM transfers") == ledger


def test_a_damaged_file_is_not_written_to(blackjack, db):
    sql(db, RAISE)
    zero_a_page(db, "mistakes")
    before = db.read_bytes()
    assert "blackjack restore" in blackjack("audit --settle --yes")[2]
    assert db.read_bytes() == before


def plan(db):
    with reading(db) as tx:
        (settlement,) = audit.plan_all(tx)
    return settlement


def test_play_while_it_asks_does_not_spoil_it(db):
    sql(db, "DELETE FROM transfers WHERE target = 0")
    shown = plan(db)
    live(db, lambda floor: floor.do(ANN, hands.play, Move.STAY))
    live(db, lambda floor: floor.do(ANN, wallets.claim_daily))
    live(db, lambda floor: floor.run(audit.settle, shown))
    assert_sound(db)


@pytest.mark.parametrize(
    "edit", [RAISE, EDITS["a book of the house"], "UPDATE transfers SET round_id = NULL WHERE source = 0"]
)
def test_two_hosts_cannot_settle_one_difference_twice(db, edit):
    sql(db, edit)
    shown = plan(db)
    live(db, lambda floor: floor.run(audit.settle, shown))
    with pytest.raises(BlackjackError, match="has changed since"):
        live(db, lambda floor: floor.run(audit.settle, shown))


async def test_an_edited_backup_is_restored_and_then_settled_beside_the_bot(tmp_path):
    def host(*arguments):
        return asyncio.to_thread(harness.blackjack, *arguments, cwd=tmp_path)

    backup = shutil.copyfile(ROOT / "tests/releases/1.1.0/backup.sqlite", tmp_path / "edited.db")
    sql(backup, "UPDATE accounts SET balance = balance + 500 WHERE guild_id > 0 AND id > 0")
    restored = await host("restore", "edited.db", "--yes")
    assert ("but its entries sum to" in restored.stdout, "audit --settle" in restored.stdout) == (True, True)
    async with Double() as discord, BotProcess(discord, tmp_path):
        settled = await host("audit", "--settle", "--yes")
    assert settled.returncode == 0, settled.stdout + settled.stderr


def test_the_first_releases_edited_backup_is_restored_upgraded_and_settled(blackjack):
    shutil.copyfile(ROOT / "tests/releases/1.0.0/backup.sqlite", "old.db")
    sql("old.db", "UPDATE accounts SET balance = balance + 500 WHERE id > 0")
    assert blackjack("restore old.db --yes")[0] == 0
    assert blackjack("audit --settle --yes")[::2] == (0, "")
    assert_sound(Path("blackjack.db"))
