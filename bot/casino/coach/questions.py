"""This module makes the questions of the challenge and of practice, and finds the cells that are worth asking.

All of it runs the solver, so none of it belongs in a transaction.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from random import Random
from typing import NamedTuple

from bot.casino.coach import hints
from bot.model import CHALLENGE_LENGTH
from engine import Card, Hand, Move, Rules, Shoe, View, act, deal
from engine.cards import DECK
from engine.round import end_if_forced
from engine.solver import basic_chart
from engine.solver.chart import pair_row, total_row
from engine.solver.game import solve
from engine.solver.values import UPCARDS

_BET = 100
_SPADES = {card.value: card for card in DECK if card.suit == "S"}
_HOLE_CARD = _SPADES[7]  # It is never seen. A blackjack would end the round before the question.


_ROWS = [
    *(total_row(total, False) for total in range(8, 19)),
    *(total_row(total, True) for total in range(13, 21)),
    *map(pair_row, UPCARDS),
]
"""These rows of the chart are worth asking. The other totals play themselves."""
_CLOSE, _OBVIOUS = 0.05, 0.25
"""A cell is a close call, or obvious, if its best move leads the next by this much for each chip of the bet."""
_TOSS_UP = 0.002
_MOST_OF_A_ROW = 2


class Cell(NamedTuple):
    """A cell of the strategy chart is one kind of hand against one upcard. An ace is 1."""

    hand: str
    """This is the row, as `situation` names it."""
    upcard: int


INSURANCE = Cell("insurance", 1)


@dataclass(frozen=True, slots=True)
class Question:
    """A question is a real position from one cell, with what each legal move costs."""

    cell: Cell
    view: View
    costs: dict[Move, int]
    """This is what each move gives away against the first, in hundredths of a chip per 100 bet, so sums are exact.

    The chart's move always costs 0, and so does any that is at least as good.
    """

    @property
    def best(self) -> Move:
        return next(iter(self.costs))


def pose(rules: Rules, cell: Cell, chance: Random) -> Question:
    """Deal a question for the cell, passing over cards that are an exception to the chart.

    Under `charlie` a cell may be right only for a long hand, which is then the one asked.
    """
    hands = hands_of(rules, cell.hand)
    longest = hands_of(rules, f"{cell.hand} in {rules.charlie - 1}") if rules.charlie else []
    for values in chance.sample(hands, len(hands)) + chance.sample(longest, len(longest)):
        view = _dealt(rules, cell, values, chance)
        chips = hints.move_values_in_chips(view, 0)
        ranked = sorted(chips, key=chips.__getitem__, reverse=True)
        by_chart = hints.chart_move(view, 0, ranked)
        if " in " in cell.hand or round(100 * (chips[ranked[0]] - chips[by_chart])) == 0:
            break
    if not hints.is_beyond_chart(view, 0):
        ranked.sort(key=lambda move: move is not by_chart)
    return Question(cell, view, {move: round(100 * hints.shortfall(chips, move, by_chart, _BET)) for move in ranked})


@lru_cache(maxsize=2048)
def hands_of(rules: Rules, row: str) -> list[tuple[int, ...]]:
    """Return the shortest hands that belong to this row, as their cards' values. There may be none."""
    if row == INSURANCE.hand:
        return [(10, 10), (10, 9), (10, 6), (7, 4)] if rules.insurance and rules.soft_aces else []
    for size in range(2, rules.charlie or 4):
        hands = filter(_can_be_dealt, combinations_with_replacement(range(10, 0, -1), size))
        if found := [values for values in hands if row_of(rules, values) == row]:
            return found
    return []


def situation(rules: Rules, hand: Hand, may_split: bool) -> str:
    """Name a hand's row of the chart. Under `charlie` its length matters too, as in `hard 15 in 4`."""
    row = pair_row(hand.cards[0].value) if may_split else total_row(hand.total, hand.is_soft)
    return f"{row} in {len(hand.cards)}" if rules.charlie and len(hand.cards) > 2 else row


def row_of(rules: Rules, values: tuple[int, ...]) -> str | None:
    """Name the row for cards of these values, or return None if they leave no decision."""
    hand = Hand(tuple(_SPADES[value] for value in values), rules.soft_aces)
    if end_if_forced(hand, 1, rules).is_done:
        return None
    return situation(rules, hand, may_split=hand.is_pair and rules.max_hands > 1)


def _can_be_dealt(values: tuple[int, ...]) -> bool:
    """Return whether one deck holds these cards, and they do not bust."""
    return sum(values) <= 21 and max(map(values.count, values)) <= 4


def _dealt(rules: Rules, cell: Cell, values: tuple[int, ...], chance: Random) -> View:
    """Deal cards of these values, in random suits, against the cell's upcard."""
    deck = chance.sample(DECK, len(DECK))

    def take(value: int) -> Card:
        return deck.pop([card.value for card in deck].index(value))

    starts_as_blackjack = len(values) > 2 and values[:2] == (10, 1)
    first, second, *hits = map(take, reversed(values) if starts_as_blackjack else values)
    hole = [] if rules.hole_card == "none" else [_HOLE_CARD]
    played = deal(rules, Shoe.stacked([first, *hole, second, take(cell.upcard), *hits]), [_BET])
    if Move.DECLINE in played.legal_moves() and cell != INSURANCE:
        played = act(played, Move.DECLINE)
    for _card in hits:
        played = act(played, Move.HIT)
    return played.view()


class TrickyCells(NamedTuple):
    """These are the cells that players get wrong most easily."""

    close_calls: list[Cell]
    blunders: list[Cell]
    """In these cells the beginner's rule, hit to 16 and stay from 17, is clearly wrong."""


@lru_cache(maxsize=64)
def codes(rules: Rules) -> dict[Cell, str]:
    """Return the cells to master, in the chart's order, each with the chart's code for it."""
    rows = basic_chart(rules).rows
    return {
        Cell(row, upcard): code for row in _ROWS if row in rows for upcard, code in zip(UPCARDS, rows[row], strict=True)
    }


@lru_cache(maxsize=64)
def tricky(rules: Rules) -> TrickyCells:
    """Find the tricky cells under these rules, judging each by its likeliest two cards."""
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
    close = max(2 * CHALLENGE_LENGTH, sum(leads[cell][0] < _CLOSE for cell in fair))
    blunders = [cell for cell in fair[close:] if leads[cell][1] and leads[cell][0] < _OBVIOUS]
    return TrickyCells(sorted(fair[:close]), sorted(blunders))


@lru_cache(maxsize=256)
def challenge_questions(rules: Rules, seed: str) -> tuple[Question, ...]:
    """Return a day's questions. Up to half are blunders and the rest close calls, from varied rows."""
    chance = Random(seed)
    close_calls, blunders = (chance.sample(cells, len(cells)) for cells in tricky(rules))
    rows: Counter[str] = Counter()
    varied, spare = list[Cell](), list[Cell]()
    for cell in blunders[: CHALLENGE_LENGTH // 2] + close_calls:
        rows[cell.hand] += 1
        (varied if rows[cell.hand] <= _MOST_OF_A_ROW else spare).append(cell)
    return tuple(
        pose(rules, cell, chance) for cell in chance.sample((varied + spare)[:CHALLENGE_LENGTH], CHALLENGE_LENGTH)
    )
