"""The economy, the admins' controls and the care for players, as they look in Discord."""

import io
import json
import re
import zipfile

import pytest

from bot.casino.settings import ABOUT
from tests.double import ClientRefusal
from tests.harness import eventually, seconds, sql


async def test_a_broke_player_is_told_of_the_bonus(ann, stack, configure):
    await configure(rules="reshuffle_at=always")
    stack("TS TH 6D 9C")
    hand = await ann.click(await ann.slash("bet", amount="all"), "Stay")
    assert "daily bonus is ready" in hand.text
    for command, options in (("bet", {"amount": "1"}), ("chips", {})):
        assert (await ann.slash(command, **options)).labels[0] == "Daily bonus · 200"
    assert "**200 chips**" in (await ann.slash("daily")).text
    await ann.click(await ann.slash("bet", amount="all"), "Stay")
    assert "Your next bonus is due <t:" in (await ann.slash("bet", amount="1")).text
    again = await ann.slash("daily")
    assert again.private
    assert f"<t:{seconds('2026-03-05T00:00+00:00')}:R>" in again.text


async def test_gifts_go_to_people_and_looking_opens_no_wallet(ann, bob, guild, casino):
    assert "no wallet" in (await ann.slash("chips", member=bob)).text
    assert "Bots" in (await ann.slash("give", member=guild.member("Robot", bot=True), amount="5")).text
    assert not sql(casino.path, "SELECT * FROM accounts WHERE id > 0")
    assert "**Ann** gave **Bob** 250 chips, and has 750" in (await ann.slash("give", member=bob, amount="25%")).text


async def test_the_leaderboard_pages_and_shows_my_rank(ann, boss, guild):
    for number in range(12):
        await boss.slash("casino set", member=guild.member(f"P_{number}_"), amount=f"{number + 2}k", reason="Test")
    await ann.slash("daily")
    board = await ann.slash("leaderboard")
    assert "` 1` P\\_11\\_ · **13,000**" in board.text
    assert "Ann: rank 13, with 1,200" in board.text
    assert (await boss.click(board, "Next")).private
    assert "`13` Ann" in (await ann.click(board, "Next")).text
    for by in ("profit", "win_rate", "skill"):
        assert "Nobody is here yet" in (await ann.slash("leaderboard", by=by, period="week")).text


async def test_a_break_needs_its_askers_confirmation(ann, bob, stack):
    stack("TS 9H TD 9C")
    await ann.click(await ann.slash("break", duration="1 day"), "Cancel")
    hand = await ann.slash("bet", amount="100")
    offer = await ann.slash("break", duration="3 days")
    assert "not yours" in (await bob.click(offer, "Start", force=True)).text
    assert "has begun" in (await ann.click(offer, "Start")).text
    assert "You win 100" in (await ann.click(hand, "Stay")).text
    assert "on a break" in (await ann.click(hand, "Bet again")).text


async def test_my_data_is_downloaded_and_deleted(ann, stack, clock, monkeypatch):
    stack("TS 9H TD 9C")
    await ann.slash("bet", amount="100")
    privacy = await ann.slash("privacy")
    (file,) = (await ann.click(privacy, "Download")).files
    data = json.loads(file.data)
    assert (data["member"]["name"], data["chips"], len(data["ledger"])) == ("Ann", 900, 2)
    assert b"9H" not in file.data
    assert f"<t:{clock.now + 300}:R>" in (await ann.click(privacy, "Download")).text
    clock.now += 300
    monkeypatch.setattr("tests.double.limits.UPLOAD_BYTES", len(file.data) - 1)
    (packed,) = (await ann.click(privacy, "Download")).files
    assert zipfile.ZipFile(io.BytesIO(packed.data)).read(file.name) == file.data
    clock.now += 300
    monkeypatch.setattr("tests.double.limits.UPLOAD_BYTES", len(packed.data) - 1)
    assert "more than Discord lets" in (await ann.click(privacy, "Download")).text
    await ann.click(privacy, "Delete my data")
    assert "is deleted" in (await ann.click(privacy, "Delete for good")).text
    assert "start with **0 chips**" in (await ann.slash("chips")).text


async def test_only_managers_see_casino_and_nothing_shows_in_direct_messages(ann, discord):
    with pytest.raises(ClientRefusal):
        await ann.slash("casino economy")
    assert {str(command["contexts"]) for command in discord.commands[None].values()} == {"[0]"}


async def test_help_lists_every_command(ann, discord):
    assert set(re.findall(r"\*\*/(\w+)\*\*", (await ann.slash("help")).text)) == set(discord.commands[None]) - {"help"}


async def test_every_suggested_value_is_taken(boss):
    for name in ABOUT:
        if name == "force_language":  # So that the answers stay English.
            await boss.slash("casino settings", name="language", value="en")
        for choice in (await boss.autocomplete("casino settings", focused="value", name=name))[:4]:
            for value in choice:  # Discord sends back either.
                answer = await boss.slash("casino settings", name=name, value=value)
                assert re.search("Changed|Apply these rules|no channel on the list", answer.text), answer
    zones = await boss.autocomplete("casino settings", focused="value", name="time_zone", value="new york")
    assert [choice.value for choice in zones] == ["America/New_York"]
    bets = await boss.autocomplete("casino settings", focused="value", name="max_bet", value="50")
    assert [choice.value for choice in bets] == ["50", "500"]
    assert not await boss.autocomplete("casino settings", focused="value", name="rules", value="x" * 6000)
    everything = (await boss.slash("casino settings")).text
    assert all(name in everything for name in ABOUT)


