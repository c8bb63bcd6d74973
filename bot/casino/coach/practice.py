"""This module drills the strategy chart by spaced repetition: it picks each question, and tracks what is mastered.

Time is counted in answers, so a week away leaves no backlog. `PracticeProgress` runs the solver, so it is used between
the transactions of `load` and `keep`.
"""

import zlib
from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random

from bot.casino import achievements
from bot.casino.achievements import MASTERED_CELLS, Achievement
from bot.casino.coach import questions
from bot.casino.coach.questions import Cell, Question, hands_of, pose
from bot.casino.context import Context, Request, only_reads
from bot.store import challenges, stats
from bot.store.challenges import Drill
from engine import Move, Rules

MASTERED = 2
"""This many right answers in a row master a cell."""
_GAPS = (3, 15, 80, 300, 1000)
"""A cell is due again after this many answers, by how often in a row it was right."""


@dataclass(frozen=True, slots=True)
class PracticeProgress:
    """This is what a member has practised, and what they have misplayed for chips."""

    rules: Rules
    seed: str
    """With the turn it decides the cards, so a question that is left comes back the same."""
    drills: dict[Cell, Drill] = field(default_factory=dict)
    mistakes_in_play: dict[Cell, int] = field(default_factory=dict)
    """This counts how often each cell was misplayed for chips, the costliest first."""

    @property
    def turn(self) -> int:
        """Return the number of the next answer, from 1."""
        return max((drill.turn for drill in self.drills.values()), default=0) + 1

    @property
    def rules_checksum(self) -> int:
        """Return a number by which a button can tell that the rules have changed since it was drawn."""
        return zlib.crc32(self.rules.full_text.encode())

    def in_a_row(self, cell: Cell) -> int | None:
        """Return the cell's run of right answers, which a newer mistake in play ends.

        It is None if the cell is untried, or the rules have changed its answer.
        """
        if self.has_new_mistake(cell):
            return 0
        drill = self.drills.get(cell)
        return drill.in_a_row if drill and drill.code == self._code(cell) else None

    def has_new_mistake(self, cell: Cell) -> bool:
        """Return whether the member has misplayed the cell for chips since they last practised it."""
        return self.mistakes_in_play.get(cell, 0) > (self.drills[cell].mistakes_in_play if cell in self.drills else 0)

    def question(self, cell: Cell, turn: int) -> Question:
        """Return the question that this cell has on this turn."""
        return pose(self.rules, cell, Random(f"{self.seed}:{turn}"))

    def next_question(self) -> Question:
        return self.question(self._next_cell(), self.turn)

    def after(self, question: Question, move: Move) -> "PracticeProgress":
        """Return the progress after the question is answered with this move."""
        cell = question.cell
        in_a_row = 0 if question.costs[move] else (self.in_a_row(cell) or 0) + 1
        drill = Drill(*cell, self._code(cell), in_a_row, self.turn, self.mistakes_in_play.get(cell, 0))
        return replace(self, drills=self.drills | {cell: drill})

    def mastered(self) -> int:
        """Return how many of the chart's cells are mastered."""
        return sum((self.in_a_row(cell) or 0) >= MASTERED for cell in questions.codes(self.rules))

    def _code(self, cell: Cell) -> str:
        return questions.codes(self.rules).get(cell, "")

    def _due_at(self, cell: Cell) -> int:
        drill = self.drills[cell]
        return drill.turn + _GAPS[min(drill.in_a_row, len(_GAPS) - 1)]

    def _next_cell(self) -> Cell:
        """Pick mistakes first, then reviews that are due, then new cells (tricky ones first), then early reviews."""
        turn, chance = self.turn, Random(self.seed)
        tried = sorted((cell for cell in self.drills if self.in_a_row(cell) is not None), key=self._due_at)
        due = [cell for cell in tried if self._due_at(cell) <= turn]
        close_calls, blunders = questions.tricky(self.rules)
        tricky, everything = close_calls + blunders, list(questions.codes(self.rules))
        shuffled = chance.sample(tricky, len(tricky)) + chance.sample(everything, len(everything))
        queue = [
            *(cell for cell in due if self.in_a_row(cell) == 0),
            *filter(self.has_new_mistake, self.mistakes_in_play),
            *due,
            *(cell for cell in shuffled if self.in_a_row(cell) is None),
            *(cell for cell in tried if self.drills[cell].turn < turn - 1),
        ]
        return next(cell for cell in queue if hands_of(self.rules, cell.hand))  # Other rules may have had the cell.


@only_reads
def load(ctx: Context, who: Request) -> PracticeProgress:
    """Return the member's progress under the server's rules."""
    mistakes_in_play: Counter[Cell] = Counter()
    for mistake in stats.mistakes(ctx, who.user_id):
        mistakes_in_play[Cell(mistake.hand, mistake.upcard)] += mistake.times
    drilled = {Cell(drill.hand, drill.upcard): drill for drill in challenges.drills(ctx, who.user_id)}
    return PracticeProgress(ctx.settings.rules, f"{ctx.casino_id}:{who.user_id}", drilled, mistakes_in_play)


def keep(ctx: Context, who: Request, turn: int, drill: Drill, mastered: int) -> bool:
    """Save an answer, and return whether it counted: each turn takes only one."""
    if not turn == drill.turn == challenges.last_drill_turn(ctx, who.user_id) + 1:
        return False
    challenges.save_drill(ctx, who.user_id, drill)
    if mastered >= MASTERED_CELLS:
        achievements.award(ctx, who.user_id, Achievement.MASTERY)
    return True
