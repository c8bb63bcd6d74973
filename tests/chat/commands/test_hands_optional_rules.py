"""These tests cover the rules `charlie` and `hit_split_aces`, as members meet them."""

from random import Random

from bot.casino.coach import questions
from bot.casino.coach.questions import Cell, hands_of, pose
from engine import Rules
from engine.solver import basic_chart
from tests.harness import eventually, sql


async def play(member, *labels):
    hand = await member.slash("bet", amount="100")
    for label in labels:
        await member.click(hand, label)
    return hand


async def test_a_soft_21_draws_to_a_charlie_that_beats_a_drawn_blackjack(ann, configure, stack):
    await configure(rules="european,charlie=5")
    stack("AS 2D AC 3H 5S KD KC")
    hand = await play(ann, "Hit", "Hit")
    assert "soft 21" in hand.text
    hint = (await ann.click(hand, "Hint")).text
    assert "Best move: Hit" in hint
    assert "**Hit** +100.00 chips" in hint
    await ann.click(hand, "Hit")
    assert "5-card charlie! You win 100" in hand.text
    assert "(charlie 21), stake 100, win" in hand.files[0].description
    stats = (await ann.slash("stats")).text
    assert "**100.0%** of decisions" in stats
    assert "Full Hand" in stats


async def test_split_aces_play_on_and_a_charlie_shows_at_once(ann, configure, stack):
    await configure(rules="vegas,charlie=5,hit_split_aces=yes")
    stack("AS TH AD TC 2S 2D 3S 4S 5D 4H")
    hand = await play(ann, "Split")
    assert hand.labels == ["Hit", "Stay", "Hint"]
    for _ in range(3):
        await ann.click(hand, "Hit")
    assert "charlie 12 · win" in hand.text
    await ann.click(await ann.click(hand, "Hit"), "Stay")
    assert "You win 100" in hand.text  # The second hand ties at 20.


async def test_a_mistake_one_card_short_is_told_and_practised_with_as_many_cards(ann, configure, stack, casino):
    await configure(rules="vegas,charlie=5")
    stack("2S TH 3D 7C AS AH " * 2)
    for _ in range(2):  # /stats tells of a mistake once it is a habit.
        await play(ann, "Hit", "Hit", "Stay")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM stats WHERE graded = 2"))
    details = await ann.click(await ann.slash("stats"), "Details")
    assert "**stay** on a soft 17 of 4 cards against the dealer's 7" in details.text
    page = await ann.slash("practice")
    held, shown, _ = page.text.partition("(soft 17) against `7")
    assert shown
    assert sum(map(held.count, "♠♥♦♣")) == 4
    assert "Right: hit" in (await ann.click(page, "Hit")).text
    assert "Totals only" in (await ann.click(page, "My chart")).text


async def test_following_the_chart_one_card_short_is_no_mistake(ann, configure, stack, casino):
    await configure(rules="vegas,charlie=5")
    stack("2S TH 3D 7C AS 3H")  # A hit would make a charlie, but the chart stays on a soft 19.
    await play(ann, "Hit", "Hit", "Stay")
    await eventually(lambda: sql(casino.path, "SELECT 1 FROM stats WHERE graded"))
    assert "3 of 3" in (await ann.slash("stats")).text


async def test_the_rules_and_the_chart_tell_of_both(ann, configure):
    assert "charlie" not in (await ann.slash("rules")).text + (await ann.slash("strategy")).text
    await configure(rules="vegas,charlie=6,hit_split_aces=yes")
    rules = (await ann.click(await ann.slash("rules"), "All rules")).text
    for words in ("A charlie, 6 cards", "A soft 21 may draw", "Split aces may hit, but not double or split again"):
        assert words in rules
    assert "how many cards you hold" in (await ann.slash("strategy")).text


def test_who_knows_the_chart_is_right_where_it_was_made_for_long_hands():
    rules = Rules.parse("european,charlie=5")
    for cell in (cell for cell in questions.codes(rules) if cell.hand in ("hard 13", "soft 18", "soft 19")):
        question = pose(rules, cell, Random(1))
        assert question.costs[basic_chart(rules)(question.view)] == 0, cell
    assert len(questions.challenge_questions(rules, "seed")) == 10


def test_a_long_hand_is_asked_only_under_rules_that_care():
    assert hands_of(Rules.parse("vegas"), "hard 13 in 4") == []
    rules = Rules.parse("vegas,charlie=5")
    for seed in range(30):  # One of its hands is a ten and three aces.
        (hand,) = pose(rules, Cell("hard 13 in 4", 6), Random(seed)).view.seats[0].hands
        assert (hand.total, len(hand.cards), hand.is_done) == (13, 4, False)