async def test_rules_are_priced_before_they_apply(boss, ann):
    offer = await boss.slash("casino settings", name="rules", value="classic, decks=2")
    assert offer.private
    assert re.search(r"hundred bets of 10,000, a perfect player makes \*\*\+[\d,]+\*\*", offer.text)
    assert "`vegas,reshuffle_at=always`" in offer.text
    assert "4 decks" in (await ann.slash("rules")).text
    await boss.click(offer, "Apply")
    assert "2 decks" in (await ann.slash("rules")).text
    assert "Choose classic" in (await boss.slash("casino settings", name="rules", value="macau")).text


async def test_channels_and_private_hands_keep_a_server_quiet(ann, guild, configure, stack):
    stack("TS 9H TD 9C")
    casino_channel = guild.add_channel("casino")
    await configure(channels=f"<#{casino_channel.id}>")
    assert f"Go to <#{casino_channel.id}>" in (await ann.slash("bet", amount="1")).text
    assert not (await ann.slash("bet", amount="1", channel=guild.add_thread(casino_channel))).private
    assert (await ann.slash("stay")).private
    await configure(private_hands="on")
    hand = await ann.slash("bet", amount="1", channel=casino_channel)
    assert hand.private


async def test_an_old_public_hand_deals_privately_once_hands_are_private(ann, configure, stack):
    stack("AS 9H KD 9C")
    hand = await ann.slash("bet", amount="1")
    await configure(private_hands="on")
    assert (await ann.click(hand, "Bet again")).private


async def test_admins_deeds_are_logged_and_show_in_the_economy(boss, ann, bob, guild):
    await boss.slash("casino grant", member=ann, amount="500", reason="**Prize** @everyone")
    await boss.slash("casino take", member=ann, amount="200", reason="Fine")
    await boss.slash("casino bar", member=bob)
    assert "barred" in (await bob.slash("bet", amount="1")).text
    await boss.slash("casino unbar", member=bob)
    economy = (await boss.slash("casino economy")).text
    assert "1,300 chips in circulation" in economy
    assert "Admins: **+300**" in economy
    offer = await boss.slash("casino season", reason="Spring")
    assert "`1` Ann · 1,300" in offer.text
    season = await boss.click(offer, "Start it")
    assert "`1` Ann · 1,300" in season.text
    assert "Winners of season 1" in (await ann.slash("leaderboard")).text
    log = (await guild.member("Deputy", admin=True).slash("casino log")).text
    assert "Boss barred Bob" in log
    assert "new season: Spring" in log
    assert "Boss granted 500 chips to Ann: \\*\\*Prize" in log
    assert log.index("new season") < log.index("lifted the bar") < log.index("took 200")


async def test_a_huge_grant_asks_first_and_its_undo_says_what_is_gone(boss, ann, bob):
    assert "21,000" in (await boss.slash("casino grant", member=bob, amount="20k")).text
    offer = await boss.slash("casino grant", member=ann, amount="1m")
    assert "would gain **1,000,000 chips**. The whole server has 21,000" in offer.text
    assert "no wallet" in (await ann.slash("chips")).text
    before = offer.snapshot()
    assert "1,001,000" in (await boss.click(offer, "Give them")).text
    assert "is used" in (await boss.click(before, "Give them")).text
    await boss.slash("casino take", member=ann, amount="1,400")
    page = await boss.slash("casino undo")
    assert page.options[1].label.startswith("Grant · 1,000,000 · Ann")
    await boss.select(page, page.options[1].value)
    assert "Takes back **999,600 chips**" in page.text
    await boss.click(page, "Undo it")
    assert "Not taken back: **400 chips**\nAnn · 400" in page.text
    assert "**0 chips**" in (await ann.slash("chips")).text
    assert "Boss undid a grant to Ann" in (await boss.slash("casino log")).text
    assert len((await boss.slash("casino undo")).options) == 2


async def test_a_drop_is_public_and_taken_once_by_those_with_its_role(boss, ann, bob, guild, configure):
    role = guild.add_role("Regulars")
    role.holder_ids.add(ann.id)
    drop = await boss.slash("casino drop", amount="250", role=role)
    assert (drop.private, drop.pings) == (False, set())
    taken = await ann.click(drop, "Take 250")
    assert taken.private
    assert "have 1,250" in taken.text
    assert "have had this drop" in (await ann.click(drop, "Take")).text
    assert role.mention in (await bob.click(drop, "Take")).text
    await boss.click(await boss.slash("casino drop", amount="1m", role=guild.roles[guild.id]), "Post it")
    await eventually(lambda: guild.channel.messages[-1].labels == ["Take 1,000,000 chips"])
    assert "have 1,001,000" in (await bob.click(guild.channel.messages[-1], "Take")).text
    await configure(channels=f"<#{guild.add_channel().id}>")
    assert "Only you would see" in (await boss.slash("casino drop", amount="5")).text


@pytest.mark.parametrize(
    "stored", ['{"time_zone": "Mars/Olympus", "min_bet": "7"}', '{"time_zone": 3, "lost": "", "min_bet": "7"}', "{"]
)
async def test_an_unreadable_setting_stops_nothing_and_can_be_reset(ann, boss, casino, stored):
    await ann.slash("daily")
    sql(casino.path, "UPDATE casinos SET changed_settings = ?", stored)
    assert ("From 7 to" in (await ann.slash("rules")).text) == ("min_bet" in stored)
    assert ("cannot be read" in (await boss.slash("casino settings")).text) == ("time_zone" in stored)
    reset = (await boss.slash("casino settings", name="time_zone", value="default")).text
    assert "Changed" in reset
    assert "cannot be read" not in reset
