"""These tests play at a shared table as its members do, also while Discord fails."""

import asyncio
import re
from unittest.mock import Mock

import pytest

from bot.casino.play import tables
from bot.chat import connecting
from bot.chat.background import message_updater
from bot.store import live_messages as live_messages_store
from engine import verify
from tests.double import Permission, Refusal
from tests.harness import eventually, sql

REAL_RATE = message_updater.BOT_EDITS_A_SECOND
ANN_20_BOB_15_DEALER_19 = "TS 9S TH KS 6D 9C 4S"


@pytest.fixture
async def lobby(ann, bob, stack, casino):
    stack(ANN_20_BOB_15_DEALER_19)
    table = await ann.slash("table", bet="100")
    await bob.click(table, "Join")
    await settled(casino)
    return table


@pytest.fixture
async def dealt(lobby, ann, casino):
    await ann.click(lobby, "Deal")
    await settled(casino)
    return lobby


async def settled(casino):
    await eventually(lambda: not sql(casino.path, "SELECT 1 FROM live_messages WHERE shown != version"))


def saying(words):
    return lambda message: words in message.text


async def test_a_round_together(lobby, ann, bob, casino):
    commitment = re.search("[0-9a-f]{64}", (await ann.click(lobby, "Fair shuffle")).text)[0]
    assert "`1` Ann · 100\n`2` Bob · 100" in lobby.text
    assert "The deal comes <t:" in lobby.text
    assert "opener" in (await bob.click(lobby, "Deal")).text
    await ann.click(lobby, "Deal")
    assert "`??` `9♣`" in lobby.text
    copy = await bob.slash("hit")
    assert copy.private
    await lobby.until(saying("`9♠` `6♦` `4♠` · 19"))
    await bob.click(copy, "Stay")
    await ann.click(lobby, "Stay", wait=False)
    await lobby.until(saying("Next round"))
    assert "`1` **Ann** `10♠` `K♠` · 20 · **+100**" in lobby.text
    assert "`4♠` · 19 · **0**" in lobby.text
    assert commitment[:16] not in lobby.text
    assert [message for message in lobby.channel.messages if not message.private] == [lobby]
    assert "at a table" in (await bob.slash("history")).text
    assert "1 won" in (await ann.slash("stats")).text


async def test_a_neighbours_move_does_not_spoil_a_click_but_ones_own_does(dealt, ann, bob, casino):
    before = dealt.snapshot()
    await bob.click(before, "Hit")
    await ann.click(before, "Stay", wait=False)
    again = await bob.click(before, "Hit", wait=False)
    await eventually(lambda: any("out of date" in message.text for message in again.messages))
    assert sql(casino.path, "SELECT moves FROM rounds") == [('[[1, "hit"], [0, "stay"]]',)]


async def test_a_seat_is_left_with_its_stake_and_taken_with_another_bet(lobby, ann, bob, casino, clock):
    await bob.click(lobby, "Leave")
    assert "**1,000 chips**." in (await bob.slash("chips")).text
    await bob.submit(await bob.click(lobby, "Other bet"), "half", "my lucky word", wait=False)
    await lobby.until(saying("Bob · 500"))
    assert sql(casino.path, "SELECT player_seed FROM shoes") == [("",)]
    clock.now += tables.COUNTDOWN_SECONDS
    await lobby.until(saying("Everyone plays"))
    assert sql(casino.path, "SELECT player_seed FROM shoes") == [(f"{lobby.id} my lucky word",)]


async def test_silent_seats_stay_and_an_idle_table_reveals_its_shoe(lobby, ann, clock, casino):
    commitment = re.search("[0-9a-f]{64}", (await ann.click(lobby, "Fair shuffle")).text)[0]
    dealt = await ann.click(lobby, "Deal")
    assert commitment[:8] not in dealt.text
    await settled(casino)
    clock.now += tables.MOVE_SECONDS
    await dealt.until(saying("· 15 · **−100**"))
    assert "secret-seed" not in dealt.text
    await settled(casino)
    clock.now += tables.IDLE_SECONDS
    await dealt.until(saying("closed"))
    receipt = (await ann.click(dealt, "Check the last shuffle")).files[0].data.decode()
    assert [seat.net for seat in verify(receipt, commitment).rounds[0].seats] == [100, -100]
    await eventually(lambda: not sql(casino.path, "SELECT * FROM live_messages"))


async def test_hints_and_the_one_open_hand_hold_at_a_table(dealt, ann, guild):
    assert "Best move: Stay" in (await ann.click(dealt, "Hint")).text
    assert "Everyone plays" in (await ann.slash("bet", amount="5")).text
    assert "hand open" in (await ann.slash("table", bet="10")).text
    assert "no seat" in (await guild.member("Cat").click(dealt, "Hit")).text


