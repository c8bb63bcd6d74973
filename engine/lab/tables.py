"""Turn a rule set and a player into the tables that the kernel reads.

A hand is a state, and a card leads to the next. A state is the sum of three numbers: the hand's pips (its total with
aces as 1), whether it holds an ace that may count 11, and its course, which is what it does with the next card. The
tables that hold choices have a page for each level of the count at which the player chooses differently.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import Move, Rules, Shoe
from engine.lab.counts import LEVELS, MAX_LEVEL, CardCounter, Count
from engine.lab.shuffle import PLACES
from engine.solver.draws import totals
from engine.solver.game import later_hands
from engine.solver.values import VALUES, legal_moves, make_hand, shoe_without

BET = 10
"""Every game is played for this many chips, the fewest at which no payout is rounded."""
MAX_NET = 8 * BET + BET // 2
"""This is the most that a round can win or lose: four hands, all doubled, and insurance."""
MAX_SPARE = 7
"""Doubles and splits can take at most this many further bets."""
NETS = np.arange(-MAX_NET, MAX_NET + 1)
MAX_CHIPS = 10**9

WIDTH = 16
"""This is the length of an axis of card values. A power of two makes indexing a shift."""
ENDINGS = 32
"""This is the length of an axis of the dealer's endings: 0 for a bust, the total, or `_DEALER_BLACKJACK`."""
_HAS_ACE, _COURSE, _DEALER_BLACKJACK = 32, 64, 22
STAYED, DOUBLED, DOUBLING, DEALER = range(0, 4 * _COURSE, _COURSE)
"""The first two courses take no more cards. After `DEALER` comes one for each upcard, which hits by the chart."""
BUST, BLACKJACK, SURRENDER, CHARLIE, SPLIT = range(STAYED + 22, STAYED + 27)
"""These states have no use for their pips."""
PAGE = 4 * WIDTH**3
"""This is the length of a page, in `opening` and in `after`."""
_COSTLY = frozenset({Move.DOUBLE, Move.SPLIT})

Bytes = NDArray[np.uint8]
States = NDArray[np.uint16]


class Tables(NamedTuple):
    """Holds all that the kernel needs to play and pay a round. Each array is flat, with its axes in brackets."""

    shoe: Bytes
    """These are the values of the cards, unshuffled."""
    opening: States
    """This is the state after the player's choice, by [page, the seat's hands - 1, upcard, first card, second card]."""
    short_opening: States
    """This is the same, for a player who has no chips left to double or split."""
    after: States
    """This is the next state, by [page, state, card]. A hand that takes no more cards keeps its own."""
    total: Bytes
    """This is the total, or 0 for a bust, by [state]."""
    pays: NDArray[np.int8]
    """This is the net, by [finished state, the dealer's ending]."""
    dealer_draws: Bytes
    """This is the most cards that the dealer takes for a hand's sake, by [finished state]: 0, 1 or 255."""
    cut: int
    """A round that brings the cards dealt to this many is the shoe's last."""
    charlie_draws: int
    """A hand that takes this many cards without a bust has won."""
    has_hole_card: bool
    peeks: bool


class CountTables(NamedTuple):
    """Holds a count for the kernel, as an index in `levels` that each card moves along. That spares a division."""

    levels: NDArray[np.int8]
    """This is the count's level, by [running count, cards seen]."""
    start: int
    strides: NDArray[np.int32]
    """This says how far a card moves the index, by [card]."""
    pages: NDArray[np.uint32]
    """This says where a level's page starts, by [level + MAX_LEVEL]."""
    insures_from: int
    affects_play: bool
    """If true, some choice goes by the count."""


