"""Questions, their spacing and their storage, with no front end."""

from dataclasses import replace
from random import Random

import pytest

from bot.casino.achievements import Achievement
from bot.casino.coach import challenge, practice
from bot.casino.coach import questions as syllabus
from bot.casino.coach.practice import PracticeProgress
from bot.casino.coach.questions import INSURANCE, Cell, pose
from bot.model import ChallengeAnswer
from bot.store import casinos
from engine import Move, Rules
from tests.harness import ANN, BOB, CAT, DAY, sql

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
        questions = syllabus.challenge_questions(Rules.parse(text), str(seed))
        assert len({question.cell for question in questions}) == 10
        for question in questions:
            view, costs = question.view, list(question.costs.values())
            assert set(question.costs) == set(view.legal_moves[0]) >= {Move.HIT, Move.STAY}
            assert (costs, costs[0]) == (sorted(costs), 0)
            assert view.seats[0].hands[0].total < 20
            assert view.upcard.value == question.cell.upcard


def test_a_miss_comes_back_sooner_and_a_slip_in_play_undoes_mastery():
    progress, asked = PracticeProgress(VEGAS, "seed"), []
    for turn in range(20):
        question = progress.next_question()
        asked.append(question.cell)
        progress = progress.after(question, question.best if turn else list(question.costs)[-1])
    assert (asked.index(asked[0], 1), asked.index(asked[1], 2)) == (3, 16)
    slipped = replace(progress, mistakes_in_play={Cell("hard 4", 2): 1, asked[1]: 1})  # Two twos are a pair here.
    assert (slipped.next_question().cell, slipped.mastered()) == (asked[1], progress.mastered() - 1)


async def test_fifty_mastered_cells_earn_mastery(floor):
    progress = await floor.do(ANN, practice.load)
    for count, cell in enumerate(list(syllabus.codes(progress.rules))[:50], 1):
        for _ in range(2):
            turn, question = progress.turn, progress.question(cell, progress.turn)
            progress = progress.after(question, question.best)
            assert await floor.do(ANN, practice.keep, turn, progress.drills[cell], progress.mastered())
        earned = sql(floor.casino.path, "SELECT achievements FROM members")
        assert earned == [(Achievement.MASTERY,)] * (count == 50)


async def finish(floor, user, cost):
    mark = (await floor.do(user, challenge.begin)).challenge.fingerprint
    for index in range(10):
        sitting = await floor.do(user, challenge.answer, mark, index, ChallengeAnswer(Move.HIT, cost))
    return sitting.attempt


async def test_ties_share_a_place_and_the_barred_have_none(floor):
    mine = [await finish(floor, user, cost) for user, cost in ((ANN, 0), (BOB, 0), (CAT, 7))][-1]
    board = await floor.do(CAT, challenge.board, mine)
    assert ([rank for rank, _ in board.rows], board.my_rank) == ([1, 1, 3], 3)
    assert sql(floor.casino.path, "SELECT achievements FROM members") == [(Achievement.PERFECT_CHALLENGE,)] * 2
    await floor.run(lambda ctx: setattr(ctx.members.get(ANN), "is_barred", True))
    board = await floor.do(CAT, challenge.board, mine)
    assert ([(rank, row.user_id) for rank, row in board.rows], board.my_rank) == ([(1, BOB), (2, CAT)], 2)


async def test_streaks_time_zones_expiry_and_a_servers_deletion(floor, clock):
    streaks = []
    for days in (0, 1, 2):
        await floor.run_for(days)
        streaks.append((await finish(floor, ANN, 1)).streak)
    assert streaks == [1, 2, 1]
    clock.now += DAY // 2
    today = (await floor.do(ANN, challenge.begin)).challenge
    await floor.set(time_zone="America/New_York", rules="vegas")
    assert (await floor.do(ANN, challenge.begin)).challenge == today
    await floor.tidy()
    counts = "SELECT (SELECT count(*) FROM challenges), (SELECT count(*) FROM attempts)"
    assert sql(floor.casino.path, counts) == [(3, 2)]
    while await floor.run(casinos.delete_some):
        pass
    assert sql(floor.casino.path, counts) == [(0, 0)]