async def test_an_expired_token_gives_way_to_the_bots_own(dealt, discord, clock):
    discord.expire_tokens()
    clock.now += tables.MOVE_SECONDS
    await dealt.until(saying("+100"))
    assert discord.requests["channel_edit"]


def lose(how, table, discord):
    if how == "message":
        table.delete()
    elif how == "channel":
        table.channel.delete()
    else:
        discord.expire_tokens()
        if how == "permission":
            table.channel.permissions &= ~Permission.VIEW_CHANNEL
        else:
            table.channel.archived = True


@pytest.mark.parametrize("how", ["message", "channel", "permission", "archive"])
async def test_a_lobby_that_is_lost_returns_its_stakes(lobby, discord, clock, casino, how):
    lose(how, lobby, discord)
    clock.now += tables.COUNTDOWN_SECONDS
    await eventually(lambda: not sql(casino.path, "SELECT * FROM live_messages"))
    assert sql(casino.path, "SELECT balance FROM accounts WHERE id > 0") == [(1000,), (1000,)]


async def test_a_round_whose_message_is_deleted_goes_on_by_commands(dealt, ann, bob, clock, casino):
    dealt.delete()
    await bob.slash("hit")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE is_lost"))
    clock.now += tables.MOVE_SECONDS
    await eventually(lambda: not sql(casino.path, "SELECT * FROM live_messages"))
    assert sql(casino.path, "SELECT balance FROM accounts WHERE id > 0") == [(1100,), (1000,)]


async def test_a_table_that_could_not_be_shown_returns_its_stake(discord, ann, casino):
    discord.fail_next(404, 10062, route="callback")
    await ann.slash("table", bet="100", wait=False)
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM transfers WHERE source = 0"))
    assert "**1,000 chips**." in (await ann.slash("chips")).text


async def test_an_outage_gives_fresh_time(dealt, guild, clock, casino):
    await guild.outage()
    await asyncio.sleep(0.05)
    clock.now += tables.MOVE_SECONDS + 1
    await asyncio.sleep(0.05)
    await guild.recover()
    await dealt.until(saying(f"<t:{clock.now + tables.MOVE_SECONDS}:R>"))
    assert sql(casino.path, "SELECT moves FROM rounds") == [("[]",)]


async def test_a_burst_of_clicks_ends_on_the_latest_state(ann, guild, discord, bot):
    table = await ann.slash("table", bet="10")
    discord.delay_next(0.1, route="callback")
    friends = [guild.member(f"Friend {number}") for number in range(7)]
    clicks = [await friend.click(table, "Join", wait=False) for friend in friends]
    await table.until(saying("`7` **Friend 5**"))
    await asyncio.gather(*(click.acknowledged() for click in clicks))
    await eventually(lambda: not bot.services.traffic.total)
    assert any("out of date" in message.text for message in clicks[-1].messages)
    assert table.edits <= 3
    assert not discord.refusals


async def test_names_stay_text(guild, bot):
    table = await guild.member("*<@1> a://b").slash("table", bet="10")
    assert "\\*\\<@\u200b1\\> a:\u200b//b" in table.text


async def test_a_table_plays_on_while_discord_puts_its_edits_off(dealt, discord, clock, casino, monkeypatch):
    monkeypatch.setattr(message_updater, "LATER_SECONDS", 0.3)
    discord.expire_tokens()
    discord.fail_next(400, 30046, route="channel_edit", times=2)
    clock.now += tables.MOVE_SECONDS
    await eventually(lambda: not sql(casino.path, "SELECT 1 FROM seats WHERE net ISNULL"))
    assert "Next round" not in dealt.text
    await dealt.until(saying("Next round"))
    assert sql(casino.path, "SELECT is_lost FROM live_messages") == [(0,)]


async def test_a_stalled_edit_holds_up_neither_clicks_nor_the_clock(
    dealt, ann, bob, discord, clock, casino, monkeypatch
):
    monkeypatch.setattr(message_updater, "STALL_SECONDS", 0.05)
    edits = discord.requests["edit"]
    discord.delay_next(3600, route="edit")
    await ann.slash("stay")
    await eventually(lambda: discord.requests["edit"] > edits)
    await asyncio.sleep(message_updater.STALL_SECONDS)
    await bob.click(dealt, "Hit")
    assert "`4♠` · 19" in dealt.text
    await settled(casino)
    ((clock.now,),) = sql(casino.path, "SELECT deadline FROM live_messages")
    await eventually(lambda: not sql(casino.path, "SELECT 1 FROM seats WHERE net ISNULL"), within=5)


