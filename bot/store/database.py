"""Transactions.

A piece of work is a plain function, run whole on a connection's thread: one hop, however many statements it has. Writes
that arrive while a commit is under way share the next one. Each has its own savepoint, so one that raises undoes only
itself, and no result leaves before the commit is on disk. Reads have a connection of their own, and wait for no write.
"""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from bot.store import claims
from bot.store.connection import ThreadedConnection
from bot.store.errors import StoreError
from bot.store.file import open_for_reading, open_for_writing, when_unlocked
from bot.store.migrate import latest_version, stored_version

Connection = sqlite3.Connection

_T = TypeVar("_T")
_LARGEST_BATCH = 64


class AlreadyClaimed(Exception):
    """This interaction has been acted on, perhaps by another process."""


class Superseded(StoreError):
    def __str__(self) -> str:
        return "A newer release has upgraded the database, so this one cannot use it. Start the newer one."


@dataclass(slots=True)
class _Write:
    work: Callable[[Connection], Any]
    claim: int | None
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Database:
    def __init__(self, path: Path) -> None:
        self.superseded = asyncio.Event()
        self._writer = ThreadedConnection(lambda: open_for_writing(path))
        self._reader = ThreadedConnection(lambda: open_for_reading(path))
        self._waiting: deque[_Write] = deque()
        self._writing: asyncio.Task[None] | None = None

    async def open(self) -> None:
        await self._writer.open()
        try:
            await self._reader.open()
        except BaseException:
            await self._writer.close()
            raise

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await self._reader.close()
        await self._writer.close()  # The last to close folds the -wal into the file.

    async def read(self, work: Callable[[Connection], _T]) -> _T:
        """Run `work` on the database as the last commit left it."""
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

    async def empty_log(self) -> bool:
        """Cut the -wal to nothing, and with it old copies of deleted rows. False if a reader still needs it."""
        try:
            return await self._writer.run(lambda db: not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
        except sqlite3.OperationalError as error:
            raise self._failure(error, "written") from error

    async def _write_all(self) -> None:
        while self._waiting:
            await self._write([self._waiting.popleft() for _ in range(min(len(self._waiting), _LARGEST_BATCH))])

    async def _write(self, batch: list[_Write]) -> None:
        try:
            await self._writer.run(lambda db: _commit(db, batch))
        except Exception as error:
            for write in batch:
                write.error = self._failure(error, "written")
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
        if isinstance(cause, Superseded):
            self.superseded.set()
            return Superseded()
        failure = StoreError(f"The database could not be {attempt} ({cause}).")
        failure.__cause__ = cause
        return failure


def _read(db: Connection, work: Callable[[Connection], _T]) -> _T:
    try:
        db.execute("BEGIN")
        _check_version(db)
        return work(db)
    finally:
        db.rollback()


def _commit(db: Connection, batch: list[_Write]) -> None:
    try:
        when_unlocked(db, "BEGIN IMMEDIATE")
        _check_version(db)
        for write in batch:
            _run(db, write)
        db.commit()
    finally:
        db.rollback()


def _run(db: Connection, write: _Write) -> None:
    if write.claim is not None and not claims.take(db, write.claim):
        write.error = AlreadyClaimed()
        return
    db.execute("SAVEPOINT work")
    try:
        write.result = write.work(db)
    except Exception as error:
        if not db.in_transaction:  # After a full disk or an I/O error, SQLite may have rolled back the whole batch.
            raise
        write.error = error
        db.execute("ROLLBACK TO work")
    db.execute("RELEASE work")


def _check_version(db: Connection) -> None:
    if stored_version(db) != latest_version():
        raise Superseded
