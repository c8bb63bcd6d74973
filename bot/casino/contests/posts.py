"""What waits to be posted in a channel. These are jobs that only the Discord front end can do."""

from typing import NamedTuple

from bot.casino import days
from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import Tournament
from bot.casino.context import Context, only_reads
from bot.store import contests, jobs
from bot.store.contests import State
from bot.store.jobs import Kind


class Post(NamedTuple):
    job_id: int
    nonce: str
    """The same for each try, so that Discord posts it once."""
    tournament: Tournament


@only_reads
def waiting(ctx: Context) -> list[tuple[int, int]]:
    """Servers and jobs."""
    return [(job.guild_id, job.id) for job in jobs.due(ctx) if job.kind is Kind.POST_TOURNAMENT]


def take(ctx: Context, job_id: int) -> Post | None:
    """No other process takes it for a minute. If `done` has not come by then, it is tried again."""
    job = jobs.load(ctx, job_id)
    if job is None or ctx.now < job.due_at <= ctx.now + days.MINUTE:
        return None
    contest = contests.load(ctx, job.state["contest_id"])
    if contest is None or job.state["is_result"] != (contest.state is State.OVER):  # An opening that is old news.
        jobs.delete(ctx, job)
        return None
    job.due_at = ctx.now + days.MINUTE
    jobs.save(ctx, job)
    tournament = Tournament(contest, contest.is_open(ctx.now), tournaments.leaders(ctx, contest))
    return Post(job.id, f"{contest.id}-{job.state['is_result']}", tournament)


def done(ctx: Context, job_id: int) -> None:
    if job := jobs.load(ctx, job_id):
        jobs.delete(ctx, job)