async def test_no_seat_is_timed_out_while_discord_answers_nothing(dealt, discord, clock, casino, monkeypatch):
    monkeypatch.setattr(message_updater, "STALL_SECONDS", 0.02)
    monkeypatch.setattr("bot.chat.connecting.ANSWER_SECONDS", 0.1)
    edits, discord.is_answering = discord.requests["edit"], False
    clock.now += tables.MOVE_SECONDS
    await eventually(lambda: discord.requests["edit"] > edits + 1)
    assert sql(casino.path, "SELECT moves FROM rounds") == [("[]",)]


async def test_an_unanswered_edit_that_lands_late_is_painted_over(dealt, ann, bob, discord, casino, monkeypatch):
    monkeypatch.setattr(message_updater, "STALL_SECONDS", 0.02)
    monkeypatch.setattr("bot.chat.connecting.ANSWER_SECONDS", 1.5)
    give_up, overdue = connecting._give_up, []
    monkeypatch.setattr(connecting, "_give_up", overdue.append)  # So that the click always comes first.
    discord.delay_next(3600, route="edit")
    await ann.slash("stay")
    await eventually(lambda: overdue)
    await bob.click(dealt, "Hit")
    await settled(casino)
    dealt.embeds = [{"title": "What the stalled edit held"}]
    for connection in overdue:
        give_up(connection)
    await dealt.until(saying("`4♠` · 19"))


async def test_the_database_is_left_alone_while_no_table_is_open(running, guild, stack, clock, monkeypatch):
    stack("TS 9H TD 9C")
    monkeypatch.setattr(message_updater, "IDLE_SECONDS", 3600)
    looks = Mock(wraps=live_messages_store.everywhere)
    monkeypatch.setattr(live_messages_store, "everywhere", looks)
    async with running():
        await asyncio.sleep(10 * message_updater.TICK_SECONDS)
        assert looks.call_count <= 1
        table = await guild.member("Ann").slash("table", bet="10")
        await eventually(lambda: looks.call_count > 3)
        clock.now += tables.COUNTDOWN_SECONDS
        await table.until(saying("Everyone plays"))


async def test_a_click_finds_a_lost_table_again(dealt, ann, bob, discord, clock, casino):
    lose("permission", dealt, discord)
    await ann.slash("stay")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE is_lost"))
    await bob.click(dealt, "Hit")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE NOT is_lost"))
    await settled(casino)
    ((clock.now,),) = sql(casino.path, "SELECT deadline FROM live_messages")
    await dealt.until(saying("+100"))


async def test_a_deferred_table_is_painted_without_the_channels_rights(
    ann, guild, stack, locked, clock, casino, monkeypatch
):
    stack("TS 9H TD 9C")
    monkeypatch.setattr("bot.chat.response.DEFER_SECONDS", 0.01)
    guild.channel.permissions &= ~Permission.VIEW_CHANNEL
    with locked():
        opening = await ann.slash("table", bet="10", wait=False)
        await opening.acknowledged()
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE message_id"))
    clock.now += tables.COUNTDOWN_SECONDS
    await opening.messages[1].until(saying("Everyone plays"))


async def test_a_restart_paints_many_tables_within_discords_limit(running, discord, guild, casino, clock, monkeypatch):
    discord.validate = False
    async with running():
        await guild.member("Boss", admin=True).slash("casino settings", name="pictures", value="off")
        opened = [await guild.member("Ann").slash("table", bet="10", channel=guild.add_channel()) for _ in range(55)]
        await settled(casino)
    monkeypatch.setattr(message_updater, "BOT_EDITS_A_SECOND", REAL_RATE)
    discord.has_global_limit = True
    async with running():
        await eventually(lambda: all(table.edits for table in opened))
    assert not discord.refusals


async def test_a_table_that_cannot_be_painted_holds_up_no_neighbour(running, guild, clock, stack, casino):
    stack("TS 9H TD 9C")
    async with running():
        broken = await guild.member("Ann").slash("table", bet="10")
        bob = guild.member("Bob")
        healthy = await bob.click(await bob.slash("table", bet="10"), "Open another")
    broken.edit = Mock(side_effect=Refusal(503, 0, "Unavailable"))
    async with running():
        await healthy.until(lambda message: message.edits)
        await eventually(
            lambda: sql(casino.path, "SELECT 1 FROM live_messages WHERE shown = version AND message_id = ?", healthy.id)
        )
        clock.now += tables.COUNTDOWN_SECONDS
        await healthy.until(saying("Everyone plays"))


