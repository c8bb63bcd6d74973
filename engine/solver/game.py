"""Solve the whole game, from a fresh shoe or what is left of one."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from engine import BlackjackError, Move, ParseError, Rules
from engine.figures import Figures
from engine.rules import read_rules
from engine.solver.chart import Chart, total_row
from engine.solver.dealer import OUTCOMES, dealer_for
from engine.solver.draws import SIZE, Flags, Floats, draws_within
from engine.solver.hands import HandTable, split_value
from engine.solver.values import (
    NAMES,
    UPCARDS,
    VALUES,
    Cards,
    Values,
    check_shoe,
    legal_moves,
    make_hand,
    read_cards,
    shoe_without,
    without,
)
from engine.text import quote


@dataclass(frozen=True)
class Opening:
    """An opening is a first two cards other than a blackjack, with each legal move's value on `HandTable`'s scale."""

    cards: Values
    row: int
    chance: float
    values: dict[Move, Floats]


class SolvedGame:
    """Holds the value of every move of every hand, for one rule set and shoe."""

    def __init__(self, rules: Rules, shoe: Values) -> None:
        """Solve the game. `shoe` counts the cards of each value, and may hold fractions of them."""
        self.hands = hands = HandTable(rules, shoe, (), UPCARDS)
        self.openings: list[Opening] = []
        self.first_two: Floats = np.zeros(len(hands.live))
        """This is the chance of being dealt each hand as the first two cards, a blackjack included."""
        self.blackjack_wins = self.blackjack_ties = self.lost_to_peek = 0.0
        for cards in combinations_with_replacement(VALUES, 2):
            (low, high), row = cards, hands.draws.row(cards)
            chance = hands.chance[0, low - 1] * hands.chance[hands.draws.row((low,)), high - 1] * len({low, high})
            self.first_two[row] = chance
            if make_hand(rules, cards).is_blackjack:
                self.blackjack_ties = float(chance * hands.dealer_blackjack[row].sum())
                self.blackjack_wins = float(chance) - self.blackjack_ties
                continue
            self.lost_to_peek += float(chance * (hands.dealt[row] - hands.live[row]).sum())
            values = {
                move: split_value(rules, without(shoe, cards), low, UPCARDS)
                if move is Move.SPLIT
                else hands.value(move, row)
                for move in legal_moves(rules, cards)
            }
            self.openings.append(Opening(cards, row, chance, values))
        self.undecided_return = self.blackjack_wins * float(rules.blackjack_pays) - self.lost_to_peek
        """This is what the rounds bring that end before the player has a choice."""

    def total_rows(self) -> NDArray[np.str_]:
        """Return the name of each hand's row in a chart, such as `hard 16`."""
        totals = zip(self.hands.total.tolist(), self.hands.is_soft.tolist(), strict=True)
        return np.array([total_row(total, is_soft) for total, is_soft in totals])

    def after_hits(self, first_hits: dict[int, Flags], later_hits: Flags) -> Floats:
        """Return the chance of coming to hold each hand of three cards or more, as [hand, upcard].

        `first_hits` says which openings hit, and `later_hits` which longer hands do.
        """
        hands = self.hands
        start, hits = np.zeros_like(hands.live), later_hits & ~hands.is_charlie[:, None]
        for opening in self.openings:
            start[opening.row], hits[opening.row] = opening.chance, first_hits[opening.row]
        return hands.draws.propagate(start, hits, hands.chance) * (hands.draws.counts[:, SIZE:] > 2)

    @property
    def best_return(self) -> float:
        """Return the mean net per chip first bet, with the best play."""
        played = sum(opening.chance * np.max(list(opening.values.values()), axis=0).sum() for opening in self.openings)
        return float(played) + self.undecided_return


@lru_cache(maxsize=4)
def solve(rules: Rules) -> SolvedGame:
    """Return the game solved from a fresh shoe."""
    return SolvedGame(rules, shoe_without(rules))


def expected_return(rules: Rules | str, seen: Cards = "") -> float:
    """Return the mean net per chip first bet, with the best play of the cards in hand and no insurance.

    The shoe is a fresh one less the cards `seen`, as in `expected_return("vegas", "5 5 6")`.
    """
    rules = read_rules(rules)
    return _best_return(rules, _read_gone(rules, seen))


