"""These tests tap twice in quick succession, on buttons that change in between."""

import pytest

from bot.chat import double_taps
from tests.harness import sql


@pytest.fixture
def guard_for(monkeypatch, bot):
    return lambda seconds: monkeypatch.setattr(double_taps, "DOUBLE_TAP_SECONDS", seconds)


@pytest.fixture
async def hand(ann, stack, guard_for):
    guard_for(60)
    stack("2S TH 3D 9C 4S 5S 6S 7S 8S")
    return await ann.slash("bet", amount="100")


async def test_a_double_tap_on_a_move_places_no_bet(ann, hand, casino):
    await ann.click(hand, "Stay")
    for label in ("Bet again", "Half", "Twice", "Max"):
        assert "double tap" in (await ann.click(hand, label)).text
    assert sql(casino.path, "SELECT bet FROM seats") == [(100,)]


async def test_a_later_tap_places_the_bet(ann, hand, guard_for):
    await ann.click(hand, "Stay")
    await ann.click(hand, "Half")
    guard_for(0.001)
    assert "Bet **50**" in (await ann.click(hand, "Half")).text


async def test_a_double_tap_on_a_bet_makes_no_move(ann, hand):
    dealt = await ann.click(await ann.slash("stay"), "Bet again")
    assert "double tap" in (await ann.click(dealt, "Stay")).text


async def test_moves_may_follow_each_other_at_once(ann, hand):
    await ann.click(hand, "Hit")
    assert "You lose 100" in (await ann.click(hand, "Stay")).text


async def test_another_members_tap_holds_nobody_up(ann, bob, hand):
    await ann.click(hand, "Stay")
    assert "Bet **10**" in (await bob.click(await bob.slash("daily"), "Bet 10")).text


async def test_a_double_tap_on_a_tables_last_move_joins_no_round(ann, stack, guard_for, casino):
    stack("TS 9H TD 9C")
    table = await ann.click(await ann.slash("table", bet="10"), "Deal")
    guard_for(0.001)
    await ann.click(table, "Stay", wait=False)
    await table.until(lambda message: "Next round" in message.text)
    guard_for(60)
    assert "double tap" in (await ann.click(table, "Join")).text
    assert sql(casino.path, "SELECT bet FROM seats") == [(10,)]
