"""/casino drop: where it is posted, who can take it, and how it ends."""

import pytest

from bot.casino.admin import drops
from tests.double import Permission
from tests.harness import DAY, eventually


@pytest.fixture
async def games(guild, configure):
    """The one channel for play. The server's first channel, where commands are typed, is then the staff's."""
    channel = guild.add_channel("games")
    await configure(channels=channel.id)
    return channel


async def test_a_drop_is_public_and_pings_nobody(boss, guild):
    drop = await boss.slash("casino drop", amount="250", role=guild.add_role("Regulars"))
    assert (drop.private, drop.pings) == (False, set())


async def test_a_drop_is_taken_once(boss, ann):
    drop = await boss.slash("casino drop", amount="250")
    taken = await ann.click(drop, "Take 250")
    assert (taken.private, "have 1,250" in taken.text) == (True, True)
    assert "have had this drop" in (await ann.click(drop, "Take")).text


async def test_a_drop_for_a_role_is_only_for_its_holders(boss, ann, bob, guild):
    role = guild.add_role("Regulars")
    role.holder_ids.add(ann.id)
    drop = await boss.slash("casino drop", amount="250", role=role)
    assert "have 1,250" in (await ann.click(drop, "Take")).text
    assert role.mention in (await bob.click(drop, "Take")).text


async def test_a_large_drop_for_everyone_is_posted_once_confirmed(boss, bob, guild):
    await boss.click(await boss.slash("casino drop", amount="1m", role=guild.roles[guild.id]), "Post it")
    await eventually(lambda: guild.channel.messages[-1].labels == ["Take 1,000,000 chips"])
    assert "have 1,001,000" in (await bob.click(guild.channel.messages[-1], "Take")).text


async def test_a_typed_end_is_shown_before_the_drop_is_posted(boss, guild, clock):
    question = await boss.slash("casino drop", amount="5", end="2h45m")
    assert f"<t:{clock.now + 165 * 60}:R>" in question.text
    assert all(message.private for message in guild.channel.messages)


async def test_a_drop_ends_when_its_question_said(boss, guild, clock):
    question, ends_at = await boss.slash("casino drop", amount="5", end="45m"), clock.now + 45 * 60
    clock.now += 120
    await boss.click(question, "Post it")
    await eventually(lambda: guild.channel.messages[-1].labels == ["Take 5 chips"])
    assert f"<t:{ends_at}:" in guild.channel.messages[-1].text


async def test_a_drop_whose_end_passes_before_it_is_confirmed_does_not_begin(boss, clock):
    question = await boss.slash("casino drop", amount="5", end="2 min")
    clock.now += 120
    assert "That end has passed" in (await boss.click(question, "Post it")).text


async def test_a_drop_from_the_staffs_channel_goes_to_the_games(boss, games):
    answer = await boss.slash("casino drop", amount="5")
    assert (answer.private, f"begun in <#{games.id}>" in answer.text) == (True, True)
    assert [message.labels for message in games.messages] == [["Take 5 chips"]]


async def test_a_drop_works_in_a_channel_where_nobody_plays(boss, ann, guild, games):
    news = guild.add_channel("news")
    await boss.click(await boss.slash("casino drop", amount="1m", channel_option=news), "Post it")
    assert "have 1,001,000" in (await ann.click(news.messages[-1], "Take")).text


async def test_a_drop_for_a_channel_where_the_bot_cannot_post_does_not_begin(boss, games):
    games.permissions &= ~Permission.SEND_MESSAGES
    assert "cannot post" in (await boss.slash("casino drop", amount="5", channel_option=games)).text
    assert "no such entry" in (await boss.slash("moderate log", action="drops")).text


async def test_the_admin_is_told_when_discord_refuses_the_post(boss, games, discord):
    discord.fail_next(403, 50013, route="channel_post")
    assert "the drop has ended" in (await boss.slash("casino drop", amount="5")).text


async def test_an_expired_drop_loses_its_button(boss, clock):
    drop = await boss.slash("casino drop", amount="5")
    clock.now += DAY
    await drop.until(lambda message: (message.text, message.labels) == ("This drop has ended.", []))


async def test_an_undone_drop_loses_its_button(boss, games):
    await boss.slash("casino drop", amount="5")
    page = await boss.slash("casino undo")
    await boss.click(await boss.select(page, page.options[0].value), "Undo it")
    await games.messages[-1].until(lambda message: not message.labels)


async def test_a_click_closes_an_ended_drop_that_the_bot_may_not_edit(boss, ann, guild, clock, discord, casino):
    drop = await boss.slash("casino drop", amount="5")
    guild.channel.permissions = Permission(0)
    clock.now += DAY
    await eventually(lambda: discord.requests["channel_edit"])
    assert drop.labels == ["Take 5 chips"]
    await ann.click(drop, "Take")
    assert drop.labels == []
    assert not await casino.run(drops.outdated_messages, None)
