"""Requests with the bot's token during a global rate limit."""

import asyncio

import pytest

from bot.chat import membership, rate_limits


async def test_a_board_that_gives_up_during_a_global_limit_holds_no_later_request(discord, bot, ann, bob, monkeypatch):
    monkeypatch.setattr(membership, "BOARD_WAIT_SECONDS", 0.1)
    await bob.slash("daily")
    await asyncio.sleep(0.2)  # Or the start's own requests would meet the limit first.
    discord.faults.limit_globally(0.4)
    assert "Bob" in (await ann.slash("leaderboard")).text
    assert [refusal.route for refusal in discord.refusals] == ["member"]
    await asyncio.wait_for(bot.application_info(), 3)


async def test_requests_that_nobody_waits_for_do_not_pile_up(discord, bot, guild, ann):
    discord.faults.limit_globally(0.5)
    for _ in range(20):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(bot.http.get_member(guild.id, ann.id), 0.01)
    await asyncio.sleep(0.7)
    assert discord.requests["member"] <= rate_limits.MOST_ABANDONED + 1  # The first was sent twice.
    assert await asyncio.wait_for(bot.http.get_member(guild.id, ann.id), 3)