def tables_for(rules: Rules, player: CardCounter) -> tuple[Tables, CountTables]:
    """Return the kernel's tables for this player under these rules."""
    steps = player.steps()
    hands = np.arange(_COURSE)
    pips = hands % _HAS_ACE
    total, is_soft = totals(pips, hands >= _HAS_ACE)
    plus = np.minimum(pips[:, None] + np.arange(WIDTH), BUST) + (hands - pips)[:, None]
    plus[:, 1] |= _HAS_ACE * rules.soft_aces

    hits = np.zeros((len(steps), 1 + len(VALUES), _COURSE), bool)  # The dealer, then the player by upcard.
    hits[:, 0] = total < rules.dealer_stays + (rules.hit_soft & is_soft)
    for its_total, its_softness, cards in later_hands(rules):
        hand, legal = make_hand(rules, cards), legal_moves(rules, cards)
        states = (total == its_total) & (is_soft == its_softness)
        for upcard in VALUES:
            hits[:, upcard, states] = [[move is Move.HIT] for move in player.moves(hand, upcard, legal, steps)]
    after = np.zeros((len(steps), PAGE // (_COURSE * WIDTH), _COURSE, WIDTH), np.uint16)
    after[:, :3] = np.broadcast_arrays(STAYED + hands[:, None], DOUBLED + hands[:, None], DOUBLED + plus)
    for row in range(1 + len(VALUES)):
        after[:, 3 + row] = plus + np.where(hits[:, row, plus], DEALER + row * _COURSE, STAYED)

    opening, short_opening = np.zeros((2, len(steps), 4, WIDTH, WIDTH, WIDTH), np.uint16)
    for others, first, second in product(range(rules.max_hands), VALUES, VALUES):
        hand, legal = make_hand(rules, (first, second), others + 1), legal_moves(rules, (first, second), others + 1)
        state, free = int(plus[plus[0, first], second]), [move for move in legal if move not in _COSTLY]
        for upcard in VALUES:
            cell, moves = np.s_[:, others, upcard, first, second], player.moves(hand, upcard, legal, steps)
            chosen = BLACKJACK if hand.is_blackjack else [_chosen(move, state, upcard) for move in moves]
            opening[cell] = short_opening[cell] = chosen
            if not _COSTLY.isdisjoint(moves):
                both = zip(moves, player.moves(hand, upcard, free, steps), strict=True)
                short_opening[cell] = [_chosen(move if move in free else other, state, upcard) for move, other in both]

    shoe = [card.value for card in Shoe.ordered(rules.decks).cards]
    standing = np.tile(np.where(total > 21, 0, total), after.shape[1]).astype(np.uint8)
    dealer_draws = np.where(standing[:DOUBLING], 255, 0).astype(np.uint8)
    dealer_draws[BLACKJACK] = rules.hole_card == "none"
    tables = Tables(
        shoe=np.array(shoe, np.uint8),
        opening=opening.ravel(),
        short_opening=short_opening.ravel(),
        after=after.ravel(),
        total=standing,
        pays=_pays(rules, standing[:DOUBLING]).ravel(),
        dealer_draws=dealer_draws,
        cut=1 if rules.reshuffle_at is None else len(shoe) - rules.reshuffle_at,
        charlie_draws=rules.charlie - 2 if rules.charlie else PLACES,
        has_hole_card=rules.hole_card != "none",
        peeks=rules.hole_card == "peek",
    )
    return tables, _count_tables(rules, player.count, steps, player.insures_from(rules))


def _chosen(move: Move, hand: int, upcard: int) -> int:
    """Return the state of a hand of two cards once it has made this move."""
    if move is Move.HIT:
        return DEALER + upcard * _COURSE + hand
    if move is Move.STAY:
        return STAYED + hand
    return {Move.DOUBLE: DOUBLING + hand, Move.SPLIT: SPLIT, Move.SURRENDER: SURRENDER}[move]


def _pays(rules: Rules, total: Bytes) -> NDArray[np.int8]:
    """Return the net of each finished state against each of the dealer's endings."""
    endings = np.arange(ENDINGS)
    to_beat = np.clip(endings, 1, 21 if rules.hole_card == "hidden" else _DEALER_BLACKJACK)  # A bust loses to a bust.
    pays = np.array(BET * np.sign(total[:, None] - to_beat), np.int8)
    pays[DOUBLED:] *= 2
    pays[BLACKJACK] = np.where(endings == _DEALER_BLACKJACK, 0, int(BET * rules.blackjack_pays))
    pays[SURRENDER], pays[CHARLIE] = -BET // 2, BET
    return pays


def _count_tables(rules: Rules, count: Count, steps: list[int], insures_from: int) -> CountTables:
    # A shoe that runs dry shows some cards twice, so each axis has room for two shoes.
    size, unit = 52 * rules.decks, 1 if all(tag % 1 == 0 for tag in count.tags) else 0.5
    tags = (np.array(count.tags) / unit).astype(int)
    by_value = tags * shoe_without(rules)
    reach = 2 * max(by_value.clip(0).sum(), -by_value.clip(None, 0).sum()) + abs(tags).max()
    unseen = np.full(2 * size, 52) if count.per_deck else np.maximum(size - np.arange(2 * size), 1)
    levels = np.empty((2 * reach + 1, 2 * size), np.int8)
    for row, running in enumerate(count.start(rules.decks) + unit * np.arange(-reach, reach + 1)):
        levels[row] = np.minimum(np.maximum(int(52 * running) // unseen, -MAX_LEVEL), MAX_LEVEL)
    pages = np.searchsorted(steps, LEVELS, side="right") - 1
    return CountTables(
        levels=levels.ravel(),
        start=int(reach * 2 * size),
        strides=np.array([0, *(tags * 2 * size + 1)], np.int32),
        pages=(PAGE * pages).astype(np.uint32),
        insures_from=insures_from,
        affects_play=len(steps) > 1 or insures_from <= MAX_LEVEL,
    )
