"""Opens, upgrades and copies the database's file, and refuses one that is lost, damaged or another program's."""

import logging
import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.errors import Closed, StoreError, Unusable
from bot.store import checks, ids, upgrade, wal
from bot.store.errors import Damaged, TooNew, explained, is_damage, restore_command, restore_in_place_command
from bot.store.migrate import latest_version, migrate, stored_version
from bot.store.wal import LOCK_SECONDS, when_unlocked

log = logging.getLogger(__name__)

APPLICATION_ID = 0x424A3231  # "BJ21"
OLDEST_SQLITE = (3, 37)

OWNER_ONLY = 0o600  # The file holds the seeds of live shoes.
_PAGES_AT_ONCE = 1000
_PRAGMAS = (*wal.DURABLE, "secure_delete = ON", f"journal_size_limit = {wal.USUAL_BYTES}", "wal_autocheckpoint = 0")

_chosen_backup_folders: dict[str, Path | None] = {}  # By the real path of the database.


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Open our database at `path`, made or migrated if need be. Any other file is refused before it is written to."""
    _check_sqlite()
    with (
        explained(f"Cannot write to the database {path}", "Check BLACKJACK_DB, and the rights to its folder."),
        _damage_named(path),
    ):
        version = _inspect(path)
        backup = _back_up_before_upgrade(path, version) if 0 < version < latest_version() else None
        if not path.exists():
            path.touch(OWNER_ONLY)
            hand_over(path, path.parent)
        db = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None, cached_statements=256)
        try:
            when_unlocked(db, "PRAGMA journal_mode = WAL")
            for pragma in _PRAGMAS:
                db.execute(f"PRAGMA {pragma}")
            _prepare(db, path, backup)
            for _ in range(2):  # The second puts a new stamp in the file, which no copy of the stopped bot's has.
                wal.checkpoint(db, path)
            db.execute("PRAGMA busy_timeout = 0")  # From here on, `when_unlocked` does the waiting.
        except BaseException:
            db.close()
            raise
        return db


def open_for_reading(path: Path) -> sqlite3.Connection:
    """Open a connection that cannot change the database."""
    _check_sqlite()
    # The last connection that may write folds a killed bot's -wal into the file. One that may not leaves a new -wal.
    mode = "ro" if wal.log_file(path).exists() else "rw"
    db = sqlite3.connect(
        f"{path.absolute().as_uri()}?mode={mode}", uri=True, timeout=LOCK_SECONDS, isolation_level=None
    )
    db.execute("PRAGMA query_only = ON")
    return db


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """Give the database as it is now, in this release's version. This holds up no writer and changes nothing."""
    check_has_log(path)
    with as_stored(path) as db:
        if stored_version(db) == latest_version():
            yield db
        else:
            with scratch_copy(db) as scratch:
                yield scratch


