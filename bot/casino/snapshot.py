"""Opens the database for a long read: one whose time grows with a server's wallets or its past.

Commands share one reading thread, so such a read on it would hold up every other server.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from bot.casino.dispatcher import STEPS
from bot.casino.jobs import run_slice
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.model import EVERYWHERE
from bot.store import jobs
from bot.store.errors import explained
from bot.store.file import scratch_copy, snapshot
from bot.store.transaction import Tx

_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")

_TURNS: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()  # Of the servers that have a read under way.


async def read(path: Path, casino_id: int, reader: Callable[[Tx, *_Arguments], _T], *arguments: *_Arguments) -> _T:
    """Run `reader` on a thread and a connection of its own. One server's reads take turns, so it uses one thread."""

    def work() -> _T:
        with reading(path, casino_id) as tx:
            return reader(tx, *arguments)

    async with _TURNS.setdefault(casino_id, asyncio.Lock()):
        return await asyncio.to_thread(work)


@contextmanager
def reading(path: Path, scope: int | None = EVERYWHERE) -> Iterator[Tx]:
    """Give a read that blocks its thread and holds up no player. A job that is under way is finished on a copy."""
    now = int(time.time())
    with snapshot(path) as db:
        if not (unfinished := jobs.closing(Tx(db, scope, now))):
            yield Tx(db, scope, now)
            return
        with scratch_copy(db) as scratch:
            scratch.execute("BEGIN")
            for job in unfinished:
                problem = f"The {job.kind} job of server {job.casino_id} cannot be finished"
                with (
                    explained(problem, "Restore a backup from before it began."),
                    CasinoRunner(path, Settings()).context(scratch, job.casino_id) as ctx,
                ):
                    while not run_slice(ctx, job, STEPS[job.kind]):
                        pass
            yield Tx(scratch, scope, now)
