"""A host's clock that is wrong for a while and then right again, and a bot that is off for a while."""

from contextlib import contextmanager

import pytest

from bot.casino.clock import was_off
from bot.casino.economy import wallets
from bot.casino.economy.leaderboard import Period, ranking
from bot.casino.host import health
from bot.casino.members import privacy
from bot.casino.play import fairness, hands
from bot.casino.refusals import Refusal
from bot.model import Board
from engine import Move
from tests.harness import ANN, BOB, DAY, GUILD, HOUR, sql

FIVE_YEARS = 5 * 365 * DAY


@pytest.fixture
def wrong_by(clock):
    @contextmanager
    def moved(seconds):
        clock.now += seconds
        yield
        clock.now -= seconds

    return moved


async def play(floor):
    await floor.do(ANN, hands.bet, "1")
    await floor.do(ANN, hands.play, Move.STAY)


async def retire(floor):
    await floor.do(ANN, fairness.retire, (await floor.do(ANN, fairness.show)).current.shoe_id)


async def take_break(floor, duration):
    await floor.do(ANN, privacy.begin, (await floor.do(ANN, privacy.propose, duration)).confirmation_id)


async def test_no_allowance_waits_for_the_future(floor, stack, wrong_by):
    async def use_them_up():
        await floor.do(ANN, wallets.claim_daily)
        await floor.do(BOB, wallets.give, ANN, "", "500")
        await play(floor)
        await retire(floor)

    stack("TS 9H TD 9C")
    await floor.set(rounds_per_day=1)
    with wrong_by(FIVE_YEARS):
        await use_them_up()
    await use_them_up()
    assert await floor.chips(ANN) == 1000 + 2 * (200 + 500 + 1)
    with pytest.raises(Refusal, match="had today's"):
        await use_them_up()


async def test_a_break_from_the_future_lasts_as_long_as_was_asked(floor, stack, clock, wrong_by):
    stack("TS 9H TD 9C")
    with wrong_by(FIVE_YEARS):
        await take_break(floor, "3 days")
    await floor.tidy()
    with wrong_by(3 * DAY - 1), pytest.raises(Refusal, match="on a break"):
        await play(floor)
    clock.now += 3 * DAY
    await play(floor)


async def test_a_clock_that_is_behind_shortens_no_break(floor, clock, wrong_by):
    await take_break(floor, "3 days")
    sql(floor.casino.path, "INSERT INTO claims VALUES (?)", (clock.now - 1_420_070_400) * 1000 << 22)  # A real id.
    with wrong_by(-FIVE_YEARS):
        await floor.tidy()
    with pytest.raises(Refusal, match="on a break"):
        await play(floor)


async def test_a_leap_expires_nothing(floor, stack, wrong_by):
    stack("TS 9H TD 9C")
    await floor.run_for(2)
    await play(floor)
    await floor.do(BOB, privacy.delete, await floor.do(BOB, privacy.propose_deletion))
    await floor.tidy(present=())
    for hours in range(3):
        with wrong_by(FIVE_YEARS + hours * HOUR):
            await floor.tidy(present=())
    assert (await floor.do(ANN, ranking, Board.PROFIT, Period.WEEK)).my_score == 1
    assert await floor.chips(BOB) == 0


@pytest.mark.parametrize("error", [FIVE_YEARS, -FIVE_YEARS])
async def test_a_removal_under_a_wrong_clock_still_gets_its_thirty_days(floor, wrong_by, error):
    await floor.do(ANN, wallets.claim_daily)
    await floor.tidy()
    with wrong_by(error):
        await floor.tidy(present=())
    for days, left in ((29, [(GUILD,)]), (1, [])):
        await floor.run_for(days, present=())
        assert sql(floor.casino.path, "SELECT id FROM casinos") == left


@pytest.mark.parametrize("gap", [3, 19, 400])
async def test_days_that_the_bot_did_not_see_count_towards_no_deletion(floor, clock, gap):
    await floor.do(ANN, wallets.claim_daily)
    await floor.tidy()
    await floor.run_for(28, present=())
    clock.now += gap * DAY
    for days, left in ((1, [(GUILD,)]), (1, [])):
        await floor.run_for(days, present=())
        assert sql(floor.casino.path, "SELECT id FROM casinos") == left


async def beat(floor, live_shards=1):
    await floor.run(health.beat, 1, live_shards, 1, "")


@pytest.mark.parametrize("has_beaten_since", [True, False])
@pytest.mark.parametrize(("hours", "expected"), [(11, False), (12, False), (13, True), (80, True)])
async def test_a_day_is_off_when_most_of_it_was(floor, clock, hours, expected, has_beaten_since):
    start = clock.now
    await beat(floor)
    clock.now += hours * HOUR
    if has_beaten_since:
        await beat(floor)
    assert await floor.run(was_off, start, start + DAY) is expected
    assert not await floor.run(was_off, start - DAY, start)


async def test_the_outages_of_a_day_add_up(floor, clock):
    start = clock.now
    for _ in range(3):
        await beat(floor)
        clock.now += 5 * HOUR
    await beat(floor)
    assert await floor.run(was_off, start, start + DAY)


@pytest.mark.parametrize(("live_shards", "expected"), [(0, True), (1, False)])
async def test_a_running_bot_is_off_only_while_it_is_disconnected(floor, clock, live_shards, expected):
    start = clock.now
    await beat(floor)
    for _ in range(10):
        clock.now += 60
        await beat(floor, live_shards)
    assert await floor.run(was_off, start, clock.now) is expected


async def test_a_leap_of_the_clock_leaves_no_outage_in_the_future(floor, clock, wrong_by):
    await beat(floor)
    with wrong_by(FIVE_YEARS):
        await beat(floor)
    await beat(floor)
    assert not await floor.run(was_off, clock.now, clock.now + DAY)


async def test_an_outage_is_forgotten_after_thirty_days(floor, clock):
    start = clock.now
    for days in (1, 31, 0):
        await beat(floor)
        clock.now += days * DAY
    assert not await floor.run(was_off, start, start + DAY)
