"""These tests place bets as a member does, mostly by tapping."""

import pytest

from tests.harness import DAY, eventually, seconds, sql

WIN, LOSE = "TS 9H TD 9C", "TS TH 6D 9C"
MIDNIGHT = f"<t:{seconds('2026-03-05T00:00+00:00')}:R>"


@pytest.fixture(autouse=True)
async def fresh_shoes(configure):
    await configure(rules="reshuffle_at=always")


def public(guild):
    return [message for message in guild.channel.messages if not message.private]


async def tap_for_hand(member, page, label):
    """From a private page, which is drawn anew while the hand gets a message of its own."""
    asked = await member.click(page, label, wait=False)
    await eventually(lambda: len(asked.messages) == 2)
    return asked.messages[1]


async def test_a_newcomer_plays_changes_the_bet_goes_broke_and_comes_back_without_typing(ann, stack, clock):
    stack(LOSE)
    home = await ann.slash("blackjack")
    assert home.private
    assert home.labels == ["Bet 10", "Bet 50", "Bet 100", "Max 1,000", "Other…", "Daily bonus · 200"]
    hand = await tap_for_hand(ann, home, "Bet 100")
    assert (hand.private, home.labels[0]) == (False, "Back to my hand")
    for label, balance in (("Twice 200", 700), ("Half 100", 600)):
        await ann.click(hand, "Stay")
        assert f"Balance **{balance}**" in (await ann.click(hand, label)).text
    await ann.click(hand, "Stay")
    hand = await tap_for_hand(ann, await ann.click(hand, "Max 600"), "Yes, bet 600")
    assert (await ann.click(hand, "Stay")).labels == ["Daily bonus · 200", "Daily challenge", "Free practice"]
    assert "Streak: 1 day." in (await ann.click(hand, "Daily bonus")).text
    assert f"Tomorrow's is **220**, {MIDNIGHT}" in hand.text
    await ann.click(await ann.submit(await ann.click(hand, "Other"), "all"), "Stay")
    assert hand.labels == ["Rescue · 50", "Daily challenge", "Free practice"]
    hand = await ann.click(hand, "Rescue")
    await ann.click(await ann.submit(await ann.click(hand, "Other"), "all"), "Stay")
    assert f"Get your next bonus {MIDNIGHT}, with /daily" in hand.text
    assert hand.labels == ["Daily challenge", "Free practice"]
    clock.now += DAY
    hand = await ann.click(await ann.slash("chips"), "Daily bonus · 220")
    assert "Streak: 2 days in a row." in hand.text
    assert "Bet **33**" in (await ann.submit(await ann.click(hand, "Other"), "15%")).text


@pytest.mark.parametrize(
    ("settings", "bet", "labels"),
    [
        ({}, "100", ["Bet again · 100", "Half 50", "Twice 200", "Max 900"]),
        ({}, "1", ["Bet again · 1", "Twice 2", "Max 999"]),
        ({}, "500", ["Bet again · 500", "Half 250"]),
        ({}, "600", ["Bet 5", "Bet 20", "Bet 50", "Max 400"]),
        ({}, "999", ["Max 1"]),
        ({"min_bet": 60, "max_bet": 150}, "100", ["Bet again · 100", "Max 150"]),
    ],
)
async def test_a_finished_hand_offers_only_bets_within_reach(ann, configure, stack, settings, bet, labels):
    stack(LOSE)
    await configure(**settings)
    hand = await ann.click(await ann.slash("bet", amount=bet), "Stay")
    assert hand.labels == [*labels, "Other…"]


@pytest.mark.parametrize("amount", [None, "5000"])
async def test_a_bet_that_cannot_be_had_offers_those_that_can(ann, stack, amount):
    stack(WIN)
    offer = await ann.slash("bet", **({"amount": amount} if amount else {}))
    assert "Bet **50**" in (await tap_for_hand(ann, offer, "Bet 50")).text


@pytest.mark.parametrize(("command", "label"), [("blackjack", "Bet 100"), ("daily", "Bet 100"), ("bet", "Twice")])
async def test_a_double_tap_bets_once_even_if_the_round_ends_at_once(ann, bob, stack, casino, command, label):
    stack("AS 9H KD 9C")
    page = (await ann.slash(command, **({"amount": "50"} if command == "bet" else {}))).snapshot()
    for member in (bob, ann, ann):
        asked = await member.click(page, label, force=True, wait=False)
        await asked.answer()
    await eventually(lambda: any("out of date" in message.text for message in asked.messages))
    assert sql(casino.path, "SELECT user_id FROM seats WHERE bet = 100") == [(ann.id,)]


