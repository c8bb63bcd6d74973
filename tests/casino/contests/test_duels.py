"""Duels, with no front end."""

import pytest

from bot.casino import live_messages
from bot.casino.achievements import Achievement
from bot.casino.admin import bars, chips
from bot.casino.contests import duels
from bot.casino.economy import leaderboard, wallets
from bot.casino.host import backups
from bot.casino.members import privacy
from bot.casino.play.views import MovedOn
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.model import AdminAction, Board
from engine import Move
from tests.harness import ADMIN, ANN, BOB, CAT, DAY, GUILD, Floor, assert_sound, sql

ANN_20_BOB_18_DEALER_19 = "TS 9S TH KS 9D 9C"
BOTH_20_DEALER_19 = "TS TD TH KS KD 9C"


@pytest.fixture(autouse=True)
async def same_cards(floor, stack):
    stack(ANN_20_BOB_18_DEALER_19)
    await floor.set(rules="decks=1,reshuffle_at=always")


async def offer(floor, stake="100", one=ANN, other=BOB):
    return await floor.do(one, duels.challenge, other, "Friend", stake)


async def begin(floor, stake="100"):
    return await floor.do(BOB, duels.accept, (await offer(floor, stake)).contest.id)


async def deal(floor, duel, bets=(10, 10)):
    for user, bet in zip((ANN, BOB), bets, strict=True):
        duel = await floor.do(user, duels.bet, duel.contest.id, duel.played, str(bet))
    return duel


async def play(floor, duel, hands=7, bets=(10, 10)):
    for _ in range(hands):
        duel = await deal(floor, duel, bets)
        for user in (ANN, BOB):
            duel = await floor.do(user, duels.play, duel.contest.id, Move.STAY, duel.round_view.turn)
    return duel


async def time_out(floor, duel):
    await floor.run(live_messages.shown, duel.id, duel.version, 77)
    floor.casino.clock.now = duel.deadline
    await floor.run(live_messages.fire, duel.id)
    return (await floor.run(live_messages.peek, duel.id))[0]


async def wallets_of(floor, users=(ANN, BOB)):
    return [await floor.chips(user) for user in users]


def stacks(duel):
    return [player.stack for player in duel.players]


async def test_the_larger_stack_takes_both_stakes_and_no_stack_reaches_a_wallet(floor):
    duel = await begin(floor)
    assert await wallets_of(floor) == [900, 900]
    duel = await play(floor, duel, bets=(500, 50))
    assert stacks(duel) == [1000 + 7 * 500, 1000 - 7 * 50]
    assert await wallets_of(floor) == [1100, 900]
    assert duel.record == (1, 0, 0)
    board = await floor.do(ANN, leaderboard.ranking, Board.PROFIT, leaderboard.Period.ALL)
    assert not board.rows


async def test_a_tie_returns_the_stakes_and_joins_the_record(floor, stack):
    stack(BOTH_20_DEALER_19)
    first = await play(floor, await begin(floor), bets=(20, 10))
    again = await floor.do(ANN, duels.rematch, first.contest.id)
    duel = await play(floor, await floor.do(BOB, duels.accept, again.contest.id))
    assert (duel.contest.stake, duel.record) == (100, (1, 0, 1))
    assert await wallets_of(floor) == [1100, 900]


async def test_an_offer_that_lapses_costs_nothing(floor):
    duel = await time_out(floor, await offer(floor))
    with pytest.raises(MovedOn):
        await floor.do(BOB, duels.accept, duel.contest.id)
    assert await wallets_of(floor) == [1000, 1000]


@pytest.mark.parametrize(("user", "why"), [(ANN, "your own challenge"), (CAT, "between two others")])
async def test_only_the_one_invited_accepts(floor, user, why):
    with pytest.raises(Refusal, match=why):
        await floor.do(user, duels.accept, (await offer(floor)).contest.id)


async def test_a_bet_is_secret_until_the_deal(floor):
    duel = await begin(floor)
    waiting = await floor.do(ANN, duels.bet, duel.contest.id, 0, "437")
    assert "437" not in repr(waiting.players)
    assert stacks(waiting) == [1000, 1000]
    dealt = await floor.do(BOB, duels.bet, duel.contest.id, 0, "50")
    assert [seat.bet for seat in dealt.round_view.view.seats] == [437, 50]
    assert [player.name for player in dealt.round_view.players] == ["Member 1", "Member 2"]


