"""Upgrading the first release's database, by the real migrations and by some that are written for the test."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.casino.economy import wallets
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.errors import StoreError, Superseded
from bot.store import file, migrate
from tests.harness import ANN, DAY, ROOT, Floor, assert_sound, sql
from tests.releases.stage import CLUB, QUIET

REBUILD = """
    CREATE TABLE new_shoes (id INTEGER PRIMARY KEY AUTOINCREMENT,
        casino_id INTEGER REFERENCES casinos ON DELETE CASCADE,
        server_seed TEXT, player_seed TEXT, rules TEXT, position INT, is_retired INT, is_restored INT) STRICT;
    INSERT INTO new_shoes SELECT * FROM shoes; DROP TABLE shoes;  -- A semicolon; in a comment.
    ALTER TABLE new_shoes RENAME TO shoes;
"""
BROKEN = {
    "SELECT nonsense;": "nonsense",
    "SELECT 'unfinished;": "unrecognized token",
    "DELETE FROM shoes;": "names a missing row",
    "DELETE FROM uncounted_seats; DELETE FROM seats;": "do not add up",
    "UPDATE accounts SET balance = balance + 1 WHERE id > 0;": "do not add up",
    "DELETE FROM transfers WHERE id = 1;": "do not add up",
    "UPDATE seats SET net = net + 1;": "do not add up",
}


@pytest.fixture
def old(tmp_path):
    return shutil.copy(ROOT / "tests/releases/1.0.0/database.sqlite", tmp_path / "old.db")


@pytest.fixture
def upgrade(old, tmp_path, monkeypatch):
    def with_one_more(script):
        (tmp_path / "next.sql").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, tmp_path / "next.sql"])
        file.open_for_writing(old).close()

    return with_one_more


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump()), db.execute("PRAGMA user_version").fetchone()


def test_a_table_is_rebuilt_as_sqlite_documents_and_keeps_what_refers_to_it(old, upgrade):
    rounds = sql(old, "SELECT id, shoe_id, moves FROM rounds")
    upgrade(REBUILD)
    assert sql(old, "SELECT id, shoe_id, moves FROM rounds") == rounds != []
    assert_sound(old)


@pytest.mark.parametrize("ending", ["", ";", "; -- Done.", " -- Done."])
def test_the_last_statement_runs_however_it_ends(old, upgrade, ending):
    upgrade(f"CREATE TABLE extra (id INTEGER) STRICT{ending}")
    assert sql(old, "SELECT * FROM extra") == []
    assert sql(file.backup_folder(old) / "before-migration-2.db", "PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize(("script", "cause"), BROKEN.items())
def test_a_migration_that_fails_or_breaks_the_keys_or_the_books_changes_nothing(old, upgrade, script, cause):
    before = dump(old)
    with pytest.raises(StoreError, match=f"left as it is.*{cause}"):
        upgrade(script)
    assert dump(old) == before


@pytest.mark.parametrize(
    "first_statement",  # Of the first release's transactions: for one server, the tidy-up, and the sync.
    [
        "SELECT settings FROM guilds WHERE id = 1",
        "UPDATE guilds SET removed_at = NULL WHERE id = 1 AND removed_at IS NOT NULL",
        "SELECT scope, digest FROM syncs WHERE application_id = 1",
    ],
)
def test_the_first_release_cannot_go_on_after_the_upgrade(old, first_statement):
    with closing(sqlite3.connect(old, isolation_level=None)) as running:
        running.execute(first_statement).fetchall()
        file.open_for_writing(old).close()
        with pytest.raises(sqlite3.OperationalError, match="no such"):
            running.execute(first_statement)


async def test_this_release_neither_reads_nor_writes_after_a_later_upgrade(old):
    async with CasinoRunner(old, Settings()) as casino:
        sql(old, "PRAGMA user_version = 99")
        before = dump(old)
        for use_case, *args in ((wallets.claim_daily,), (wallets.look, ANN)):
            with pytest.raises(Superseded):
                await Floor(casino).do(ANN, use_case, *args)
    assert dump(old) == before


async def test_the_first_releases_verdict_on_a_server_in_use_is_withdrawn(old, clock):
    sql(old, "UPDATE guilds SET removed_at = ?", clock.now + DAY)  # The club played on after that.
    async with CasinoRunner(old, Settings(), clock) as casino:
        floor = Floor(casino)
        for days, left in ((29, [(CLUB,), (QUIET,)]), (1, [(CLUB,)])):
            await floor.run_for(days, present=())
            assert sql(old, "SELECT id FROM casinos") == left


def test_each_phrase_of_the_first_releases_log_is_taken_apart(old):
    phrases = ["granted 1,700 chips to", "took 1 chips from", "set to 1,234 (from 10,000) the chips of", "barred"]
    phrases += ["lifted the bar on", "started a new season", "imported 2,000 balances", "changed max_bet to 10,000"]
    sql(old, "DELETE FROM log")
    for phrase in phrases:
        sql(old, "INSERT INTO log VALUES (NULL, ?, 0, 0, ?, 0, '')", CLUB, phrase)
    file.open_for_writing(old).close()
    assert sql(old, "SELECT action, amount, before, setting, value FROM log") == [
        ("grant", 1700, None, None, None),
        ("take", 1, None, None, None),
        ("set", 1234, 10_000, None, None),
        *((deed, None, None, None, None) for deed in ("bar", "unbar", "season")),
        ("import", 2000, None, None, None),
        ("setting", None, None, "max_bet", "10,000"),
    ]


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_balance_that_was_edited_before_does_not_stop_the_upgrade(tmp_path, release):
    path = shutil.copy(ROOT / f"tests/releases/{release}/database.sqlite", tmp_path / "edited.db")
    sql(path, "UPDATE accounts SET balance = balance + 1 WHERE id > 0 AND guild_id = ?", CLUB)
    file.open_for_writing(path).close()
    assert file.is_current(path)


def test_a_long_conversion_shows_its_progress(upgrade, monkeypatch, caplog):
    monkeypatch.setattr("bot.store.upgrade.PROGRESS_SECONDS", 0.01)
    with caplog.at_level("INFO", "bot"):
        upgrade("WITH n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n LIMIT 500000) SELECT max(i) FROM n;")
    assert re.search(r"Converting the database: change \d+ of \d+, \d+ s so far", caplog.text)


@pytest.fixture
def second_release(tmp_path):
    return shutil.copy(ROOT / "tests/releases/1.1.0/database.sqlite", tmp_path / "second.db")


def test_a_contests_casino_gets_its_kind_and_its_parent(second_release):
    of_contests = sql(
        second_release, "SELECT -id, 'contest', guild_id FROM contests WHERE -id IN (SELECT id FROM guilds)"
    )
    of_servers = sql(second_release, "SELECT id, 'server', NULL FROM guilds WHERE id > 0")
    file.open_for_writing(second_release).close()
    assert of_contests
    assert {*sql(second_release, "SELECT id, kind, parent_id FROM casinos")} == {*of_contests, *of_servers}


def test_each_table_and_duel_keeps_its_message_and_its_deadline(second_release):
    columns = "id, guild_id, channel_id, message_id, contest_id, deadline, owed_seconds, version, shown"
    before = sql(second_release, f"SELECT {columns}, round_id NOTNULL FROM tables")
    file.open_for_writing(second_release).close()
    assert sql(second_release, f"SELECT {columns}, is_open FROM live_messages") == before != []


def test_a_duel_has_no_table_after_the_upgrade(second_release):
    real_tables = sql(second_release, "SELECT id, shoe_id, round_id FROM tables WHERE contest_id ISNULL")
    assert sql(second_release, "SELECT 1 FROM tables WHERE contest_id NOTNULL")
    file.open_for_writing(second_release).close()
    assert sql(second_release, "SELECT id, shoe_id, round_id FROM tables") == real_tables != []


def test_the_ids_of_closed_tables_are_not_handed_out_again(second_release):
    sql(second_release, "UPDATE sqlite_sequence SET seq = seq + 7 WHERE name = 'tables'")
    last_id = sql(second_release, "SELECT seq FROM sqlite_sequence WHERE name = 'tables'")
    with closing(sqlite3.connect(second_release, isolation_level=None)) as db:
        migrate.migrate(db)
    assert sql(second_release, "SELECT seq FROM sqlite_sequence WHERE name = 'live_messages'") == last_id


def test_the_second_release_cannot_go_on_after_the_upgrade(second_release):
    with closing(sqlite3.connect(second_release, isolation_level=None)) as running:
        file.open_for_writing(second_release).close()
        with pytest.raises(sqlite3.OperationalError, match="no such"):
            running.execute("SELECT changed_settings FROM guilds")
