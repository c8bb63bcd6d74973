"""These tests page through /history and replay a round."""

import json


async def play(member, *labels, amount="100"):
    hand = await member.slash("bet", amount=amount)
    for label in labels:
        await member.click(hand, label)
    return hand


async def test_history_pages_and_replays(ann, configure, stack):
    await configure(rules="reshuffle_at=always")
    stack("2S TH 3D 8C 4S")
    for bet in range(1, 11):
        await play(ann, "Hit", "Stay", amount=str(bet))
    page = await ann.slash("history")
    assert [option.label for option in page.options][:2] == [f"−{n} · 9 against 18" for n in (10, 9)]
    await ann.click(page, "Older")
    assert [option.label[:2] for option in page.options] == ["−2", "−1"]
    await ann.select(page, page.options[0].value)
    assert "`3♦` · 5" in page.text
    assert "`??`" in page.text
    assert "Move 1 of 2 · hit" in (await ann.click(page, "Forward")).text
    assert "You lose 2" in (await ann.click(page, "Forward")).text
    assert json.loads((await ann.click(page, "Check")).files[0].data)["rounds"][0]["bet"] == 2
    await ann.click(page, "All rounds")
    assert len((await ann.click(page, "Newer")).options) == 8
