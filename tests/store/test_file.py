"""Opening a real file, and its transactions."""

import asyncio
import os
from contextlib import closing

import pytest

from bot.casino.economy import wallets
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.errors import Closed, StoreError
from bot.model import HouseAccount
from bot.store import file, ledger
from tests.harness import ANN, BOB, Floor, sql


def test_a_new_file_is_durable_strict_and_private(tmp_path):
    with closing(file.open_for_writing(tmp_path / "new.db")) as db:
        settings = [
            db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous", "foreign_keys")
        ]
        loose = db.execute(
            "SELECT name FROM pragma_table_list WHERE NOT strict AND name NOT LIKE 'sqlite_%'"
        ).fetchall()
    assert (settings, loose) == (["wal", 2, 1], [])
    assert os.name == "nt" or (tmp_path / "new.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("kind", "cause"), [("text", "not a database of"), ("other", "not a database of"), ("newer", "newer")]
)
def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path, kind, cause):
    path = tmp_path / "file.db"
    if kind == "text":
        path.write_text("Dear diary, " * 100)
    elif kind == "other":
        sql(path, "CREATE TABLE recipes (name)")
    else:
        file.open_for_writing(path).close()
        sql(path, "PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=cause):
        file.open_for_writing(path)
    assert path.read_bytes() == before


async def test_a_refusal_undoes_itself_alone_in_a_shared_commit(floor):
    def regret(ctx, who):
        wallets.claim_daily(ctx, who)
        raise Refusal("No.")

    await asyncio.gather(floor.do(ANN, regret), floor.do(BOB, wallets.claim_daily), return_exceptions=True)
    assert sql(floor.casino.path, "SELECT id, balance FROM accounts WHERE id > 0") == [(BOB, 1200)]


async def test_the_ledger_refuses_an_overdraft_and_an_unknown_account(floor):
    await floor.do(ANN, wallets.claim_daily)
    for amount, target, cause in ((1201, HouseAccount.TABLE, "CHECK"), (1, BOB, "two open accounts")):
        with pytest.raises(Exception, match=cause):
            await floor.run(ledger.transfer, amount, ANN, target)
    assert await floor.chips(ANN) == 1200


async def test_a_faulty_query_fails_no_bystander(floor):
    def faulty(ctx, who):
        ctx.db.execute("SELECT no_such_column FROM casinos")

    failed, bonus = await asyncio.gather(
        floor.do(ANN, faulty), floor.do(BOB, wallets.claim_daily), return_exceptions=True
    )
    assert (type(failed), bonus.chips) == (StoreError, 1200)


def test_an_old_sqlite_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr("sqlite3.sqlite_version", "3.36.0")
    with pytest.raises(StoreError, match=r"SQLite 3\.36\.0, and the bot needs 3\.37"):
        file.open_for_writing(tmp_path / "new.db")
    assert not list(tmp_path.iterdir())


def test_commits_are_flushed_on_macos_too(tmp_path):
    with closing(file.open_for_writing(tmp_path / "new.db")) as db:
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)


async def test_once_a_command_meets_damage_no_other_moves_chips(tmp_path, errors):
    file.open_for_writing(path := tmp_path / "damaged.db").close()
    for page in sql(path, "SELECT rootpage FROM sqlite_schema WHERE name = 'shoes'"):  # A bonus needs no shoe.
        with path.open("r+b") as damaged:
            damaged.seek((page[0] - 1) * 4096)
            damaged.write(bytes(4096))
    async with CasinoRunner(path, Settings()) as casino:
        floor = Floor(casino)
        outcomes = await asyncio.gather(
            floor.do(BOB, wallets.claim_daily), floor.do(ANN, hands.bet, "5"), return_exceptions=True
        )
        assert [type(outcome) for outcome in outcomes] == [Closed, Closed]
        with pytest.raises(Closed):
            await floor.do(BOB, wallets.claim_daily)
    assert sql(path, "SELECT * FROM transfers") == []
    assert "blackjack restore" in errors.pop()