@lru_cache(maxsize=1024)
def _best_return(rules: Rules, gone: Values) -> float:
    return (SolvedGame(rules, shoe_without(rules, gone)) if gone else solve(rules)).best_return


def _read_gone(rules: Rules, seen: Cards) -> Values:
    gone = tuple(sorted(read_cards(seen)))
    check_shoe(rules, (), gone, rules.max_hands)
    return gone


def dealer_outcomes(rules: Rules | str, seen: Cards = "") -> dict[str, dict[str, float]]:
    """Return the chance of each total, `blackjack` and `bust` by upcard, from a fresh shoe less `seen`."""
    rules = read_rules(rules)
    shoe = shoe_without(rules, _read_gone(rules, seen))
    chances = dealer_for(rules, UPCARDS).chances(shoe, draws_within(0))[:, 0].clip(0)
    possible = [outcome for outcome in (*range(1, len(OUTCOMES)), 0) if chances[outcome].any()]
    return {
        NAMES[upcard]: {OUTCOMES[outcome]: float(column[outcome] / column.sum()) for outcome in possible}
        for upcard, column in zip(UPCARDS, chances.T, strict=True)
        if shoe[upcard - 1]
    }


@dataclass(frozen=True, slots=True)
class Odds(Figures):
    """Holds the chances that a round nets a gain, nothing and a loss, and its mean net per chip first bet."""

    win: float
    push: float
    loss: float
    expected_return: float


def chart_odds(rules: Rules | str, chart: Chart) -> Odds:
    """Return the exact odds of playing a fresh shoe by a chart that never splits."""
    rules = read_rules(rules)
    if not isinstance(chart, Chart):
        raise ParseError(
            f"{quote(chart)} is not a chart. Make one with basic_chart, Chart.parse or engine.lab.strategy_chart."
        )
    chart.check(rules)
    game = solve(rules)
    hands = game.hands
    # By stake: the chance of ending on each row.
    ends = {1: np.zeros_like(hands.live), 2: np.zeros((len(hands.live) + 1, len(UPCARDS)))}
    first_hits, staked = {}, 0.0
    for opening in game.openings:
        hand = make_hand(rules, opening.cards)
        moves = np.array([chart.move(hand, upcard, tuple(opening.values)) for upcard in UPCARDS])
        if Move.SPLIT in moves:
            raise BlackjackError("Exact chances need a strategy that never splits. Add max_hands=1, or simulate it.")
        first_hits[opening.row] = moves == Move.HIT
        ends[1][opening.row] = opening.chance * (moves == Move.STAY)
        doubled = opening.chance * (moves == Move.DOUBLE)
        ends[2][hands.draws.after[opening.row]] += hands.chance[opening.row, :, None] * doubled
        at_risk = 1 + (moves == Move.DOUBLE) - (moves == Move.SURRENDER) / 2
        staked += opening.chance * at_risk @ hands.live[opening.row]

    later_hits = np.zeros(hands.live.shape, bool)
    for total, is_soft, cards in later_hands(rules):
        hand, legal = make_hand(rules, cards), legal_moves(rules, cards)
        hits = [chart.move(hand, upcard, legal) is Move.HIT for upcard in UPCARDS]
        later_hits[(hands.total == total) & (hands.is_soft == is_soft) & ~hands.is_charlie] = hits
    ends[1] += game.after_hits(first_hits, later_hits) * ~later_hits

    win, push, paid = game.blackjack_wins, game.blackjack_ties, 0.0
    for stake, chance in ends.items():
        wins, pushes = (float((chance[: len(odds)] * odds).sum()) for odds in (hands.win, hands.push))
        win, push, paid = win + wins, push + pushes, paid + stake * (2 * wins + pushes)
    return Odds(win, push, 1 - win - push, float(paid - staked) + game.undecided_return)


def later_hands(rules: Rules) -> list[tuple[int, bool, Values]]:
    """Return each total that three cards or more can have, whether it is soft, and three cards that make it."""
    hands = {}
    for cards in combinations_with_replacement(VALUES, 3):
        if sum(cards) <= 21:
            hand = make_hand(rules, cards)
            hands[hand.total, hand.is_soft] = cards
    return [(*key, cards) for key, cards in hands.items()]
