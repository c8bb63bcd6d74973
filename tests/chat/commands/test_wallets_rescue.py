"""These tests press the Rescue button."""

import pytest


@pytest.fixture
async def ruined(ann, configure, stack):
    """Return the hand in which Ann lost all her chips, after taking her bonus."""
    stack("TS TH 8D TC")
    await configure(rules="decks=1,reshuffle_at=always")
    await ann.slash("daily")
    return await ann.click(await ann.slash("bet", amount="all"), "Stay")


async def test_the_hand_that_ruined_a_member_offers_a_rescue(ann, ruined):
    rescued = await ann.click(ruined, "Rescue · 50")
    assert "gets **50 chips**, and has 50" in rescued.text
    assert "Bet **1**" in (await ann.click(rescued, "Bet 1")).text


async def test_the_home_page_offers_a_rescue(ann, ruined):
    assert "has 50" in (await ann.click(await ann.slash("blackjack"), "Rescue · 50")).text


async def test_a_refused_bet_names_the_rescue_that_it_offers(ann, ruined):
    refusal = await ann.slash("bet", amount="5")
    assert ("Take today's rescue" in refusal.text, refusal.labels[0]) == (True, "Rescue · 50")


async def test_an_empty_wallet_wins_no_season(boss, ruined):
    assert "had no winner" in (await boss.click(await boss.slash("casino season"), "Start it")).text


async def test_another_members_press_leaves_the_hand_as_it_is(bob, ruined):
    refusal = await bob.click(ruined, "Rescue · 50")
    assert (refusal.private, "need no rescue" in refusal.text, "You lose" in ruined.text) == (True, True, True)


async def test_the_setting_says_what_it_comes_to(boss):
    assert "**auto**" in (page := await boss.slash("casino settings", name="rescue")).text
    assert "50 chips" in page.text
