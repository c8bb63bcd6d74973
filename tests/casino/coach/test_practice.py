"""These tests cover what practice asks next, and what it counts as mastered."""

from dataclasses import replace

from bot.casino.achievements import Achievement
from bot.casino.coach import practice, questions
from bot.casino.coach.practice import PracticeProgress
from bot.casino.coach.questions import Cell
from engine import Rules
from tests.harness import ANN, sql

VEGAS = Rules.parse("vegas")


def test_a_miss_comes_back_sooner_and_a_mistake_in_play_undoes_mastery():
    progress, asked = PracticeProgress(VEGAS, "seed"), []
    for turn in range(20):
        question = progress.next_question()
        asked.append(question.cell)
        progress = progress.after(question, question.best if turn else list(question.costs)[-1])
    assert (asked.index(asked[0], 1), asked.index(asked[1], 2)) == (3, 16)
    misplayed = replace(progress, mistakes_in_play={Cell("hard 4", 2): 1, asked[1]: 1})  # Two twos are a pair here.
    assert (misplayed.next_question().cell, misplayed.mastered()) == (asked[1], progress.mastered() - 1)


async def test_fifty_mastered_cells_earn_mastery(floor):
    progress = await floor.do(ANN, practice.load)
    for count, cell in enumerate(list(questions.codes(progress.rules))[:50], 1):
        for _ in range(2):
            turn, question = progress.turn, progress.question(cell, progress.turn)
            progress = progress.after(question, question.best)
            assert await floor.do(ANN, practice.keep, turn, progress.drills[cell], progress.mastered())
        earned = sql(floor.casino.path, "SELECT achievements FROM members")
        assert earned == [(Achievement.MASTERY,)] * (count == 50)
