"""No request can hold the bot, and a new connection is cheap."""

import asyncio
import ssl
from unittest.mock import Mock

import pytest

from bot.casino.host.health import Trouble
from bot.chat import connecting, response
from tests.harness import eventually, sql


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connecting, "ANSWER_SECONDS", 0.3)
    monkeypatch.setattr(connecting, "SILENCE_SECONDS", 0.2)
    monkeypatch.setattr(connecting, "CONNECTIONS", 6)
    monkeypatch.setattr(response, "SLOTS", 4)
    monkeypatch.setattr("bot.chat.client.PROBE_SECONDS", 0.05)


async def test_new_connections_read_no_certificates(discord, guild, bot, monkeypatch):
    reads = Mock()
    for method in ("set_default_verify_paths", "load_verify_locations"):
        monkeypatch.setattr(ssl.SSLContext, method, reads)
    discord.delay = 0.05
    await asyncio.gather(*(guild.member("Guest").slash("chips") for _ in range(10)))
    assert not reads.called


async def test_the_bot_answers_again_after_requests_went_unanswered(impatient, discord, guild, ann):
    discord.is_answering, before = False, discord.requests["callback"]
    for _ in range(8):
        await guild.member("Guest").slash("chips", wait=False)
    await eventually(lambda: discord.requests["callback"] >= before + response.SLOTS)
    discord.is_answering = True
    asked = await ann.slash("daily", wait=False)
    await eventually(lambda: asked.messages and "200 chips" in asked.messages[-1].text)


async def test_silence_is_a_trouble_until_discord_answers_with_no_member_asking(impatient, discord, ann, casino):
    discord.is_answering = False
    await ann.slash("chips", wait=False)
    await eventually(lambda: Trouble.NO_ANSWERS in casino.troubles.current)
    discord.is_answering = True
    await eventually(lambda: not casino.troubles.current)


async def test_no_stake_is_taken_while_discord_is_known_to_be_silent(impatient, discord, ann, bot, casino):
    discord.is_answering = False
    await ann.slash("chips", wait=False)
    await eventually(lambda: casino.troubles.current)
    await ann.slash("bet", amount="10", wait=False)
    await discord.gateway.flush()
    await eventually(lambda: not bot.services.traffic.total)
    assert not sql(casino.path, "SELECT * FROM seats")


async def test_the_gateway_outlasts_the_limit_on_a_request(impatient, discord, ann):
    await asyncio.sleep(2 * connecting.ANSWER_SECONDS)
    await ann.slash("chips")
    assert (discord.identifies, discord.resumes) == (1, 0)