@contextmanager
def scratch_copy(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """Give a migrated copy that may be written to. SQLite keeps it in the temporary folder, and deletes it."""
    with closing(sqlite3.connect("", isolation_level=None)) as scratch:
        db.backup(scratch)
        scratch.execute("PRAGMA foreign_keys = OFF")
        migrate(scratch)
        scratch.execute("PRAGMA foreign_keys = ON")
        yield scratch


def copy(path: Path, target: Path, progress: upgrade.UpgradeProgress | None = None) -> None:
    """Write a backup, also while the bot runs. It appears whole and checked, or not at all."""
    with as_stored(path) as db:
        write_backup(db, path, target, progress)


def write_backup(
    db: sqlite3.Connection, path: Path, target: Path, progress: upgrade.UpgradeProgress | None = None
) -> None:
    """Write a backup of what `db` has open, whether or not that is still at `path`."""

    def on_pages(_status: int, left: int, total: int) -> None:
        os.fsync(handle)  # Synced bit by bit: one large sync would hold up the bot's own, on the same disk.
        if progress:
            progress.detail = f"{1 - left / total:.0%} copied, "

    with (
        explained(f"Cannot write the backup {target}", "Check the path, its rights and the free space."),
        _damage_named(path),
    ):
        if target.parent == backup_folder(path):
            check_backup_folder(path)
        is_with_the_others = target.parent.resolve() in map(Path.resolve, backup_folders(path))
        owned_like = path if path.exists() else path.parent
        if not target.parent.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
            if is_with_the_others:
                hand_over(target.parent, owned_like)
        handle, name = tempfile.mkstemp(".partial", dir=target.parent)
        try:
            with closing(sqlite3.connect(name, isolation_level=None)) as backup:
                backup.execute("PRAGMA fullfsync = ON")
                db.backup(backup, pages=_PAGES_AT_ONCE, progress=on_pages)
                if finding := next(checks.damage(backup), None):
                    raise Damaged(path, finding)
                _mark_as_backup(backup)
        except BaseException:
            os.close(handle)
            for leftover in target.parent.glob(f"{Path(name).name}*"):
                leftover.unlink()
            raise
        os.close(handle)
        if is_with_the_others:
            hand_over(Path(name), owned_like)
        Path(name).replace(target)


def hand_over(made: Path, like: Path) -> None:
    """Give what root has made to the owner of `like`, or the bot's own user would be locked out of it.

    SQLite does the same for its -wal and -shm.
    """
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = like.stat()
        with suppress(OSError):  # Some containers and file systems let nobody change an owner.
            os.chown(made, owner.st_uid, owner.st_gid, follow_symlinks=False)


def choose_backup_folder(path: Path, folder: Path | None) -> None:
    """Have this process keep a database's backups in `folder`, or with None in the default one."""
    _chosen_backup_folders[os.path.realpath(path)] = folder


def backup_folder(path: Path) -> Path:
    """Return the folder that a database's new backups go to."""
    return _chosen_backup_folders.get(os.path.realpath(path)) or default_backup_folder(path)


def default_backup_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def backup_folders(path: Path) -> list[Path]:
    """Return where a database's backups may be. The default folder has those from before another was chosen."""
    chosen, default = backup_folder(path), default_backup_folder(path)
    return [chosen] if os.path.realpath(chosen) == os.path.realpath(default) else [chosen, default]


def check_backup_folder(path: Path) -> None:
    """Raise if the host chose a folder that is missing. Making it could fill the place where its disk belongs."""
    if (folder := backup_folder(path)) != default_backup_folder(path) and not folder.is_dir():
        raise StoreError(f"There is no folder {folder} for backups. Connect its disk, or correct BLACKJACK_BACKUPS.")


def backup_name(path: Path, stem: str) -> Path:
    """Return where the backup of this name goes. If another database's has the name, it gets a number too."""
    own_id, number = database_id(path), 1
    target = backup_folder(path) / f"{stem}.db"
    while target.exists() and not is_backup_of(target, own_id):
        number += 1
        target = target.with_name(f"{stem}-{number}.db")
    return target


def database_id(path: Path) -> str | None:
    """Return what a database and its backups have in common. An older release's has nothing until chips move."""
    with as_stored(path) as db:
        if stored_version(db) >= 3:
            found = db.execute("SELECT database_id FROM identity").fetchone()
        else:  # As the third migration will name it.
            found = db.execute("SELECT guild_id || '-' || id || '-' || at FROM transfers ORDER BY id").fetchone()
    return str(found[0]) if found else None


def is_backup_of(backup: Path, own_id: str | None) -> bool:
    """Return whether a backup is that database's, or has no chips to lose. One that cannot be read may be another's."""
    try:
        return database_id(backup) in (own_id, None)
    except StoreError:
        return False


def is_current(path: Path) -> bool:
    """Return whether a file is a database of this release's version."""
    try:
        with as_stored(path) as db:
            return stored_version(db) == latest_version()
    except StoreError:
        return False


@contextmanager
def as_stored(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a database for reading, in the version that it has."""
    with (
        explained(f"Cannot read the database {path}", "Check the path and its rights."),
        _damage_named(path),
    ):
        if not path.is_file() or not wal.size(path):  # SQLite would delete the -wal of an empty file.
            check_not_lost(path)
        if not path.is_file():
            raise StoreError(f"There is no database at {path}. Run this in the bot's folder, or give --db.")
        with closing(open_for_reading(path)) as db:
            db.execute("BEGIN")
            if _checked_version(db, path) == 0:
                raise StoreError(f"{path} is empty. Start `blackjack run` once, or give another --db.")
            yield db


def check_not_lost(path: Path) -> None:
    """Raise `Closed` if there are signs that a database was at `path`, where there is none now."""
    if folder := _folder_with_backups(path):
        raise Closed(
            f"{path} is missing or empty, yet it has backups. To bring it back, run {restore_command(path)}. "
            f"To begin afresh on purpose, move the folder {folder} away."
        )
    if wal.size(log_file := wal.log_file(path)):
        raise Closed(
            f"{path} is missing or empty, yet {log_file.name} is still there. Put the file back, or run "
            f"{restore_command(path, 'FILE')} with a backup. To begin afresh on purpose, delete {log_file.name}."
        )


def check_has_log(path: Path) -> None:
    """Raise `Closed` if the database's newest play was in a -wal that has been deleted or left behind."""
    if wal.is_missing(path):
        raise Closed(
            f"{path} lacks its newest play, which was in {wal.log_file(path).name}. Nothing was changed. Put that "
            f"file back beside it. If it is gone, go on without that play by {restore_in_place_command(path)}."
        )


def _folder_with_backups(path: Path) -> Path | None:
    return next((folder for folder in backup_folders(path) if any(folder.glob("*.db"))), None) if path.name else None


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    """Turn SQLite's errors about a corrupt file into `Damaged`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise Damaged(path, str(error)) from error
        raise


def _inspect(path: Path) -> int:
    """Return the version of the file at `path`, or 0 if there is none, without writing to it."""
    if not path.is_file() or not wal.size(path):
        check_not_lost(path)
        return 0
    check_has_log(path)
    with closing(open_for_reading(path)) as db:
        db.execute("BEGIN")
        version = _checked_version(db, path)
        if wal.size(wal.log_file(path)):  # The last bot was killed, or closed the casino, or is still running.
            (finding,) = db.execute("PRAGMA quick_check(1)").fetchone()
            if finding != "ok":
                raise Damaged(path, " ".join(finding.split()))
        return version


def _checked_version(db: sqlite3.Connection, path: Path) -> int:
    """Return the version, unless the file has lost its contents or has another's log. `db` is in a transaction."""
    version = _version(db, path)
    if wal.size(log_file := wal.log_file(path)) and wal.belongs(db, path) is False:
        raise Closed(
            f"{path} was replaced, and the {log_file.name} of the file before it would spoil it. Nothing was changed. "
            f"Stop the bot, run {restore_command(path)}, and choose the backup that you want."
        )
    if version == 0 and _folder_with_backups(path):
        check_not_lost(path)
    return version


def _back_up_before_upgrade(path: Path, version: int) -> Path:
    log.warning("%s is from an older release, and is being upgraded. That can take a few minutes.", path)
    target = backup_name(path, f"before-migration-{version + 1}")
    with upgrade.logged_step(f"Backing up to {target}") as progress:
        copy(path, target, progress)
    return target


def _mark_as_backup(backup: sqlite3.Connection) -> None:
    """Make a copy safe to restore: one file, whose open shoes are dealt from no more, and with no heartbeats."""
    backup.execute("PRAGMA journal_mode = DELETE")  # One file, with no -wal beside it.
    backup.execute("UPDATE shoes SET is_restored = 1 WHERE NOT is_retired")
    if stored_version(backup) > 1:  # A server that seems gone may be back by the time this is restored.
        casinos = "casinos" if stored_version(backup) > 2 else "guilds"
        backup.execute(f"UPDATE {casinos} SET left_at = (SELECT seen_at FROM clock) WHERE left_at NOTNULL")
        backup.execute("DELETE FROM heartbeats")
    if stored_version(backup) > 2:
        backup.execute("UPDATE identity SET previous_stamp = stamp, stamp = hex(randomblob(16)), needs_log = 0")


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise Unusable(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs {'.'.join(map(str, OLDEST_SQLITE))} "
            "or later. Upgrade the system's SQLite, or use the Docker image or a Python from uv, which bring their own."
        )


def _version(db: sqlite3.Connection, path: Path) -> int:
    try:
        owner, version, objects = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise _not_ours(path) from None
        raise
    if owner != APPLICATION_ID and (owner or version or objects):
        raise _not_ours(path)
    if version > latest_version():
        raise TooNew(f"{path} is from a newer release, and was left as it is. Upgrade the bot.")
    return int(version)


def _not_ours(path: Path) -> StoreError:
    if _folder_with_backups(path):
        return Damaged(path, "it does not begin as a database of this bot does")
    return Unusable(
        f"{path} is not a database of this bot, or is damaged, and was left as it is. If it was the bot's, run "
        f"{restore_command(path, 'FILE')} with a backup. If not, choose another BLACKJACK_DB."
    )


def _prepare(db: sqlite3.Connection, path: Path, backup: Path | None) -> None:
    """Migrate the database if it is behind, and begin a new range of ids."""
    db.execute("PRAGMA foreign_keys = OFF")
    db.execute("BEGIN IMMEDIATE")
    is_behind = _version(db, path) < latest_version()  # Read under the lock: another process may have got here first.
    if is_behind:
        if backup:
            upgrade.convert(db, path, backup)
        else:
            migrate(db)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    ids.begin_range(db)  # Which also shows that the file can be written.
    db.execute("COMMIT")
    if is_behind and backup:
        log.info("The upgrade is done.")
    db.execute("PRAGMA foreign_keys = ON")
