"""The one place that leans on aiosqlite's private parts, which is why pyproject.toml pins it.

Its public methods make a hop to its thread for each statement, and it has none that runs a whole function there.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from typing import TypeVar

import aiosqlite

_T = TypeVar("_T")


class ThreadedConnection(aiosqlite.Connection):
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
