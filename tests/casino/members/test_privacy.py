"""Breaks and deletion."""

import pytest

from bot.casino.admin import bars, chips, drops, seasons, settings
from bot.casino.economy import wallets
from bot.casino.members import privacy
from bot.casino.play import hands, tables
from bot.casino.refusals import Refusal
from bot.casino.snapshot import reading
from bot.model import AdminAction
from engine import Move
from tests.harness import ADMIN, ANN, BOB, HOUR, MINUTE, sql, tables_that_name


async def take_break(floor, duration):
    return await floor.do(ANN, privacy.begin, (await floor.do(ANN, privacy.propose, duration)).confirmation_id)


async def delete(floor, user=ANN):
    await floor.do(user, privacy.delete, await floor.do(user, privacy.propose_deletion))


async def test_nothing_shortens_a_break(floor, clock):
    until = await take_break(floor, "3 days")
    with pytest.raises(Refusal, match="Nobody can shorten"):
        await take_break(floor, "1 hour")
    for is_barred in (True, False):
        await floor.do(ADMIN, bars.set_barred, ANN, is_barred, "")
    await delete(floor)
    await floor.do(ADMIN, chips.adjust, AdminAction.GRANT, ANN, "", "100", "Test")
    await floor.new_season()
    clock.now = until - 1
    with pytest.raises(Refusal, match="on a break"):
        await floor.do(ANN, tables.open_table, "1")
    clock.now = until
    await floor.do(ANN, hands.bet, "1")


async def test_a_confirmation_expires(floor, clock):
    offer = await floor.do(ANN, privacy.propose, "1 day")
    clock.now += 10 * MINUTE
    with pytest.raises(Refusal, match="expired"):
        await floor.do(ANN, privacy.begin, offer.confirmation_id)


async def test_deletion_leaves_one_row_for_a_year_and_is_no_fresh_start(floor, stack, clock):
    stack("TS 9H TD 9C")
    path = floor.casino.path
    await floor.do(ANN, wallets.claim_daily)
    await floor.do(BOB, wallets.give, ANN, "", "5")
    await floor.do(ADMIN, chips.adjust, AdminAction.GRANT, ANN, "", "1", "A private reason")
    await floor.new_season()
    await floor.do(ANN, hands.bet, "100")
    await delete(floor)
    assert tables_that_name(path, ANN) == {"members"}
    assert not tables_that_name(path, "Member 1'", "private reason", "secret-seed")
    assert sql(path, "SELECT balance FROM accounts WHERE id IN (-7, 0)") == [(1100,), (0,)]
    with pytest.raises(Refusal, match="had today's"):
        await floor.do(ANN, wallets.claim_daily)
    await delete(floor)
    for days, wallet in ((364, 0), (1, 1000)):
        await floor.run_for(days)
        assert await floor.chips(ANN) == wallet
    assert not tables_that_name(path, ANN)


async def test_a_bar_outlasts_a_deletion_and_its_year(floor, clock):
    await floor.do(ANN, wallets.claim_daily)
    await floor.do(ADMIN, bars.set_barred, ANN, True, "")
    await delete(floor)
    await floor.run_for(800)
    with pytest.raises(Refusal, match="barred"):
        await floor.do(ANN, hands.bet, "1")


async def test_deleting_with_no_wallet_leaves_no_row_for_ever(floor, clock):
    await delete(floor)
    await floor.run_for(365)
    assert not tables_that_name(floor.casino.path, ANN)


async def test_deleting_at_a_table_stays_that_seat_and_lets_the_others_play(floor, stack):
    stack("TS 9S 6H KS 9D AC")
    await floor.set(rules="vegas")
    table = await floor.do(ANN, tables.open_table, "100")
    await floor.do(BOB, tables.join, table.id, table.round_id)
    await floor.do(ANN, tables.deal_now, table.id, table.round_id)
    await delete(floor)
    await floor.do(BOB, hands.play, Move.DECLINE)
    result = (await floor.do(BOB, hands.play, Move.STAY)).last
    assert [player.user_id for player in result.players] == [None, BOB]
    assert [seat.net for seat in result.view.seats] == [100, 100]
    assert tables_that_name(floor.casino.path, ANN) == {"members"}


async def test_a_break_runs_from_its_confirmation(floor, clock):
    offer = await floor.do(ANN, privacy.propose, "5 min")
    clock.now += 6 * MINUTE
    assert await floor.do(ANN, privacy.begin, offer.confirmation_id) == clock.now + 5 * MINUTE


async def test_an_admins_deletion_hides_nothing_that_they_did_for_a_year(floor, clock):
    await floor.do(ADMIN, chips.adjust, AdminAction.GRANT, BOB, "", "1m", "A friend")
    await delete(floor, ADMIN)
    for days, actor in ((364, ADMIN), (1, None)):
        await floor.run_for(days)
        assert sql(floor.casino.path, "SELECT actor_id FROM log") == [(actor,)]


async def test_a_confirmation_serves_only_what_it_was_asked_for(floor):
    await floor.do(ANN, wallets.claim_daily)
    offer = await floor.do(ANN, privacy.propose, "1 day")
    for use_case in (seasons.start, privacy.delete, settings.apply_rules):
        with pytest.raises(Refusal, match="Run the command again"):
            await floor.do(ANN, use_case, offer.confirmation_id)
    assert await floor.do(ANN, privacy.begin, offer.confirmation_id) == offer.until


def is_on_disk(path, text):
    return any(text.encode() in file.read_bytes() for file in path.parent.glob(f"{path.name}*") if file.is_file())


async def test_a_deleted_name_is_in_no_file_once_the_last_reader_lets_go(floor):
    path = floor.casino.path
    await floor.casino.answer(wallets.claim_daily, floor.request(ANN))
    with reading(path):
        await delete(floor)
        assert is_on_disk(path, "Member 1")
    await floor.dispatcher.run_due()
    assert not is_on_disk(path, "Member 1")


async def test_deleting_while_the_clock_is_set_back_gives_no_second_take_of_a_drop(floor, clock):
    drop = await floor.do(ADMIN, drops.offer, "50", None, None, "")
    await floor.do(ANN, drops.take, drop.id, ())
    clock.now -= HOUR
    await delete(floor)
    with pytest.raises(Refusal, match="deleted your data"):
        await floor.do(ANN, drops.take, drop.id, ())
