"""What the processes of one database share out: the servers, their outages, health and the turns to log in."""

import random

import pytest

from bot.casino.clock import note_connected, was_off
from bot.casino.host import health, logins
from bot.model import ALL_SHARDS, EVERYWHERE, OWN_CASINO_ID, Shards
from tests.harness import DAY, HOUR, MINUTE, sql

FIRST, SECOND = Shards(0, 0, 2), Shards(1, 1, 2)
ON_FIRST, ON_SECOND = 1000 << 22, 1001 << 22


@pytest.fixture
def run_as(casino):
    async def run(shards, use_case, *args):
        casino.shards = shards
        return await casino.run(use_case, EVERYWHERE, *args)

    return run


@pytest.fixture
def stay_up(run_as, clock, monkeypatch):
    """Let hours pass in which these processes alone are connected."""
    monkeypatch.setattr("bot.casino.clock._SHORTEST_OUTAGE", 61 * MINUTE)

    async def hours_pass(hours, *processes):
        for hour in range(hours + 1):
            clock.now += HOUR if hour else 0
            for shards in processes:
                await run_as(shards, note_connected)

    return hours_pass


async def test_python_and_sql_put_a_server_on_the_shard_that_discord_does(run_as):
    rng = random.Random(1)
    for _ in range(100):
        total, server = rng.randint(1, 20), rng.getrandbits(63)
        first, last = sorted((rng.randrange(total), rng.randrange(total)))
        shards, expected = Shards(first, last, total), first <= server // 2**22 % total <= last
        in_sql = await run_as(
            shards, lambda ctx, id: ctx.db.execute(f"SELECT {ctx.ours('?')}", (id,)).fetchone(), server
        )
        assert (shards.has(server), *in_sql) == (expected, expected)


@pytest.mark.parametrize("casino_id", [OWN_CASINO_ID, EVERYWHERE, -5])
async def test_what_belongs_to_no_server_is_on_shard_0(run_as, casino_id):
    for shards in (FIRST, SECOND):
        found = await run_as(shards, lambda ctx: ctx.db.execute(f"SELECT {ctx.ours('?')}", (casino_id,)).fetchone())
        assert found == (shards == FIRST,)


@pytest.mark.parametrize("is_back", [True, False])
async def test_an_outage_of_one_process_is_one_for_its_servers_alone(casino, clock, stay_up, is_back):
    start = clock.now
    await stay_up(1, FIRST, SECOND)
    await stay_up(20, FIRST)
    if is_back:
        await stay_up(3, FIRST, SECOND)
    off = [await casino.run(was_off, scope, start, start + DAY) for scope in (ON_FIRST, ON_SECOND, EVERYWHERE)]
    assert off == [False, True, True]


async def test_dividing_the_shards_anew_is_no_outage_but_for_those_left_out(casino, clock, stay_up):
    start = clock.now
    await stay_up(1, ALL_SHARDS)
    await stay_up(2, FIRST, SECOND)
    await stay_up(21, Shards(0, 2, 4))
    off = [await casino.run(was_off, (1000 + shard) << 22, start, start + DAY) for shard in range(4)]
    assert off == [False, False, False, True]


async def test_uptimes_do_not_pile_up(casino, clock, stay_up):
    for _ in range(20):
        await stay_up(0, FIRST)
        clock.now += 11 * DAY
    assert len(sql(casino.path, "SELECT * FROM uptimes")) == 4  # Three within 30 days, and the one before them.


@pytest.mark.parametrize(
    ("processes", "cause"),
    [
        ({FIRST: 1, SECOND: 1}, None),
        ({FIRST: 1, ALL_SHARDS: 1}, None),
        ({Shards(1, 2, 4): 2}, "No process is at work on shard(s) 0/4, 3/4,"),
        ({FIRST: 1, SECOND: 0}, "The process for 1/2 runs, but only 0 of its 1"),
        ({FIRST: 1, Shards(1, 1, 3): 1}, "0/2, 1/3. Give each the same number"),
    ],
)
async def test_health_needs_every_shard_connected(casino, clock, run_as, processes, cause):
    for run_id, (shards, live) in enumerate(processes.items()):
        await run_as(shards, health.beat, run_id, live, len(shards.ids), casino.database.inode)
    found = health.trouble(casino.path, clock.now)
    assert cause in found if cause else found is None


async def test_turns_to_log_in_are_over_five_seconds_apart(run_as):
    assert [await run_as(FIRST, logins.take_turn, now) for now in (1000, 1000, 1001, 1100)] == [1000, 1006, 1012, 1100]


async def test_a_turn_taken_under_a_wrong_clock_holds_nobody_up(run_as):
    await run_as(FIRST, logins.take_turn, 1000 + DAY)
    assert await run_as(SECOND, logins.take_turn, 1000) == 1006
