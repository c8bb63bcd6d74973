"""Transactions.

A piece of work is a plain function, run whole on aiosqlite's thread: one hop, however many statements it has. Work
that arrives while a commit is under way shares the next one. Each piece has its own savepoint, so one that raises
undoes only itself, and no result leaves before the commit is on disk.
"""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from bot.store.file import StoreError, open_for_writing

Connection = sqlite3.Connection

_T = TypeVar("_T")
_LARGEST_BATCH = 64
_CLAIM_LIFE = (24 * 60 * 60 * 1000) << 22  # A day, as a difference between Discord's ids.


class AlreadyClaimed(Exception):
    """This interaction has been acted on, perhaps by another process."""


@dataclass(slots=True)
class Tx:
    """An open transaction, the server that it is about, and the time throughout it."""

    db: Connection
    guild_id: int
    now: int


@dataclass(slots=True)
class _Job:
    work: Callable[[Connection], Any]
    claim: int | None
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Database(aiosqlite.Connection):
    def __init__(self, path: Path) -> None:
        super().__init__(lambda: open_for_writing(path), iter_chunk_size=64)
        self._waiting: deque[_Job] = deque()
        self._writer: asyncio.Task[None] | None = None

    async def open(self) -> None:
        try:
            await self
        except BaseException:
            # aiosqlite does not wait for its thread here, which would then report to a closed loop.
            await asyncio.to_thread(self._thread.join)
            raise

    async def transact(self, work: Callable[[Connection], _T], claim: int | None = None) -> _T:
        """Run `work` atomically. With a `claim`, at most once: the claim stands even if the work raises."""
        answer: asyncio.Future[_T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(work, claim, answer))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        return await answer

    async def close(self) -> None:
        if self._writer:
            await self._writer
        await super().close()

    async def _write(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _LARGEST_BATCH))]
            try:
                await self._execute(_commit, self._conn, batch)  # type: ignore[no-untyped-call]
            except Exception as error:
                for job in batch:
                    job.error = StoreError(f"The database could not be written ({error}).")
                    job.error.__cause__ = error
            for job in batch:
                if job.answer.cancelled():
                    continue
                if job.error:
                    job.answer.set_exception(job.error)
                else:
                    job.answer.set_result(job.result)


def _commit(db: Connection, batch: list[_Job]) -> None:
    try:
        db.execute("BEGIN IMMEDIATE")
        for job in batch:
            _run(db, job)
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def _run(db: Connection, job: _Job) -> None:
    if job.claim is not None and not db.execute("INSERT OR IGNORE INTO claims VALUES (?)", (job.claim,)).rowcount:
        job.error = AlreadyClaimed()
        return
    db.execute("SAVEPOINT job")
    try:
        job.result = job.work(db)
    except Exception as error:
        # After a full disk or an I/O error, SQLite may have rolled back the whole batch.
        if isinstance(error, sqlite3.OperationalError) or not db.in_transaction:
            raise
        job.error = error
        db.execute("ROLLBACK TO job")
    db.execute("RELEASE job")


def forget_old_claims(tx: Tx) -> None:
    """Measured from the newest claim and not by the clock, which may jump."""
    tx.db.execute("DELETE FROM claims WHERE id < (SELECT max(id) FROM claims) - ?", (_CLAIM_LIFE,))
