"""`restore`, on real files."""

import asyncio
import io
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from bot.casino import restoring
from bot.casino.host import backups
from bot.casino.play import hands
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.errors import StoreError
from bot.store import file
from bot.store import restoring as restoring_store
from engine import Move
from tests.harness import ANN, GUILD, ROOT, Floor, assert_sound, sql, zero_a_page

RELEASED = ROOT / "tests/releases/1.0.0"
SERVICE = (61_234, 61_235)
as_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="Only root can give a file away.")


def win(path, bet):
    async def play():
        async with CasinoRunner(path, Settings()) as casino:
            floor = Floor(casino)
            floor._ids = iter(range(bet * 10, bet * 10 + 2))
            await floor.do(ANN, hands.bet, str(bet))
            await floor.do(ANN, hands.play, Move.STAY)

    asyncio.run(play())


def chips(path):
    return sql(path, "SELECT balance FROM accounts WHERE id = ?", ANN)[0][0]


def kept():
    (only,) = Path().glob("blackjack-before-restore-*.db")
    return only


def owner(path):
    return path.stat().st_uid, path.stat().st_gid


def spoil_header(path):
    path.write_bytes(b"?" * 100 + path.read_bytes()[100:])


def kill_after(path, statement):
    script = "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); os._exit(9)"
    subprocess.run([sys.executable, "-S", "-c", script, path, statement], check=False)
    assert Path(f"{path}-wal").stat().st_size


@contextmanager
def holding_open(path, statement):
    script = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); print(); input()"
    command = [sys.executable, "-S", "-u", "-c", script, path, statement]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        yield other
        other.kill()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return tmp_path_factory.mktemp("played") / "blackjack.db"


@pytest.fixture
def db(blackjack, played, tmp_path, stack, monkeypatch):
    """Ann has 1,120 chips, and had 1,100 in the backup `one.db`."""
    monkeypatch.setattr(restoring_store, "_LOCK_SECONDS", 0.01)
    stack("TS 9H TD 9C TH 9S TC 9D")
    if not played.exists():
        win(played, 100)
        backups.copy(played, backups.backup_folder(played) / "one.db")
        win(played, 20)
    shutil.copytree(played.parent, tmp_path, copy_function=shutil.copy, dirs_exist_ok=True)
    return tmp_path / played.name


@pytest.fixture
def terminal(monkeypatch):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    monkeypatch.setattr("io.TextIOWrapper", Terminal)


def test_a_restore_says_what_it_loses_and_can_be_undone(blackjack, db):
    status, out, _ = blackjack("restore one.db --yes")
    assert (status, chips(db), chips(kept())) == (0, 1100, 1120)
    assert "lose 1 finished round(s) and 3 move(s) of chips on 1 server(s)" in out  # The bet, the win, the payout.
    assert kept().name in out
    assert_sound(db)
    assert {path.name for path in Path().iterdir()} == {"file", db.name, f"{db.name}.backups", kept().name}
    kept().rename("undo.db")
    assert "No round or move of chips would be lost" in blackjack("restore undo.db --yes")[1]
    assert chips(db) == 1120


def test_what_a_killed_restore_left_goes_with_the_next(blackjack, db):
    shutil.copytree(backups.backup_folder(db), "blackjack.db.abc.partial", copy_function=shutil.copy)
    assert blackjack("restore one.db --yes")[0] == 0
    assert not list(Path().glob("*.partial"))


def test_a_terminal_lists_and_asks(blackjack, db, terminal):
    older = backups.backup_folder(db) / "zero.db"
    backups.copy(db, older)
    os.utime(older, (86_400, 86_400))
    status, out, _ = blackjack("restore", typed="\n\n")
    assert (status, chips(db)) == (1, 1120)
    assert "2  zero.db  1970-01-02 00:00 UTC" in out
    status, out, _ = blackjack("restore", typed="3\n1\ny\n")
    assert (status, chips(db)) == (0, 1100)
    assert "from 1 to 2" in out


@pytest.mark.parametrize(
    ("prepare", "arguments", "cause"),
    [
        (None, "one.db", "Add --yes"),
        (None, "--yes", "Name one"),
        (None, "two.db --yes", "There is no file"),
        (None, "blackjack.db.backups --yes", "There is no file"),
        (None, "./blackjack.db --yes", "the database itself"),
        (None, "file --yes", "not a backup of this bot"),
        (None, "--db other.db", "no backups"),
        (None, "blackjack.db --db . --yes", "is a folder"),
        (lambda one: shutil.copy(one, "one.db"), "one.db --yes", "both here and in"),
        (lambda one: sql(one, "PRAGMA application_id = 7"), "one.db --yes", "not a backup of this bot"),
        (lambda one: sql(one, "PRAGMA user_version = 99"), "one.db --yes", "newer release"),
        (lambda one: sql(one, "UPDATE seats SET net = 5"), "one.db", "Add --yes"),
        (None, "blackjack.db.backups/one.db --db nas/blackjack.db --yes", "There is no folder"),
        (zero_a_page, "--yes", "None of them is sound"),
        (lambda one: os.truncate(one, 20_000), "one.db --yes", "cannot be read"),
        (zero_a_page, "one.db --yes", "is damaged"),
        (
            lambda _: sql("other.db", "CREATE TABLE a (b)"),
            "blackjack.db --db other.db --yes",
            "not a database of this bot",
        ),
    ],
)
def test_a_refusal_changes_nothing(blackjack, db, prepare, arguments, cause):
    if prepare:
        prepare(backups.backup_folder(db) / "one.db")
    before = db.read_bytes(), {Path("file"), *Path().rglob("*")}
    status, _, err = blackjack(f"restore {arguments}")
    assert (status, cause in err) == (1, True), err
    assert (db.read_bytes(), set(Path().rglob("*"))) == before


