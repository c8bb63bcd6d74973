"""These tests use /rules, /hint, /strategy and /stats as a member would."""

import re

import pytest

from engine.rules import PRESETS
from tests.harness import eventually, sql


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
