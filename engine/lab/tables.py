"""A rule set and a chart, turned into the tables that the kernel reads."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import Move, Rules, Shoe
from engine.solver import Chart
from engine.solver.game import later_hands
from engine.solver.values import VALUES, hand_of, legal_moves

BET = 10
"""Every game is played for this many chips, the fewest at which no payout is rounded."""
MOST = 8 * BET + BET // 2
"""The most that a round can stake: four hands, all doubled, and insurance."""
HI_LO = np.array([0, -1, 1, 1, 1, 1, 1, 0, 0, 0, -1], np.int8)
"""By a card's value, what it adds to the running count."""

MOVES = (Move.STAY, Move.HIT, Move.DOUBLE, Move.SPLIT, Move.SURRENDER)
STAY, HIT, DOUBLE, SPLIT, SURRENDER = range(len(MOVES))
WIDTH = 16
"""The length of an axis of card values. A power of two makes indexing a shift."""
HAS_ACE = 32
"""A hand's state is its pips, plus this if it holds an ace that may count 11."""
STATES = 2 * HAS_ACE

Bytes = NDArray[np.uint8]


class Tables(NamedTuple):
    shoe: Bytes
    """The values of the cards, unshuffled."""
    after: Bytes
    """[state, card]: the next state."""
    total: Bytes
    """[state]: the total, or 0 for a bust."""
    opening: Bytes
    """[the seat's hands - 1, upcard, first card, second card]: the move."""
    hits: Bytes
    """[upcard, state]: whether a hand of three cards or more hits. Upcard 0 is the dealer's own hand."""
    cut: int
    """A round that brings the cards dealt to this many is the shoe's last."""
    blackjack_wins: int
    has_hole_card: bool
    peeks: bool
    blackjack_beats_21: bool


def tables_for(rules: Rules, chart: Chart) -> Tables:
    states = np.arange(STATES)
    pips, is_soft = states % HAS_ACE, (states >= HAS_ACE) & (states % HAS_ACE <= 11)
    total = pips + 10 * is_soft
    after = np.minimum(pips[:, None] + np.arange(WIDTH), 22) + (states - pips)[:, None]
    after[:, 1] |= HAS_ACE * rules.soft_aces

    opening = np.zeros((rules.max_hands, WIDTH, WIDTH, WIDTH), np.uint8)
    for hands, first, second in product(range(1, rules.max_hands + 1), VALUES, VALUES):
        hand, legal = hand_of(rules, (first, second), hands), legal_moves(rules, (first, second), hands)
        opening[hands - 1, VALUES, first, second] = [MOVES.index(chart.move(hand, up, legal)) for up in VALUES]

    hits = np.zeros((WIDTH, STATES), np.uint8)
    hits[0] = total < rules.dealer_stays + (rules.hit_soft & is_soft)
    for (its_total, its_softness, cards), upcard in product(later_hands(rules), VALUES):
        move = chart.move(hand_of(rules, cards), upcard, legal_moves(rules, cards))
        hits[upcard, (total == its_total) & (is_soft == its_softness)] = move is Move.HIT

    shoe = [card.value for card in Shoe.ordered(rules.decks).cards]
    return Tables(
        shoe=np.array(shoe, np.uint8),
        after=after.astype(np.uint8).ravel(),
        total=np.where(total > 21, 0, total).astype(np.uint8),
        opening=opening.ravel(),
        hits=hits.ravel(),
        cut=1 if rules.reshuffle_at is None else len(shoe) - rules.reshuffle_at,
        blackjack_wins=int(BET * rules.blackjack_pays),
        has_hole_card=rules.hole_card != "none",
        peeks=rules.hole_card == "peek",
        blackjack_beats_21=rules.hole_card != "hidden",
    )
