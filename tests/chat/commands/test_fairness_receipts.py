"""These tests check a shoe through /fair, from its commitment to its receipt."""

import hashlib
import json
import re

from engine import verify
from tests.harness import HOUR


async def play(member, *labels, amount="100"):
    hand = await member.slash("bet", amount=amount)
    for label in labels:
        await member.click(hand, label)
    return hand


async def test_a_shoe_is_committed_to_before_the_seed_and_can_be_checked_after(ann, clock, guild):
    fair = await ann.slash("fair")
    (commitment,) = re.findall("[0-9a-f]{64}", fair.text)
    late_form = await ann.click(fair, "Set my seed")
    await ann.submit(await ann.click(fair, "Set my seed"), "my *own* seed")
    assert commitment in fair.text
    assert r"my \*own\* seed" in fair.text
    hand = await play(ann)
    assert commitment[:8] not in hand.text
    assert "no longer your next" in (await ann.submit(late_form, "too late")).text
    fair = await ann.slash("fair")
    assert "between rounds" in (await ann.click(fair, "Retire")).text
    await ann.click(hand, "Stay")
    download = await ann.click(await ann.slash("privacy"), "Download")
    assert b"secret-seed" not in download.files[0].data
    assert not any("secret-seed" in message.text for message in guild.channel.messages)
    assert not fair.files

    receipt = (await ann.click(fair, "Retire")).files[0].data.decode()
    assert hashlib.sha256(json.loads(receipt)["server_seed"].encode()).hexdigest() == commitment
    assert verify(receipt, commitment).player_seed == "my *own* seed"
    assert receipt.count("secret-seed") == 1

    await play(ann)
    await ann.slash("stay")
    fair = await ann.slash("fair")
    assert "once an hour" in (await ann.click(fair, "Retire")).text
    clock.now += HOUR
    guild.discord.fail_next(403, 50013, route="callback")
    assert "could not be attached" in (await ann.click(fair, "Retire")).text
