"""What falls due on all servers at once must not keep the rest waiting."""

import asyncio

import pytest

from bot.casino import dispatcher
from bot.casino.admin import settings
from bot.casino.news import posts
from bot.casino.play import hands
from bot.store import database, jobs
from bot.store.jobs import JobKind
from engine import Move
from tests.harness import ADMIN, ANN, CHANNEL, DAY, GUILD, HOUR, sql

SERVERS = range(GUILD, GUILD + 120)


@pytest.fixture(autouse=True)
async def announcing(floor, casino):
    asking = (floor.request(ADMIN, each) for each in SERVERS)
    await asyncio.gather(*(casino.answer(settings.change, who, "announcements", str(CHANNEL)) for who in asking))


def queue(ctx, kind, count=1, **state):
    return [jobs.add(ctx, kind, state, closes=False, due_at=0).id for _ in range(count)]


async def test_the_hours_calendars_share_their_commits(floor, casino, clock, monkeypatch):
    commits, commit = [], database._commit
    monkeypatch.setattr(database, "_commit", lambda db, batch: commits.append(commit(db, batch)))
    clock.now += HOUR
    await floor.dispatcher.run_due()
    assert sql(casino.path, "SELECT due_at, count(*) FROM jobs GROUP BY 1") == [(clock.now + HOUR, len(SERVERS))]
    assert len(commits) < len(SERVERS) / 10


async def test_another_job_does_not_wait_for_all_the_calendars(floor, clock, monkeypatch):
    order = []
    for kind in (JobKind.CALENDAR, JobKind.END_TOURNAMENT):
        monkeypatch.setitem(dispatcher.STEPS, kind, lambda ctx, job: order.append(job.kind) or ())
    await floor.run(queue, JobKind.END_TOURNAMENT)
    clock.now += HOUR
    await floor.dispatcher.run_due()
    assert order == [JobKind.END_TOURNAMENT, *[JobKind.CALENDAR] * len(SERVERS)]


async def test_a_calendar_that_fails_is_put_off_alone(floor, casino, clock, errors):
    sql(casino.path, "UPDATE jobs SET state = '{}' WHERE casino_id = ?", SERVERS[5])
    clock.now += HOUR
    await floor.dispatcher.run_due()
    assert f"server {SERVERS[5]} failed" in errors.pop()
    assert sql(casino.path, "SELECT casino_id FROM jobs WHERE due_at < ?", clock.now + HOUR) == [(SERVERS[5],)]


async def test_only_a_server_with_news_takes_a_turn_to_post(floor, clock, stack):
    stack("TS 9H TD 9C")
    await floor.do(ANN, hands.bet, "10")
    await floor.do(ANN, hands.play, Move.STAY)
    clock.now += 5 * DAY  # To Monday.
    await floor.dispatcher.run_due()
    assert [guild_id for guild_id, _ in await floor.run(posts.waiting)] == [GUILD]


async def test_a_tournaments_post_passes_midnights_queue(floor):
    oldest, *_ = await floor.run(queue, JobKind.POST_CHALLENGE, 500)
    (result,) = await floor.run(queue, JobKind.POST_TOURNAMENT)
    assert (await floor.run(posts.waiting))[:2] == [(GUILD, result), (GUILD, oldest)]