async def test_the_message_updater_outlives_a_fault_of_its_own(lobby, clock, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr("bot.store.live_messages.everywhere", None)
        await eventually(lambda: "The tables wait" in caplog.text)
    clock.now += tables.COUNTDOWN_SECONDS
    await lobby.until(saying("Everyone plays"))


async def test_a_table_with_room_is_offered_before_another_is_opened(lobby, guild, ann):
    cat, dan = guild.member("Cat"), guild.member("Dan")
    offer = await cat.slash("table", bet="30")
    assert (offer.private, offer.labels) == (True, ["Join · 30", "Open another · 30"])
    assert f"/{guild.channel.id}/{lobby.id}" in offer.text
    await cat.click(offer, "Join")
    await lobby.until(saying("`3` Cat · 30"))
    await ann.click(lobby, "Deal", wait=False)
    await lobby.until(saying("Everyone plays"))
    offer = await dan.slash("table", bet="10")
    assert offer.labels == ["Open another · 10"]
    assert "Seats · 1 of 7" in (await dan.click(offer, "Open another")).text


async def test_a_bet_on_another_public_message_leaves_the_table_on_its_own(ann, bob):
    bonus = await ann.slash("daily")
    table = await ann.slash("table", bet="10")
    assert (await ann.click(bonus, "Max")).private
    assert "Daily bonus" in bonus.text
    await bob.click(table, "Join")
    await eventually(lambda: "Bob" in table.text)
    assert "Bob" not in bonus.text


async def test_a_lobby_shows_only_the_start_of_its_hash(lobby, ann):
    whole = await ann.click(lobby, "Fair shuffle")
    assert whole.private
    assert re.findall("[0-9a-f]{16,}", lobby.text) == [re.search("[0-9a-f]{64}", whole.text)[0][:16]]
    assert not re.search("shoe|commitment", lobby.text)


async def test_a_table_with_no_bet_asks_for_one(ann, stack, casino):
    stack("TS 9H TD 9C")
    await ann.click(await ann.slash("bet", amount="200"), "Stay")
    question = await ann.slash("table")
    assert question.private
    assert not sql(casino.path, "SELECT * FROM tables")
    assert "`1` Ann · 100" in (await ann.click(question, "Half 100")).text


async def test_a_table_is_opened_with_a_typed_bet_of_any_size(ann):
    form = await ann.click(await ann.slash("table"), "Other")
    assert "`1` Ann · 1,000" in (await ann.submit(form, "all")).text


async def test_opening_a_table_by_a_tap_on_most_of_the_wallet_asks_first(ann, casino):
    question = await ann.click(await ann.slash("table"), "Max")
    assert not sql(casino.path, "SELECT * FROM tables")
    assert "`1` Ann · 1,000" in (await ann.click(question, "Yes, bet 1,000")).text


async def test_joining_by_a_tap_on_most_of_the_wallet_asks_first(ann, bob, casino):
    table = await ann.slash("table", bet="600")
    question = await bob.click(table, "Join · 600")
    assert sql(casino.path, "SELECT user_id FROM seats") == [(ann.id,)]
    await bob.click(question, "Yes, bet 600")
    await table.until(saying("Bob · 600"))


@pytest.fixture
async def unequal(ann, bob, stack, casino):
    """Give a function that deals these cards to Ann, who bets 25, and Bob, who bets 400."""

    async def deal(cards):
        stack(cards)
        table = await ann.slash("table", bet="25")
        await bob.submit(await bob.click(table, "Other bet"), "400", "", wait=False)
        await table.until(saying("Bob · 400"))
        await settled(casino)
        await ann.click(table, "Deal", wait=False)
        await table.until(saying("Everyone plays"))
        await settled(casino)
        return table

    return deal


async def test_joining_the_next_round_stakes_what_the_button_shows(unequal, ann, bob):
    table = await unequal(ANN_20_BOB_15_DEALER_19)
    for member in (ann, bob):
        await member.slash("stay")
    await table.until(saying("Next round"))
    assert table.labels[:2] == ["Join · 25", "Join · 400"]
    await bob.click(table, "Join · 25", wait=False)
    await table.until(saying("Bob · 25"))


async def test_a_shared_move_shows_what_it_stakes(unequal, configure):
    await configure(rules="vegas")
    assert "Double · 25–400" in (await unequal(ANN_20_BOB_15_DEALER_19)).labels


async def test_the_shared_hit_button_busts_no_hard_21(unequal, ann, bob, casino):
    table = await unequal("TS 9S TH KS 6D 9C 6S")
    await bob.click(table, "Hit", wait=False)
    await table.until(saying("`6♠` · 21"))
    await settled(casino)
    assert "could only bust" in (await bob.click(table, "Hit")).text
    await ann.slash("stay")
    await table.until(lambda message: [each.label for each in message.buttons if each.disabled] == ["Hit"])


async def test_a_table_tells_the_rule_that_made_the_dealer_hit_17(unequal, ann, bob):
    table = await unequal("TS 9S TH KS 6D 7C 4S")
    for member in (ann, bob):
        await member.slash("stay")
    await table.until(saying("Here the dealer must hit 17, and stays on 18."))
