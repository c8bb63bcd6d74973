"""Opening, migrating, backing up and restoring a real file."""

import asyncio
import os
import shutil
from contextlib import closing

import pytest

from bot.casino import Casino, Refusal, Settings, StoreError, fair, hands, upkeep, wallets
from bot.store import file, ledger
from engine import Move
from tests.harness import ANN, BOB, DAY, Floor, assert_sound, sql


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


@pytest.mark.parametrize(("ending", "version"), [("", 2), ("SELECT nonsense;\n", 1)])
def test_a_migration_follows_a_backup_and_is_all_or_nothing(tmp_path, monkeypatch, ending, version):
    path, script = tmp_path / "old.db", tmp_path / "002.sql"
    file.open_for_writing(path).close()
    script.write_text(f"CREATE TABLE extra (id INTEGER) STRICT;\n{ending}")
    monkeypatch.setattr(file, "MIGRATIONS", [*file.MIGRATIONS, script])
    if ending:
        with pytest.raises(StoreError, match="nonsense"):
            file.open_for_writing(path)
    else:
        file.open_for_writing(path).close()
    assert sql(path, "PRAGMA user_version") == [(version,)]
    assert len(sql(path, "SELECT 1 FROM sqlite_schema WHERE name = 'extra'")) == version - 1
    assert sql(file.backup_folder(path) / "before-migration-2.db", "PRAGMA user_version") == [(1,)]


async def test_a_refusal_undoes_itself_alone_in_a_shared_commit(floor):
    def regret(visit, who):
        wallets.claim_daily(visit, who)
        raise Refusal("No.")

    await asyncio.gather(floor.do(ANN, regret), floor.do(BOB, wallets.claim_daily), return_exceptions=True)
    assert sql(floor.casino.path, "SELECT id, balance FROM accounts WHERE id > 0") == [(BOB, 1200)]


async def test_the_ledger_refuses_an_overdraft_and_an_unknown_account(floor):
    await floor.do(ANN, wallets.claim_daily)
    for amount, target, cause in ((1201, ledger.Book.TABLE, "CHECK"), (1, BOB, "two open accounts")):
        with pytest.raises(Exception, match=cause):
            await floor.tend(ledger.transfer, amount, ANN, target)
    assert await floor.chips(ANN) == 1200


async def test_a_restored_backup_finishes_its_hand_and_then_drops_the_shoes_it_knew(floor, stack, tmp_path):
    stack("TS 9H TD 9C")
    await floor.do(ANN, hands.bet, "100")
    known = await floor.do(ANN, fair.show)
    upkeep.copy(floor.casino.path, tmp_path / "backup.db")
    await floor.do(ANN, hands.play, Move.HIT)
    async with Casino(shutil.copy(tmp_path / "backup.db", tmp_path / "restored.db"), Settings()) as restored:
        again = Floor(restored)
        again.request = floor.request
        assert (await again.do(ANN, hands.play, Move.STAY)).chips == 1100
        scene = (await again.do(ANN, hands.bet, "1")).scene
    assert scene.commitment not in (known.current.commitment, known.upcoming.commitment)
    assert_sound(restored.path)


def test_a_week_of_daily_backups_is_kept(casino, clock):
    folder = upkeep.backup_folder(casino.path)
    upkeep.copy(casino.path, folder / "manual.db")
    made = [upkeep.back_up_daily(casino.path, clock.now + half_days * DAY // 2) for half_days in range(-1, 17)]
    assert len(list(filter(None, made))) == 9
    assert sorted(path.name for path in folder.iterdir()) == [
        *(f"daily-2026-03-{day:02}.db" for day in range(6, 13)),
        "manual.db",
    ]
