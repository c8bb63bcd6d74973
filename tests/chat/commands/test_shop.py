"""The shop through Discord, and above all the ways in which selling a role can go wrong."""

import io

import pytest
from PIL import Image

from bot.casino import restoring
from bot.casino.host import backups
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat.commands import shop
from bot.store.database import Database
from tests.double.roles import MANAGE_ROLES
from tests.harness import DAY, eventually, sql

MANAGE_MESSAGES = 1 << 13


@pytest.fixture
def role(guild):
    guild.bot_role.permissions |= MANAGE_ROLES
    return guild.add_role("VIP")


@pytest.fixture
async def vip(role, boss):
    """A role that is on sale for 100 chips a week."""
    await boss.slash("casino sell", role=role, price="100", duration="7 days")
    return role


@pytest.fixture
def chips(casino):
    return lambda member: sql(casino.path, "SELECT balance FROM accounts WHERE id = ?", member.id)[0][0]


@pytest.fixture
def crown(role, stack, configure, settle):
    """Have a member win a week, and make the role the champion's."""

    async def win_a_week(member):
        stack("TS 9H TD 9C")
        await configure(rules="decks=1,reshuffle_at=always", champion_role=role.mention)
        await member.click(await member.slash("bet", amount="10"), "Stay")
        await settle(7 * DAY)
        assert member.id in role.holder_ids

    return win_a_week


async def quote(member, role):
    return await member.select(await member.click(await member.slash("shop"), "Roles"), str(role.id))


async def pay(member, page):
    await member.click(page, "Buy")
    await eventually(lambda: "on its way" not in page.text)
    return page


async def buy(member, role):
    return await pay(member, await quote(member, role))


async def refund_latest(boss, member):
    page = await boss.slash("casino refund", member=member)
    return await boss.click(await boss.select(page, page.options[0].value), "Refund it")


def labels(message):
    return [button.label for button in message.buttons]


async def test_a_new_server_has_a_shop_of_looks_and_no_roles(ann):
    await ann.select(await ann.slash("blackjack"), "shop")
    await eventually(lambda: "Shop" in ann.guild.channel.messages[-1].text)
    page = ann.guild.channel.messages[-1]
    assert (page.private, len(page.options), len(page.files), labels(page)) == (True, 14, 1, [])


async def test_a_bought_felt_is_on_the_hand_that_the_channel_sees(ann, stack):
    stack("TS 9H 6D 9C")
    await ann.click(await ann.select(await ann.slash("shop"), "lagoon"), "Buy for 500")
    hand = await ann.slash("bet", amount="1")
    colours = Image.open(io.BytesIO(hand.files[0].data)).convert("RGBA").getcolors()
    _count, (red, green, blue, _alpha) = max(colours)
    assert not hand.private
    assert blue > green > red


async def test_a_look_beyond_a_members_means_says_what_is_missing(ann):
    page = await ann.select(await ann.slash("shop"), "onyx")
    assert ("You need 9,000 more" in page.text, labels(page)) == (True, ["Back to the shop"])


async def test_a_bought_role_is_given(vip, ann, chips):
    page = await buy(ann, vip)
    assert ("is yours" in page.text, vip.holder_ids, chips(ann)) == (True, {ann.id}, 900)


async def test_a_role_is_taken_when_its_time_is_up(vip, ann, settle):
    await buy(ann, vip)
    await settle(7 * DAY - 120)
    assert vip.holder_ids == {ann.id}
    await settle(120)
    assert not vip.holder_ids


async def test_a_renewal_extends_the_time_past_the_old_end(vip, ann, settle):
    await buy(ann, vip)
    await settle(5 * DAY)
    await buy(ann, vip)
    await settle(9 * DAY - 120)
    assert vip.holder_ids == {ann.id}
    await settle(120)
    assert not vip.holder_ids


async def test_a_role_bought_for_good_is_not_sold_again(role, boss, ann):
    await boss.slash("casino sell", role=role, price="100")
    await buy(ann, role)
    assert "for good" in (await quote(ann, role)).text
    assert "Buy" not in str(labels(await quote(ann, role)))


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (403, 60003), (404, 10011), (404, 10007)])
async def test_the_chips_come_back_when_discord_refuses_the_role(vip, ann, discord, chips, status, code):
    discord.fail_next(status, code, route="give_role")
    page = await buy(ann, vip)
    assert ("you got back 100 chips" in page.text, vip.holder_ids, chips(ann)) == (True, set(), 1000)


