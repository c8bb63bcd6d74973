"""Buying looks, and trying to cheat the shop."""

import asyncio
from dataclasses import replace

import pytest

from bot.casino.admin import bars, chips, undo
from bot.casino.admin import shop as admin_shop
from bot.casino.contests import tournaments
from bot.casino.economy import shop
from bot.casino.host import audit
from bot.casino.members import privacy
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.model import CARD_BACKS, FELTS, OWN_CASINO_ID, AdminAction, Look, Looks
from tests.casino import tournament_play
from tests.harness import ADMIN, ANN, BOB, GUILD, sql

ROLE = 55


async def buy(floor, item, user=ANN):
    return await floor.do(user, shop.buy, (await floor.do(user, shop.quote, item)).confirmation_id)


async def refund(floor, purchase_id):
    prompt = await floor.do(ADMIN, admin_shop.propose_refund, purchase_id)
    return await floor.do(ADMIN, admin_shop.refund, prompt.confirmation_id)


async def in_use(floor):
    return (await floor.do(ANN, shop.browse)).in_use


def prices(**settings):
    return sorted(shop.price_of(look, Settings(**settings)) for look in (*FELTS[1:], *CARD_BACKS[1:]))


def test_prices_run_from_about_a_days_bonus_to_about_a_months():
    assert (prices()[0], prices()[-1]) == (300, 10_000)


def test_prices_scale_with_the_starting_chips():
    assert prices(starting_chips=50_000) == [50 * price for price in prices()]


def test_nothing_is_free_where_wallets_start_empty():
    assert prices(starting_chips=0, daily_bonus=0)[0] > 0


async def test_a_purchase_moves_its_price_to_the_shops_account(floor):
    await buy(floor, Look.LAGOON)
    assert await floor.chips(ANN) == 500
    assert sql(floor.casino.path, "SELECT balance FROM accounts WHERE id = -10") == [(500,)]


async def test_a_look_shows_on_its_buyers_hand_and_on_nobody_elses(floor):
    await buy(floor, Look.LAGOON)
    await buy(floor, Look.RUBY)
    assert (await floor.do(ANN, hands.bet, "1")).looks == Looks(Look.LAGOON, Look.RUBY)
    assert (await floor.do(BOB, hands.bet, "1")).looks == Looks(Look.GREEN, Look.BLUE)


async def test_a_look_shows_in_a_tournament_too(floor):
    await buy(floor, Look.LAGOON)
    contest = await tournament_play.start(floor)
    await floor.do(ANN, tournaments.enter, contest.id)
    who = replace(floor.request(ANN), contest_id=contest.id)
    assert (await floor.casino.answer(hands.bet, who, "10")).result().looks.felt is Look.LAGOON


async def test_switching_among_owned_looks_is_free(floor):
    await buy(floor, Look.LAGOON)
    for look in (Look.GREEN, Look.LAGOON):
        assert await floor.do(ANN, shop.choose_look, look) is None
        assert ((await in_use(floor)).felt, await floor.chips(ANN)) == (look, 500)


async def test_choosing_a_look_that_is_not_owned_does_not_put_it_to_use(floor):
    quote = await floor.do(ANN, shop.choose_look, Look.ONYX)
    assert (quote.confirmation_id, (await in_use(floor)).felt) == (None, Look.GREEN)


async def test_a_double_click_buys_once(floor):
    await floor.do(ADMIN, admin_shop.sell, ROLE, "100", "1 day")  # It could be bought twice, as a renewal.
    quote = await floor.do(ANN, shop.quote, ROLE)
    clicks = (floor.do(ANN, shop.buy, quote.confirmation_id) for _ in range(2))
    outcomes = await asyncio.gather(*clicks, return_exceptions=True)
    assert (sum(isinstance(each, Refusal) for each in outcomes), await floor.chips(ANN)) == (1, 900)


async def test_a_look_is_not_sold_to_its_owner(floor):
    await buy(floor, Look.RUBY)
    with pytest.raises(Refusal, match="own that already"):
        await buy(floor, Look.RUBY)


async def test_another_account_cannot_use_a_members_confirmation(floor):
    quote = await floor.do(ANN, shop.quote, Look.RUBY)
    with pytest.raises(Refusal, match="not yours"):
        await floor.do(BOB, shop.buy, quote.confirmation_id)


async def test_chips_that_were_bet_since_the_quote_buy_nothing(floor, stack):
    stack("TS 9H 6D 9C")
    quote = await floor.do(ANN, shop.quote, Look.LAGOON)
    await floor.do(ANN, hands.bet, "501")
    with pytest.raises(Refusal, match="you now have 499"):
        await floor.do(ANN, shop.buy, quote.confirmation_id)


async def test_a_price_that_changed_since_the_quote_is_not_charged(floor):
    quote = await floor.do(ANN, shop.quote, Look.RUBY)
    await floor.set(starting_chips=2000)
    with pytest.raises(Refusal, match="has changed"):
        await floor.do(ANN, shop.buy, quote.confirmation_id)


