"""An interaction acts only if its member will see the answer."""

import asyncio

import psutil
import pytest

from bot.chat import response
from tests.double import BotProcess, Permission
from tests.harness import DAY, assert_sound, eventually, sql

WRONG_CLOCK = "import time; real = time.time; time.time = lambda: real() + {}; from bot.cli import main; main()"


@pytest.fixture
def short_life(discord, monkeypatch):
    """Gives an interaction 0.6 seconds in place of three."""
    discord.deadline = 0.6
    monkeypatch.setattr(response, "LIFE_SECONDS", 0.6)
    monkeypatch.setattr(response, "DEFER_SECONDS", 0.3)


def stakers(casino):
    return {user_id for (user_id,) in sql(casino.path, "SELECT user_id FROM seats")}


@pytest.mark.parametrize("error", [-3 * DAY, 3 * DAY])
async def test_commands_sent_to_a_paused_bot_do_nothing_whatever_its_clock(discord, guild, tmp_path, error):
    boss, bob, path = guild.member("Boss", admin=True), guild.member("Bob"), tmp_path / "blackjack.db"
    async with BotProcess(discord, tmp_path, args=("-c", WRONG_CLOCK.format(error), "run")) as bot:
        await bob.slash("daily")
        fresh = await boss.slash("daily", wait=False)
        assert await fresh.acknowledged() == 4
        before = sql(path, "SELECT * FROM transfers")
        psutil.Process(bot.pid).suspend()
        discord.deadline = 1.6
        await boss.slash("bet", amount="10", wait=False)
        await boss.slash("give", member=bob, amount="10", wait=False)
        await boss.slash("casino grant", member=bob, amount="5000", wait=False)
        await asyncio.sleep(1.7)
        psutil.Process(bot.pid).resume()
        await eventually(lambda: bot.output.count("too late for Discord") == 3)
        assert sql(path, "SELECT * FROM transfers") == before
        discord.deadline = 3
        assert await (await boss.slash("bet", amount="10", wait=False)).acknowledged() == 4
    assert_sound(path)


async def test_a_late_command_that_discord_still_acknowledges_is_played(discord, ann, casino, monkeypatch):
    monkeypatch.setattr(response, "DEFER_SECONDS", -1)
    asked = await ann.slash("bet", amount="10", wait=False)
    assert await asked.acknowledged() == 5
    await eventually(lambda: asked.messages[-1].embeds)
    assert stakers(casino) == {ann.id}


async def test_a_command_that_waited_for_the_database_needs_its_deferral_accepted(
    discord, ann, bot, casino, locked, short_life
):
    discord.fail_next(404, 10062, route="callback")
    with locked():
        await ann.slash("bet", amount="10", wait=False)
        await eventually(lambda: discord.refusals)
    await eventually(lambda: not bot.services.traffic.total)
    assert not stakers(casino)


async def test_in_too_large_a_crowd_each_member_sees_a_hand_or_keeps_the_stake(
    running, discord, guild, casino, short_life, monkeypatch
):
    monkeypatch.setattr(response, "SLOTS", 3)
    monkeypatch.setattr("bot.chat.connecting.CONNECTIONS", 5)
    async with running() as bot:
        await guild.member("Boss", admin=True).slash("casino settings", name="pictures", value="off")
        discord.delay = 0.1
        asked = [await guild.member("Guest").slash("bet", amount="10", wait=False) for _ in range(60)]
        await asyncio.sleep(discord.deadline)
        await eventually(lambda: not bot.services.traffic.total)
    seen = {each.member.id for each in asked if any(message.embeds for message in each.messages)}
    assert 0 < len(seen) < 60
    assert stakers(casino) == seen
    assert discord.requests["callback"] < 40  # No request is spent on those that have run out.


async def test_a_private_answer_fills_its_deferral(ann, monkeypatch):
    monkeypatch.setattr(response, "DEFER_SECONDS", -1)
    asked = await ann.slash("history", wait=False)
    assert (await asked.answer()).private
    assert (asked.callback_type, len(asked.messages)) == (5, 1)


async def test_a_picture_is_tried_where_the_bot_lacks_attach_files(ann, guild):
    guild.channel.permissions &= ~Permission.ATTACH_FILES
    assert (await ann.slash("bet", amount="10")).files


async def test_a_locked_thread_takes_no_stake(ann, guild, casino):
    thread = guild.add_thread(guild.channel)
    await thread.lock()
    assert "thread is locked" in (await ann.slash("bet", amount="10", channel=thread)).text
    assert not stakers(casino)


async def test_a_thread_that_is_locked_during_a_command_is_explained(ann, guild, caplog):
    caplog.set_level("INFO", "bot")
    thread = guild.add_thread(guild.channel)
    thread.locked = True
    assert "thread is locked" in (await ann.slash("bet", amount="10", channel=thread)).text
    assert "gets text" not in caplog.text
