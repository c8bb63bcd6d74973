"""Checkpoints the write-ahead log, and tells whether a file has its own log beside it.

SQLite plays a -wal file into whatever file has the database's name, even a backup that was copied there since. So the
database holds a random stamp, which is changed after each complete checkpoint. The file by itself then always has the
present stamp or the one before, and a backup or an earlier copy has neither.

Nor can SQLite tell that a -wal is missing, as when the file alone was copied. So a checkpoint copies `needs_log` into
the file as true, and sets it to false in the log. Only the last connection to close puts that false in the file.

Before 3.51.3, a commit that restarts the log just as another connection begins a checkpoint can corrupt the database
(https://sqlite.org/wal.html#walresetbug). SQLite's automatic checkpoint does not keep writers out, and its stronger
modes go ahead without the write lock when it is taken. So a shared log is copied only by `checkpoint`, which holds that
lock throughout, and by the last connection to close, which has the file to itself.
"""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from bot.store.errors import is_busy, is_damage
from bot.store.migrate import latest_version, stored_version

LOCK_SECONDS = 10.0
"""A write waits this long for another process's."""

USUAL_BYTES = 4 * 2**20
"""A log that outgrows this is due for a checkpoint, and then shrinks back to it."""

DURABLE = ("synchronous = FULL", "fullfsync = ON")  # Without the second, macOS leaves a commit in the drive's cache.

_FIRST_STAMPED_VERSION = 3
_RESTARTED_BYTES = 32 + 2 * (24 + 4096)  # The log's header, and the two pages that a new stamp writes.
_JOURNAL_MODE_AT, _ROLLBACK_JOURNAL = 18, b"\1"  # In a database's header.


def log_file(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")  # SQLite follows a link, and keeps the log beside the real file.


def size(file: Path) -> int:
    """Return a file's size in bytes, which is 0 if it is missing."""
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def when_unlocked(db: sqlite3.Connection, statement: str) -> None:
    """Run a statement as soon as no other process has the lock that it needs.

    SQLite's own wait naps for up to 100 ms, and so would miss the gaps between another process's slices.
    """
    give_up = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            db.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.001)


def checkpoint(db: sqlite3.Connection, path: Path) -> bool:
    """Copy the log into the file. Return False if another connection was writing, or still reads an older state."""
    try:
        db.execute("BEGIN IMMEDIATE")
        if stored_version(db) != latest_version():
            return False
        db.execute("UPDATE identity SET needs_log = 1")
        db.commit()
        copied_stamp = None
        try:
            when_unlocked(db, "BEGIN IMMEDIATE")
            stamp, needs_log = db.execute("SELECT stamp, needs_log FROM identity").fetchone()
            if needs_log and _copy_log(path):  # Another process's checkpoint may have come in between.
                copied_stamp = stamp
        finally:  # Also on a full disk, or a file that has all of its play would seem to lack some.
            db.rollback()  # Only a transaction that begins after the checkpoint can restart the log.
            _end_checkpoint(db, copied_stamp)
    except sqlite3.OperationalError as error:
        if is_busy(error):
            return False
        raise
    finally:
        db.rollback()
    return copied_stamp is not None


def _end_checkpoint(db: sqlite3.Connection, copied_stamp: str | None) -> None:
    """Set `needs_log` to false, and change the stamp if the file now has it."""
    when_unlocked(db, "BEGIN IMMEDIATE")
    db.execute("UPDATE identity SET needs_log = 0")
    renewal = "UPDATE identity SET previous_stamp = stamp, stamp = hex(randomblob(16)) WHERE stamp = ?"
    db.execute(renewal, (copied_stamp,))
    # Writing the header too keeps this version in sight, should an older release's file be put under the log.
    db.execute(f"PRAGMA user_version = {stored_version(db)}")
    db.commit()


def empty(db: sqlite3.Connection, path: Path) -> bool:
    """Checkpoint, and cut all earlier pages off the log. Return whether they are gone."""
    db.execute("PRAGMA journal_size_limit = 0")
    try:
        return checkpoint(db, path) and size(log_file(path)) <= _RESTARTED_BYTES
    finally:
        db.execute(f"PRAGMA journal_size_limit = {USUAL_BYTES}")


def checkpoint_lost_log(db: sqlite3.Connection) -> None:
    """Copy into the file a log that was deleted, and that no new connection can therefore open."""
    with suppress(sqlite3.Error):
        db.execute("PRAGMA wal_checkpoint(FULL)")


def belongs(db: sqlite3.Connection, path: Path) -> bool | None:
    """Return whether the log was written for the file as it is now, or None if the file is too damaged to tell.

    `db` must be in a transaction, which keeps checkpoints from moving the file on meanwhile.
    """
    stamps = _stamps(db)
    try:
        own_stamp = _own_stamp(path)
        if own_stamp not in stamps:  # It is read without a lock, so a checkpoint may have been writing that very page.
            own_stamp = _own_stamp(path)
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return None
        raise
    if stamps[0] is None and own_stamp is None:
        # An older release has no stamps, but its backups are not in WAL mode. Closing a file drops all of a process's
        # locks on it, so this look is not for a database that this release may have open.
        with path.open("rb") as file:
            return file.read(_JOURNAL_MODE_AT + 1)[_JOURNAL_MODE_AT:] != _ROLLBACK_JOURNAL
    return stamps[0] is not None and own_stamp in stamps


def is_missing(path: Path) -> bool:
    """Return whether the file's newest play was in a log that is not beside it."""
    if size(log_file(path)):
        return False
    with suppress(sqlite3.DatabaseError), closing(open_alone(path)) as db:  # An older or damaged file cannot tell.
        needs_log = db.execute("SELECT needs_log FROM identity").fetchone() == (1,)
        return needs_log and not size(log_file(path))  # Another process may have opened the file meanwhile.
    return False


def open_alone(path: Path) -> sqlite3.Connection:
    """Open the file without its log, and without a lock."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)


def _own_stamp(path: Path) -> str | None:
    """Return the stamp that the file has without its log."""
    with closing(open_alone(path)) as db:
        db.execute("PRAGMA writable_schema = ON")  # Mid-checkpoint, the header may overstate the size.
        return _stamps(db)[0]


def _stamps(db: sqlite3.Connection) -> tuple[str | None, str | None]:
    """Return the present stamp and the one before it."""
    if stored_version(db) < _FIRST_STAMPED_VERSION:
        return None, None
    try:
        return db.execute("SELECT stamp, previous_stamp FROM identity").fetchone() or (None, None)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # The header and the list of tables are from two files.
            return None, None
        raise


def _copy_log(path: Path) -> bool:
    """Run a checkpoint on a connection of its own, since one that is in a transaction may not."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, isolation_level=None)) as db:
        for pragma in DURABLE:
            db.execute(f"PRAGMA {pragma}")
        was_busy, pages, copied = db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return bool(not was_busy and copied == pages)
