"""These tests cover members' and the house's daily totals, and what an upgrade does to older days and grades."""

import shutil
from datetime import date

import pytest

from bot.casino import daily_totals, dispatcher, jobs
from bot.casino.admin import chips
from bot.casino.coach import grades
from bot.casino.economy import wallets
from bot.casino.host import audit
from bot.casino.members import privacy
from bot.casino.play import hands
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.model import HouseAccount
from bot.store import casinos, ledger
from bot.store import daily_totals as daily_totals_store
from engine import Move
from tests.harness import ANN, BOB, DAY, GUILD, HOUR, ROOT, Floor, assert_sound, sql

WEDNESDAY = date(2026, 3, 4).toordinal()


@pytest.fixture
async def win(floor, stack):
    stack("TS 9H TD 9C")
    await floor.set(rules="vegas,reshuffle_at=always")

    async def play(bet):
        await floor.do(ANN, hands.bet, bet)
        await floor.do(ANN, hands.play, Move.STAY)

    return play


@pytest.fixture(params=["1.0.0", "1.1.0"])
def old(request, tmp_path):
    return shutil.copy(ROOT / "tests/releases" / request.param / "database.sqlite", tmp_path / "old.db")


async def winnings(floor):
    await grades.grade_pending(floor.casino, GUILD, ANN, 10)
    return (await floor.do(ANN, grades.stats, ANN)).winnings


async def grade_all(casino):
    while casino_id := await grades.next_casino_to_grade(casino, None):
        await grades.grade_pending(casino, casino_id, None, 100)


async def test_winnings_add_up_by_day_and_are_flat_between(floor, clock, win):
    for bet, days in ((100, 0), (100, 1), (50, 4), (10, 0)):
        await win(bet)
        clock.now += days * DAY
    found = await winnings(floor)
    assert [(each.day - WEDNESDAY, each.net) for each in found] == [(-1, 0), (0, 200), (1, 250), (4, 250), (5, 260)]
    # Right play deserves only the published edge of 0.33% on what was bet.
    assert [each.deserved for each in found] == pytest.approx([-0.0033 * each.net for each in found], abs=0.02)


async def test_a_day_is_the_servers_own(floor, clock, win):
    await floor.set(time_zone="Asia/Tokyo")
    clock.now += 4 * HOUR
    await win(10)
    assert [each.day for each in await winnings(floor)] == [WEDNESDAY, WEDNESDAY + 1]


async def test_a_long_past_starts_where_the_member_then_stood(floor, clock, win, monkeypatch):
    monkeypatch.setattr(daily_totals, "_DAYS_SHOWN", 2)
    for bet in (100, 20, 4):
        await win(bet)
        clock.now += DAY
    found = await winnings(floor)
    assert [each.net for each in found] == [100, 120, 124]
    assert found[0].deserved == pytest.approx(-0.33, abs=0.01)


@pytest.mark.parametrize("column", ["net", "luck"])
async def test_the_audit_finds_a_wrong_day(floor, win, column):
    await win(10)
    sql(floor.casino.path, f"UPDATE member_days SET {column} = {column} + 1")
    with reading(floor.casino.path) as tx:
        assert ["daily totals" in finding for finding in audit.findings(tx)] == [True]
    sql(floor.casino.path, f"UPDATE member_days SET {column} = {column} - 1")


async def circulation(floor):
    return (await floor.do(ANN, chips.trend)).circulation


async def test_the_chips_in_circulation_are_known_for_each_day(floor, clock, win):
    await win(100)
    clock.now += 2 * DAY
    await floor.do(BOB, wallets.claim_daily)
    clock.now += DAY
    await floor.new_season()
    clock.now += DAY
    await floor.do(BOB, privacy.delete, await floor.do(BOB, privacy.propose_deletion))
    await floor.do(ANN, hands.bet, 10)  # A stake is still in circulation.
    assert (await circulation(floor)).by_day == dict(enumerate([0, 1100, 1100, 2300, 2000, 1000], WEDNESDAY - 1))


async def test_the_weeks_flows_are_those_of_seven_of_the_servers_days(floor, clock, win):
    await floor.set(time_zone="Asia/Tokyo")
    await win(100)
    clock.now += 4 * HOUR
    await win(10)
    clock.now += 6 * DAY
    assert (await circulation(floor)).week == {HouseAccount.PLAY: 10}


async def test_a_long_quiet_past_is_a_flat_line_of_ninety_days(floor, clock, win):
    await win(100)
    clock.now += 200 * DAY
    assert list((await circulation(floor)).by_day.values()) == [1100] * 91


async def test_days_that_a_wrong_clock_put_in_the_future_count_as_today(floor, clock, win):
    await win(100)
    clock.now -= 30 * DAY
    assert list((await circulation(floor)).by_day.values()) == [0, 1100]


