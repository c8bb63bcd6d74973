"""These tests play solo hands as a member does."""

import asyncio
import re

import pytest

from bot.chat import delivery
from tests.harness import eventually, sql

WIN = "TS 9H TD 9C"
ROUNDS = {  # name: (rules, shoe, buttons, what the last message says of a bet of 100 from 1,000)
    "a win shows the gain": ("classic", "TS 9H TD 9C", "Stay", ["You win 100", "`9♣` · 18", "`10♦` · 20", "1,100"]),
    "a tie returns the bet": ("classic", "TS 9H 8D 9C", "Stay", ["A tie: you keep your bet", "Balance **1,000**"]),
    "ace ace ten is twelve": ("classic", "AS 9H AD 9C TS", "Hit Stay", ["`10♠` · 12", "You lose 100", "900"]),
    "three aces and a six": ("classic", "AS 9H AD 9C AH 6S", "Hit Hit Stay", ["`6♠` · soft 19", "You win 100"]),
    "the dealer hits 17": ("classic", "TS TH 9D 7C 3S", "Stay", ["`10♥` `7♣` `3♠` · 20", "You lose 100"]),
    "a bust shows the hole card": ("classic", "TS 2H 9D 7C 5S", "Hit", ["Bust! You lose 100", "24", "`2♥` `7♣`"]),
    "a hidden blackjack is 21": ("classic", "7S AH 7D KC 7H", "Hit Stay", ["`A♥` `K♣` · 21", "A tie"]),
    "a blackjack": ("classic", "AS 9H KD 9C", "", ["Blackjack! You win 150", "1,150"]),
    "a double": ("vegas", "6S TH 5D 8C 9H", "Double", ["20 · doubled", "You win 200", "1,200"]),
    "a split": ("vegas", "8S TH 8D 7C TS 2S", "Split Stay Stay", ["18 · win", "10 · lose", "You break even"]),
    "a surrender": ("vegas", "TS TH 6D KC", "Surrender", ["You surrender, and lose 50", "950"]),
    "insurance pays": ("vegas", "TS KH 9D AC", "Insure", ["Insurance won 100", "· blackjack", "**1,000**"]),
    "insurance loses": ("vegas", "TS 7H 9D AC", "Insure Stay", ["Insurance lost 50", "You win 50", "1,050"]),
}  # fmt: skip


@pytest.mark.parametrize(("rules", "shoe", "buttons", "expected"), ROUNDS.values(), ids=list(ROUNDS))
async def test_a_round_is_told(ann, configure, stack, rules, shoe, buttons, expected):
    await configure(rules=rules)
    stack(shoe)
    hand = await ann.slash("bet", amount="100")
    for label in buttons.split():
        assert await ann.click(hand, label) is hand
    assert [words for words in expected if words not in hand.text] == []
    assert hand.labels[0] == "Bet again · 100"


async def test_a_deal_hides_the_hole_card_and_takes_the_stake(ann, stack):
    stack("TS 2H 6D 9C")
    hand = await ann.slash("bet", amount="100")
    assert not hand.private
    assert "`??` `9♣`" in hand.text
    assert "2♥" not in hand.text
    assert "2 of hearts" not in hand.files[0].description
    assert "Freshly shuffled" in hand.text
    assert not re.search("[0-9a-f]{8}", hand.text)
    assert hand.labels == ["Hit", "Stay", "Hint"]
    assert "**900 chips**, and 100 on the table" in (await ann.slash("chips")).text


async def test_buttons_and_commands_mix_and_the_last_bet_is_remembered(ann, stack):
    stack("2S TH 3D 8C 4S TD 5S 9H 5D 9C")
    first = await ann.slash("bet", amount="2.5%")
    await ann.click(first, "Hit")
    assert "`4♠` `10♦` · 19" in (await ann.slash("hit")).text
    assert "You win 25" in (await ann.slash("stay")).text
    again = await ann.slash("bet")
    assert "Bet **25**" in again.text
    assert "Freshly shuffled" not in again.text


@pytest.mark.parametrize(
    ("command", "options", "shoe", "expected"),
    [
        ("double", {}, "6S TH 5D 8C 9H", "You win 200"),
        ("split", {}, "8S TH 8D 7C TS", "**Ann 1** ▸"),
        ("surrender", {}, "TS TH 6D KC", "lose 50"),
        ("insurance", {}, "TS KH 9D AC", "Insurance won"),
        ("insurance", {"take": False}, "TS KH 9D AC", "You lose 100"),
        ("hit", {}, "TS KH 9D AC", "First insure or decline"),
        ("split", {}, "TS TH 6D KC", "You can hit, stay, double or surrender"),
    ],
)
async def test_each_move_has_a_command(ann, configure, stack, command, options, shoe, expected):
    await configure(rules="vegas")
    stack(shoe)
    await ann.slash("bet", amount="100")
    assert expected in (await ann.slash(command, **options)).text


