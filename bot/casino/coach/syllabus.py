"""Which cells of the chart are worth asking, under a rule set. It runs the solver."""

from collections import Counter
from functools import lru_cache
from random import Random
from typing import NamedTuple

from bot.casino.coach.questions import Cell, Question, pose, row_of
from engine import Move, Rules
from engine.solver import basic_chart
from engine.solver.chart import pair_row, total_row
from engine.solver.game import solve
from engine.solver.values import UPCARDS

LENGTH = 10
"""Of a challenge."""

_ROWS = [
    *(total_row(total, False) for total in range(8, 19)),
    *(total_row(total, True) for total in range(13, 21)),
    *map(pair_row, UPCARDS),
]
"""The other totals play themselves."""
_CLOSE, _OBVIOUS = 0.05, 0.25
"""The best move's lead over the next, per chip bet."""
_TOSS_UP = 0.002
_MOST_OF_A_ROW = 2


class Tricky(NamedTuple):
    close_calls: list[Cell]
    blunders: list[Cell]
    """Where the beginner's rule, hit to 16 and stay from 17, is clearly wrong."""


@lru_cache(maxsize=64)
def codes(rules: Rules) -> dict[Cell, str]:
    """The cells to master, in the chart's order, and what it says in each."""
    rows = basic_chart(rules).rows
    return {
        Cell(row, upcard): code for row in _ROWS if row in rows for upcard, code in zip(UPCARDS, rows[row], strict=True)
    }


@lru_cache(maxsize=64)
def tricky(rules: Rules) -> Tricky:
    """Each cell is judged by its likeliest two cards."""
    game = solve(rules)
    leads: dict[Cell, tuple[float, bool]] = {}
    for opening in sorted(game.openings, key=lambda opening: opening.chance):
        row, total = row_of(rules, opening.cards), game.hands.total[opening.row]
        if row not in _ROWS or total >= 20:
            continue
        for column, upcard in enumerate(UPCARDS):
            ranked = sorted(((values[column], move) for move, values in opening.values.items()), reverse=True)
            (most, best), (next_most, _move) = ranked[:2]
            lead = float((most - next_most) / game.hands.live[opening.row][column])
            leads[Cell(row, upcard)] = lead, best is not (Move.HIT if total < 17 else Move.STAY)
    fair = sorted((cell for cell in leads if leads[cell][0] > _TOSS_UP), key=leads.__getitem__)
    # Rules with few choices have few close calls, so the closest count as such.
    close = max(2 * LENGTH, sum(leads[cell][0] < _CLOSE for cell in fair))
    blunders = [cell for cell in fair[close:] if leads[cell][1] and leads[cell][0] < _OBVIOUS]
    return Tricky(sorted(fair[:close]), sorted(blunders))


@lru_cache(maxsize=256)
def challenge_questions(rules: Rules, seed: str) -> tuple[Question, ...]:
    """Up to half are blunders and the rest close calls, from as many rows as it takes to vary them."""
    chance = Random(seed)
    close_calls, blunders = (chance.sample(cells, len(cells)) for cells in tricky(rules))
    rows: Counter[str] = Counter()
    varied, spare = list[Cell](), list[Cell]()
    for cell in blunders[: LENGTH // 2] + close_calls:
        rows[cell.hand] += 1
        (varied if rows[cell.hand] <= _MOST_OF_A_ROW else spare).append(cell)
    return tuple(pose(rules, cell, chance) for cell in chance.sample((varied + spare)[:LENGTH], LENGTH))