async def test_a_refused_role_is_off_sale_until_an_admin_sells_it_again(vip, ann, boss, discord):
    discord.fail_next(403, 60003, route="give_role")
    await buy(ann, vip)
    assert "Roles" not in labels(await ann.slash("shop"))
    assert "Stopped: the bot cannot give it" in (await boss.slash("casino shop")).text
    await boss.slash("casino sell", role=vip, price="100")
    assert "is yours" in (await buy(ann, vip)).text


async def test_a_role_is_given_late_when_discord_fails_for_a_while(
    vip, ann, discord, chips, settle, caplog, monkeypatch, casino
):
    monkeypatch.setattr(shop, "DELIVERY_SECONDS", 0)
    discord.fail_next(503, route="give_role")
    page = await ann.click(await quote(ann, vip), "Buy")
    await eventually(lambda: "will be tried again" in caplog.text)
    await casino.database.write(lambda db: None)  # The retry is stored before the clock moves.
    assert ("on its way" in page.text, vip.holder_ids) == (True, set())
    await settle(61)
    assert (vip.holder_ids, chips(ann)) == ({ann.id}, 900)


async def test_a_role_paid_for_just_before_a_stop_is_given_after_it(role, running, guild, discord, clock, monkeypatch):
    monkeypatch.setattr(shop, "DELIVERY_SECONDS", 0)
    boss, ann = guild.member("Boss", admin=True), guild.member("Ann")
    async with running():
        await boss.slash("casino sell", role=role, price="100")
        discord.delay_next(0.3, route="member")
        await ann.click(await quote(ann, role), "Buy")
    assert not role.holder_ids
    clock.now += 61
    async with running():
        await eventually(lambda: role.holder_ids == {ann.id})


async def test_a_role_given_by_hand_is_not_sold_to_its_holder(vip, ann):
    vip.holder_ids.add(ann.id)
    assert "nothing to buy" in (await quote(ann, vip)).text


async def test_a_role_given_by_hand_just_after_payment_is_refunded_and_never_taken(vip, ann, discord, chips, settle):
    page = await quote(ann, vip)
    discord.delay_next(0.1, route="member")
    await ann.click(page, "Buy")
    vip.holder_ids.add(ann.id)
    await settle()
    await settle(8 * DAY)
    assert (vip.holder_ids, chips(ann)) == ({ann.id}, 1000)


async def test_a_role_given_by_hand_outlasts_a_week_as_champion(role, ann, crown, settle):
    role.holder_ids.add(ann.id)
    await crown(ann)
    await settle(7 * DAY)
    await settle()
    assert role.holder_ids == {ann.id}


async def test_a_role_won_as_champion_is_not_sold_to_its_holder(vip, ann, crown):
    await crown(ann)
    assert "nothing to buy" in (await quote(ann, vip)).text


async def test_a_champion_keeps_the_role_when_the_time_they_bought_ends(vip, ann, crown, settle):
    await buy(ann, vip)
    await crown(ann)
    await settle(DAY)
    assert vip.holder_ids == {ann.id}


async def test_a_former_champion_keeps_the_role_that_they_bought(role, boss, ann, crown, settle):
    await boss.slash("casino sell", role=role, price="100")
    await buy(ann, role)
    await crown(ann)
    await boss.slash("casino settings", name="champion_role", value="off")
    await settle()
    assert role.holder_ids == {ann.id}


async def test_a_moderators_role_cannot_be_put_on_sale(role, boss, guild, discord):
    moderator = guild.add_role("Mod", MANAGE_MESSAGES)
    await discord.gateway.flush()
    assert "moderator's powers" in (await boss.slash("casino sell", role=moderator, price="1")).text


async def test_a_role_that_gains_powers_after_the_quote_is_not_sold(vip, ann, boss):
    page = await quote(ann, vip)
    await vip.edit(permissions=MANAGE_MESSAGES)
    assert "no longer on sale" in (await ann.click(page, "Buy")).text
    assert "gained a moderator's powers" in (await boss.slash("casino shop")).text


async def test_a_role_that_gains_powers_after_payment_is_refunded(vip, ann, discord, chips, settle):
    page = await quote(ann, vip)
    discord.delay_next(0.15, route="member")
    await ann.click(page, "Buy")
    await vip.edit(permissions=MANAGE_MESSAGES)
    await settle()
    assert (vip.holder_ids, chips(ann)) == (set(), 1000)


async def test_a_deleted_role_leaves_the_shop(vip, ann, boss):
    await vip.delete()
    assert "Roles" not in labels(await ann.slash("shop"))
    assert "No role is on sale" in (await boss.slash("casino shop")).text


