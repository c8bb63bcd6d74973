"""Runs the jobs, one slice at a time."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec, TypeVar

from bot.casino import daily_totals
from bot.casino.admin import bars, seasons, undo
from bot.casino.contests import schedule
from bot.casino.context import Context, only_reads
from bot.casino.economy import given_roles, imports
from bot.casino.host import presence
from bot.casino.jobs import Steps, run_slice
from bot.casino.members import everywhere, privacy
from bot.casino.news import announcements
from bot.casino.runner import CasinoRunner
from bot.model import EVERYWHERE
from bot.store import jobs
from bot.store.jobs import Job, JobKind

log = logging.getLogger(__name__)

STEPS: dict[JobKind, Steps] = {
    JobKind.SEASON: seasons.change_season,
    JobKind.UNDO: undo.move_back,
    JobKind.LIFT_BARS: bars.lift_ended,
    JobKind.END_ROLES: given_roles.take_ended,
    JobKind.IMPORT: imports.set_balances,
    JobKind.ABANDONED_IMPORT: imports.discard_balances,
    JobKind.DELETE_MEMBER: privacy.erase_member,
    JobKind.QUEUED_DELETION: everywhere.start_when_open,
    JobKind.DELETE_SERVER: presence.delete_server,
    JobKind.FILL_IN_DAYS: daily_totals.fill_in_days,
    JobKind.START_TOURNAMENT: schedule.start_tournament,
    JobKind.END_TOURNAMENT: schedule.end_tournament,
    JobKind.REPEAT_TOURNAMENT: schedule.repeat_tournament,
    JobKind.CALENDAR: announcements.turn_calendar,
    JobKind.TIDY: presence.forget_expired,
}
RETRY_SECONDS = 60

_P = ParamSpec("_P")
_T = TypeVar("_T")
_REST_SECONDS = 0.005 + time.get_clock_info("monotonic").resolution  # asyncio may wake a tick of the clock early.
_CALENDARS_AT_ONCE = 32


class Dispatcher:
    def __init__(self, casino: CasinoRunner) -> None:
        self._casino = casino
        self._turn = asyncio.Lock()
        self._is_log_stale = True  # A process that was killed may have left deleted rows in the -wal file.

    async def run_due(self) -> None:
        """Run every job that is due, in turns. One that fails is put off, and its server stays closed."""
        while due := await self._casino.run(_due, EVERYWHERE):
            for job in due:
                if job.kind is not JobKind.CALENDAR:
                    await self._attempt(job, self._advance(job))
            if calendars := [job for job in due if job.kind is JobKind.CALENDAR]:
                await self._turn_calendars(calendars)
        await self._empty_log()

    async def finish(self, casino_id: int) -> None:
        """Run the job that a casino is closed for to its end, if there is one."""
        for job in await self._casino.run(_closing, casino_id):
            while not await self._advance(job):
                pass
        self._is_log_stale = True
        await self._empty_log()

    async def take_turn(
        self, work: Callable[Concatenate[Context, _P], _T], scope: int | None, *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Do one slice, and then rest: another process gets the write lock only while this one lets go."""
        async with self._turn:
            result = await self._casino.run(work, scope, *args, **kwargs)
            await asyncio.sleep(_REST_SECONDS)
            return result

    async def _turn_calendars(self, due: list[Job]) -> None:
        """Run these calendar jobs in one turn and one commit, since all fall due on the hour and each is brief."""
        async with self._turn:
            await asyncio.gather(
                *(self._attempt(job, self._casino.run(next_slice, job.casino_id, job.id)) for job in due)
            )
            await asyncio.sleep(_REST_SECONDS)

    async def _attempt(self, job: Job, running: Awaitable[bool]) -> None:
        try:
            await running
        except Exception:
            log.exception("The %s job of server %s failed, and will be tried again.", job.kind, job.casino_id)
            await self._casino.run(_put_off, job.casino_id, job.id)

    async def _advance(self, job: Job) -> bool:
        is_done = await self.take_turn(next_slice, job.casino_id, job.id)
        self._is_log_stale |= is_done
        return is_done

    async def _empty_log(self) -> None:
        if self._is_log_stale:
            self._is_log_stale = not await self._casino.database.checkpoint_wal()


def next_slice(ctx: Context, job_id: int) -> bool:
    job = jobs.load(ctx, job_id)  # Another process may have taken it further, or finished it.
    return job is None or run_slice(ctx, job, STEPS[job.kind])


def _put_off(ctx: Context, job_id: int) -> None:
    if job := jobs.load(ctx, job_id):
        job.due_at = ctx.now + RETRY_SECONDS
        jobs.save(ctx, job)


@only_reads
def _due(ctx: Context) -> list[Job]:
    return jobs.due(ctx, STEPS.keys() - {JobKind.CALENDAR}) + jobs.due(ctx, [JobKind.CALENDAR], _CALENDARS_AT_ONCE)


@only_reads
def _closing(ctx: Context) -> list[Job]:
    return jobs.closing(ctx)