async def test_a_bad_bet_is_refused_privately_and_moves_nothing(ann):
    for amount in ("0", "-5", "1.5", "1.000", "1001", "9" * 6000, "@everyone **x** <@1>", None):
        refusal = await ann.slash("bet", **({"amount": amount} if amount else {}))
        assert refusal.private
        assert len(refusal.text) < 200
        assert not refusal.pings
        assert "**x**" not in refusal.text
    assert "no hand open" in (await ann.slash("hit")).text
    assert "no wallet yet" in (await ann.slash("chips")).text


async def test_the_same_chips_cannot_be_bet_from_two_channels(ann, guild, stack, casino):
    stack("TS 2H 6D 9C")
    channels = guild.channel, guild.add_channel()
    hands = await asyncio.gather(*(ann.slash("bet", amount="all", channel=channel) for channel in channels))
    assert hands[0].embeds == hands[1].embeds
    assert sql(casino.path, "SELECT bet FROM seats") == [(1000,)]


async def test_a_double_without_the_chips_is_disabled_and_refused(ann, configure, stack):
    await configure(rules="vegas")
    stack("6S TH 5D 8C")
    hand = await ann.slash("bet", amount="501")
    assert [button.label for button in hand.buttons if button.disabled] == ["Double · 501"]
    assert "you have 499" in (await ann.click(hand, "Double", force=True)).text
    assert "you have 499" in (await ann.slash("double")).text


@pytest.mark.parametrize(("label", "expected"), [("Hit", "`2♠` `3♦` `K♠` · 15"), ("Stay", "Balance **1,100**")])
async def test_a_double_click_acts_once(ann, stack, label, expected):
    stack("2S TH 3D 6C KS 4S")
    hand = await ann.slash("bet", amount="100")
    clicks = [await ann.click(hand, label, wait=False) for _ in range(2)]
    await eventually(lambda: sum(len(click.messages) for click in clicks) == 3)
    assert expected in hand.text
    assert "out of date" in clicks[1].messages[1].text


async def test_bet_again_acts_once_even_if_the_new_round_ends_at_once(ann, stack, casino):
    stack("AS 9H KD 9C AD 9S KS 9D")
    hand = await ann.slash("bet", amount="100")
    before = hand.snapshot()
    for _ in range(2):
        await ann.click(before, "Bet again")
    assert "1,300" in hand.text
    assert sql(casino.path, "SELECT count(*) FROM rounds") == [(2,)]


async def test_only_its_owner_moves_a_hand(ann, bob, stack):
    stack("2S TH 3D 6C")
    hand = await ann.slash("bet", amount="100")
    await bob.slash("bet", amount="100")
    for label in hand.labels:
        refusal = await bob.click(hand, label)
        assert refusal.private
        assert "not your hand" in refusal.text
    await ann.click(hand, "Stay")
    assert "not your hand" in (await bob.click(hand, "Bet again")).text
    assert hand.edits == 1


async def test_a_hand_outlives_a_failed_reply_and_a_deleted_message(discord, ann, stack):
    stack("TS 9H TD 9C")
    discord.fail_next(404, 10062, route="callback")
    await ann.slash("bet", amount="100", wait=False)
    await eventually(lambda: discord.requests["callback"])
    shown = await ann.slash("bet", amount="500")
    assert "Bet **100**" in shown.text
    shown.delete()
    assert "1,100" in (await ann.click(await ann.slash("hand"), "Stay")).text


async def test_a_picture_is_replaced_with_each_move(ann, stack):
    stack("2S TH 3D 6C 4S")
    hand = await ann.slash("bet", amount="100")
    (before,) = hand.files
    (after,) = (await ann.click(hand, "Hit")).files
    assert before.data.startswith(b"\x89PNG")
    assert before.data != after.data
    assert "4 of spades" in after.description
    assert hand.embeds[0]["image"]["url"] == f"attachment://{after.name}"


