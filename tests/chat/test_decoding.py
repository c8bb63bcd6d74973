"""What Discord may send that discord.py or the database could not take as it is."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.decoding import decode
from tests.double import Permission
from tests.double.guilds import STAGE, VOICE

HALF = "a\ud83cb"
PIECES = st.sampled_from(["\ud83c", "\udccf", "\udbff", "\ud7ff", "\\", "u", "d83c", "\\ud83c", '"', "é", "🃏"])


@settings(max_examples=200, derandomize=True)
@given(st.lists(PIECES, max_size=8).map("".join))
def test_only_lone_surrogates_are_replaced(text):
    expected = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert decode(json.dumps({"name": [text]})) == {"name": [expected]}


async def test_half_an_emoji_in_a_reason_is_logged_as_a_replacement(boss, ann):
    await boss.slash("casino grant", member=ann, amount="5", reason=HALF)
    assert "a\ufffdb" in (await boss.slash("moderate log")).text


async def test_a_member_with_half_an_emoji_in_their_name_plays(bot, guild):
    assert (await guild.member(HALF).slash("bet", amount="5")).embeds


async def test_half_an_emoji_in_a_name_that_is_fetched_reaches_the_board(ann, bob):
    await ann.slash("daily")
    ann.name = HALF
    assert "a\ufffdb" in (await bob.slash("leaderboard")).text


async def test_half_an_emoji_in_a_form_makes_a_seed(ann):
    page = await ann.slash("fair")
    form = await ann.click(page, next(each for each in page.buttons if each.custom_id.startswith("ask-seed")))
    assert "a\ufffdb" in (await ann.submit(form, HALF)).text


@pytest.mark.parametrize("kind", [VOICE, STAGE])
async def test_the_bot_starts_beside_a_hidden_voice_channel(running, guild, kind):
    channel = guild.add_channel(kind=kind, hidden=True)
    async with running() as bot:
        assert bot.get_channel(channel.id).name == "___hidden___"


@pytest.mark.parametrize("kind", [VOICE, STAGE])
async def test_a_voice_channel_that_is_made_or_turned_hidden_keeps_the_connection(bot, discord, guild, kind):
    made, turned = guild.add_channel(kind=kind, hidden=True), guild.add_channel(kind=kind)
    turned.permissions = Permission(0)
    await discord.gateway.flush()
    assert [bot.get_channel(each.id).name for each in (made, turned)] == ["___hidden___"] * 2
    assert (discord.identifies, discord.resumes) == (1, 0)
