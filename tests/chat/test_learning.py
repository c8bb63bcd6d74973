"""/rules, /hint, /strategy, /stats, /history and /fair."""

import hashlib
import json
import re

import pytest

from engine import verify
from engine.rules import PRESETS
from tests.harness import HOUR, eventually, sql


async def play(member, *labels, amount="100"):
    hand = await member.slash("bet", amount=amount)
    for label in labels:
        await member.click(hand, label)
    return hand


async def test_the_rules_say_whom_they_favour(ann, configure):
    classic = (await ann.slash("rules")).text
    assert "favour the player" in classic
    assert "stays on 18" in classic
    await configure(rules="downtown")
    downtown = (await ann.slash("rules")).text
    assert "favour the house" in downtown
    assert "hits a soft 17" in downtown


@pytest.mark.parametrize("rules", PRESETS)
async def test_the_chart_comes_as_text_and_as_a_picture(ann, configure, rules):
    await configure(rules=rules)
    chart = await ann.slash("strategy")
    assert chart.files[0].data.startswith(b"\x89PNG")
    assert "image" not in chart.embeds[0]  # So it stands above the text.
    assert max(map(len, chart.text.split("```")[1].splitlines())) == 25


async def test_a_hint_values_each_move_in_chips(ann, configure, stack):
    await configure(rules="vegas")
    stack("TS 5H 6D TC")
    hint = await ann.click(await play(ann), "Hint")
    assert hint.private
    assert "Best move: Surrender" in hint.text
    assert "**Surrender** −50.00 chips" in hint.text
    assert re.search(r"\*\*Hit\*\* −53\.\d", hint.text)  # Published tables give 16 against a ten about -0.535.
    assert (await ann.slash("hint")).text == hint.text


async def test_hints_can_be_turned_off(ann, configure, stack):
    stack("TS 5H 6D TC")
    hand = await play(ann)
    await configure(hints="off")
    assert "turned off" in (await ann.click(hand, "Hint")).text
    assert (await ann.slash("hand")).labels == ["Hit", "Stay"]


async def test_stats_name_the_costliest_habit(ann, bob, stack, casino):
    stack("TS TH TD 6C 5S")
    await play(ann, "Hit")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM stats WHERE graded"))  # Unasked, in a quiet moment.
    stats = (await bob.slash("stats", member=ann)).text
    assert "1 round: 0 won, 0 pushed, 1 lost" in stats
    assert "**0.0%** of decisions" in stats
    assert "**hit** on a hard 20 against the dealer's 6, where **stay** is best" in stats
    assert "No rounds" in (await bob.slash("stats")).text


async def test_history_pages_and_replays(ann, configure, stack):
    await configure(rules="reshuffle_at=always")
    stack("2S TH 3D 8C 4S")
    for bet in range(1, 11):
        await play(ann, "Hit", "Stay", amount=str(bet))
    page = await ann.slash("history")
    assert [option.label for option in page.options][:2] == [f"Round {n}: −{n}, 9 against 18" for n in (10, 9)]
    await ann.click(page, "Older")
    assert [option.label[:8] for option in page.options] == ["Round 2:", "Round 1:"]
    await ann.select(page, page.options[0].value)
    assert "`3♦` · 5" in page.text
    assert "`??`" in page.text
    assert "Move 1 of 2 · hit" in (await ann.click(page, "Forward")).text
    assert "You lose 2" in (await ann.click(page, "Forward")).text
    assert json.loads((await ann.click(page, "Receipt")).files[0].data)["rounds"][0]["bet"] == 2
    await ann.click(page, "All rounds")
    assert len((await ann.click(page, "Newer")).options) == 8


async def test_a_shoe_is_committed_to_before_the_seed_and_can_be_checked_after(ann, clock, guild):
    fair = await ann.slash("fair")
    (commitment,) = re.findall("[0-9a-f]{64}", fair.text)
    late_form = await ann.click(fair, "Set my seed")
    await ann.submit(await ann.click(fair, "Set my seed"), "my *own* seed")
    assert commitment in fair.text
    assert r"my \*own\* seed" in fair.text
    hand = await play(ann)
    assert commitment[:8] not in hand.text
    assert "no longer your next" in (await ann.submit(late_form, "too late")).text
    fair = await ann.slash("fair")
    assert "between rounds" in (await ann.click(fair, "Retire")).text
    await ann.click(hand, "Stay")
    download = await ann.click(await ann.slash("privacy"), "Download")
    assert b"secret-seed" not in download.files[0].data
    assert not any("secret-seed" in message.text for message in guild.channel.messages)
    assert not fair.files

    receipt = (await ann.click(fair, "Retire")).files[0].data.decode()
    assert hashlib.sha256(json.loads(receipt)["server_seed"].encode()).hexdigest() == commitment
    assert verify(receipt, commitment).player_seed == "my *own* seed"
    assert receipt.count("secret-seed") == 1

    await play(ann)
    await ann.slash("stay")
    fair = await ann.slash("fair")
    assert "once an hour" in (await ann.click(fair, "Retire")).text
    clock.now += HOUR
    guild.discord.fail_next(403, 50013, route="callback")
    assert "could not be attached" in (await ann.click(fair, "Retire")).text
