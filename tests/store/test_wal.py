"""Checkpoints, and telling a file's own -wal from another's."""

import random
import shutil
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from unittest import mock

import pytest

from bot.casino.economy import wallets
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.errors import Closed
from bot.store import file, wal
from tests.harness import ANN, ROOT, Floor, sql


def killed(path, as_file, target):
    """Leave at `target` a file with the -wal that a kill at this moment would leave."""
    shutil.copy(f"{path}-wal", f"{target}-wal")
    return shutil.copy(as_file, target)


def test_nobody_can_commit_while_a_checkpoint_runs(tmp_path, monkeypatch):
    path, copy_log, attempts = tmp_path / "new.db", wal._copy_log, []

    def commit_meanwhile(path):
        with closing(sqlite3.connect(path, timeout=0)) as other, pytest.raises(sqlite3.OperationalError) as refused:
            other.execute("UPDATE clock SET seen_at = 1")
        attempts.append(refused.value.sqlite_errorname)
        return copy_log(path)

    with closing(file.open_for_writing(path)) as db:
        monkeypatch.setattr(wal, "_copy_log", commit_meanwhile)
        assert wal.checkpoint(db, path)
        assert wal.empty(db, path)
        assert db.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    assert attempts == ["SQLITE_BUSY"] * 2


async def test_no_checkpoint_runs_while_another_process_writes(floor, locked):
    await floor.casino.database.write(lambda db: db.execute("UPDATE clock SET seen_at = 1").close())
    before = floor.casino.path.stat().st_mtime_ns
    with locked():
        assert not await floor.casino.database.checkpoint_wal()
    assert floor.casino.path.stat().st_mtime_ns == before


async def test_the_log_stays_small_however_much_is_written(casino):
    def fill(db):
        db.execute("CREATE TABLE IF NOT EXISTS filling (bytes BLOB)")
        db.execute("INSERT INTO filling VALUES (randomblob(500000))")

    for _ in range(30):
        await casino.database.write(fill)
        assert wal.size(wal.log_file(casino.path)) < 6 * 2**20


async def test_a_stop_puts_all_play_in_the_file_though_another_program_has_it_open(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "live.db")) as viewer:
        async with CasinoRunner(path, Settings()) as casino:
            await casino.answer(wallets.claim_daily, Floor(casino).request(ANN))
            viewer.execute("SELECT * FROM clock").fetchall()
        copy = shutil.copy(path, tmp_path / "copy.db")
    assert sql(copy, "SELECT balance FROM accounts WHERE id > 0") == [(1200,)]


@pytest.mark.parametrize("seed", range(3))
def test_a_log_is_taken_with_its_own_file_and_with_no_earlier_one(tmp_path, seed):
    rng, path, earlier = random.Random(seed), tmp_path / "live.db", set()
    with closing(file.open_for_writing(path)) as db:
        for step in range(8):
            db.execute("UPDATE clock SET seen_at = ?", (step,))
            if rng.random() < 0.6:
                assert wal.checkpoint(db, path)
            with closing(file.open_for_writing(killed(path, path, tmp_path / f"own-{step}.db"))) as restarted:
                assert restarted.execute("SELECT seen_at FROM clock").fetchone() == (step,)
            for number, other in enumerate(earlier - {path.read_bytes()}):
                (tmp_path / "other.db").write_bytes(other)
                with pytest.raises(Closed, match="was replaced"):
                    file.open_for_writing(killed(path, tmp_path / "other.db", tmp_path / f"{step}-{number}.db"))
            earlier.add(path.read_bytes())


@pytest.mark.parametrize("older", ["1.0.0/backup", "1.1.0/backup", "1.1.0/database"])
def test_an_older_releases_file_is_refused_under_this_ones_log(tmp_path, older):
    older = ROOT / f"tests/releases/{older}.sqlite"
    with closing(file.open_for_writing(path := shutil.copy(older, tmp_path / "live.db"))):
        mixed = killed(path, older, tmp_path / "mixed.db")
    with pytest.raises(Closed, match="restore"):
        file.open_for_writing(mixed)
    assert mixed.read_bytes() == older.read_bytes()


