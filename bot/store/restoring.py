"""Puts a backup in the database's place, and reads from the replaced file what must outlast that.

Every connection to a file in WAL mode holds a shared lock on it for as long as it is open, and the system lets go of a
killed process's. So SQLite's exclusive lock is had only when no bot of any release is running, and keeps one from
starting. Under it the backup is written *into* the file, in one transaction: the owner and the mode stay, nothing open
is renamed, and a crash leaves the old contents or the new.

Two kinds of file are not opened so: one that SQLite cannot use, and one with a -wal, which may be another file's and
which merely closing the connection would write into it. These are read from a copy, and renamed once the host agrees.
"""

import glob
import os
import re
import shutil
import sqlite3
import stat
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bot.errors import StoreError
from bot.model import HouseAccount, RoleHolder
from bot.store import ids, older_files, wal
from bot.store.errors import Damaged, TooNew, explained
from bot.store.file import APPLICATION_ID, OWNER_ONLY, as_stored, copy, hand_over
from bot.store.migrate import latest_version, migrate, stored_version

_T = TypeVar("_T")
_LOCK_SECONDS = 0.5  # Enough for a health check to finish.
_IN_USE_BYTE = 128  # Of the -shm. Each process that has it open holds a shared lock there.
_UNREADABLE = ("SQLITE_NOTADB", "SQLITE_CORRUPT")
_HEADER_BYTES = 100
# The fields that are the same in every file of ours: https://sqlite.org/fileformat.html#the_database_header
_USUAL_HEADER = re.compile(rb"SQLite format 3\0\x10\0(\x01\x01|\x02\x02)\0@  .{20}\0{3}\x04.{4}\0{7}\x01", re.DOTALL)
_JOURNAL_MODE, _WAL_MODE = slice(18, 20), b"\x02\x02"
# By its journal mode, a start tells a restored file from a backup that was copied by hand.
_MAKE_LIVE = "PRAGMA journal_mode = WAL"
_PAGE_COUNT = slice(28, 32)


