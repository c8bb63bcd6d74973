"""These tests cover the daily bonus and gifts."""

import pytest

from bot.casino import clock as casino_clock
from bot.casino.economy import wallets
from bot.casino.economy.wallets import BetRange
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from engine import Move
from tests.harness import ANN, BOB, CAT, DAY, HOUR, seconds

LOSE = "TS TH 6D 9C"


async def test_a_streak_grows_for_a_week_and_a_missed_day_ends_it(floor, clock):
    amounts = []
    for gap in (0, 1, 1, 1, 1, 1, 1, 1, 2):
        clock.now += gap * DAY
        amounts.append((await floor.do(ANN, wallets.claim_daily)).amount)
    assert amounts == [200, 220, 240, 260, 280, 300, 320, 320, 200]


async def test_a_day_with_a_clock_change_has_one_bonus(floor, clock):
    await floor.set(time_zone="America/New_York")
    clock.set("2026-03-08T00:30-05:00")
    assert (await floor.do(ANN, wallets.claim_daily)).bet_range.bonus.due_at == seconds("2026-03-09T00:00-04:00")


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Asia/Tokyo", "Pacific/Pago_Pago"])
async def test_a_change_of_time_zone_gives_no_second_bonus(floor, clock, zone):
    clock.set("2026-03-04T09:00+00:00")
    await floor.do(ANN, wallets.claim_daily)
    clock.set("2026-03-04T23:00+00:00")
    await floor.set(time_zone=zone)
    with pytest.raises(Refusal, match="had today's"):
        await floor.do(ANN, wallets.claim_daily)


async def test_gifts_are_capped_for_the_recipient_and_never_come_off_the_table(floor, stack, clock):
    stack(LOSE)
    await floor.do(ANN, hands.bet, "900")
    with pytest.raises(Refusal, match="You have 100"):
        await floor.do(ANN, wallets.give, CAT, "Cat", "101")
    with pytest.raises(Refusal, match="yourself"):
        await floor.do(ANN, wallets.give, ANN, "Ann", "1")
    await floor.do(ANN, wallets.give, CAT, "Cat", "all")
    with pytest.raises(Refusal, match="400 more"):
        await floor.do(BOB, wallets.give, CAT, "Cat", "401")
    assert (await floor.do(BOB, wallets.give, CAT, "Cat", "max")).amount == 400
    clock.now += DAY
    assert (await floor.do(BOB, wallets.give, CAT, "Cat", "500")).chips == 100
    assert (await floor.do(ANN, hands.play, Move.STAY)).chips == 0


@pytest.mark.parametrize(
    ("chips", "bets"), [(1000, [10, 50, 100]), (999, [10, 50, 100]), (550, [5, 20, 50]), (200, [2, 10, 20]), (3, [1])]
)
def test_round_bets_follow_the_wallet(chips, bets):
    assert BetRange(chips, 1, chips, None, None).round_bets() == bets


def test_the_largest_round_bet_stays_near_a_tenth_of_any_wallet():
    for chips in (*range(100, 3000), 10**12):
        assert chips / 16 <= BetRange(chips, 1, chips, None, None).round_bets()[-1] <= chips / 6


@pytest.mark.parametrize(
    ("days", "streak"),
    [(["off"], 2), (["off", "off", "off"], 2), (["on"], 1), (["off", "on"], 1), (["on", "off"], 1)],
)
async def test_only_a_day_on_which_the_bot_ran_can_end_a_streak(floor, clock, monkeypatch, days, streak):
    monkeypatch.setattr(casino_clock, "_SHORTEST_OUTAGE", 13 * HOUR)  # So that two heartbeats fill a day.
    clock.set("2026-03-04T23:59+00:00")
    await floor.do(ANN, wallets.claim_daily)
    await floor.run(casino_clock.note_connected)
    for day in days:
        for _ in range(2):
            if day == "on":
                await floor.run(casino_clock.note_connected)
            clock.now += 12 * HOUR
        if day == "on":
            await floor.run(casino_clock.note_connected)
    clock.now += HOUR
    assert (await floor.do(ANN, wallets.claim_daily)).streak == streak
