"""Posts of several servers, when Discord is slow with one of them."""

import pytest

from bot.chat.background import announcer
from tests.harness import MINUTE, eventually


@pytest.fixture
def announce(bot, monkeypatch):
    monkeypatch.setattr(announcer, "TURN_SECONDS", 0.05)

    async def start_tournament(guild):
        boss, news = guild.member("Boss", admin=True), guild.add_channel("news")
        await boss.slash("casino settings", name="announcements", value=str(news.id))
        await boss.click(await boss.slash("casino tournament"), "Start it")
        return news

    return start_tournament


@pytest.fixture
async def held_up(discord, guild, announce):
    """The channel of a server whose post has been told to wait an hour."""
    discord.retry_after = 3600
    discord.fail_next(429, route="channel_post")
    news = await announce(guild)
    await eventually(lambda: discord.refusals)
    return news


async def test_a_rate_limited_post_holds_up_no_other_server(discord, announce, held_up):
    news = await announce(discord.guild())
    await eventually(lambda: news.messages, within=3)
    assert not held_up.messages


async def test_a_post_that_is_under_way_is_not_begun_again(discord, bot, held_up, clock, monkeypatch):
    begun = []
    monkeypatch.setattr(announcer, "story_page", begun.append)
    clock.now += 2 * MINUTE  # Its claim on the job has run out.
    await bot.announcer.post_waiting()
    assert not begun