def test_an_older_releases_log_is_taken_with_its_own_file_and_not_with_a_backup(tmp_path):
    path = shutil.copy(ROOT / "tests/releases/1.1.0/database.sqlite", tmp_path / "live.db")
    file.copy(path, tmp_path / "backup.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("UPDATE clock SET seen_at = 1")
        own, mixed = killed(path, path, tmp_path / "own.db"), killed(path, tmp_path / "backup.db", tmp_path / "mix.db")
    file.open_for_writing(own).close()
    assert sql(own, "SELECT seen_at FROM clock") == [(1,)]
    with pytest.raises(Closed, match="was replaced"):
        file.open_for_writing(mixed)


def test_a_log_whose_file_has_gone_is_kept(tmp_path):
    Path(f"{tmp_path / 'gone.db'}-wal").write_bytes(b"play")
    with pytest.raises(Closed, match="Put the file back"):
        file.open_for_writing(tmp_path / "gone.db")
    assert [each.name for each in tmp_path.iterdir()] == ["gone.db-wal"]


def test_a_copy_of_the_stopped_bots_file_is_refused_under_the_next_starts_log(tmp_path):
    file.open_for_writing(path := tmp_path / "live.db").close()
    copy = shutil.copy(path, tmp_path / "copy.db")
    with closing(file.open_for_writing(path)):
        mixed = killed(path, copy, tmp_path / "mixed.db")
    with pytest.raises(Closed, match="was replaced"):
        file.open_for_writing(mixed)


def test_the_file_by_itself_is_refused_until_its_log_is_back(tmp_path):
    with closing(file.open_for_writing(path := tmp_path / "live.db")) as db:
        db.execute("UPDATE clock SET seen_at = 1")
        alone = shutil.copy(path, tmp_path / "alone.db")
        with pytest.raises(Closed, match="lacks its newest play"):
            file.open_for_writing(alone)
        file.copy(alone, tmp_path / "backup.db")
        file.open_for_writing(killed(path, path, alone)).close()
    assert sql(alone, "SELECT seen_at FROM clock") == [(1,)]
    file.open_for_writing(tmp_path / "backup.db").close()


def test_a_log_that_another_program_folded_in_is_not_missed(tmp_path):
    with closing(file.open_for_writing(path := tmp_path / "live.db")):
        copy = killed(path, path, tmp_path / "copy.db")
    sql(copy, "PRAGMA user_version")
    assert not wal.log_file(copy).exists()
    file.open_for_writing(copy).close()


def test_a_checkpoint_that_a_reader_held_up_leaves_a_file_that_opens(tmp_path):
    with closing(file.open_for_writing(path := tmp_path / "live.db")) as db, closing(sqlite3.connect(path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM clock").fetchall()
        assert not wal.checkpoint(db, path)
    file.open_for_writing(path).close()


def test_a_checkpoint_copies_nothing_once_another_has_cleared_its_mark(tmp_path, monkeypatch):
    def after_another_checkpoint(db, statement):
        monkeypatch.undo()
        assert wal.checkpoint(other, path)
        wal.when_unlocked(db, statement)

    path = tmp_path / "live.db"
    with closing(file.open_for_writing(path)) as db, closing(file.open_for_writing(path)) as other:
        monkeypatch.setattr(wal, "when_unlocked", after_another_checkpoint)
        assert not wal.checkpoint(db, path)
        assert wal.is_missing(shutil.copy(path, tmp_path / "alone.db"))


def test_a_log_is_not_missed_because_another_process_opens_the_file_just_then(tmp_path, monkeypatch):
    def after_another_has_opened(path):
        monkeypatch.undo()
        others.enter_context(closing(file.open_for_writing(path)))
        return wal.open_alone(path)

    file.open_for_writing(path := tmp_path / "live.db").close()
    monkeypatch.setattr(wal, "open_alone", after_another_has_opened)
    with ExitStack() as others:
        assert not wal.is_missing(path)


def test_a_checkpoint_that_met_a_full_disk_leaves_a_file_that_opens(tmp_path):
    with closing(file.open_for_writing(path := tmp_path / "live.db")) as db:
        full = sqlite3.OperationalError("database or disk is full")
        full.sqlite_errorname = "SQLITE_FULL"
        with mock.patch.object(wal, "_copy_log", side_effect=full), pytest.raises(sqlite3.OperationalError):
            wal.checkpoint(db, path)
    file.open_for_writing(path).close()
