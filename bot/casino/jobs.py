"""Long work, cut into slices so that commands get in between.

A job's steps are a generator that yields after each small piece of work. A slice takes steps until its time is up, and
commits. The next slice, perhaps in another process or after a crash, calls the generator afresh: so it must find its
place from what is left in the database, or from `job.state`.
"""

import time
from collections.abc import Callable, Iterator

from bot.casino.house import Visit
from bot.store import jobs
from bot.store.jobs import Job, Kind

Steps = Callable[[Visit, Job], Iterator[None]]

SLICE_SECONDS = 0.01


def start(visit: Visit, kind: Kind, steps: Steps, **state: int) -> None:
    """Begin work that must look atomic. If one slice is not enough, the server is closed until the last."""
    visit.check_open()
    run_slice(visit, jobs.add(visit, kind, state, closes=True, due_at=0), steps)


def run_slice(visit: Visit, job: Job, steps: Steps) -> bool:
    """Whether the job is done."""
    until = time.perf_counter() + SLICE_SECONDS
    for _ in steps(visit, job):
        if time.perf_counter() >= until:
            jobs.save(visit, job)
            return False
    jobs.delete(visit, job)
    return True
