"""These tests cover a table's clock and limits."""

import asyncio
import hashlib
import json
from functools import partial

import pytest

from bot.casino import live_messages
from bot.casino.admin import bars
from bot.casino.host import backups
from bot.casino.members import privacy
from bot.casino.play import fairness, hands, tables
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from engine import Move
from tests.harness import ADMIN, ANN, BOB, CAT, GUILD, HOUR, assert_sound


@pytest.fixture
def sit(floor):
    async def open_with(opener, *others):
        table = await floor.do(opener, partial(tables.open_table, is_insisting=True), "100")
        await floor.run(live_messages.shown, table.id, table.version, 555)
        for user in others:
            table = await floor.do(user, tables.join, table.id, table.round_id)
        return table

    return open_with


@pytest.fixture
def expire(floor, clock):
    async def fire(table, late=0):
        await floor.run(live_messages.shown, table.id, table.version)
        clock.now = table.deadline + late
        await floor.run(live_messages.fire, table.id)
        return await floor.run(tables.look, table.id)

    return fire


async def test_a_deadline_fires_once_with_two_casinos_on_one_file(floor, sit, stack, clock):
    stack("TS 9H TD 9C")
    table = await sit(ANN)
    clock.now = table.deadline
    async with CasinoRunner(floor.casino.path, Settings(), clock) as twin:
        await asyncio.gather(*(casino.run(live_messages.fire, GUILD, table.id) for casino in (floor.casino, twin) * 2))
    assert (await floor.run(tables.look, table.id)).round_view.view.legal_moves == ((Move.HIT, Move.STAY),)


@pytest.mark.parametrize(("late", "left"), [(HOUR, tables.MOVE_SECONDS), (-HOUR, tables.MOVE_SECONDS), (-1, 1)])
async def test_a_clock_that_jumps_forces_no_stay(sit, expire, stack, clock, late, left):
    stack("TS 9H TD 9C")
    table = await expire(await expire(await sit(ANN)), late)
    assert (table.round_view.view.actions, table.deadline) == ((), clock.now + left)


async def test_silence_over_insurance_costs_the_others_no_move(floor, sit, expire, stack):
    stack("TS 5S 6H KS 6D AC")
    await floor.set(rules="vegas")
    await expire(await sit(ANN, BOB))
    table = await expire(await floor.do(BOB, hands.play, Move.INSURE))
    assert table.round_view.view.actions == ((1, Move.INSURE), (0, Move.DECLINE), (0, Move.STAY))
    assert Move.DOUBLE in table.round_view.view.legal_moves[1]


async def test_a_break_or_a_bar_after_joining_returns_the_stake(floor, sit, expire, stack):
    stack("TS 9H TD 9C")
    table = await sit(ANN, BOB, CAT)
    await floor.do(ADMIN, bars.set_barred, ANN, True, "")
    await floor.do(BOB, privacy.begin, (await floor.do(BOB, privacy.propose, "1 day")).confirmation_id)
    assert [player.user_id for player in (await expire(table)).players] == [CAT]
    assert [await floor.chips(user) for user in (ANN, BOB, CAT)] == [1000, 1000, 900]


async def test_a_full_table_deals_at_once_and_a_small_shoe_seats_fewer(floor, sit, stack):
    stack("TS 9S TH KS 6D 9C")
    await floor.set(rules="vegas,decks=1")
    assert len((await sit(ANN, BOB)).round_view.players) == 2


async def test_a_solo_hand_keeps_a_member_from_a_seat(floor, sit, stack):
    stack("TS 9H TD 9C")
    await floor.do(BOB, hands.bet, "1")
    with pytest.raises(Refusal, match="hand open"):
        await sit(ANN, BOB)


async def test_new_rules_wait_for_an_empty_table_and_bring_a_new_commitment(floor, sit, expire, stack):
    stack("TS 9H TD 9C")
    first = await sit(ANN)
    await floor.set(rules="vegas")
    dealt = await expire(first)
    assert (dealt.rules.preset, dealt.commitment) == ("classic", first.commitment)
    second = await expire(dealt)
    await floor.set(rules="european")
    third = await floor.run(tables.look, first.id)
    assert (second.rules.preset, third.rules.preset) == ("vegas", "european")
    assert len({first.commitment, second.commitment, third.commitment}) == 3


@pytest.mark.parametrize("job", [live_messages.renew, live_messages.fire])
async def test_a_restored_lobby_deals_nothing_from_a_seed_that_may_be_known(floor, sit, clock, tmp_path, job):
    table = await sit(ANN)
    backups.copy(floor.casino.path, tmp_path / "restored.db")
    clock.now = table.deadline
    async with CasinoRunner(tmp_path / "restored.db", Settings(), clock) as restored:
        await restored.run(job, GUILD, table.id)
        after = await restored.run(tables.look, GUILD, table.id)
    assert after.players == ()
    assert after.commitment != table.commitment
    assert_sound(restored.path)


async def test_opening_a_table_closes_ones_empty_one_and_due_tables_go_first(floor, sit, clock):
    first = await sit(ANN)
    await floor.do(ANN, tables.leave, first.id, first.round_id)
    second = await sit(ANN)
    clock.now = second.deadline
    assert (await floor.run(tables.look, first.id)).round_id is None
    assert [watch.id for watch in await floor.run(live_messages.watch)] == [second.id, first.id]


