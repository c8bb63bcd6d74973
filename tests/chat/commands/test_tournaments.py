"""Duels, tournaments and achievements, as members see them."""

import pytest

from tests.double import Permission
from tests.harness import DAY, eventually, sql

ANN_20_BOB_18_DEALER_19 = "TS 9S TH KS 9D 9C"


@pytest.fixture
async def duel(ann, bob, stack, configure):
    stack(ANN_20_BOB_18_DEALER_19)
    await configure(rules="decks=1,reshuffle_at=always")
    offer = await ann.slash("duel", member=bob, stake="100")
    assert offer.pings == {bob.id}
    await bob.click(offer, "Accept")
    return offer


def saying(words):
    return lambda message: words in message.text


def posts(guild, words):
    return [message for message in guild.channel.messages if not message.private and words in message.text]


async def test_a_duel_is_played_in_one_message(duel, ann, bob, guild):
    for hand in range(2):
        await ann.submit(await ann.click(duel, "Other"), "437")
        await duel.until(saying("has bet"))
        assert hand or "437" not in duel.text
        await bob.click(duel, "500")
        await duel.until(saying("**Ann** bet **437**"))
        assert "Hint" not in duel.labels
        assert "two others" in (await guild.member("Cat").click(duel, "Hit")).text
        for member in (ann, bob):
            await member.click(duel, "Stay")
        await duel.until(saying("**Bob** has"))
    assert "Ann wins the duel" in duel.text
    assert "Ann **1–0** Bob" in duel.text
    assert len(posts(guild, "")) == 1
    assert "**Bob** challenges **Ann**" in (await bob.click(duel, "Rematch")).text


async def test_a_duel_whose_message_is_deleted_goes_on(duel, ann, bob):
    duel.delete()
    copies = [await one.slash("duel", member=other) for one, other in ((ann, bob), (bob, ann))]
    await ann.click(copies[0], "250")
    assert "**Ann** bet **250**" in (await bob.click(copies[1], "50")).text


async def test_a_tournament_that_ends_while_the_bot_is_off_is_posted_once(
    running, guild, discord, clock, stack, casino
):
    stack("TS 9H TD 9C")
    boss, ann = guild.member("Boss", admin=True), guild.member("Ann")
    async with running():
        await boss.click(await boss.slash("casino tournament"), "Start it")
        await eventually(lambda: posts(guild, "Play 20 hands"))
        page = await ann.click(posts(guild, "Play 20 hands")[0], "Enter")
        hand = await ann.click(page, "Max 250")
        assert hand.private
        assert "Hint" not in hand.labels
        assert "1,000" in (await ann.slash("chips")).text
    clock.now += 8 * DAY
    async with running():
        await eventually(lambda: not sql(casino.path, "SELECT 1 FROM jobs"))
        assert "2,000" in (await ann.slash("chips")).text
    sql(  # As if the process had died between posting it and noting that.
        casino.path,
        """INSERT INTO jobs (casino_id, kind, state, closes, due_at, saved_at)
           SELECT casino_id, 'post tournament', json_object('contest_id', id, 'is_result', 1), 0, 0, 0
           FROM contests""",
    )
    async with running():
        await eventually(lambda: not sql(casino.path, "SELECT 1 FROM jobs"))
    (result,) = posts(guild, "The tournament is over")
    assert "Ann · **1,060** · wins 1,000" in result.text  # 1,000 + 250 − 19 × 10.


async def test_a_tournament_that_cannot_be_posted_still_runs(boss, ann, guild, casino):
    guild.channel.permissions &= ~Permission.VIEW_CHANNEL
    await boss.click(await boss.slash("casino tournament"), "Start it")
    await eventually(lambda: not sql(casino.path, "SELECT 1 FROM jobs WHERE kind LIKE 'post%'"))
    assert not posts(guild, "")
    assert "Enter for free" in (await ann.slash("tournament")).labels


async def test_an_achievement_is_told_once_and_kept_in_stats(ann, stack, configure):
    stack("AS 9H JC 9C")
    await configure(rules="vegas,reshuffle_at=always")
    told = [await ann.slash("bet", amount="10") for _ in range(2)]
    assert ["The Original" in message.text for message in told] == [True, False]
    assert "The Original" in (await ann.slash("stats")).text


async def test_a_broke_member_is_offered_the_questions(ann, boss):
    await boss.slash("casino set", member=ann, amount="0", reason="A test")
    assert "Practice" in (await ann.click(await ann.slash("chips"), "Free practice")).text
