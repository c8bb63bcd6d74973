"""Forgetting on time."""

from collections.abc import Iterator

from bot.casino import clock, confirmations, days, privacy
from bot.casino.house import Visit
from bot.store import claims, jobs, log, members, proposals, tallies
from bot.store.jobs import Job, Kind


def tidy(visit: Visit) -> None:
    if clock.check(visit) and not jobs.exists(visit, Kind.TIDY):
        jobs.add(visit, Kind.TIDY, {"now": visit.now}, closes=False, due_at=0)


def forget_expired(visit: Visit, job: Job) -> Iterator[None]:
    now = min(visit.now, job.state["now"])  # The clock may have leapt since it was checked.
    old_week = days.week(now - 14 * days.DAY, visit.settings.time_zone)
    while claims.forget_some_old(visit) or tallies.forget_some_weeks(visit, old_week):
        yield
    proposals.forget_expired(visit, confirmations.LIFE_SECONDS)
    log.forget_erased_actors(visit, now - privacy.KEPT_SECONDS)
    while members.forget_some_erased(visit, now - privacy.KEPT_SECONDS):
        yield
