"""These tests type moves while a hand is open in a duel or a tournament."""

import pytest

from tests.harness import eventually, sql

CARDS = "2S 3S 4H 5S 6D 9C 4S 3H"


@pytest.fixture
async def betting_duel(ann, bob, stack):
    stack(CARDS)
    return await bob.click(await ann.slash("duel", member=bob), "Accept")


@pytest.fixture
async def duel(betting_duel, ann, bob, casino):
    for member in (ann, bob):
        await eventually(lambda: not sql(casino.path, "SELECT 1 FROM live_messages WHERE shown != version"))
        await member.click(betting_duel, betting_duel.buttons[0], wait=False)
    return await betting_duel.until(lambda message: "Hit" in message.labels)


@pytest.fixture
async def tournament_hand(ann, boss, stack):
    stack(CARDS)
    await boss.click(await boss.slash("casino tournament"), "Start it")
    page = await ann.click(await ann.slash("tournament"), "Enter")
    return await ann.click(page, page.buttons[0])


def hits(casino):
    """Return the kind of casino of each round in which somebody has hit."""
    return sql(
        casino.path,
        """SELECT kind FROM rounds JOIN shoes ON shoes.id = shoe_id JOIN casinos ON casinos.id = casino_id
           WHERE moves LIKE '%hit%'""",
    )


async def test_a_typed_move_goes_to_the_duel(duel, ann):
    assert (await ann.slash("hit")).private
    await duel.until(lambda message: "`2♠` `5♠` `4♠` · 11" in message.text)


async def test_typed_stays_finish_a_duels_hand(duel, ann, bob):
    for member in (ann, bob):
        await member.slash("stay")
    await duel.until(lambda message: "Duel · hand 2" in message.text)


async def test_a_typed_stay_finishes_a_tournaments_hand(tournament_hand, ann):
    assert "Standings" in (await ann.slash("stay")).labels


async def test_hand_shows_the_duel(duel, ann):
    assert "`2♠` `5♠` · 7" in (await ann.slash("hand")).text


async def test_a_typed_move_goes_to_the_tournament(tournament_hand, ann):
    hand = await ann.slash("hit")
    assert hand.private
    assert "`2♠` `4♥` `6♦` · 12" in hand.text
    assert "Stack" in (await ann.click(hand, "Stay")).text


async def test_hand_shows_the_tournaments(tournament_hand, ann):
    assert (await ann.slash("hand")).labels == ["Hit", "Stay"]


@pytest.mark.parametrize(("label", "kind"), [("Solo hand", "server"), ("Duel", "contest"), ("Tournament", "contest")])
async def test_with_several_hands_a_typed_move_asks_which(duel, tournament_hand, ann, casino, label, kind):
    await ann.slash("bet", amount="10")
    question = await ann.slash("hit")
    assert question.labels == ["Solo hand: Hit", "Duel: Hit", "Tournament: Hit"]
    assert hits(casino) == []
    await ann.click(question, label)
    assert hits(casino) == [(kind,)]


@pytest.mark.parametrize(
    ("label", "words"), [("Solo hand", "Balance"), ("Duel", "Duel · hand 1"), ("Tournament", "Stack")]
)
async def test_with_several_hands_hand_asks_which(duel, tournament_hand, ann, label, words):
    await ann.slash("bet", amount="10")
    assert words in (await ann.click(await ann.slash("hand"), f"Show: {label}")).text


async def test_a_move_typed_between_a_duels_hands_does_not_reach_another(betting_duel, ann):
    await ann.slash("bet", amount="10")
    assert (await ann.slash("hit")).labels == ["Solo hand: Hit", "Show: Duel"]


async def test_the_contests_of_others_do_not_matter(duel, tournament_hand, guild):
    assert "no hand open" in (await guild.member("Cat").slash("hit")).text
