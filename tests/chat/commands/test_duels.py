"""Duels, as members see them."""

import re

import pytest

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
    assert ("so far" in duel.text, "so far −1,000" in duel.files[0].description) == (False, True)
    assert sum(not message.private for message in guild.channel.messages) == 1
    assert "**Bob** challenges **Ann**" in (await bob.click(duel, "Rematch")).text


async def test_a_duel_whose_message_is_deleted_goes_on(duel, ann, bob):
    duel.delete()
    copies = [await one.slash("duel", member=other) for one, other in ((ann, bob), (bob, ann))]
    await ann.click(copies[0], "250")
    assert "**Ann** bet **250**" in (await bob.click(copies[1], "50")).text


async def test_resigning_asks_first(duel, bob):
    question = await bob.click(duel, "Resign")
    assert (question.private, "wins the duel" in duel.text) == (True, False)
    await bob.click(question, "Resign")
    await duel.until(saying("Ann wins the duel"))


async def test_a_stake_too_high_for_the_other_pings_nobody_and_offers_less(ann, bob, boss):
    await boss.slash("casino set", member=bob, amount="70", reason="A test")
    refusal = await ann.slash("duel", member=bob, stake="400")
    assert (refusal.private, refusal.pings) == (True, set())
    assert "Accept · 70" in (await ann.click(refusal, "Challenge for 70")).labels


async def test_a_duel_has_a_button_for_the_whole_hash(duel, ann):
    (start,) = re.findall(r"([0-9a-f]{16})…", duel.text)
    assert re.search(f"`{start}[0-9a-f]{{48}}`", (await ann.click(duel, "Fair shuffle")).text)


async def test_accepting_for_most_of_a_wallet_asks_first(ann, bob, boss):
    await boss.slash("casino set", member=bob, amount="150", reason="A test")
    offer = await ann.slash("duel", member=bob, stake="100")
    question = await bob.click(offer, "Accept")
    assert (question.private, question.labels) == (True, ["Yes, bet 100"])
    assert "**150 chips**" in (await bob.slash("chips")).text
    await bob.click(question, "Yes")
    await offer.until(saying("Bet in secret"))
    assert "**50 chips**" in (await bob.slash("chips")).text


async def test_a_rematch_for_most_of_a_wallet_asks_first_and_keeps_to_that_stake(duel, bob, boss):
    await bob.click(await bob.click(duel, "Resign"), "Resign")
    await duel.until(saying("Ann wins the duel"))
    await boss.slash("casino set", member=bob, amount="70", reason="A test")
    question = await bob.click(duel, "Rematch")
    assert (question.private, question.labels) == (True, ["Yes, bet 70"])
    await bob.slash("daily")
    assert "Accept · 70" in (await bob.click(question, "Yes")).labels


@pytest.fixture
async def bob_on_hard_21(ann, bob, stack):
    stack("TS 9S TH KS 6D 9C 6S 5H")
    duel = await bob.click(await ann.slash("duel", member=bob), "Accept")
    await ann.click(duel, "10", wait=False)
    await duel.until(saying("has bet"))
    await bob.click(duel, "10", wait=False)
    await duel.until(lambda message: "Hit" in message.labels)
    await bob.click(duel, "Hit", wait=False)
    return await duel.until(saying("`6♠` · 21"))


async def test_the_shared_hit_button_busts_no_hard_21(bob_on_hard_21, bob):
    assert "could only bust" in (await bob.click(bob_on_hard_21, "Hit")).text
    assert "`6♠` · 21" in (await bob.slash("hand")).text


async def test_a_typed_hit_takes_a_card_on_a_hard_21(bob_on_hard_21, bob):
    assert "`6♠` `5♥`" in (await bob.slash("hit")).text