@dataclass(frozen=True, slots=True)
class StagedBackup:
    """Holds a checked copy of a backup, ready to replace the database at `path`."""

    path: Path
    staged: Path
    """This is the backup as it will be restored."""
    present: sqlite3.Connection | None
    """This is a connection to the file that is replaced, or None if that is missing or empty."""
    is_locked: bool
    """If true, `present` is the file itself and holds its lock, and not a copy."""
    lacks_own_log: bool
    """If true, the file's -wal is missing, or is another's because a backup was copied over the file."""
    file_states: list[tuple[int, int]]
    """These are the sizes and times of the file and its -wal, when they were read."""

    @property
    def is_of_older_release(self) -> bool:
        with as_stored(self.staged) as db:
            return stored_version(db) < latest_version()

    def count_lost(self) -> tuple[int, int, int, int | None] | None:
        """Count the rounds and transfers that only the present file has, and their casinos, with the latest's time.

        Return None if the present file cannot tell.
        """
        return self._compare(_count_lost)

    def changed_roles(self) -> list[tuple[int, RoleHolder, bool]]:
        """Return each casino and holder whose role differs between the two files, and whether the bot has given it.

        There are none if the present file cannot tell, or if either file is of a release that had no shop.
        """
        return self._compare(_changed_roles) or []

    def erased_members(self) -> list[tuple[int, int]]:
        """Return each casino and member that a transfer names in the backup, and no longer in the present file.

        That proves a deletion even after its own record has expired.
        """
        return self._compare(_erased_members) or []

    def missing_guilds(self, guild_ids: Collection[int]) -> tuple[set[int], set[int]]:
        """Return which of the backup's servers the present file proves deleted, and which it lacks."""
        return self._compare(lambda db: _missing_guilds(db, guild_ids)) or (set(), set())

    def _compare(self, read: Callable[[sqlite3.Connection], _T]) -> _T | None:
        """Run `read` on the present file with the backup attached. Return None if the present file cannot tell."""
        if self.present and not self.lacks_own_log:
            with suppress(sqlite3.DatabaseError), _attached(self.present, self.staged):
                return read(self.present)
        return None

    @contextmanager
    def editing(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction on the staged backup, in this release's version."""
        with (
            explained(f"Cannot restore {self.path}", "Nothing was changed. Check the free space, and try again."),
            closing(sqlite3.connect(self.staged, isolation_level=None)) as db,
        ):
            db.execute("PRAGMA secure_delete = ON")
            with savepoint(db):
                migrate(db)
                ids.begin_range(db)
            db.execute("PRAGMA foreign_keys = ON")
            with savepoint(db):
                yield db

    def finish(self, aside: Path) -> bool:
        """Put the backup in place, and return whether there was a file to keep as `aside`."""
        with explained(f"Cannot restore {self.path}", "Nothing is lost. Check the free space, and try again."):
            if aside.exists():
                raise StoreError(f"{aside} exists, and nothing was changed. Try again in a moment.")
            if self.present and self.is_locked:
                self._overwrite(self.present, aside)
            else:
                self._rename(aside)
        return aside.exists()

    def _overwrite(self, present: sqlite3.Connection, aside: Path) -> None:
        draft = self.staged.with_name("present.db")
        with closing(sqlite3.connect(draft)) as kept:
            present.backup(kept)  # Page by page, so with any damage.
        self._take_on_rights(draft)
        draft.rename(aside)
        _sync_folder(aside.parent)
        with closing(sqlite3.connect(self.staged)) as backup:
            backup.backup(present)
        present.execute(_MAKE_LIVE)

    def _rename(self, aside: Path) -> None:
        _check_unused(self.path)
        if _file_states(self.path) != self.file_states:
            raise StoreError(f"{self.path} was written to meanwhile, and was left as it is. Run this again.")
        with closing(sqlite3.connect(self.staged)) as db:
            db.execute(_MAKE_LIVE)
        self._take_on_rights(self.staged)
        # The file goes first: should this be cut short, no bot starts on it without its -wal.
        for suffix in ("", "-wal", "-shm", "-journal"):  # One that stayed would be played into the restored file.
            if (file := Path(f"{self.path}{suffix}")).exists():
                file.rename(f"{aside}{suffix}")
        self.staged.rename(self.path)
        _sync_folder(self.path.parent)

    def _take_on_rights(self, file: Path) -> None:
        exists = self.path.exists()
        file.chmod(stat.S_IMODE(self.path.stat().st_mode) if exists else OWNER_ONLY)
        hand_over(file, self.path if exists else self.path.parent)


@contextmanager
def stage(path: Path, backup: Path) -> Iterator[StagedBackup]:
    """Check and stage the backup, unless a bot is running. Nothing changes before `finish`."""
    path = path.resolve()
    with explained(f"Cannot restore {path}", "Check the path, and run this as the bot's user or as root."):
        if path.is_dir():
            raise StoreError(f"{path} is a folder. Give --db the database's file.")
        if not path.parent.is_dir():
            raise StoreError(f"There is no folder {path.parent}. Check --db or BLACKJACK_DB, or make the folder.")
        header = _header(path)  # Before the lock, which closing any handle on the file would let go of.
        is_usual = bool(_USUAL_HEADER.match(header))
        # The bot's own file is in WAL mode, and a backup is not.
        is_backup = is_usual and header[_JOURNAL_MODE] != _WAL_MODE
        is_itself = path.exists() and path.samefile(backup)
        lacks_own_log = (is_backup and (is_itself or _has_log(path))) or wal.is_missing(path)
        if is_itself and not lacks_own_log:
            raise StoreError(f"{backup} is the database itself. `blackjack restore` lists its backups.")
        _check_ours(path)
        with ExitStack() as stack:
            lock = stack.enter_context(_locked(path, may_open=is_usual and not lacks_own_log))
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(".partial", f"{path.name}.", path.parent)))
            for other in path.parent.glob(f"{glob.escape(path.name)}.*.partial"):
                if lock and other != folder:  # With the lock ours, it is a killed restore's.
                    shutil.rmtree(other, ignore_errors=True)
            file_states, staged, present = _file_states(path), folder / "backup.db", lock
            _copy_checked(shutil.copyfile(path, folder / "moved.db") if is_itself else backup, staged)
            if header and not lock:
                present = stack.enter_context(closing(_open_copy(path, folder / "present.db", like=staged)))
            yield StagedBackup(path, staged, present, bool(lock), lacks_own_log, file_states)


def wallets_and_last_transfer(db: sqlite3.Connection) -> tuple[int, int | None]:
    """Return how many wallets a file of any version has, and when chips last moved in it."""
    older_files.use_current_names(db)
    wallets, last_transfer_at = db.execute(
        """SELECT (SELECT count(*) FROM accounts
                   WHERE casino_id IN (SELECT id FROM casinos WHERE kind != 'contest') AND id > 0),
                  (SELECT at FROM transfers ORDER BY id DESC LIMIT 1)"""
    ).fetchone()
    return wallets, last_transfer_at