@pytest.mark.parametrize("statement", ["PRAGMA user_version", "UPDATE clock SET seen_at = seen_at + 1"])
def test_it_refuses_until_the_last_idle_bot_has_stopped(blackjack, db, statement):
    with ExitStack() as stack:
        bots = [stack.enter_context(holding_open(db, statement)) for _ in range(2)]
        for bot in bots:
            assert "A bot is running" in blackjack("restore one.db --yes")[2]
            bot.kill()
            bot.wait()
    assert blackjack("restore one.db --yes")[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="An open file cannot be deleted.")
def test_it_refuses_while_another_process_plays_on_in_a_deleted_file(blackjack, db):
    with holding_open(db, "PRAGMA user_version"):
        db.unlink()
        err = blackjack("restore one.db --yes")[2]
    assert "A bot is running" in err
    assert blackjack("restore one.db --yes")[0] == 0


def test_no_bot_starts_while_it_asks(db, monkeypatch):
    monkeypatch.setattr(file, "LOCK_SECONDS", 0.01)
    with restoring.begin(db, backups.backup_folder(db) / "one.db") as plan:
        plan.loss()
        with pytest.raises(StoreError, match="locked"):
            file.open_for_writing(db)


def test_what_a_killed_bot_wrote_last_is_in_the_kept_file_alone(blackjack, db):
    kill_after(db, "UPDATE members SET name = 'last'")
    assert blackjack("restore one.db --yes")[0] == 0
    assert [sql(each, "SELECT name FROM members") for each in (kept(), db)] == [[("last",)], [("Member 1",)]]


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["missing", "empty"])
def test_the_log_of_a_lost_file_goes_aside(blackjack, db, lose):
    kill_after(db, "UPDATE accounts SET balance = 5")
    log = Path("blackjack.db-wal").read_bytes()
    lose(db)
    assert blackjack("restore one.db --yes")[0] == 0
    assert chips(db) == 1100
    assert [path.read_bytes() for path in Path().glob("*-wal")] == [log]


@pytest.mark.parametrize("damage", [zero_a_page, lambda path: os.truncate(path, 20_000)])
def test_a_damaged_file_is_replaced_and_kept(blackjack, db, damage):
    damage(db)
    pages = db.read_bytes()[100:]
    status, out, _ = blackjack("restore one.db --yes")
    assert (status, chips(db), "is not known" in out) == (0, 1100, True)
    assert kept().read_bytes()[100:] == pages
    assert_sound(db)


@pytest.mark.parametrize("start", [0, 16, 18, 20, 28, 32, 44, 52, 56, 60, 64, 68])
def test_any_ruined_field_of_the_header_is_no_obstacle(blackjack, db, start):
    data = db.read_bytes()
    db.write_bytes(data[:start] + b"\x7f" * 4 + data[start + 4 :])
    status, out, err = blackjack("restore one.db --yes")
    assert (status, "lose 1 finished round" in out) == (0, True), out + err
    assert chips(db) == 1100
    assert_sound(db)


def copy_a_backup_over_a_killed_bots_file(db, move=shutil.copy):
    kill_after(db, "UPDATE accounts SET balance = 5")
    move(backups.backup_folder(db) / "one.db", db)


def test_a_backup_under_a_stale_log_is_restored_exactly(blackjack, db):
    copy_a_backup_over_a_killed_bots_file(db)
    status, out, _ = blackjack("restore one.db --yes")
    assert (status, chips(db), "is not known" in out) == (0, 1100, True)
    assert_sound(db)


def test_a_backup_that_was_moved_under_a_stale_log_is_restored_from_there(blackjack, db):
    copy_a_backup_over_a_killed_bots_file(db, move=shutil.move)
    assert (blackjack("restore blackjack.db --yes")[0], chips(db)) == (0, 1100)


def test_declining_does_not_play_a_stale_log_into_the_file(blackjack, db):
    copy_a_backup_over_a_killed_bots_file(db)
    before = db.read_bytes(), Path("blackjack.db-wal").read_bytes()
    assert "Add --yes" in blackjack("restore one.db")[2]
    assert (db.read_bytes(), Path("blackjack.db-wal").read_bytes()) == before


