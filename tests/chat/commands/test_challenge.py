"""These tests use /challenge as a member would."""

import json

from tests.harness import DAY, eventually, sql


async def answer(member, page, times):
    for _ in range(times):
        await member.click(page, "Hit")
        await member.click(page, page.labels[0])
    return page


async def test_a_challenge_is_shared_resumed_answered_once_and_posted_once(ann, bob, guild, casino, clock):
    page = await ann.slash("challenge")
    first = page.snapshot()
    assert (page.private, page.text) == (True, (await bob.slash("challenge")).text)
    assert "stake" not in page.files[0].description
    told = (await ann.click(page, "Hit")).text
    assert (await ann.click(first, "Stay")).text == told
    page = await ann.slash("challenge")
    assert "2 of 10" in page.text
    result = (await answer(ann, page, 9)).snapshot()
    await ann.click(result, "Share")
    await eventually(lambda: not guild.channel.messages[-1].private)
    posted = guild.channel.messages[-1].text
    assert (sum(map(posted.count, "🟩🟨⬛")), set(posted) & set("♠♥♦♣")) == (10, set())
    assert f"**{posted.count('🟩')}/10**" in posted
    assert "already" in (await ann.click(result, "Share")).text
    assert sql(casino.path, "SELECT 1 FROM accounts WHERE id > 0 UNION SELECT 1 FROM transfers") == []
    clock.now += DAY
    assert "is over" in (await ann.click(first, "Hit")).text
    assert (await ann.click(await ann.slash("challenge"), "Yesterday")).text.count("against") == 10


async def test_a_button_from_before_a_restore_answers_no_other_question(ann, casino):
    old = await ann.slash("challenge")
    sql(casino.path, "DELETE FROM challenges")
    await ann.slash("challenge")
    assert "is over" in (await ann.click(old, "Hit")).text


async def test_answers_are_downloaded_and_deleted_but_give_no_second_try(ann, casino):
    for command in ("challenge", "practice"):
        await answer(ann, await ann.slash(command), 1)
    privacy = await ann.slash("privacy")
    data = json.loads((await ann.click(privacy, "Download")).files[0].data)
    assert (data["challenges"][0]["answers"][0][0], len(data["practice"])) == ("hit", 1)
    await ann.click(await ann.click(privacy, "Delete my data"), "Delete for good")
    assert "You had today's try" in (await ann.slash("challenge")).text
    assert sql(casino.path, "SELECT name, answers FROM attempts UNION SELECT hand, code FROM drills") == [("", "[]")]