async def test_a_member_who_returns_gets_the_role_back_with_any_command(vip, ann, settle):
    await buy(ann, vip)
    ann.rejoin()
    await ann.slash("chips")
    await settle()
    assert vip.holder_ids == {ann.id}


async def test_a_member_who_returns_too_late_gets_nothing_back(vip, ann, guild, settle):
    await buy(ann, vip)
    guild.gone.add(ann.id)
    await settle(8 * DAY)
    ann.rejoin()
    await ann.slash("chips")
    await settle()
    assert not vip.holder_ids


async def test_a_role_that_a_moderator_took_off_is_not_given_back(vip, ann, settle):
    await buy(ann, vip)
    vip.holder_ids.clear()
    await ann.slash("shop")
    await settle()
    assert not vip.holder_ids


async def test_a_role_that_discord_would_not_take_back_is_tried_again_next_day(vip, ann, discord, settle):
    await buy(ann, vip)
    discord.fail_next(403, 50013, route="take_role")
    await settle(7 * DAY)
    assert vip.holder_ids == {ann.id}
    await settle(DAY)
    assert not vip.holder_ids


async def test_every_one_of_thirty_roles_can_be_reached(role, boss, ann, guild, discord):
    roles = [guild.add_role(f"Role {number}".ljust(100, "x")) for number in range(30)]
    await discord.gateway.flush()
    for each in roles:
        await boss.slash("casino sell", role=each, price="5")
    page = await ann.click(await ann.slash("shop"), "Roles")
    offered = [option.value for option in page.options]
    while not page.buttons[1].disabled:
        offered += [option.value for option in (await ann.click(page, "Next")).options]
    assert offered == [str(each.id) for each in roles]


async def test_a_role_taken_off_sale_stays_with_its_buyer(vip, ann, boss, settle):
    await buy(ann, vip)
    page = await boss.select(await boss.slash("casino shop"), str(vip.id))
    await settle()
    assert ("No role is on sale" in page.text, vip.holder_ids) == (True, {ann.id})


async def test_a_refund_takes_the_role_back(vip, ann, boss, chips, settle):
    await buy(ann, vip)
    await refund_latest(boss, ann)
    await settle()
    assert (vip.holder_ids, chips(ann)) == (set(), 1000)
    assert "Boss refunded 100 chips to Ann" in (await boss.slash("moderate log")).text


async def test_a_refunded_renewal_takes_only_its_own_time(vip, ann, boss, settle):
    for _ in range(2):
        await buy(ann, vip)
    await refund_latest(boss, ann)
    await settle(6 * DAY)
    assert vip.holder_ids == {ann.id}
    await settle(DAY)
    assert not vip.holder_ids


async def test_deleting_ones_data_takes_the_role_back(vip, ann, settle):
    await buy(ann, vip)
    page = await ann.click(await ann.slash("privacy"), "Delete")
    await ann.click(page, page.buttons[0])
    await settle()
    assert not vip.holder_ids


async def test_a_closed_shop_sells_nothing_from_a_page_that_is_still_open(ann, configure):
    page = await ann.select(await ann.slash("shop"), "ruby")
    await configure(disabled_commands="shop")
    assert "turned /shop off" in (await ann.click(page, "Buy")).text


async def test_a_restore_takes_back_a_role_that_was_bought_after_the_backup(role, running, guild, casino, clock):
    boss, ann, bob = guild.member("Boss", admin=True), guild.member("Ann"), guild.member("Bob")
    backup = casino.path.with_name("backup.db")
    async with running():
        await boss.slash("casino sell", role=role, price="100")
        await buy(bob, role)
        backups.copy(casino.path, backup)
        await buy(ann, role)
    await casino.database.close()
    with restoring.begin(casino.path, backup) as plan:
        plan.carry_over(plan.find_carry_over([], clock.now), CasinoRunner(plan.staged, Settings(), clock))
        plan.finish(casino.path.with_name("aside.db"))
    casino.database = Database(casino.path, lambda *_: None)
    await casino.database.open()
    async with running():
        await eventually(lambda: role.holder_ids == {bob.id}, within=3)


async def test_looks_are_sold_in_a_group_chat_where_there_are_no_roles(discord, running):
    discord.portal["integration_types_config"] = {"0": {}, "1": {}}
    async with running():
        ann = discord.group_dm().guest("Ann")
        page = await ann.slash("shop")
        assert labels(page) == []
        assert "It is yours" in (await ann.click(await ann.select(page, "ruby"), "Buy")).text
