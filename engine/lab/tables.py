"""A rule set and a chart, turned into the tables that the kernel reads.

A hand is a state, and a card leads to the next. The state is its pips, whether it holds an ace that may count 11, and
its course: what it does with the next card.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import Move, Rules, Shoe
from engine.solver import Chart
from engine.solver.draws import totals
from engine.solver.game import later_hands
from engine.solver.values import VALUES, hand_of, legal_moves

BET = 10
"""Every game is played for this many chips, the fewest at which no payout is rounded."""
MOST = 8 * BET + BET // 2
"""The most that a round can stake: four hands, all doubled, and insurance."""
HI_LO = np.array([0, -1, 1, 1, 1, 1, 1, 0, 0, 0, -1], np.int8)
"""By a card's value, what it adds to the running count."""

WIDTH = 16
"""The length of an axis of card values. A power of two makes indexing a shift."""
_HAS_ACE, _COURSE, _BUST = 32, 64, 22
STAYED, DOUBLED, DOUBLING, DEALER = range(0, 4 * _COURSE, _COURSE)
"""Courses. The first two take no more cards. After the dealer's come those that hit by the chart, one an upcard."""
BLACKJACK, SURRENDER, SPLIT = range(DEALER + 11 * _COURSE, DEALER + 11 * _COURSE + 3)
"""Openings that are not states."""

Bytes = NDArray[np.uint8]


class Tables(NamedTuple):
    shoe: Bytes
    """The values of the cards, unshuffled."""
    opening: NDArray[np.uint16]
    """[the seat's hands - 1, upcard, first card, second card]: the state, once the player has chosen."""
    after: NDArray[np.uint16]
    """[state, card]: the next state. A hand that takes no more cards keeps its own."""
    total: Bytes
    """[state]: the total, or 0 for a bust."""
    cut: int
    """A round that brings the cards dealt to this many is the shoe's last."""
    blackjack_wins: int
    has_hole_card: bool
    peeks: bool
    blackjack_beats_21: bool


def tables_for(rules: Rules, chart: Chart) -> Tables:
    hands = np.arange(_COURSE)
    pips = hands % _HAS_ACE
    total, is_soft = totals(pips, hands >= _HAS_ACE)
    plus = np.minimum(pips[:, None] + np.arange(WIDTH), _BUST) + (hands - pips)[:, None]
    plus[:, 1] |= _HAS_ACE * rules.soft_aces

    hits = np.zeros((1 + len(VALUES), _COURSE), bool)  # The dealer, then the player by upcard.
    hits[0] = total < rules.dealer_stays + (rules.hit_soft & is_soft)
    for its_total, its_softness, cards in later_hands(rules):
        hand, legal = hand_of(rules, cards), legal_moves(rules, cards)
        for upcard in VALUES:
            hits[upcard, (total == its_total) & (is_soft == its_softness)] = chart.move(hand, upcard, legal) is Move.HIT
    kept = np.broadcast_to(hands[:, None], plus.shape)
    drawing = [plus + np.where(hit[plus], DEALER + row * _COURSE, STAYED) for row, hit in enumerate(hits)]
    after = np.array([STAYED + kept, DOUBLED + kept, DOUBLED + plus, *drawing], np.uint16)

    opening = np.zeros((rules.max_hands, WIDTH, WIDTH, WIDTH), np.uint16)
    for others, first, second in product(range(rules.max_hands), VALUES, VALUES):
        hand, legal = hand_of(rules, (first, second), others + 1), legal_moves(rules, (first, second), others + 1)
        state = plus[plus[0, first], second]
        for upcard in VALUES:
            opening[others, upcard, first, second] = (
                BLACKJACK if hand.is_blackjack else _chosen(chart.move(hand, upcard, legal), state, upcard)
            )

    shoe = [card.value for card in Shoe.ordered(rules.decks).cards]
    return Tables(
        shoe=np.array(shoe, np.uint8),
        opening=opening.ravel(),
        after=after.ravel(),
        total=np.tile(np.where(total > 21, 0, total), len(after)).astype(np.uint8),
        cut=1 if rules.reshuffle_at is None else len(shoe) - rules.reshuffle_at,
        blackjack_wins=int(BET * rules.blackjack_pays),
        has_hole_card=rules.hole_card != "none",
        peeks=rules.hole_card == "peek",
        blackjack_beats_21=rules.hole_card != "hidden",
    )


def _chosen(move: Move, hand: int, upcard: int) -> int:
    return {
        Move.STAY: STAYED + hand,
        Move.DOUBLE: DOUBLING + hand,
        Move.HIT: DEALER + upcard * _COURSE + hand,
        Move.SPLIT: SPLIT,
        Move.SURRENDER: SURRENDER,
    }[move]
