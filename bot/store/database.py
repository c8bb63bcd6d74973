"""Runs transactions on the database, off the event loop.

A piece of work is a plain function, run whole on a connection's thread: one hop, however many statements it has. Writes
that arrive while a commit is under way share the next one. Each has its own savepoint, so one that raises undoes only
itself, and no result leaves before the commit is on disk. Reads have a connection of their own, and wait for no write.

Once the file is found damaged, deleted or replaced, nothing more is read or written until the process has restarted.
"""

import asyncio
import logging
import os
import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from bot.errors import AlreadyClaimed, Closed, StoreError, Superseded
from bot.store import claims, heartbeats, privacy_choices, wal
from bot.store.errors import Damaged, is_damage, restore_command
from bot.store.file import backup_folder, default_backup_folder, open_for_reading, open_for_writing, write_backup
from bot.store.migrate import latest_version, stored_version

log = logging.getLogger(__name__)

Connection = sqlite3.Connection

_T = TypeVar("_T")
_LARGEST_BATCH = 64
_RETRY_BYTES = 2**20  # How much more the -wal may grow after a checkpoint that a reader held up.


@dataclass(slots=True)
class _Write:
    work: Callable[[Connection], Any]
    claim: int | None
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Database:
    """Reads and writes one file. `on_closed` gets the message for the host if it turns out to be unfit for play."""

    def __init__(self, path: Path, on_closed: Callable[[str], object] = lambda _: None) -> None:
        self.superseded = asyncio.Event()
        self._path, self._on_closed = path, on_closed
        self._why_closed: str | None = None
        self._checkpoint_at = wal.USUAL_BYTES
        self._writer = ThreadedConnection(lambda: _open_writer(path))
        self._reader = ThreadedConnection(lambda: open_for_reading(path))
        self._waiting: deque[_Write] = deque()
        self._writer_turn = asyncio.Lock()
        self._writing: asyncio.Task[None] | None = None

    async def open(self) -> None:
        await self._writer.open()
        try:
            self._guard, self.inode = FileGuard(self._path), heartbeats.inode(self._path)
            await self._reader.open()
            await self._reader.run(stored_version)  # With its first read it takes the lock that `close` relies on.
        except BaseException:
            await self._writer.close()
            raise

    async def close(self) -> None:
        if self._writing:
            await self._writing
        with suppress(StoreError):  # Another program may have the file open, and then closing folds nothing into it.
            await self._on_writer(lambda db: wal.checkpoint(db, self._path))
        # The last to close folds the -wal into the file, unless it may only read. That must not happen to a file that
        # is damaged or was replaced, and the -wal that stays makes the next start check it.
        for connection in (self._writer, self._reader) if self._why_closed else (self._reader, self._writer):
            await connection.close()

    async def close_casino(self, reason: Closed) -> None:
        """Refuse all further work, for a reason that another connection has found."""
        with suppress(StoreError):  # If the file has gone, this saves what is in it, and gives the better advice.
            await self._on_writer(lambda _: None)
        self._refuse_work(reason)

    def _refuse_work(self, reason: Closed) -> None:
        if not self._why_closed:
            self._why_closed = str(reason)
            log.error("%s", reason)
            self._on_closed(self._why_closed)

    def check_open(self) -> None:
        """Raise `Closed` if the file has been found unfit for play."""
        if self._why_closed:
            raise Closed(self._why_closed)

    async def read(self, work: Callable[[Connection], _T]) -> _T:
        """Run `work` on the database as the last commit left it."""
        self.check_open()
        try:
            return await self._reader.run(lambda db: _read(db, work))
        except (sqlite3.DatabaseError, Superseded) as error:
            raise self._failure(error, "read") from error

    async def write(self, work: Callable[[Connection], _T], claim: int | None = None) -> _T:
        """Run `work` atomically. With a `claim`, at most once: the claim stands even if the work raises."""
        answer: asyncio.Future[_T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(work, claim, answer))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return await answer

    async def checkpoint_wal(self) -> bool:
        """Cut old copies of deleted rows off the -wal. Return False if another connection was in the way."""
        return await self._on_writer(lambda db: wal.empty(db, self._path))

    async def _on_writer(self, work: Callable[[Connection], _T]) -> _T:
        """Run `work` on the writer's thread, if the file is still fit for it."""

        def guarded(db: Connection) -> _T:
            self.check_open()
            self._guard.check(db)
            return work(db)

        try:
            async with self._writer_turn:  # What one finds of the file must be known before the next begins.
                return await self._writer.run(guarded)
        except Exception as error:
            raise self._failure(error, "written") from error

    async def _write_all(self) -> None:
        while self._waiting:
            await self._write([self._waiting.popleft() for _ in range(min(len(self._waiting), _LARGEST_BATCH))])
            await self._checkpoint_if_due()

    async def _checkpoint_if_due(self) -> None:
        if (log_bytes := self._guard.log_bytes) <= wal.USUAL_BYTES:
            self._checkpoint_at = wal.USUAL_BYTES
        elif log_bytes > self._checkpoint_at:
            self._checkpoint_at = log_bytes + _RETRY_BYTES
            with suppress(StoreError):  # The commits are safe in the -wal, and a later checkpoint makes up for it.
                await self._on_writer(lambda db: wal.checkpoint(db, self._path))

    async def _write(self, batch: list[_Write]) -> None:
        try:
            await self._on_writer(lambda db: _commit(db, batch))
        except StoreError as error:
            for write in batch:
                write.error = error
        for write in batch:
            if write.answer.cancelled():
                continue
            if isinstance(write.error, sqlite3.OperationalError):
                write.answer.set_exception(self._failure(write.error, "written"))
            elif write.error:
                write.answer.set_exception(write.error)
            else:
                write.answer.set_result(write.result)

    def _failure(self, cause: Exception, attempt: str) -> StoreError:
        """Return the error for the caller, and close the casino if the cause calls for that."""
        if isinstance(cause, Superseded):
            self.superseded.set()
            return Superseded()
        if isinstance(cause, Closed) or is_damage(cause):
            self._refuse_work(cause if isinstance(cause, Closed) else Damaged(self._path, str(cause)))
            return Closed(self._why_closed)
        failure = StoreError(f"The database could not be {attempt} ({cause}).")
        failure.__cause__ = cause
        return failure


