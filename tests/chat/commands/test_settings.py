"""Settings as people type them."""

import re

import pytest

from bot.casino.settings import ABOUT
from tests.double.guilds import CATEGORY
from tests.harness import seconds, sql


@pytest.mark.parametrize(
    ("typed", "offset"),
    [("UTC-5", "-05:00"), ("GMT+9", "+09:00"), ("utc +5:30", "+05:30"), ("−3", "-03:00"), ("Etc/GMT+9", "-09:00")],
)
async def test_an_offset_means_what_it_says(ann, boss, configure, typed, offset):
    (suggested,) = await boss.autocomplete("casino settings", focused="value", name="time_zone", value=typed)
    await configure(time_zone=suggested.label)
    assert f"<t:{seconds(f'2026-03-05T00:00{offset}')}:R>" in (await ann.slash("daily")).text


async def test_channels_add_up_and_can_be_taken_off(boss, guild):
    here, there = f"<#{guild.channel.id}>", f"<#{guild.add_channel('casino').id}>"
    for value, shown in (
        ("this channel", here),
        ("#casino", f"{here} {there}"),
        (here, f"{here} {there}"),
        ("remove this channel", there),
        (f"only #{guild.channel.name}", here),
        ("#casino", f"{here} {there}"),
        ("remove #casino", here),
        (f"only {here}", here),
        (f"remove {here}", None),
        ("all", "all"),
    ):
        answer = (await boss.slash("casino settings", name="channels", value=value)).text
        assert (f"`channels` **{shown}**" if shown else "no channel on the list") in answer


async def test_a_channel_is_suggested_behind_only_or_remove(boss, guild):
    games = guild.add_channel("games")
    (choice,) = await boss.autocomplete("casino settings", focused="value", name="channels", value="remove #gam")
    assert (choice.label, choice.value) == ("remove #games", f"remove <#{games.id}>")


async def test_a_preset_is_suggested_with_a_few_words_and_taken_by_them(boss):
    lasting, choice = await boss.autocomplete("casino settings", focused="value", name="rules", value="veg")
    assert lasting.value == "vegas,reshuffle_at=always"
    assert (choice.value, "surrender" in choice.label) == ("vegas", True)
    assert "**vegas**" in (await boss.slash("casino settings", name="rules", value=choice.label)).text


async def test_the_largest_bet_can_be_off(ann, boss, configure):
    await configure(starting_chips="5b", max_bet="off")
    assert "`max_bet` **off**" in (await boss.slash("casino settings")).text
    assert "no upper limit" in (await ann.slash("rules")).text
    assert "Bet **5,000,000,000**" in (await ann.slash("bet", amount="all")).text


async def test_every_suggested_value_is_taken(boss):
    for name in ABOUT:
        if name == "force_language":  # So that the answers stay English.
            await boss.slash("casino settings", name="language", value="en")
        for choice in (await boss.autocomplete("casino settings", focused="value", name=name))[:4]:
            for value in choice:  # Discord sends back either.
                answer = await boss.slash("casino settings", name=name, value=value)
                assert re.search("Changed|Apply these rules|Use this time zone|no channel on the list", answer.text), (
                    answer
                )


async def test_what_was_typed_is_suggested_first(boss):
    bets = await boss.autocomplete("casino settings", focused="value", name="max_bet", value="50")
    assert [choice.value for choice in bets] == ["50", "500"]


async def test_a_very_long_value_gets_no_suggestion(boss):
    assert not await boss.autocomplete("casino settings", focused="value", name="rules", value="x" * 6000)


async def test_the_list_names_every_setting(boss):
    everything = (await boss.slash("casino settings")).text
    assert all(name in everything for name in ABOUT)


async def test_rules_are_previewed_before_they_apply(boss, ann):
    offer = await boss.slash("casino settings", name="rules", value="classic, decks=2")
    assert offer.private
    assert (offer.text.count("\n- "), "- 2 decks" in offer.text) == (1, True)
    assert "To give the house the edge" in offer.text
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


async def test_a_change_shows_that_setting_alone(boss):
    text = (await boss.slash("casino settings", name="min_bet", value="10")).text
    assert [name for name in ABOUT if f"`{name}`" in text] == ["min_bet"]


async def test_the_list_explains_a_setting_that_is_picked(boss):
    page = await boss.select(await boss.slash("casino settings"), "daily_bonus")
    assert "`daily_bonus` **200**\nWhat /daily gives." in page.text


async def test_unlimited_gifts_let_any_amount_pass(ann, bob, configure):
    await configure(starting_chips="1m", gifts="unlimited")
    assert "gave **Bob** 900,000 chips" in (await ann.slash("give", member=bob, amount="900k")).text


async def test_a_category_allows_its_channels_and_their_threads(ann, bob, guild, configure):
    category = guild.add_channel("Games", CATEGORY)
    inside = guild.add_channel("blackjack", category=category)
    await configure(channels=category.id)
    assert not (await ann.slash("bet", amount="1", channel=inside)).private
    assert not (await bob.slash("bet", amount="1", channel=guild.add_thread(inside))).private
    assert "not played in this channel" in (await guild.member("Cat").slash("bet", amount="1")).text


async def test_an_id_that_is_no_channel_here_is_refused(boss, ann, discord):
    for wrong in (ann.id, discord.guild().channel.id):
        assert "is no channel" in (await boss.slash("casino settings", name="channels", value=str(wrong))).text
    assert not (await ann.slash("bet", amount="1")).private


async def test_a_deleted_channel_can_be_taken_off_the_list(boss, guild, configure):
    old = guild.add_channel("old")
    await configure(channels=f"{old.id} {guild.channel.id}")
    old.delete()
    answer = await boss.slash("casino settings", name="channels", value=f"remove {old.id}")
    assert f"`channels` **<#{guild.channel.id}>**" in answer.text


async def test_a_time_zone_shows_its_local_time_before_it_applies(boss):
    page = await boss.slash("casino settings", name="time_zone", value="India")
    assert re.search(r"Asia/Kolkata\*\*\nIt is 17:30 there", page.text)  # The clock stands at noon, UTC.
    assert "`time_zone` **UTC**" in (await boss.slash("casino settings")).text
    assert "`time_zone` **Asia/Kolkata**" in (await boss.click(page, "Apply")).text


async def test_an_abbreviation_offers_its_other_meanings(boss):
    page = await boss.slash("casino settings", name="time_zone", value="IST")
    assert "`time_zone` **Asia/Jerusalem**" in (await boss.select(page, "Asia/Jerusalem")).text


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ("vegas,max_hands=1", "Counting cards can beat them at any limits"),
        ("vegas,reshuffle_at=always", "cannot beat them, since every round"),
    ],
)
async def test_a_preview_says_whether_counting_beats_the_rules_at_a_flat_bet(boss, configure, rules, told):
    await configure(min_bet=100, max_bet=100)
    assert told in (await boss.slash("casino settings", name="rules", value=rules)).text