@pytest.mark.parametrize("cause", ["setting", "refusal", "crash"])
async def test_without_a_picture_the_hand_goes_on_as_text(
    discord, ann, configure, stack, monkeypatch, errors, caplog, cause
):
    caplog.set_level("INFO", "bot")
    delivery.log_once.cache_clear()
    stack("2S TH 3D 6C 4S")
    hand = await ann.slash("bet", amount="100")
    if cause == "setting":
        await configure(pictures="off")
    elif cause == "refusal":
        discord.fail_next(403, 50013, route="callback")
    else:
        monkeypatch.setattr("bot.picture.draw_solo", None)
    await ann.click(hand, "Hit")
    assert "`4♠` · 9" in hand.text
    assert not hand.files
    assert "image" not in hand.embeds[0]
    if cause == "crash":
        assert "could not be drawn" in errors.pop()
    else:
        await ann.click(hand, "Stay")
        (line,) = [line for line in caplog.messages if f"Server {ann.guild.id} gets text" in line]
        assert {"setting": "turned them off", "refusal": "refused"}[cause] in line


@pytest.mark.parametrize("is_private", [False, True])
async def test_ten_typed_rounds_leave_ten_results(ann, guild, configure, stack, is_private):
    stack("2S TH 3D 9C 4S")
    await configure(rules="reshuffle_at=always", private_hands="on" if is_private else "off")
    for _ in range(10):
        for command, options in (("bet", {"amount": "1"}), ("hand", {}), ("hit", {}), ("stay", {})):
            await ann.slash(command, **options)
    await eventually(lambda: not any("Your move" in message.text for message in guild.channel.messages))
    assert sum("You lose 1" in message.text for message in guild.channel.messages) == 10


async def test_a_hand_is_retired_by_the_bots_own_token_once_its_interactions_has_ended(
    ann, discord, stack, monkeypatch
):
    stack(WIN)
    monkeypatch.setattr(delivery, "_TOKEN_SECONDS", 0)
    hand = await ann.slash("bet", amount="1")
    discord.expire_tokens()
    await ann.slash("stay")
    await eventually(lambda: hand.deleted)


@pytest.mark.parametrize("command", ["double", "split", "surrender", "insurance"])
async def test_a_move_that_the_rules_lack_says_so(ann, stack, command):
    stack("8S 9H 8D AC")
    await ann.slash("bet", amount="10")
    told = (await ann.slash(command)).text
    assert told.startswith("These rules have no ")
    assert "admin can change them" in told


async def test_a_big_win_and_a_streak_are_cheered(ann, configure, stack):
    await configure(rules="reshuffle_at=always")
    stack(WIN)
    titles = []
    for amount in ("500", "10", "10"):
        titles.append((await ann.click(await ann.slash("bet", amount=amount), "Stay")).embeds[0]["title"])
    assert titles == ["💰 Big win! You win 500", "You win 10", "You win 10 🔥 3 in a row"]


async def test_a_hard_21_has_no_hit_button_but_a_typed_hit_still_busts(ann, stack):
    stack("5S 9H 6D 9C TS")
    hand = await ann.click(await ann.slash("bet", amount="10"), "Hit")
    assert hand.labels == ["Stay", "Hint"]
    assert "Bust!" in (await ann.slash("hit")).text


async def test_a_soft_21_may_hit_but_only_stay_stands_out(ann, stack):
    stack("5S 9H 5D 9C AS")
    hand = await ann.click(await ann.slash("bet", amount="10"), "Hit")
    assert hand.labels == ["Hit", "Stay", "Hint"]
    assert [button["label"] for button in hand.items(2) if button["style"] != 2] == ["Stay"]


@pytest.mark.parametrize(
    ("rules", "shoe", "told"),
    [
        ("classic", "TS TH 9D 7C 3S", ["Here the dealer must hit 17, and stays on 18."]),
        ("classic", "TS TH 9D 6C 4S", []),
        ("classic", "TS TH 9D 8C", []),
        ("vegas,hit_soft=yes", "TS AH 9D 6C 3S", ["Here the dealer must hit a soft 17."]),
        ("vegas", "TS TH 9D 7C", []),
        ("dealer_stays=16", "TS TH 5D 6C", ["The dealer stays on 16."]),
    ],
)
async def test_the_dealers_rule_is_told_when_it_made_an_unusual_play(ann, configure, stack, rules, shoe, told):
    await configure(rules=rules)
    stack(shoe)
    hand = await ann.click(await ann.slash("bet", amount="10"), "Stay")
    assert [line for line in hand.text.splitlines() if "he dealer" in line] == told