async def test_a_barred_member_buys_nothing(floor):
    quote = await floor.do(ANN, shop.quote, Look.RUBY)
    await floor.do(ADMIN, bars.set_barred, ANN, True, "")
    with pytest.raises(Refusal, match="barred"):
        await floor.do(ANN, shop.buy, quote.confirmation_id)


async def test_looks_outlast_a_season(floor):
    await buy(floor, Look.LAGOON)
    await floor.new_season()
    found = await floor.do(ANN, shop.browse)
    assert (found.chips, found.in_use.felt, Look.LAGOON in found.prices) == (1000, Look.LAGOON, False)


async def test_a_season_calls_off_a_role_that_still_waits_for_discord(floor):
    await floor.do(ADMIN, admin_shop.sell, ROLE, "900")
    await buy(floor, ROLE)
    await floor.new_season()
    found = await floor.do(ANN, shop.browse)
    assert (found.chips, found.paid_until, found.failed.item) == (1000, {}, ROLE)


async def test_a_refund_of_an_earlier_seasons_purchase_is_marked_as_such(floor, clock):
    old = (await buy(floor, Look.RUBY)).purchase
    await floor.new_season()
    clock.now += 1
    new = (await buy(floor, Look.LAGOON)).purchase
    marks = [(await floor.do(ADMIN, admin_shop.propose_refund, each.id)).is_of_earlier_season for each in (old, new)]
    assert marks == [True, False]


async def test_deleting_ones_data_gives_neither_chips_nor_looks_back(floor):
    await buy(floor, Look.LAGOON)
    await floor.do(ANN, privacy.delete, await floor.do(ANN, privacy.propose_deletion))
    found = await floor.do(ANN, shop.browse)
    assert (found.chips, found.in_use.felt, Look.LAGOON in found.prices) == (0, Look.GREEN, True)


async def test_a_refund_returns_the_price_paid_and_takes_the_look(floor):
    await buy(floor, Look.RUBY)
    purchase = (await buy(floor, Look.LAGOON)).purchase
    await floor.set(starting_chips=9000)
    await refund(floor, purchase.id)
    assert (await floor.chips(ANN), await in_use(floor)) == (700, Looks(Look.GREEN, Look.RUBY))


async def test_two_admins_cannot_both_refund_one_purchase(floor):
    purchase = (await buy(floor, Look.RUBY)).purchase
    other = await floor.do(BOB, admin_shop.propose_refund, purchase.id)
    await refund(floor, purchase.id)
    with pytest.raises(Refusal, match="refunded already"):
        await floor.do(BOB, admin_shop.refund, other.confirmation_id)


async def test_an_admin_of_another_server_cannot_refund_a_purchase(floor):
    purchase = (await buy(floor, Look.RUBY)).purchase
    with pytest.raises(Refusal, match="is gone"):
        await floor.do(ADMIN, admin_shop.propose_refund, purchase.id, guild_id=GUILD + 1)


async def test_an_undo_reaches_chips_spent_in_the_shop_once_they_are_refunded(floor):
    await floor.do(ADMIN, chips.adjust, AdminAction.GRANT, ANN, "Ann", "9000", "")
    ((grant,),) = sql(floor.casino.path, "SELECT id FROM log")
    purchase = (await buy(floor, Look.SUN)).purchase
    before = await floor.run(undo.preview, grant)
    await refund(floor, purchase.id)
    await floor.do(ADMIN, undo.start, await floor.do(ADMIN, undo.propose, grant))
    assert (before.was_spent_in_shop, before.not_taken, await floor.chips(ANN)) == (True, 7000, 1000)


async def test_the_audit_finds_a_purchase_that_was_not_paid_for(floor):
    await buy(floor, Look.RUBY)
    path = floor.casino.path
    sql(path, "INSERT INTO purchases VALUES (NULL, ?, ?, 'onyx', NULL, 600, 0, 0, 'paid')", GUILD, ANN)
    with reading(path) as tx:
        (finding,) = audit.findings(tx)
    sql(path, "DELETE FROM purchases WHERE look = 'onyx'")
    assert f"the purchases of {ANN} cost 900, but the shop got 300" in finding


@pytest.mark.parametrize(
    ("price", "duration"), [("0", None), ("-5", None), ("5", "1 min"), ("5", "2 years"), ("5", "?")]
)
async def test_a_role_is_not_sold_on_senseless_terms(floor, price, duration):
    with pytest.raises(Refusal):
        await floor.do(ADMIN, admin_shop.sell, ROLE, price, duration)


async def test_the_bots_own_casino_sells_looks(floor):
    async def ask(use_case, *args):
        who = replace(floor.request(ANN), casino_id=OWN_CASINO_ID, guild_id=None)
        return (await floor.casino.answer(use_case, who, *args)).result()

    await ask(shop.buy, (await ask(shop.choose_look, Look.LAGOON)).confirmation_id)
    found = await ask(shop.browse)
    assert (found.chips, found.in_use.felt, found.roles) == (500, Look.LAGOON, [])
    assert (await in_use(floor)).felt is Look.GREEN
