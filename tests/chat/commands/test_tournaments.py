"""Tournaments, as members see them."""

import re

from tests.double import Permission
from tests.harness import DAY, eventually, sql


def posts(guild, words):
    return [message for message in guild.channel.messages if not message.private and words in message.text]


async def test_a_tournament_that_ends_while_the_bot_is_off_is_posted_once(
    running, guild, discord, clock, stack, casino
):
    stack("TS 9H TD 9C")
    boss, ann = guild.member("Boss", admin=True), guild.member("Ann")
    async with running():
        await boss.click(await boss.slash("casino tournament", hands=1), "Start it")
        await eventually(lambda: posts(guild, "Play 1 hand"))
        page = await ann.click(posts(guild, "Play 1 hand")[0], "Enter")
        hand = await ann.click(page, page.buttons[0])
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
    assert "wins 1,000" in result.text
    assert len(posts(guild, "The tournament's winners")) == 1


async def test_a_tournament_that_cannot_be_posted_still_runs(boss, ann, guild, casino):
    guild.channel.permissions &= ~Permission.VIEW_CHANNEL
    await boss.click(await boss.slash("casino tournament"), "Start it")
    await eventually(lambda: not sql(casino.path, "SELECT 1 FROM jobs WHERE kind LIKE 'post%'"))
    assert not posts(guild, "")
    assert "Enter for free" in (await ann.slash("tournament")).labels


async def begin(boss, channel, **options):
    await boss.click(await boss.slash("casino tournament", hands=1, **options), "Start it")
    await eventually(lambda: any(not message.private for message in channel.messages))
    return next(message for message in channel.messages if not message.private)


async def play(member, post):
    page = await member.click(post, "Enter")
    await member.click(await member.click(page, page.buttons[0]), "Stay")


async def test_the_post_is_edited_once_for_a_minutes_changes(boss, ann, bob, guild, clock, casino):
    post = await begin(boss, guild.channel, stake="100")
    for member in (ann, bob):
        await member.click(post, "Enter · 100")
    assert sql(casino.path, "SELECT due_at FROM jobs WHERE kind LIKE '%update'") == [(clock.now + 60,)]
    clock.now += 60
    await post.until(lambda now: "2 entrants" in now.text)
    assert (post.edits, "**1,200**" in post.text) == (1, True)


async def test_only_the_chosen_role_and_the_winners_are_pinged(boss, ann, bob, guild, clock, stack):
    stack("TS 9H TD 9C")
    role = guild.add_role("Players")
    await role.edit(mentionable=True)
    post = await begin(boss, guild.channel, notify=role)
    assert post.pings == {f"&{role.id}"}
    await play(ann, post)
    await bob.click(post, "Enter")
    clock.now += 7 * DAY
    await eventually(lambda: posts(guild, "The tournament's winners"))
    assert "The tournament is over" in post.text
    assert [message.pings for message in posts(guild, "")[1:]] == [{ann.id}]


async def test_a_role_that_cannot_be_mentioned_is_refused(boss, guild):
    assert "cannot be notified" in (await boss.slash("casino tournament", notify=guild.add_role("Staff"))).text


async def test_a_deleted_post_gives_way_to_a_new_result(boss, ann, guild, clock, stack):
    stack("TS 9H TD 9C")
    post = await begin(boss, guild.channel)
    await play(ann, post)
    post.delete()
    clock.now += 7 * DAY
    await eventually(lambda: posts(guild, "The tournament is over"))
    assert posts(guild, "The tournament is over")[0].pings == {ann.id}


async def test_it_is_started_and_played_outside_the_allowed_channels(boss, ann, guild, configure, stack):
    stack("TS 9H TD 9C")
    games, news = guild.add_channel("games"), guild.add_channel("news")
    await configure(channels=f"<#{games.id}>")
    await play(ann, await begin(boss, news, channel_option=news))
    assert "You finished" in (await ann.slash("tournament")).text
    assert sum(not message.private for message in news.messages) == 1


async def test_entering_for_most_of_a_wallet_asks_first(boss, ann):
    await boss.click(await boss.slash("casino tournament", stake="501"), "Start it")
    question = await ann.click(await ann.slash("tournament"), "Enter")
    assert (question.private, question.labels) == (True, ["Yes, bet 501"])
    assert "**1,000 chips**" in (await ann.slash("chips")).text
    assert "hands to play" in (await ann.click(question, "Yes")).text
    assert "**499 chips**" in (await ann.slash("chips")).text


async def test_an_entrants_page_has_a_button_for_the_whole_hash(boss, ann):
    await boss.click(await boss.slash("casino tournament"), "Start it")
    page = await ann.click(await ann.slash("tournament"), "Enter")
    (start,) = re.findall(r"([0-9a-f]{16})…", page.text)
    assert re.search(f"`{start}[0-9a-f]{{48}}`", (await ann.click(page, "Fair shuffle")).text)


async def test_the_preview_warns_of_the_cap_on_gifts_only_if_there_is_one(boss, configure):
    assert "the cap on gifts" in (await boss.slash("casino tournament", stake="100")).text
    await configure(gifts="unlimited")
    preview = (await boss.slash("casino tournament", stake="100")).text
    assert "Entry costs **100 chips**" in preview
    assert "the cap on gifts" not in preview
