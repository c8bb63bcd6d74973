"""These tests cover who gets a rescue, and the ways in which a cheat would try for one."""

import asyncio
from dataclasses import replace

import pytest

from bot.casino.admin import bars, chips, undo
from bot.casino.contests import duels
from bot.casino.economy import shop, wallets
from bot.casino.members import privacy
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.model import OWN_CASINO_ID, AdminAction, Look
from engine import Move
from tests.harness import ADMIN, ANN, BOB, DAY, HOUR, assert_sound, sql


@pytest.fixture(autouse=True)
async def every_hand_loses(floor, stack):
    stack("TS TH 8D TC")
    await floor.set(rules="decks=1,reshuffle_at=always", daily_bonus="off", gifts="unlimited")


async def lose_all(floor):
    await floor.do(ANN, hands.bet, "all")
    await floor.do(ANN, hands.play, Move.STAY)


async def rescue(floor):
    return (await floor.do(ANN, wallets.claim_rescue)).amount


async def assert_refused(floor, why):
    assert (await floor.do(ANN, wallets.bet_range)).rescue == 0
    with pytest.raises(Refusal, match=why):
        await rescue(floor)


async def delete_data(floor):
    await floor.do(ANN, privacy.delete, await floor.do(ANN, privacy.propose_deletion))


@pytest.mark.parametrize(
    ("settings", "amount"),
    [
        ({}, 50),
        ({"starting_chips": 5000}, 250),
        ({"min_bet": 80}, 80),
        ({"rescue": 7}, 7),
        ({"rescue": 7, "min_bet": 10}, 10),
    ],
)
async def test_the_amount_follows_the_settings(floor, settings, amount):
    await floor.set(**settings)
    await lose_all(floor)
    assert (await floor.do(ANN, wallets.bet_range)).rescue == amount
    assert (await rescue(floor), await floor.chips(ANN)) == (amount, amount)


async def test_rescues_can_be_turned_off(floor):
    await floor.set(rescue="off")
    await lose_all(floor)
    await assert_refused(floor, "no rescues")


async def test_a_member_who_can_bet_gets_none(floor):
    await assert_refused(floor, "can afford")


async def test_an_open_hand_is_played_first(floor):
    await floor.do(ANN, hands.bet, "all")
    await assert_refused(floor, "in a hand")


async def test_a_bonus_that_is_due_comes_first(floor):
    await floor.set(daily_bonus=200)
    await lose_all(floor)
    await assert_refused(floor, "bonus is ready")


async def test_a_barred_member_gets_none(floor):
    await lose_all(floor)
    await floor.do(ADMIN, bars.set_barred, ANN, True, "")
    await assert_refused(floor, "barred")


async def test_a_member_on_a_break_is_not_tempted(floor):
    await lose_all(floor)
    await floor.do(ANN, privacy.begin, (await floor.do(ANN, privacy.propose, "1 day")).confirmation_id)
    await assert_refused(floor, "on a break")


async def test_the_next_rescue_comes_at_midnight(floor, clock):
    await lose_all(floor)
    await rescue(floor)
    await lose_all(floor)
    clock.now += 12 * HOUR - 1
    await assert_refused(floor, "had a rescue today")
    clock.now += 1
    assert await rescue(floor) == 50


async def test_a_double_click_pays_once(floor):
    await lose_all(floor)
    await asyncio.gather(rescue(floor), rescue(floor), return_exceptions=True)
    assert await floor.chips(ANN) == 50


@pytest.mark.parametrize("gives", [False, True])
async def test_a_change_of_time_zone_gives_no_second_rescue(floor, clock, gives):
    await lose_all(floor)
    await rescue(floor)
    await floor.set(time_zone="Asia/Tokyo")
    if gives:
        await floor.do(ANN, wallets.give, BOB, "Bob", "1")
    await lose_all(floor)
    clock.now += 4 * HOUR
    await assert_refused(floor, "had a rescue today")


async def test_giving_all_away_earns_none_on_any_later_day(floor, clock):
    await floor.do(ANN, wallets.give, BOB, "Bob", "all")
    clock.now += 3 * DAY
    await assert_refused(floor, "lost at blackjack")


