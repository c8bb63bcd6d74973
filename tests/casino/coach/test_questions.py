"""These tests cover the questions that the challenge and practice ask."""

from random import Random

import pytest

from bot.casino.coach import questions
from bot.casino.coach.questions import INSURANCE, Cell, pose
from engine import Move, Rules
from engine.solver import basic_chart

VEGAS = Rules.parse("vegas")


@pytest.mark.parametrize(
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


@pytest.mark.parametrize("text", ["classic", "simple", "vegas", "european", "downtown,decks=1,dealer_stays=19"])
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


@pytest.mark.parametrize("text", ["vegas,decks=1", "european,charlie=5"])
def test_the_charts_move_is_right_in_every_question(text):
    rules = Rules.parse(text)
    for row in ("hard 12", "hard 16", "soft 18", "pair 7", "hard 15 in 4", "soft 19 in 4"):
        for upcard in range(1, 11) if questions.hands_of(rules, row) else ():
            question = pose(rules, Cell(row, upcard), Random(upcard))
            assert question.costs[basic_chart(rules)(question.view)] == 0, question.cell
