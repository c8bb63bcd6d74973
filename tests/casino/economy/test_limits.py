"""These tests cover who may bet, and how much."""

import pytest

from bot.casino.admin import bars, chips
from bot.casino.amounts import CEILING
from bot.casino.economy import wallets
from bot.casino.members import privacy
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.model import AdminAction
from engine import Move
from tests.harness import ADMIN, ANN, BOB, GUILD

WIN = "TS 9H TD 9C"


async def play(floor, user, amount="100"):
    await floor.do(user, hands.bet, amount)
    return await floor.do(user, hands.play, Move.STAY)


async def set_chips(floor, user, amount):
    await floor.do(ADMIN, chips.adjust, AdminAction.SET, user, "", str(amount), "Test")


async def test_all_is_the_most_allowed_and_limits_hold(floor, stack):
    stack(WIN)
    await floor.set(min_bet=10, max_bet=300)
    for amount in ("9", "301", "half"):
        with pytest.raises(Refusal, match="from 10 to 300"):
            await floor.do(ANN, hands.bet, amount)
    assert (await play(floor, ANN, "all")).chips == 1300
    with pytest.raises(Refusal, match="over max_bet"):
        await floor.set(min_bet=301)


async def test_the_ceiling_refuses_a_bet_a_gift_and_a_grant_but_no_payout(floor, stack):
    stack(WIN)
    await set_chips(floor, ANN, CEILING - 1)
    assert (await play(floor, ANN)).chips == CEILING + 99
    for user, *command in (
        (ANN, hands.bet, "1"),
        (ANN, wallets.claim_daily),
        (BOB, wallets.give, ANN, "", "1"),
        (ADMIN, chips.adjust, AdminAction.GRANT, ANN, "", "1", "Test"),
    ):
        with pytest.raises(Refusal, match="ceiling"):
            await floor.do(user, *command)


async def test_no_limit_traps_an_open_hand_and_it_keeps_its_rules(floor, stack):
    stack("6S TH 5D 7C 9H")
    await floor.set(rules="vegas")
    await floor.do(ANN, hands.bet, "100")
    await floor.set(rules="classic", max_bet=5, rounds_per_day=1, channels=str(GUILD))
    await floor.do(ADMIN, bars.set_barred, ANN, True, "")
    await floor.do(ANN, privacy.begin, (await floor.do(ANN, privacy.propose, "1 day")).confirmation_id)
    assert (await floor.do(ANN, hands.play, Move.DOUBLE)).chips == 1200


async def test_rounds_a_day_start_again_at_the_servers_midnight(floor, stack, clock):
    stack(WIN)
    await floor.set(rounds_per_day=1, time_zone="asia/tokyo", rules="reshuffle_at=always")
    await play(floor, ANN)
    clock.set("2026-03-04T23:59:59+09:00")
    with pytest.raises(Refusal, match="a day allows"):
        await play(floor, ANN)
    clock.now += 1
    assert (await play(floor, ANN)).chips == 1200