async def test_a_button_of_an_earlier_hand_does_nothing(floor):
    duel = await play(floor, await begin(floor), hands=1)
    with pytest.raises(MovedOn):
        await floor.do(ANN, duels.bet, duel.contest.id, 0, "500")


async def test_an_empty_stack_ends_it_early(floor):
    duel = await play(floor, await begin(floor), hands=2, bets=(10, 500))
    assert [(player.stack, player.place) for player in duel.players] == [(1020, 1), (0, 2)]


async def test_a_silent_player_bets_the_least_and_stays_and_then_forfeits(floor, stack):
    stack("9S TS TH 9D KS 9C")  # Bob wins each hand, and is ahead when he forfeits.
    duel = await begin(floor)
    for hand in range(2):
        duel = await time_out(floor, await floor.do(ANN, duels.bet, duel.contest.id, hand, "100"))
        duel = await time_out(floor, duel)
    assert stacks(duel) == [800, 1020]
    duel = await time_out(floor, await floor.do(ANN, duels.bet, duel.contest.id, 2, "100"))
    assert [player.is_out for player in duel.players] == [False, True]
    assert await wallets_of(floor) == [1100, 900]


async def test_if_both_walk_away_the_stakes_go_back(floor):
    duel = await begin(floor)
    for _ in range(5):
        duel = await time_out(floor, duel)
    assert duel.contest.is_called_off
    assert await wallets_of(floor) == [1000, 1000]


async def test_it_keeps_the_rules_that_it_began_with(floor):
    duel = await begin(floor)
    await floor.set(rules="vegas", max_bet=20)
    duel = await deal(floor, await play(floor, duel, hands=1), bets=(500, 500))
    assert duel.round_view.view.rules.decks == 1


async def test_losing_on_purpose_is_no_way_round_the_cap_on_gifts(floor, clock):
    await floor.set(gifts=150)
    await play(floor, await begin(floor))
    with pytest.raises(Refusal, match="50 chips more"):
        await offer(floor, "51")
    with pytest.raises(Refusal, match="50"):
        await floor.do(CAT, wallets.give, ANN, "Ann", "51")
    clock.now += DAY
    await offer(floor, "150")


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"contests": "off"}, "turned off"),
        ({"gifts": "off"}, "Gifts are off"),
        ({"max_bet": 99}, "99"),
        ({"rounds_per_day": 6}, "more than you have left"),
    ],
)
async def test_the_servers_limits_hold(floor, settings, why):
    await floor.set(**settings)
    with pytest.raises(Refusal, match=why):
        await offer(floor)


async def test_a_stake_that_was_spent_meanwhile_takes_nothing_from_the_other(floor):
    duel = await offer(floor, "500")
    await floor.do(ADMIN, chips.adjust, AdminAction.SET, ANN, "Ann", "499", "A test")
    with pytest.raises(Refusal, match="no longer"):
        await floor.do(BOB, duels.accept, duel.contest.id)
    assert await wallets_of(floor) == [499, 1000]


async def bar(floor):
    await floor.do(ADMIN, bars.set_barred, ANN, True, "")


async def take_a_break(floor):
    await floor.do(ANN, privacy.begin, (await floor.do(ANN, privacy.propose, "1 day")).confirmation_id)


@pytest.mark.parametrize("stop", [bar, take_a_break])
async def test_a_bar_or_a_break_forfeits_at_the_next_deal(floor, stop):
    duel = await play(floor, await begin(floor), hands=3)
    await stop(floor)
    duel = await time_out(floor, await floor.do(BOB, duels.bet, duel.contest.id, 3, "10"))
    assert [player.place for player in duel.players] == [2, 1]
    assert await floor.chips(BOB) == 1100


async def test_a_deletion_forfeits_and_leaves_no_trace(floor):
    await deal(floor, await play(floor, await begin(floor), hands=3))
    await floor.do(ANN, privacy.delete, await floor.do(ANN, privacy.propose_deletion))
    assert await floor.chips(BOB) == 1100
    for table, column in (("entries", "user_id"), ("seats", "user_id"), ("accounts", "id"), ("stats", "user_id")):
        assert not sql(floor.casino.path, f"SELECT 1 FROM {table} WHERE {column} = ?", ANN)


async def test_a_new_season_calls_it_off_before_it_counts_its_winners(floor):
    await floor.do(ADMIN, chips.adjust, AdminAction.GRANT, BOB, "Bob", "1", "A test")
    await deal(floor, await begin(floor))
    await floor.new_season()
    assert sql(floor.casino.path, "SELECT state, is_called_off FROM contests") == [("over", 1)]
    assert sql(floor.casino.path, "SELECT max(chips) FROM winners") == [(1001,)]