def _open_writer(path: Path) -> Connection:
    privacy_choices.check_not_stale_backup(path)
    return open_for_writing(path)


def _read(db: Connection, work: Callable[[Connection], _T]) -> _T:
    try:
        db.execute("BEGIN")
        _check_version(db)
        return work(db)
    finally:
        db.rollback()


def _commit(db: Connection, batch: list[_Write]) -> None:
    try:
        wal.when_unlocked(db, "BEGIN IMMEDIATE")
        _check_version(db)
        for write in batch:
            _run(db, write)
        db.commit()
    finally:
        db.rollback()


def _run(db: Connection, write: _Write) -> None:
    """Run one write of a batch in its own savepoint, and keep its result or its error."""
    if write.claim is not None and not claims.take(db, write.claim):
        write.error = AlreadyClaimed()
        return
    db.execute("SAVEPOINT work")
    try:
        write.result = write.work(db)
    except Exception as error:
        # After a full disk or an I/O error, SQLite may have rolled back the whole batch.
        if not db.in_transaction or is_damage(error):
            raise
        write.error = error
        db.execute("ROLLBACK TO work")
    db.execute("RELEASE work")


def _check_version(db: Connection) -> None:
    if stored_version(db) != latest_version():
        raise Superseded


class ThreadedConnection(aiosqlite.Connection):
    """Runs whole functions on a connection's thread, where aiosqlite's public methods run one statement at a time.

    This is the only use of aiosqlite's private parts, and the reason why pyproject.toml pins it.
    """

    def __init__(self, connect: Callable[[], sqlite3.Connection]) -> None:
        super().__init__(connect, iter_chunk_size=64)

    async def open(self) -> None:
        try:
            await self
        except BaseException:
            # aiosqlite does not wait for its thread here, which would then report to a closed loop.
            await asyncio.to_thread(self._thread.join)
            raise

    async def run(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        result: _T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


class FileGuard:
    """Notices when the files of an open database are deleted or replaced, which SQLite does not."""

    def __init__(self, path: Path) -> None:
        self._path = path
        log = wal.log_file(path)
        self._files = {file: file.stat() for file in (path, log, log.with_name(f"{log.name[:-3]}shm"))}
        self._log = log
        self._last_change: tuple[int, int] | None = None

    @property
    def log_bytes(self) -> int:
        """Return the size that the -wal file had at the last check."""
        return self._files[self._log].st_size

    def check(self, db: sqlite3.Connection) -> None:
        """Raise `Closed` if a commit would not be found at the next start."""
        for file, before in self._files.items():
            try:
                self._files[file] = now = file.stat()
            except (FileNotFoundError, NotADirectoryError):
                raise self._rescue(db, file) from None
            if not os.path.samestat(before, now):
                raise self._rescue(db, file)
        state = self._files[self._path]
        if (change := (state.st_mtime_ns, state.st_size)) != self._last_change:  # By a checkpoint, or by the host.
            self._check_contents(db)
            self._last_change = change

    def _check_contents(self, db: sqlite3.Connection) -> None:
        db.execute("BEGIN")
        try:
            if not wal.belongs(db, self._path):
                raise Closed(
                    f"{self._path} was overwritten while the bot ran, so the casino is closed. "
                    f"Stop the bot, and run {restore_command(self._path)}."
                )
        finally:
            db.rollback()

    def _rescue(self, db: sqlite3.Connection, lost: Path) -> Closed:
        """Back up what `db` still has open, which would go with the process. Return the error that says so."""
        what = f"{lost} was deleted, moved or replaced while the bot ran, so the casino is closed."
        if not os.path.isdir(folder := backup_folder(self._path)):  # noqa: PTH112 - It never raises.
            folder = default_backup_folder(self._path)
        rescued = folder / f"rescued-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.db"
        try:
            write_backup(db, self._path, rescued)
        except StoreError as error:
            cause = error.__cause__ or "it is damaged"
            return Closed(
                f"{what} It could not be saved ({cause}). Stop the bot, and run {restore_command(self._path)}."
            )
        if lost != self._path and self._path.exists():
            # The next start would see nothing amiss, and the latest play is in a log that has no name any more.
            wal.checkpoint_lost_log(db)
        return Closed(f"{what} All play is saved. Stop the bot, and run {restore_command(self._path, rescued.name)}.")