async def test_the_audit_finds_a_wrong_day_of_the_house(floor, win):
    await win(10)
    sql(floor.casino.path, "UPDATE house_days SET chips = chips + 1 WHERE account = -1")
    with pytest.raises(AssertionError, match="daily totals of house:play"):
        assert_sound(floor.casino.path)
    sql(floor.casino.path, "UPDATE house_days SET chips = chips - 1 WHERE account = -1")


async def test_a_job_fills_in_the_houses_days_from_the_ledger(old, monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    monkeypatch.setattr(ledger, "BATCH", 7)
    async with CasinoRunner(old, Settings()) as casino:
        sql(old, "UPDATE casinos SET changed_settings = '{}'")  # So that days are those of UTC, as in SQL.
        for casino_id, job_id in sql(old, "SELECT casino_id, id FROM jobs WHERE kind = 'fill in days'"):
            assert (await Floor(casino).do(ANN, chips.trend, guild_id=casino_id)).circulation is None
            while not await casino.run(dispatcher.next_slice, casino_id, job_id):
                pass
    entered = """SELECT casino_id, at / 86400 + 719163, account, sum(chips) FROM (
                     SELECT casino_id, at, source AS account, -amount AS chips FROM transfers
                     UNION ALL SELECT casino_id, at, target, amount FROM transfers
                 ) WHERE casino_id > 0 AND account < 0 AND account != -8 GROUP BY 1, 2, 3 HAVING sum(chips)"""
    assert sql(old, "SELECT * FROM house_days WHERE chips") == sql(old, entered) != []


async def test_days_go_with_their_server(floor, win):
    await win(10)
    while await floor.run(casinos.delete_some):
        pass
    assert sql(floor.casino.path, "SELECT * FROM member_days") == []


async def test_a_job_fills_in_the_days_before_the_upgrade(old, monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    monkeypatch.setattr(daily_totals_store, "BATCH", 5)
    async with CasinoRunner(old, Settings()) as casino:
        waiting = sql(old, "SELECT casino_id, id FROM jobs WHERE kind = 'fill in days'")
        ((user_id,),) = sql(old, "SELECT user_id FROM stats WHERE casino_id = ? LIMIT 1", waiting[0][0])
        await casino.run(dispatcher.next_slice, *waiting[0])
        assert_sound(old)
        assert (await Floor(casino).do(ANN, grades.stats, user_id, guild_id=waiting[0][0])).winnings == []
        for casino_id, job_id in waiting:
            while not await casino.run(dispatcher.next_slice, casino_id, job_id):
                pass
    by_member = "SELECT casino_id, user_id, sum(net) FROM {} GROUP BY 1, 2"
    played = sql(old, by_member.format("seats WHERE casino_id > 0 AND user_id NOTNULL AND net NOTNULL"))
    assert sql(old, by_member.format("member_days")) == played != []
    assert_sound(old)


async def test_a_member_who_is_deleted_before_the_job_gets_no_days(old):
    async with CasinoRunner(old, Settings()) as casino:
        casino_id, user_id = sql(old, "SELECT casino_id, user_id FROM stats WHERE casino_id > 0")[0]
        sql(old, "UPDATE rounds SET table_id = 1 WHERE ended_at")  # A seat at a table outlasts its member.
        await casino.run(privacy.start_deletion, casino_id, user_id)
        await Floor(casino).dispatcher.finish(casino_id)
        ((job_id,),) = sql(old, "SELECT id FROM jobs WHERE kind = 'fill in days' AND casino_id = ?", casino_id)
        while not await casino.run(dispatcher.next_slice, casino_id, job_id):
            pass
    assert sql(old, "SELECT * FROM member_days WHERE casino_id = ? AND user_id = ?", casino_id, user_id) == []
    assert_sound(old)


async def test_an_upgrade_replaces_wrong_grades_with_those_of_the_rounds(old):
    sql(old, "UPDATE tallies SET best_decisions = 0, mistakes = 999999 WHERE graded")
    sql(
        old, "INSERT INTO habits SELECT guild_id, user_id, 'hard 15', 10, 'surrender', 'hit', 9, 9 FROM tallies LIMIT 1"
    )
    async with CasinoRunner(old, Settings()) as casino:
        await grade_all(casino)
    totals = "FROM stats WHERE period = 0 AND casino_id > 0"
    assert sql(old, f"SELECT * {totals} AND graded != rounds") == []
    assert sql(old, f"SELECT * {totals} AND abs(expected - mistakes - forgone + luck - net) > 1e-6") == []
    assert sql(old, f"SELECT sum(decisions - best_decisions) {totals}") == sql(old, "SELECT total(times) FROM mistakes")
    assert sql(old, "SELECT * FROM mistakes WHERE times = 9") == []
    assert_sound(old)