async def test_an_older_bet_again_bets_once_but_overwrites_nothing_while_a_hand_is_open(ann, stack, casino):
    stack(WIN)
    old = await ann.click(await ann.slash("bet", amount="7"), "Stay")
    before = old.snapshot()
    await ann.slash("bet", amount="20")
    assert "took no bet" in (await ann.click(old, "Bet again")).text
    assert old.text == before.text
    await ann.slash("stay")
    for _ in range(2):
        await ann.click(before, "Bet again")
        await ann.slash("stay")
    assert sql(casino.path, "SELECT bet FROM seats") == [(7,), (20,), (7,)]


async def test_a_bet_with_a_hand_open_is_plainly_not_taken(ann, guild, stack):
    stack(WIN)
    await ann.slash("bet", amount="100")
    again = await ann.slash("bet", amount="500")
    assert "Your new bet of 500 was not taken" in again.content
    assert "Bet **100** · Balance **900**" in again.text
    await eventually(lambda: public(guild) == [again])
    assert not (await ann.click(again, "Stay")).content


@pytest.mark.parametrize(
    ("typed", "values"),
    [("", ["10", "50", "100", "500", "1000"]), ("5", ["5", "50", "500"]), ("2e2", ["200"]), ("?", [])],
)
async def test_amounts_are_suggested_and_each_label_bets_its_value(ann, stack, casino, typed, values):
    stack("TS 9H 8D 9C")
    choices = await ann.autocomplete("bet", focused="amount", amount=typed)
    assert [choice.value for choice in choices] == values
    for choice in choices:
        await ann.click(await ann.slash("bet", amount=choice.label), "Stay")
    assert [str(bet) for (bet,) in sql(casino.path, "SELECT bet FROM seats")] == values


async def test_the_home_page_leads_everywhere(ann, stack):
    stack(WIN)
    await ann.click(await ann.slash("bet", amount="1"), "Stay")
    home = await ann.slash("blackjack")
    for value, words in (("stats", "1 won"), ("history", "Your rounds"), ("table", "Choose your bet")):
        asked = await ann.select(home, value, wait=False)
        await eventually(lambda: len(asked.messages) == 2)  # noqa: B023
        assert words in asked.messages[1].text
        assert asked.messages[1].private == (value != "stats")
    assert "Take a break?" in (await ann.submit(await ann.select(home, "break"), "2 days")).text


async def test_the_words_that_people_look_for_are_there(ann, discord):
    assert "stand" in discord.commands[None]["stay"]["description"].lower()
    assert "balance" in discord.commands[None]["chips"]["description"]
    assert "/blackjack" in (await ann.slash("help")).content


@pytest.mark.parametrize(
    ("first", "label", "bet"), [("100", "Max", 900), ("400", "Bet again", 400), ("300", "Twice", 600)]
)
async def test_a_tap_on_most_of_the_wallet_asks_first(ann, stack, casino, first, label, bet):
    stack(LOSE)
    result = await ann.click(await ann.slash("bet", amount=first), "Stay")
    question = await ann.click(result, label)
    assert (question.private, question.labels[-1]) == (True, f"Yes, bet {bet}")
    assert sql(casino.path, "SELECT bet FROM seats") == [(int(first),)]
    assert f"Bet **{bet}**" in (await tap_for_hand(ann, question, "Yes")).text


async def test_a_tap_on_half_the_wallet_bets_at_once(ann, stack):
    stack(LOSE)
    result = await ann.click(await ann.slash("bet", amount="200"), "Stay")
    assert "Bet **400** · Balance **400**" in (await ann.click(result, "Twice")).text


async def test_an_old_button_asks_once_the_wallet_has_shrunk(ann, bob):
    page = await ann.slash("blackjack")
    await ann.slash("give", member=bob, amount="450")
    await ann.slash("give", member=ann.guild.member("Cat"), amount="400")
    assert "Bet 100 of your 150 chips?" in (await ann.click(page, "Bet 100")).text


async def test_a_bet_with_no_amount_asks_before_repeating_a_large_one(ann, stack):
    stack(LOSE)
    await ann.click(await ann.slash("bet", amount="500"), "Stay")
    assert "Bet 500 of your 500 chips?" in (await ann.slash("bet")).text


async def test_a_confirmation_bets_once(ann, stack, casino):
    stack("AS 9H KD 9C")
    question = (await ann.click(await ann.slash("blackjack"), "Max")).snapshot()
    await tap_for_hand(ann, question, "Yes")
    again = await ann.click(question, "Yes", wait=False)
    await eventually(lambda: any("out of date" in message.text for message in again.messages))
    assert sql(casino.path, "SELECT bet FROM seats") == [(1000,)]
