"""The database as a file: opening it, migrating it, copying it."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

APPLICATION_ID = 0x424A3231  # "BJ21"
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
LOCK_SECONDS = 10.0
"""How long a write waits for another process's."""

_OWNER_ONLY = 0o600  # The file holds the seeds of live shoes.


class StoreError(Exception):
    """The database cannot be used now. The message is for the host."""


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Our database at `path`, made or migrated if need be. Any other file is refused before it is written to."""
    with _explained(f"Cannot write to the database {path}", "Check BLACKJACK_DB, and the rights to its folder."):
        if not path.exists():
            path.touch(_OWNER_ONLY)
        db = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None, cached_statements=256)
        try:
            if 0 < (version := _version(db, path)) < len(MIGRATIONS):
                copy(path, backup_folder(path) / f"before-migration-{version + 1}.db")
            _use_wal(db)
            for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                db.execute(f"PRAGMA {pragma}")
            _migrate(db, path)
        except BaseException:
            db.close()
            raise
        return db


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """The database as it is at this moment, for a long read that holds up no writer."""
    with _reading(path) as db:
        if _version(db, path) < len(MIGRATIONS):
            raise StoreError(f"{path} is from an older release. Start `blackjack run` once to upgrade it.")
        yield db


def copy(path: Path, target: Path) -> None:
    """Write a backup, also while the bot runs. It appears whole or not at all."""
    with _reading(path) as db, _explained(f"Cannot write the backup {target}", "Check the path and the free space."):
        target.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".partial", dir=target.parent)
        os.close(handle)
        try:
            with closing(sqlite3.connect(name, isolation_level=None)) as backup:
                db.backup(backup)
                backup.execute("PRAGMA journal_mode = DELETE")  # One file, with no -wal beside it.
                backup.execute("UPDATE shoes SET is_restored = 1 WHERE NOT is_retired")
            Path(name).replace(target)
        finally:
            for leftover in target.parent.glob(f"{Path(name).name}*"):
                leftover.unlink()


def backup_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def damage(db: sqlite3.Connection) -> Iterator[str]:
    """What SQLite itself finds wrong with the file."""
    yield from (finding for (finding,) in db.execute("PRAGMA integrity_check") if finding != "ok")
    for table, _, parent, _ in db.execute("PRAGMA foreign_key_check"):
        yield f"A row of {table} names a missing row of {parent}."


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.is_file():
        raise StoreError(f"There is no database at {path}. Run this in the bot's folder, or give --db.")
    with (
        _explained(f"Cannot read the database {path}", "Check the path, or restore a backup."),
        closing(sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)) as db,
    ):
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        if _version(db, path) == 0:
            raise StoreError(f"{path} is empty. Start `blackjack run` once, or give another --db.")
        yield db


@contextmanager
def _explained(problem: str, way_out: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader of an export left; the database is fine.
        raise
    except (sqlite3.Error, OSError) as error:
        raise StoreError(f"{problem} ({getattr(error, 'strerror', None) or error}). {way_out}") from error


def _version(db: sqlite3.Connection, path: Path) -> int:
    foreign = StoreError(f"{path} is not a database of this bot, and was left as it is. Choose another BLACKJACK_DB.")
    try:
        owner, version, objects = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise foreign from None
        raise
    if owner != APPLICATION_ID and (owner or version or objects):
        raise foreign
    if version > len(MIGRATIONS):
        raise StoreError(f"{path} is from a newer release, and was left as it is. Upgrade the bot.")
    return int(version)


def _use_wal(db: sqlite3.Connection) -> None:
    # SQLite does not wait for the lock that this needs, so two first starts at once would fail one.
    give_up = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    db.execute("BEGIN IMMEDIATE")
    # Read again under the lock: another process may have got here first.
    for script in MIGRATIONS[_version(db, path) :]:
        statement = ""
        for line in script.read_text("utf-8").splitlines(keepends=True):  # `executescript` would commit first.
            statement += line
            if sqlite3.complete_statement(statement):
                db.execute(statement)
                statement = ""
    # Written on every start, which also shows that the file can be written.
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.execute("COMMIT")
