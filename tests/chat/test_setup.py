"""/casino setup, and the warnings in a preview of rules."""

import pytest

from tests.double import Permission
from tests.harness import seconds

LASTING = "vegas,reshuffle_at=always"


async def test_a_new_admin_sets_up_a_server_from_one_page(boss, ann, guild):
    casino, games, news = map(guild.add_channel, ("casino", "games", "news"))
    page = await boss.slash("casino setup")
    assert page.private
    for told in ("No double or split", "favour the player", "counts cards", LASTING, "has all that it needs"):
        assert told in page.text

    await boss.click(await boss.select(page, "european"), "Back")
    assert "**classic**" in page.text
    preview = (await boss.select(page, LASTING)).snapshot()
    for _ in range(2):
        await boss.click(preview, "Apply")
    assert "favour the house" in page.text
    assert "counts cards" not in page.text
    assert "6 decks, shuffled every round" in (await ann.slash("rules")).text

    await boss.pick_channels(page, 0, guild.channel)
    await boss.pick_channels(page, 0, casino, games)
    await boss.pick_channels(page, 1, news)
    await boss.select(page, "Asia/Tokyo")
    assert f"<t:{seconds('2026-03-05T00:00+09:00')}:R>" in page.text
    settings = (await boss.slash("casino settings")).text
    assert f"`channels` **<#{casino.id}> <#{games.id}>**" in settings
    assert f"`announcements` **<#{news.id}>**" in settings
    assert (await boss.slash("casino log")).text.count(" changed ") == 5

    await boss.click(page, "Every channel")
    await boss.click(page, "No announcements")
    assert "not a time zone" in (await boss.submit(await boss.click(page, "Other time zone"), "Mars")).text
    await boss.submit(await boss.click(page, "Other time zone"), "UTC+5:45")
    assert all(value in page.text for value in ("**all**", "**off**", "**UTC+05:45**"))


async def test_the_page_names_what_the_bot_lacks_here(boss, guild):
    guild.channel.permissions &= ~(Permission.ATTACH_FILES | Permission.SEND_MESSAGES_IN_THREADS)
    here = (await boss.slash("casino setup")).text
    assert ("Attach Files" in here, "Send Messages" in here) == (True, False)
    thread = guild.add_thread(guild.channel)
    assert "Send Messages in Threads" in (await boss.slash("casino setup", channel=thread)).text


@pytest.mark.parametrize(("rules", "can_be_counted"), [("vegas", True), (LASTING, False)])
async def test_a_preview_warns_of_counting_unless_every_round_is_shuffled(boss, rules, can_be_counted):
    preview = await boss.slash("casino settings", name="rules", value=rules)
    assert ("counts cards makes about" in preview.text) == can_be_counted


async def test_a_channel_where_the_bot_cannot_post_is_refused_for_announcements(running, guild):
    guild.channel.permissions &= ~Permission.EMBED_LINKS
    boss = guild.member("Boss", admin=True)
    async with running():
        page = await boss.slash("casino setup")
        assert "cannot post" in (await boss.pick_channels(page, 1, guild.channel)).text
