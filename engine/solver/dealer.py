"""How the dealer ends, for all of the player's hands at once.

The chance of drawing given cards does not depend on their order: it is a product of one falling factorial for each
value, over one for the whole shoe. So the dealer's final hands are listed once, as multisets that include the upcard,
each with the number of orders in which the rules draw it. What is left for each shoe is to multiply tables.
Busts, which are most of those hands, are left out: their chance is what remains.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from engine import Rules
from engine.solver.draws import CARD_KEYS, GROUPS, SIZE, Draws, Flags, Floats, Ints, draws_within, totals, unpack
from engine.solver.values import Values

OUTCOMES = ("bust", "16", "17", "18", "19", "20", "21", "blackjack")
"""From the dealer's worst to best."""

_CELLS_IN_CACHE = 40_000


class Dealer:
    """The final hands, short of a bust, that start with one of `upcards`, sorted by outcome."""

    def __init__(self, stays: int, hit_soft: bool, soft_aces: bool, upcards: Values) -> None:
        def hits(pips: Ints, counts: Ints) -> Flags:
            total, is_soft = totals(pips, soft_aces & (counts[:, 0] > 0))
            return total < stays + (hit_soft & is_soft)

        draws = draws_within(21)
        drawing = hits(draws.pips, draws.counts)
        start = np.zeros((len(draws.keys), len(upcards)))
        start[[draws.row((upcard,)) for upcard in upcards], range(len(upcards))] = 1
        ways = draws.spread(start, drawing[:, None], np.ones(draws.after.shape))
        drawing &= ways.any(axis=1)

        keys, which = np.unique((draws.keys[drawing, None] + CARD_KEYS).ravel(), return_inverse=True)
        orders = np.zeros((len(keys), len(upcards)))
        np.add.at(orders, which, ways[drawing].repeat(10, axis=0))
        pips, counts = unpack(keys)
        total, _ = totals(pips, soft_aces & (counts[:, 0] > 0))
        outcome = total - 15 + ((total == 21) & (counts[:, SIZE] == 2))
        final = np.flatnonzero(~hits(pips, counts) & (total <= 21))
        final = final[np.argsort(outcome[final])]

        self._upcards = np.array(upcards)
        self._counts = counts[final].T.copy()
        self._orders = orders[final]
        edges = pairwise(np.searchsorted(outcome[final], range(len(OUTCOMES) + 1)))
        self._outcomes = {outcome: slice(first, end) for outcome, (first, end) in enumerate(edges) if first < end}

    def chances(self, shoe: Values, draws: Draws) -> Floats:
        """[outcome, row, upcard]: the chance of that upcard and then that outcome, once a row has left the shoe."""
        factors = _falling_factorials(shoe, len(draws.levels), self._counts.max())
        tables = []
        for columns, (counts, _) in zip(GROUPS, draws.groups, strict=True):
            table = np.ones((len(counts), len(self._orders)))
            for column, out in zip(columns, counts.T, strict=True):
                table *= factors[column, : out.max() + 1].take(self._counts[column], axis=1)[out]
            tables.append(table)
        chances = np.zeros((len(OUTCOMES), len(draws.keys), self._orders.shape[1]))
        step = _CELLS_IN_CACHE // len(self._orders)
        for first in range(0, len(draws.keys), step):
            rows = slice(first, first + step)
            one_order, *others = (
                table.take(which[rows], axis=0) for table, (_, which) in zip(tables, draws.groups, strict=True)
            )
            for other in others:
                one_order *= other
            for outcome, hands in self._outcomes.items():
                np.matmul(one_order[:, hands], self._orders[hands], out=chances[outcome, rows])
        chances[0] = draws.next_card(shoe)[:, self._upcards - 1] - chances.sum(axis=0)
        return chances


def _falling_factorials(shoe: Values, outs: int, most: int) -> Floats:
    """[column, out, n]: the ways to draw n cards of a value when `out` are gone; under SIZE, 1 / the ways for any n."""
    left = np.array([*shoe, sum(shoe)])[:, None, None] - np.arange(outs)[:, None] - np.arange(most)
    ways = np.ones((SIZE + 1, outs, most + 1))
    np.cumprod(left.clip(0), axis=2, dtype=float, out=ways[:, :, 1:])
    ways[SIZE] = 1 / ways[SIZE].clip(1)
    return ways


_dealer = lru_cache(maxsize=64)(Dealer)


def dealer_of(rules: Rules, upcards: Values) -> Dealer:
    return _dealer(rules.dealer_stays, rules.hit_soft, rules.soft_aces, upcards)
