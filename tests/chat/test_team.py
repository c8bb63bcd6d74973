"""A team with three channels and two ranks, which uses only what the bot's pages offer."""

from types import SimpleNamespace

import pytest

from tests.double.refusals import ClientRefusal
from tests.double.wire import ORDINARY
from tests.harness import DAY, eventually


@pytest.fixture
def posted(clock):
    """Wait for a public message with these words, and return the newest."""

    async def wait(channel, words):
        def found():
            clock.now += 5  # A post for the staff waits a few seconds for others.
            return [message for message in channel.messages if not message.private and words in message.text]

        await eventually(found)
        return found()[-1]

    return wait


@pytest.fixture
async def server(guild, boss):
    """Three channels, after /casino setup. The staff's is private, so the bot has to be let in."""
    games, news, staff = guild.add_channel("games"), guild.add_channel("news"), guild.add_channel("staff", hidden=True)
    page = await boss.click(await boss.slash("casino setup", channel=staff), "Next")
    await boss.pick_channels(page, 0, games)
    await boss.pick_channels(page, 1, news)
    await boss.click(page, "Next")
    assert "Allow it View Channel" in (await boss.pick_channels(page, 0, staff)).text
    staff.permissions = ORDINARY
    await boss.pick_channels(page, 0, staff)
    for _ in range(3):
        await boss.click(page, "Next")
    assert "The casino is ready" in page.text
    return SimpleNamespace(games=games, news=news, staff=staff)


async def test_a_tournament_begun_among_the_staff_is_entered_from_the_news_every_week(server, boss, ann, posted, clock):
    await boss.click(await boss.slash("casino tournament", channel=server.staff, weekly=True), "Start it")
    assert (await ann.click(await posted(server.news, "0 entrants"), "Enter")).private
    clock.now += 7 * DAY
    await posted(server.news, "The tournament is over")
    assert "20 hands to play" in (await ann.click(await posted(server.news, "0 entrants"), "Enter")).text


async def test_a_moderator_catches_a_cheat_whose_chips_only_an_admin_can_take_back(server, guild, boss, posted):
    mod, cheat, spare = map(guild.member, ("Mod", "Cheat", "Spare"))
    mod.delegated.add("moderate")
    staff = server.staff
    await spare.slash("give", channel=server.games, member=cheat, amount="500")
    await boss.slash("casino grant", channel=staff, member=cheat, amount="9000", reason="says that a bug took them")
    await posted(staff, "Boss granted 9,000 chips to Cheat")

    assert "Spare · **500**" in (await mod.slash("moderate member", channel=staff, member=cheat)).text
    await mod.slash("moderate bar", channel=staff, member=cheat, reason="a spare account")
    assert "You are barred" in (await cheat.slash("bet", channel=server.games, amount="10")).text
    with pytest.raises(ClientRefusal):
        await mod.slash("casino undo", channel=staff)

    page = await boss.slash("casino undo", channel=staff)
    await boss.click(await boss.select(page, page.options[0].value), "Undo it")
    assert "has **1,000 chips**" in (await boss.slash("casino take", channel=staff, member=cheat, amount="500")).text
    for words in ("Mod barred Cheat: a spare account", "Moved back: 9,000 chips", "Boss took 500 chips from Cheat"):
        await posted(staff, words)
