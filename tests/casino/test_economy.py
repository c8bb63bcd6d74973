"""Limits, bonuses, gifts, rankings and seasons."""

import pytest

from bot.casino.admin import chips, seasons
from bot.casino.amounts import CEILING
from bot.casino.economy import leaderboard, wallets
from bot.casino.economy.leaderboard import Period, ranking
from bot.casino.members import privacy
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.model import AdminAction, Board
from engine import Move
from tests.harness import ADMIN, ANN, BOB, CAT, DAY, GUILD, seconds, sql

WIN, LOSE = "TS 9H TD 9C", "TS TH 6D 9C"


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
    await floor.do(ADMIN, chips.set_barred, ANN, True, "")
    await floor.do(ANN, privacy.begin, (await floor.do(ANN, privacy.propose, "1 day")).confirmation_id)
    assert (await floor.do(ANN, hands.play, Move.DOUBLE)).chips == 1200


async def test_new_rules_start_a_new_shoe(floor, stack):
    stack(WIN)
    await play(floor, ANN)
    await floor.set(rules="vegas")
    scene = (await floor.do(ANN, hands.bet, "1")).scene
    assert (scene.is_new_shoe, scene.view.rules.decks) == (True, 6)


async def test_rounds_a_day_start_again_at_the_servers_midnight(floor, stack, clock):
    stack(WIN)
    await floor.set(rounds_per_day=1, time_zone="asia/tokyo", rules="reshuffle_at=always")
    await play(floor, ANN)
    clock.set("2026-03-04T23:59:59+09:00")
    with pytest.raises(Refusal, match="a day allows"):
        await play(floor, ANN)
    clock.now += 1
    assert (await play(floor, ANN)).chips == 1200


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


async def test_servers_share_nothing(floor, stack):
    stack(WIN)
    turn = (await floor.do(ANN, hands.bet, "100")).scene.turn
    with pytest.raises(Refusal, match="no longer stored"):
        await floor.do(ANN, hands.play, Move.STAY, turn, guild_id=GUILD + 1)
    assert (await floor.do(ANN, hands.bet, "all", guild_id=GUILD + 1)).scene.players[0].bet == 1000


async def test_boards_rank_play_by_week_and_share_ties(floor, stack, clock):
    stack(WIN)
    await floor.set(rules="reshuffle_at=always")
    for _ in range(20):
        await play(floor, ANN, "1")
    await set_chips(floor, CAT, 9000)
    clock.set("2026-03-09T00:00+00:00")  # Monday
    await play(floor, BOB, "20")

    async def board(kind, period):
        found = await floor.do(BOB, ranking, kind, period)
        return [(rank, row.user_id, row.score) for rank, row in found.rows], found.my_rank

    assert await board(Board.CHIPS, Period.ALL) == ([(1, CAT, 9000), (2, ANN, 1020), (2, BOB, 1020)], 2)
    assert await board(Board.PROFIT, Period.WEEK) == ([(1, BOB, 20)], 1)
    assert await board(Board.WIN_RATE, Period.ALL) == ([(1, ANN, 1.0)], None)


async def test_a_season_settles_open_hands_before_it_counts(floor, stack):
    stack(WIN)
    await floor.do(ANN, hands.bet, "all")
    await set_chips(floor, BOB, 1500)
    proposal = await floor.do(ADMIN, seasons.propose)
    await floor.do(ADMIN, seasons.start, proposal)
    winners = await floor.do(ADMIN, leaderboard.last_winners)
    assert [(won.user_id, won.chips) for won in winners] == [(ANN, 2000), (BOB, 1500)]
    assert sql(floor.casino.path, "SELECT balance FROM accounts WHERE id >= 0") == [(0,), (1000,), (1000,)]
    with pytest.raises(Refusal, match="is used"):
        await floor.do(ADMIN, seasons.start, proposal)
