"""Cuts long work into slices, so that commands get in between.

A job's steps are a generator that yields after each small piece of work. A slice takes steps until its time is up, and
commits. The next slice, perhaps in another process or after a crash, calls the generator afresh: so it must find its
place from what is left in the database, or from `job.state`.
"""

import time
from collections.abc import Callable, Iterator

from bot.casino.context import Context
from bot.store import jobs
from bot.store.jobs import Job, JobKind

Steps = Callable[[Context, Job], Iterator[None]]

SLICE_SECONDS = 0.01


def start_job(ctx: Context, kind: JobKind, steps: Steps, **state: int) -> None:
    """Begin work that must look atomic. If one slice is not enough, the server is closed until the last.

    The bot's own casino never closes. Its only such work is a deletion, for which `check_open_to` holds up one member.
    """
    ctx.check_open()
    run_slice(ctx, jobs.add(ctx, kind, state, closes=not ctx.has_strangers, due_at=0), steps)


def run_slice(ctx: Context, job: Job, steps: Steps) -> bool:
    """Take the job's steps until the slice's time is up, and return whether the job is done."""
    until = time.perf_counter() + SLICE_SECONDS
    for _ in steps(ctx, job):
        if time.perf_counter() >= until:
            jobs.save(ctx, job)
            return False
    jobs.delete(ctx, job)
    return True
