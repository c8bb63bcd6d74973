"""These tests use /rules, /hint, /strategy and /stats as a member would."""

import re

import pytest

from bot.casino.contests import duels
from engine import Move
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
    assert "image" not in chart.embeds[0]  # So it stands above the embed, at full width.
    chart = await ann.click(chart, "Show as text")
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


async def test_the_finer_rules_are_behind_a_button(ann, configure):
    await configure(rules="vegas")
    rules = await ann.slash("rules")
    assert "3:2" in rules.text
    assert "Surrender" not in rules.text
    assert "Surrender" in (await ann.click(rules, "All rules")).text


async def test_the_rules_quote_what_the_least_bet_really_pays(ann, configure):
    await configure(rules="vegas")
    text = (await ann.slash("rules")).text
    assert "**−2.67%** on a bet of 1" in text
    assert "**−0.33%** on any multiple of 2" in text


async def test_a_hint_leads_with_the_chart_and_mentions_the_fine_point(ann, configure, stack):
    await configure(rules="vegas")
    stack("TS 9H 5D TC")
    hint = (await ann.click(await play(ann, amount="25"), "Hint")).text
    assert "Recommended: Surrender" in hint
    assert "**Hit** does better. Neither is a mistake." in hint


async def test_rounds_are_graded_unasked(ann, stack, casino):
    stack("TS TH TD 6C 5S")
    await play(ann, "Hit")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM stats WHERE graded"))


async def test_stats_name_the_costliest_habit(ann, bob, configure, stack):
    await configure(rules="reshuffle_at=always")
    stack("TS TH TD 6C 5S")
    for _ in range(2):
        await play(ann, "Hit")
    stats = await bob.slash("stats", member=ann)
    assert "2 rounds: 0 won, 0 pushed, 2 lost" in stats.text
    assert "**0.0%** of decisions" in stats.text
    details = await bob.click(stats, "Details")
    assert "**hit** on a hard 20 against the dealer's 6, where **stay** is best" in details.text


async def test_stats_split_the_net_into_whole_chips_that_add_up(ann, configure, stack):
    await configure(rules="vegas")
    stack("TS 9H 2D 9C")
    await play(ann, "Stay", amount="77")
    details = (await ann.click(await ann.slash("stats"), "Details")).text
    assert not re.search(r"\d\.\d", details)
    assert sum(int(part.replace("−", "-")) for part in re.findall(r": \*\*(.+)\*\*", details)) == -77


async def test_stats_of_a_newcomer_say_that_nothing_was_played(ann):
    assert "No rounds" in (await ann.slash("stats")).text


async def test_stats_tell_of_hands_played_in_a_duel(ann, bob, floor, guild, stack):
    stack("TS 9S TH KS 9D 9C")
    duel = await floor.do(ann.id, duels.challenge, bob.id, "Bob", "100", guild_id=guild.id)
    contest_id = duel.contest.id
    await floor.do(bob.id, duels.accept, contest_id, guild_id=guild.id)
    for member in (ann, bob):
        duel = await floor.do(member.id, duels.bet, contest_id, 0, "10", guild_id=guild.id)
    for member in (ann, bob):
        duel = await floor.do(member.id, duels.play, contest_id, Move.STAY, duel.round_view.turn, guild_id=guild.id)
    stats = (await ann.slash("stats")).text
    assert "1 hand in duels and tournaments" in stats
    assert "No rounds" not in stats


async def test_stats_draw_the_winnings_beside_what_the_play_deserved(ann, configure, stack):
    await configure(rules="vegas")
    stack("TS 9H TD 9C")
    await play(ann, "Stay", amount="300")
    stats = await ann.slash("stats")
    assert "The play deserved **−1**, and luck made **+301**." in stats.text
    (graph,) = stats.files
    assert "They end at +300" in graph.description
    assert graph.data.startswith(b"\x89PNG")