async def test_a_restored_duel_goes_on_from_a_new_shoe(floor, clock, tmp_path):
    duel = await begin(floor)
    backups.copy(floor.casino.path, tmp_path / "restored.db")
    async with CasinoRunner(tmp_path / "restored.db", Settings(), clock) as restored:
        again = Floor(restored)
        again.request = floor.request
        waiting = await deal(again, duel)
        assert waiting.round_view is None
        assert waiting.commitment not in (None, duel.commitment)
        await play(again, waiting)
        assert await wallets_of(again) == [1100, 900]
    assert_sound(restored.path)


async def test_time_that_the_bot_missed_is_given_back(floor, clock):
    duel = await begin(floor)
    await floor.run(live_messages.shown, duel.id, duel.version, 77)
    clock.now += DAY
    await floor.casino.run(live_messages.fire, GUILD, duel.id)
    after, _ = await floor.run(live_messages.peek, duel.id)
    assert (after.round_view, after.deadline) == (None, clock.now + duels.MOVE_SECONDS)


async def test_a_win_from_behind_in_the_last_hand_is_an_achievement(floor, stack):
    stack(BOTH_20_DEALER_19)
    await play(floor, await play(floor, await begin(floor), hands=6, bets=(10, 20)), hands=1, bets=(100, 10))
    earned = dict(sql(floor.casino.path, "SELECT id, achievements FROM members WHERE casino_id = ?", GUILD))
    duelling = Achievement.FIRST_DUEL | Achievement.DUEL_WON | Achievement.COMEBACK
    assert [duelling & earned[user] for user in (ANN, BOB)] == [duelling, Achievement.FIRST_DUEL]


async def test_a_fresh_account_plays_for_honour_only_and_neither_gives_nor_gets(floor, clock):
    fresh = 175928847299117063  # The example in Discord's docs, made on 2016-04-30 at 11:18:25.
    await floor.set(min_account_age="30 days")
    clock.set("2016-05-30T11:18:24+00:00")
    for giver, recipient in ((fresh, ANN), (ANN, fresh)):
        with pytest.raises(Refusal, match="30 days old"):
            await floor.do(giver, wallets.give, recipient, "Friend", "5")
    with pytest.raises(Refusal, match="30 days old"):
        await offer(floor, "5", fresh)
    await offer(floor, None, fresh)
    clock.now += 1
    await floor.do(fresh, wallets.give, ANN, "Ann", "5")


async def test_an_open_duel_goes_to_the_first_who_accepts(floor):
    contest_id = (await offer(floor, other=None)).contest.id
    await floor.do(CAT, duels.accept, contest_id)
    with pytest.raises(Refusal, match="two others"):
        await floor.do(BOB, duels.accept, contest_id)
    assert await wallets_of(floor, (ANN, BOB, CAT)) == [900, 1000, 900]


async def test_an_open_duel_stays_open_after_a_refused_accept(floor):
    contest_id = (await offer(floor, other=None)).contest.id
    await floor.do(BOB, wallets.give, CAT, "Cat", "500")
    with pytest.raises(Refusal, match="gifts"):
        await floor.do(CAT, duels.accept, contest_id)
    assert (await floor.do(BOB, duels.accept, contest_id)).contest.state == "running"


async def test_resigning_gives_the_other_both_stakes_at_once(floor):
    duel = await deal(floor, await begin(floor))
    await floor.do(ANN, duels.resign, duel.contest.id)
    assert await wallets_of(floor) == [900, 1100]


async def test_a_stake_that_the_other_cannot_play_for_names_the_largest(floor):
    await floor.do(CAT, wallets.give, BOB, "Bob", "380")
    with pytest.raises(duels.StakeTooHigh) as refused:
        await offer(floor, "400")
    assert refused.value.most == 500 - 380


async def test_a_barred_member_cannot_be_challenged(floor):
    await floor.do(ADMIN, bars.set_barred, BOB, True, "")
    with pytest.raises(Refusal, match="cannot play a duel now"):
        await offer(floor, None)


async def test_a_rematch_is_for_what_the_cap_on_gifts_leaves(floor):
    duel = await begin(floor, "300")
    await floor.do(ANN, duels.resign, duel.contest.id)
    assert (await floor.do(ANN, duels.rematch, duel.contest.id)).contest.stake == 200
