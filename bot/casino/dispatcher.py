"""Runs the jobs, one slice at a time."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from bot.casino import imports, presence, privacy, seasons, upkeep
from bot.casino.house import EVERYWHERE, Casino, Visit, only_reads
from bot.casino.jobs import Steps, run_slice
from bot.store import jobs
from bot.store.jobs import Job, Kind

log = logging.getLogger(__name__)

STEPS: dict[Kind, Steps] = {
    Kind.SEASON: seasons.change_season,
    Kind.IMPORT: imports.set_balances,
    Kind.ABANDONED_IMPORT: imports.discard_balances,
    Kind.DELETE_MEMBER: privacy.erase_member,
    Kind.DELETE_SERVER: presence.delete_server,
    Kind.TIDY: upkeep.forget_expired,
}
RETRY_SECONDS = 60

_P = ParamSpec("_P")
_T = TypeVar("_T")
_LONGEST_REST = 0.05


class Dispatcher:
    def __init__(self, casino: Casino) -> None:
        self._casino = casino
        self._turn = asyncio.Lock()
        self._is_log_stale = True  # A process that was killed may have left deleted rows in the -wal file.

    async def run_due(self) -> None:
        """Every job that is due, in turns. One that fails is put off, and its server stays closed."""
        while due := await self._casino.tend(_due, EVERYWHERE):
            for job in due:
                try:
                    await self._advance(job)
                except Exception:
                    log.exception("The %s job of server %d failed, and will be tried again.", job.kind, job.guild_id)
                    await self._casino.tend(_put_off, job.guild_id, job.id)
        await self._empty_log()

    async def finish(self, guild_id: int) -> None:
        """See to the end the job that a server waits for, if there is one."""
        for job in await self._casino.tend(_closing, guild_id):
            while not await self._advance(job):
                pass
        self._is_log_stale = True
        await self._empty_log()

    async def take_turn(
        self, work: Callable[Concatenate[Visit, _P], _T], guild_id: int, *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Do one slice, and then rest as long: another process gets the write lock only while this one lets go."""
        async with self._turn:
            began = time.perf_counter()
            result = await self._casino.tend(work, guild_id, *args, **kwargs)
            await asyncio.sleep(min(time.perf_counter() - began, _LONGEST_REST))
            return result

    async def _advance(self, job: Job) -> bool:
        is_done = await self.take_turn(next_slice, job.guild_id, job.id)
        self._is_log_stale |= is_done
        return is_done

    async def _empty_log(self) -> None:
        if self._is_log_stale:
            self._is_log_stale = not await self._casino.database.empty_log()


def next_slice(visit: Visit, job_id: int) -> bool:
    job = jobs.load(visit, job_id)  # Another process may have taken it further, or finished it.
    return job is None or run_slice(visit, job, STEPS[job.kind])


def _put_off(visit: Visit, job_id: int) -> None:
    if job := jobs.load(visit, job_id):
        job.due_at = visit.now + RETRY_SECONDS
        jobs.save(visit, job)


@only_reads
def _due(visit: Visit) -> list[Job]:
    return jobs.due(visit)


@only_reads
def _closing(visit: Visit) -> list[Job]:
    return jobs.closing(visit)