@contextmanager
def savepoint(db: sqlite3.Connection) -> Iterator[None]:
    """Undo the block's changes if it raises."""
    db.execute("SAVEPOINT block")
    try:
        yield
    except BaseException:
        if db.in_transaction:  # After a full disk, SQLite may have rolled back by itself.
            db.execute("ROLLBACK TO block")
            db.execute("RELEASE block")
        raise
    db.execute("RELEASE block")


def _copy_checked(backup: Path, staged: Path) -> None:
    try:
        with as_stored(backup):
            pass
    except StoreError as error:
        raise StoreError(f"{backup} cannot be restored, and nothing was changed: {_why_unusable(error)}.") from None
    try:
        copy(backup, staged)  # Which marks its shoes, should it be a live file that was copied by hand.
    except Damaged as damaged:
        raise StoreError(f"{backup} is damaged ({damaged.finding}). Nothing was changed; try an older one.") from None


def _why_unusable(error: StoreError) -> str:
    if isinstance(error, TooNew):
        return "it is from a newer release. Upgrade the bot, or choose an older backup"
    if cause := error.__cause__:
        return f"it cannot be read ({cause}). Choose another"
    return "it is not a backup of this bot. If it is packed, unpack it first"


def _header(path: Path) -> bytes:
    if not path.exists():
        return b""
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)


def _has_log(path: Path) -> bool:
    return wal.size(wal.log_file(path)) > 0


def _file_states(path: Path) -> list[tuple[int, int]]:
    """Return the size and the time of the file and of its -wal."""
    stats = [file.stat() for file in (path, Path(f"{path}-wal")) if file.exists()]
    return [(each.st_size, each.st_mtime_ns) for each in stats]


def _check_ours(path: Path) -> None:
    """Refuse another program's database. Its tables tell, since a header may be ruined and a -wal another file's."""
    with (
        suppress(sqlite3.DatabaseError),
        closing(wal.open_alone(path)) as db,
    ):
        names = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
        (owner,) = db.execute("PRAGMA application_id").fetchone()
        if owner != APPLICATION_ID and (owner or names) and not names >= {"shoes", "transfers"}:
            raise StoreError(
                f"{path} is not a database of this bot, and was left as it is. Check --db or BLACKJACK_DB."
            )


def _open_copy(path: Path, copied: Path, like: Path) -> sqlite3.Connection:
    """Open a copy of the file and its -wal, under the sound header of `like`."""
    shutil.copyfile(path, copied)
    if _has_log(path):
        shutil.copyfile(f"{path}-wal", f"{copied}-wal")
    header = bytearray(_header(like))
    header[_PAGE_COUNT] = bytes(4)  # SQLite then goes by the file's size, also if the file was cut short.
    with copied.open("r+b") as file:
        file.write(header)
    db = sqlite3.connect(copied, isolation_level=None)
    db.execute("PRAGMA writable_schema = ON")  # Which makes it read what it can of a damaged schema.
    return db


@contextmanager
def _locked(path: Path, *, may_open: bool) -> Iterator[sqlite3.Connection | None]:
    """Yield a connection that holds the file's lock, or None for a file that must not be opened or cannot be."""
    if may_open and not _has_log(path):
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS, isolation_level=None)) as db:
            if _lock(db, path):
                yield db
                return
    _check_unused(path)
    yield None


def _lock(db: sqlite3.Connection, path: Path) -> bool:
    """Take the exclusive lock, and return False if the file is too damaged to open."""
    try:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("BEGIN EXCLUSIVE")
        db.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        db.execute("COMMIT")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise _in_use(path) from None
        if error.sqlite_errorname.startswith(_UNREADABLE):
            return False
        raise
    return True


def _check_unused(path: Path) -> None:
    """Refuse a file whose -shm another process has open, as a bot has even if the file was deleted under it."""
    if not (index := Path(f"{path}-shm")).exists():
        return
    if sys.platform == "win32":
        try:
            index.rename(index)  # Windows forbids this while the file is open.
        except PermissionError:
            raise _in_use(path) from None
    else:
        import fcntl

        with index.open("r+b") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _IN_USE_BYTE)
            except (BlockingIOError, PermissionError):
                raise _in_use(path) from None


def _in_use(path: Path) -> StoreError:
    return StoreError(f"A bot is running on {path}, or another program has it open. Stop it, and try again.")


@contextmanager
def _attached(db: sqlite3.Connection, backup: Path) -> Iterator[None]:
    db.execute("ATTACH ? AS backup", (str(backup),))
    try:
        yield
    finally:
        db.execute("DETACH backup")


