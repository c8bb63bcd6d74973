import pytest

from bot.casino.achievements import Achievement
from bot.casino.coach import grades
from bot.casino.play import hands
from engine import Move
from tests.harness import ANN, GUILD


async def earned(floor):
    return (await floor.do(ANN, grades.stats, ANN)).achievements


@pytest.mark.parametrize(
    ("cards", "moves", "expected"),
    [
        ("AS 9H JC 9C", "", Achievement.BLACK_JACK),
        ("AS 9H JH 9C", "", None),
        ("2S 9H 3S 9C 4S 5S 6S", "hit hit hit stay", Achievement.FIVE_CARDS),
        ("2S TH 3S TC 4S 5S 2D", "hit hit hit stay", None),
        ("7S 9H 7D 9C 7H", "hit", Achievement.THREE_SEVENS),
        ("AS 9H AD 9C KS KD", "split", Achievement.TWIN_ACES),
        ("9S TH 9D 7C 9H 9C TS TD TC TH", "split split split stay stay stay stay", Achievement.FOUR_HANDS),
    ],
)
async def test_a_rare_hand_counts_only_if_it_wins(floor, stack, cards, moves, expected):
    stack(cards)
    await floor.set(rules="vegas")
    hand = await floor.do(ANN, hands.bet, "10")
    for move in moves.split():
        hand = await floor.do(ANN, hands.play, Move(move))
    if not hand.round_view.view.is_over:
        await floor.do(ANN, hands.play, Move.STAY)
    assert await earned(floor) == (expected or Achievement(0))


async def test_a_mistake_ends_a_run_of_best_moves(floor, stack):
    stack("TS 9H TD 9C 5S")
    await floor.set(rules="decks=1,reshuffle_at=always")
    seen = []
    for moves in ([Move.STAY] * 9, [Move.HIT, *[Move.STAY] * 9], [Move.STAY]):
        for move in moves:
            await floor.do(ANN, hands.bet, "1")
            await floor.do(ANN, hands.play, move)
        await grades.grade_pending(floor.casino, GUILD, ANN, 100)
        seen.append(await earned(floor))
    assert seen == [Achievement.HOT_STREAK] * 2 + [Achievement.HOT_STREAK | Achievement.TEN_BEST]
