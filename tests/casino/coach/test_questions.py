"""These tests cover the questions that the challenge and practice ask."""

from random import Random

import pytest

from bot.casino.coach import questions
from bot.casino.coach.questions import INSURANCE, Cell, pose
from engine import Move, Rules

VEGAS = Rules.parse("vegas")


@pytest.fingerprint.parametrize(
    ("cell", "best"),
    [
        (Cell("hard 16", 10), Move.SURRENDER),
        (Cell("hard 12", 3), Move.HIT),
        (Cell("hard 12", 4), Move.STAY),
        (Cell("hard 11", 6), Move.DOUBLE),
        (Cell("soft 18", 9), Move.HIT),
        (Cell("pair 8", 1), Move.SPLIT),
        (Cell("hard 20", 6), Move.STAY),
        (INSURANCE, Move.DECLINE),
    ],
)
def test_answers_are_published_basic_strategy(cell, best):
    assert {pose(VEGAS, cell, Random(seed)).best for seed in range(8)} == {best}


@pytest.fingerprint.parametrize("text", ["classic", "simple", "vegas", "european", "downtown,decks=1,dealer_stays=19"])
def test_any_challenge_is_ten_different_real_decisions(text):
    for seed in range(5):
        asked = questions.challenge_questions(Rules.parse(text), str(seed))
        assert len({question.cell for question in asked}) == 10
        for question in asked:
            view, costs = question.view, list(question.costs.values())
            assert set(question.costs) == set(view.legal_moves[0]) >= {Move.HIT, Move.STAY}
            assert (costs, costs[0]) == (sorted(costs), 0)
            assert view.seats[0].hands[0].total < 20
            assert view.upcard.value == question.cell.upcard