def test_a_log_and_an_index_of_rubbish_are_no_obstacle(blackjack, db):
    for suffix in ("-wal", "-shm"):
        Path(f"{db}{suffix}").write_bytes(b"?" * 40_000)
    assert (blackjack("restore one.db --yes")[0], chips(db)) == (0, 1100)


def test_what_a_bot_wrote_while_it_asked_is_not_replaced(db):
    kill_after(db, "UPDATE clock SET seen_at = 1")
    with restoring.begin(db, backups.backup_folder(db) / "one.db") as plan:
        kill_after(db, "UPDATE members SET name = 'last'")
        with pytest.raises(StoreError, match="written to meanwhile"):
            plan.finish(Path("aside.db"))


def test_a_bot_that_started_while_it_asked_keeps_its_file(db):
    kill_after(db, "UPDATE clock SET seen_at = 1")
    with (
        restoring.begin(db, backups.backup_folder(db) / "one.db") as plan,
        holding_open(db, "PRAGMA user_version"),
        pytest.raises(StoreError, match="A bot is running"),
    ):
        plan.finish(Path("aside.db"))


def test_it_offers_the_latest_play_past_a_damaged_and_an_empty_backup(blackjack, db, terminal):
    folder = backups.backup_folder(db)
    sql(db, "UPDATE transfers SET at = at + 60")
    backups.copy(db, folder / "damaged.db")
    zero_a_page(folder / "damaged.db", "rounds")
    file.open_for_writing(Path("afresh.db")).close()
    backups.copy(Path("afresh.db"), folder / "empty.db")
    db.unlink()
    assert (blackjack("restore", typed="\ny\n")[0], chips(db)) == (0, 1100)


def test_a_file_that_was_copied_by_hand_deals_no_more_from_its_shoes(blackjack, db):
    copied = Path(shutil.copy(db, "by hand.db")).read_bytes()
    assert sql(db, "SELECT DISTINCT is_restored FROM shoes WHERE NOT is_retired") == [(0,)]
    assert blackjack("restore 'by hand.db' --yes")[0] == 0
    assert sql(db, "SELECT DISTINCT is_restored FROM shoes WHERE NOT is_retired") == [(1,)]
    assert Path("by hand.db").read_bytes() == copied


def test_the_first_releases_backup_replaces_even_a_newer_file_and_stays_in_its_version(blackjack, tmp_path):
    path = tmp_path / "blackjack.db"
    file.open_for_writing(path).close()
    sql(path, "PRAGMA user_version = 99")
    shutil.copy(RELEASED / "backup.sqlite", "old.db")
    assert blackjack("restore old.db --yes")[0] == 0
    assert sql(path, "PRAGMA user_version") == [(1,)]
    assert sql(path, "SELECT * FROM accounts") == sql("old.db", "SELECT * FROM accounts") != []
    file.open_for_writing(path).close()


def test_a_failure_halfway_through_the_writing_loses_nothing(blackjack, db, monkeypatch):
    class Failing(sqlite3.Connection):
        def backup(self, target, **options):
            def fail(_, remaining, total):
                if remaining < total / 2:
                    raise OSError(28, "No space left on device")

            is_restoring = target.execute("PRAGMA locking_mode").fetchone() == ("exclusive",)
            super().backup(target, **({"pages": 1, "progress": fail} if is_restoring else options))

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **options: connect(*args, **options, factory=Failing))
    assert "No space left" in blackjack("restore one.db --yes")[2]
    assert chips(db) == 1120
    assert_sound(db)


@as_root
@pytest.mark.parametrize(("prepare", "mode"), [(Path.stat, 0o640), (spoil_header, 0o640), (Path.unlink, 0o600)])
def test_root_restores_for_the_service(blackjack, db, prepare, mode):
    os.chown(db.parent if prepare is Path.unlink else db, *SERVICE)
    db.chmod(0o640)
    prepare(db)
    assert blackjack("restore one.db --yes")[0] == 0
    assert {(owner(path), path.stat().st_mode & 0o777) for path in Path().glob("*.db")} == {(SERVICE, mode)}


@as_root
def test_root_leaves_nothing_that_locks_the_service_out(blackjack, tmp_path):
    os.chown(tmp_path, *SERVICE)
    assert blackjack(f"import file --guild {GUILD}", f"user_id,chips\n{ANN},5")[0] == 0
    kill_after("blackjack.db", "UPDATE clock SET seen_at = 1")
    Path("blackjack.db-shm").unlink()
    assert [blackjack(command)[0] for command in ("health", "backup", "audit")] == [1, 0, 0]
    made = set(Path().rglob("*")) - {Path("file")}
    assert [owner(path) for path in made] == [SERVICE] * 5  # The file, its -wal and -shm, the folder, the backup.
