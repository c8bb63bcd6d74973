"""The casino for a long read: an audit, an export, a member's download."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.casino.context import EVERYWHERE
from bot.casino.dispatcher import STEPS
from bot.casino.jobs import run_slice
from bot.casino.runner import Casino
from bot.casino.settings import Settings
from bot.store import jobs
from bot.store.errors import explained
from bot.store.file import scratch_copy, snapshot
from bot.store.transaction import Tx


@contextmanager
def reading(path: Path, guild_id: int = EVERYWHERE) -> Iterator[Tx]:
    """It holds up no player, and blocks its thread. Nobody sees half a job: one under way is finished on a copy."""
    now = int(time.time())
    with snapshot(path) as db:
        if not (unfinished := jobs.closing(Tx(db, guild_id, now))):
            yield Tx(db, guild_id, now)
            return
        with scratch_copy(db) as scratch:
            scratch.execute("BEGIN")
            for job in unfinished:
                problem = f"The {job.kind} job of server {job.guild_id} cannot be finished"
                with (
                    explained(problem, "Restore a backup from before it began."),
                    Casino(path, Settings()).context(scratch, job.guild_id) as ctx,
                ):
                    while not run_slice(ctx, job, STEPS[job.kind]):
                        pass
            yield Tx(scratch, guild_id, now)