def _has_current_names(db: sqlite3.Connection, schema: str) -> bool:
    """Return whether a file is of version 3 or later. Its tables tell, since its header may be ruined."""
    return bool(db.execute(f"SELECT 1 FROM {schema}.sqlite_schema WHERE name = 'casinos'").fetchone())


def _casino_columns(db: sqlite3.Connection) -> list[str]:
    """Return what `casino_id` is called in the present file, and in the attached backup."""
    return ["casino_id" if _has_current_names(db, schema) else "guild_id" for schema in ("main", "backup")]


def _was_deleted(db: sqlite3.Connection, casino_id: int) -> bool:
    """Return whether the present file once had the server's ledger, and has none of it now.

    A file that was begun afresh, or restored to an earlier day, lacks the server too. But only one that had it shares a
    transfer with the backup from after the server's first.
    """
    in_present, in_backup = _casino_columns(db)
    is_shared = f"""EXISTS (SELECT 1 FROM main.transfers WHERE id = old.id
                            AND ({in_present}, at, amount) = (old.{in_backup}, old.at, old.amount))"""
    query = f"""SELECT NOT EXISTS (SELECT 1 FROM backup.transfers AS old WHERE {in_backup} = ?1 AND {is_shared})
                AND EXISTS (SELECT 1 FROM backup.transfers AS old
                            WHERE id > (SELECT min(id) FROM backup.transfers WHERE {in_backup} = ?1) AND {is_shared})"""
    return bool(db.execute(query, (casino_id,)).fetchone()[0])


def _casinos_query(db: sqlite3.Connection) -> str:
    """Return the query for the present file's casinos, apart from contests'."""
    if _has_current_names(db, "main"):
        return "SELECT id FROM main.casinos WHERE kind != 'contest'"
    return "SELECT id FROM main.guilds WHERE id > 0"


def _missing_guilds(db: sqlite3.Connection, guild_ids: Collection[int]) -> tuple[set[int], set[int]]:
    deleted = {guild_id for guild_id in guild_ids if _was_deleted(db, guild_id)}
    stored = {casino_id for (casino_id,) in db.execute(_casinos_query(db))}
    return deleted, {*guild_ids} - stored


def _changed_roles(db: sqlite3.Connection) -> list[tuple[int, RoleHolder, bool]]:
    rows = db.execute(
        """WITH present AS (SELECT * FROM main.given_roles), old AS (SELECT * FROM backup.given_roles)
           SELECT casino_id, user_id, role_id, max(is_given AND is_present) FROM (
               SELECT *, 1 AS is_present FROM (SELECT * FROM present EXCEPT SELECT * FROM old)
               UNION ALL SELECT *, 0 FROM (SELECT * FROM old EXCEPT SELECT * FROM present)
           ) GROUP BY casino_id, user_id, role_id"""
    )
    return [(casino_id, RoleHolder(*holder), bool(is_given)) for casino_id, *holder, is_given in rows]


def _erased_members(db: sqlite3.Connection) -> list[tuple[int, int]]:
    in_present, in_backup = _casino_columns(db)
    sides = (
        f"""SELECT old.{in_backup}, old.{side}
            FROM main.transfers AS mine JOIN backup.transfers AS old USING (id, at, amount)
            WHERE mine.{side} = {HouseAccount.DELETED:d} AND old.{side} > 0
            AND mine.{in_present} = old.{in_backup} AND old.{in_backup} IN ({_casinos_query(db)})"""
        for side in ("source", "target")
    )
    return db.execute(" UNION ".join(sides)).fetchall()


def _count_lost(db: sqlite3.Connection) -> tuple[int, int, int, int | None]:
    (rounds,) = db.execute(
        """SELECT count(*) FROM main.rounds AS mine WHERE ended_at NOTNULL
           AND NOT EXISTS (SELECT 1 FROM backup.rounds WHERE id = mine.id AND ended_at = mine.ended_at)"""
    ).fetchone()
    in_present, in_backup = _casino_columns(db)
    transfers, guilds, last_at = db.execute(  # After an earlier restore, one id can stand for two transfers.
        f"""SELECT count(*), count(DISTINCT {in_present}), max(at) FROM main.transfers AS mine
           WHERE NOT EXISTS (SELECT 1 FROM backup.transfers WHERE id = mine.id
                             AND ({in_backup}, at, amount) = (mine.{in_present}, mine.at, mine.amount))"""
    ).fetchone()
    return rounds, transfers, guilds, last_at


def _sync_folder(folder: Path) -> None:
    """Make a new name outlast a power cut. Windows cannot open a folder, and some file systems cannot sync one."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
