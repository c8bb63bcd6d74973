"""A question: a real position from one cell of the strategy chart, and what each legal move gives away.

All of this runs the solver, so none of it belongs in a transaction.

Which cells of the chart are worth asking, under a rule set. It runs the solver.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from random import Random
from typing import NamedTuple

from bot.casino.coach import hints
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


class Cell(NamedTuple):
    hand: str
    """As `situation` names it."""
    upcard: int


INSURANCE = Cell("insurance", 1)


@dataclass(frozen=True, slots=True)
class Question:
    cell: Cell
    view: View
    costs: dict[Move, int]
    """The best move first. In hundredths of a chip per 100 bet, so that sums are exact; any that costs 0 is right."""

    @property
    def best(self) -> Move:
        return next(iter(self.costs))


def pose(rules: Rules, cell: Cell, chance: Random) -> Question:
    """Cards that are an exception to the chart are passed over, so that who knows the chart is right.

    Under `charlie` a cell may be right only for a long hand, which is then the one asked.
    """
    hands, chart = hands_of(rules, cell.hand), basic_chart(rules)
    longest = hands_of(rules, f"{cell.hand} in {rules.charlie - 1}") if rules.charlie else []
    for values in chance.sample(hands, len(hands)) + chance.sample(longest, len(longest)):
        view = _dealt(rules, cell, values, chance)
        chips = hints.of_moves(view, 0)
        ranked = sorted(chips, key=chips.__getitem__, reverse=True)
        costs = {move: round(100 * (chips[ranked[0]] - chips[move])) for move in ranked}
        if " in " in cell.hand or costs[chart(view)] == 0:
            break
    return Question(cell, view, costs)


@lru_cache(maxsize=2048)
def hands_of(rules: Rules, row: str) -> list[tuple[int, ...]]:
    """The values of the fewest cards that put a player to this row's decision. There may be none."""
    if row == INSURANCE.hand:
        return [(10, 10), (10, 9), (10, 6), (7, 4)] if rules.insurance and rules.soft_aces else []
    for size in range(2, rules.charlie or 4):
        hands = filter(_can_be_dealt, combinations_with_replacement(range(10, 0, -1), size))
        if found := [values for values in hands if row_of(rules, values) == row]:
            return found
    return []


def situation(rules: Rules, hand: Hand, may_split: bool) -> str:
    """A row of the chart. Under `charlie` the number of cards matters too, so a longer hand is `hard 15 in 4`."""
    row = pair_row(hand.cards[0].value) if may_split else total_row(hand.total, hand.is_soft)
    return f"{row} in {len(hand.cards)}" if rules.charlie and len(hand.cards) > 2 else row


def row_of(rules: Rules, values: tuple[int, ...]) -> str | None:
    """None for a hand that leaves no decision."""
    hand = Hand(tuple(_SPADES[value] for value in values), rules.soft_aces)
    if end_if_forced(hand, 1, rules).is_done:
        return None
    return situation(rules, hand, may_split=hand.is_pair and rules.max_hands > 1)


def _can_be_dealt(values: tuple[int, ...]) -> bool:
    """From one deck, without a bust."""
    return sum(values) <= 21 and max(map(values.count, values)) <= 4


def _dealt(rules: Rules, cell: Cell, values: tuple[int, ...], chance: Random) -> View:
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
def tricky(rules: Rules) -> TrickyCells:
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
    return TrickyCells(sorted(fair[:close]), sorted(blunders))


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