async def test_giving_most_away_and_losing_the_rest_earns_none_that_day(floor):
    await floor.do(ANN, wallets.give, BOB, "Bob", "999")
    await lose_all(floor)
    await assert_refused(floor, "given or spent")


async def test_spending_all_in_the_shop_earns_none(floor, clock):
    await floor.do(ANN, shop.buy, (await floor.do(ANN, shop.quote, Look.TIDE)).confirmation_id)
    clock.now += DAY
    await assert_refused(floor, "lost at blackjack")


async def test_a_giver_who_later_loses_new_chips_is_rescued(floor, clock):
    await floor.do(ANN, wallets.give, BOB, "Bob", "all")
    clock.now += DAY
    await floor.do(BOB, wallets.give, ANN, "Ann", "100")
    await lose_all(floor)
    assert await rescue(floor) == 50


async def test_a_stake_lost_in_a_duel_earns_none(floor, stack):
    stack("TS TD TH 8S KD 9C")  # Ann has 18, Bob 20 and the dealer 19.
    duel = await floor.do(BOB, duels.accept, (await floor.do(ANN, duels.challenge, BOB, "Bob", "1000")).contest.id)
    while duel.contest.state == "running":
        for user_id in (ANN, BOB):
            duel = await floor.do(user_id, duels.bet, duel.contest.id, duel.played, "10")
        for user_id in (ANN, BOB):
            duel = await floor.do(user_id, duels.play, duel.contest.id, Move.STAY, duel.round_view.turn)
    await assert_refused(floor, "lost at blackjack")


async def test_a_stake_in_a_contest_is_settled_first(floor):
    await floor.do(BOB, duels.accept, (await floor.do(ANN, duels.challenge, BOB, "Bob", "1000")).contest.id)
    await assert_refused(floor, "in a hand or a contest")


async def test_a_contests_stack_is_never_rescued(floor):
    duel = await floor.do(BOB, duels.accept, (await floor.do(ANN, duels.challenge, BOB, "Bob", None)).contest.id)
    answer = await floor.casino.answer(wallets.claim_rescue, replace(floor.request(ANN), contest_id=duel.contest.id))
    with pytest.raises(Refusal, match="no rescues"):
        answer.result()


async def test_deleting_ones_data_earns_none(floor, clock):
    await floor.do(ANN, wallets.give, BOB, "Bob", "1")
    await delete_data(floor)
    clock.now += 3 * DAY
    await assert_refused(floor, "lost at blackjack")


async def test_deleting_ones_data_gives_no_second_rescue(floor):
    await lose_all(floor)
    await rescue(floor)
    await delete_data(floor)
    await floor.do(BOB, wallets.give, ANN, "Ann", "1")
    await lose_all(floor)
    await assert_refused(floor, "had a rescue today")


async def test_a_season_and_its_undo_give_no_second_rescue(floor):
    await lose_all(floor)
    await rescue(floor)
    await lose_all(floor)
    await floor.new_season()
    entry_id = (await floor.do(ADMIN, undo.choices, 0)).lines[0].id
    await floor.do(ADMIN, undo.start, await floor.do(ADMIN, undo.propose, entry_id))
    await assert_refused(floor, "had a rescue today")


async def test_the_bots_own_casino_rescues_too(floor):
    async def ask(use_case, *args):
        who = replace(floor.request(ANN), casino_id=OWN_CASINO_ID, guild_id=None)
        return (await floor.casino.answer(use_case, who, *args)).result()

    await ask(wallets.claim_daily)
    await ask(hands.bet, "all")
    assert (await ask(hands.play, Move.STAY)).bet_range.rescue == 50
    assert (await ask(wallets.claim_rescue)).bet_range.chips == 50


async def test_the_audit_finds_too_many_rescues(floor, clock):
    for _ in range(3):
        await floor.do(ADMIN, chips.adjust, AdminAction.SET, ANN, "Ann", "0", "")
        await rescue(floor)
        clock.now += DAY
    sql(floor.casino.path, "UPDATE transfers SET at = at / 2")
    assert_sound(floor.casino.path)
    sql(floor.casino.path, "UPDATE transfers SET at = at / 2")
    with pytest.raises(AssertionError, match="rescued more than once a day"):
        assert_sound(floor.casino.path)
    sql(floor.casino.path, "UPDATE transfers SET at = at * 4")