async def test_a_players_time_starts_when_the_cards_show(floor, sit, expire, stack, clock):
    stack("TS 9H TD 9C")
    dealt = await expire(await sit(ANN))
    clock.now = dealt.deadline
    await floor.run(live_messages.fire, dealt.id)
    await floor.run(live_messages.shown, dealt.id, dealt.version)
    await floor.run(live_messages.fire, dealt.id)
    table = await floor.run(tables.look, dealt.id)
    assert (table.round_view.view.actions, table.deadline) == ((), clock.now + 60)
    assert (await expire(table)).last.view.actions == ((0, Move.STAY),)


async def test_a_channel_holds_five_tables(floor, sit):
    for user in range(ANN, ANN + 5):
        await sit(user)
    with pytest.raises(Refusal, match="has its 5 tables"):
        await sit(ADMIN)
    elsewhere = await floor.casino.answer(tables.open_table, floor.request(ADMIN, channels=(1,)), "100")
    assert elsewhere.result().players[0].user_id == ADMIN


async def test_a_seat_keeps_its_number_and_its_net_and_the_deal_comes_once_all_are_back(floor, sit, stack):
    async def play(table, *users):
        for user in users:
            assert table.round_view is None
            table = await floor.do(user, tables.join, table.id, table.round_id)
        if not table.round_view:
            table = await floor.do(ANN, tables.deal_now, table.id, table.round_id)
        seats = {player.user_id: (player.place, player.earlier_net) for player in table.players}
        for user in seats:
            table = await floor.do(user, hands.play, Move.STAY)
        return table, seats

    stack("TS " * 4 + "TH " * 4 + "TD " * 4 + "TC " * 4 + "KS KH KD KC " * 4)
    await floor.set(rules="dealer_stays=17")
    table, seats = await play(await sit(ANN), BOB)
    table, seats = await play(table, CAT, BOB, ANN)
    assert seats == {CAT: (3, None), BOB: (2, 0), ANN: (1, 0)}
    table, seats = await play(table, ANN, CAT)
    table, seats = await play(table, ADMIN, BOB, ANN)
    assert seats == {ADMIN: (2, None), BOB: (4, 0), ANN: (1, 0)}


async def test_the_running_net_adds_up(floor, sit, stack):
    stack("TS 9H TD 9C KS 9S KD 9D 2S 2H 2D 2C")
    table = await sit(ANN)
    await floor.do(ANN, tables.deal_now, table.id, table.round_id)
    for net in (100, 200):
        table = await floor.do(ANN, hands.play, Move.STAY)
        assert (await floor.do(ANN, tables.join, table.id, table.round_id)).round_view.players[0].earlier_net == net


async def test_one_straggler_is_waited_for_briefly(floor, sit, expire, stack, clock):
    stack("TS 9S 8S TH KS 6D 7D 9C")
    await expire(await sit(ANN, BOB, CAT))
    assert (await floor.do(ANN, hands.play, Move.STAY)).deadline == clock.now + 60
    table = await floor.do(BOB, hands.play, Move.STAY)
    assert table.deadline == clock.now + 15
    table = await expire(table)
    for user, wait in ((ANN, 30), (BOB, 15)):
        assert (await floor.do(user, tables.join, table.id, table.round_id)).deadline == clock.now + wait


@pytest.fixture
def finish(floor, stack):
    """Play a round at a table, seating whoever has no seat yet."""
    stack("TS TH TD TC KS KH KD KC QS QH QD QC JS JH JD JC")

    async def play(table, *users):
        for user in users:
            if user not in [player.user_id for player in table.players]:
                table = await floor.do(user, tables.join, table.id, table.round_id)
        if not table.round_view:
            table = await floor.do(table.players[0].user_id, tables.deal_now, table.id, table.round_id)
        for user in users:
            table = await floor.do(user, hands.play, Move.STAY)
        return table

    return play


@pytest.mark.parametrize("way", ["open another", "idle", "lose the message", "a friend opens", "a friend sits too"])
async def test_a_dropped_shoe_brings_none_to_count_for_an_hour(floor, sit, finish, expire, clock, way):
    first, began = await finish(await sit(ANN), ANN), clock.now
    assert not first.is_new_shoe
    if way == "idle":
        await expire(first)
    elif way == "lose the message":
        await floor.run(live_messages.lose, first.id)
    table = await sit(BOB if "friend" in way else ANN)
    if way == "a friend opens":
        table = await floor.do(BOB, tables.leave, table.id, table.round_id)
    players = (BOB, ANN) if way == "a friend sits too" else (ANN,)
    for _ in range(2):
        promised, table = table.commitment, await finish(table, *players)
        assert (table.is_new_shoe, table.is_shuffled_early, table.players) == (True, True, ())
        receipt = json.loads((await floor.do(ANN, fairness.receipt, table.last.shoe_id)).text)
        assert hashlib.sha256(receipt["server_seed"].encode()).hexdigest() == promised != table.commitment
    clock.now = began + HOUR
    assert not (await finish(table, *players)).is_new_shoe


async def test_a_shoe_played_to_its_cut_is_followed_by_a_whole_one(floor, sit, finish):
    await floor.set(rules="decks=1,reshuffle_at=44")
    table, shuffles = await sit(ANN), []
    for _ in range(4):
        table = await finish(table, ANN)
        shuffles.append((table.is_new_shoe, table.is_shuffled_early))
    assert shuffles == [(False, False), (True, False)] * 2
