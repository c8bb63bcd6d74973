"""Work out how the dealer's hand ends, for all of the player's hands at once.

The chance of drawing given cards does not depend on their order: it is a product of one falling factorial for each
value, over one for the whole shoe. So the dealer's final hands are listed once, as multisets that include the upcard,
each with the number of orders in which the rules draw it. What is left for each shoe is to multiply tables.
Busts, which are most of those hands, are left out: their chance is what remains.
"""

from functools import lru_cache

import numpy as np

from engine import Rules
from engine.solver.draws import CARD_KEYS, GROUPS, SIZE, Draws, Flags, Floats, Ints, draws_within, totals, unpack
from engine.solver.values import Values

OUTCOMES = ("bust", "16", "17", "18", "19", "20", "21", "blackjack")
"""These are the ways that the dealer's hand can end, from worst to best."""

_CELLS_AT_ONCE = 30_000
"""This many numbers are multiplied at a time: few enough to stay in the processor's cache."""


class Dealer:
    """Lists the dealer's final hands, short of a bust, that start with one of `upcards`."""

    def __init__(self, stays: int, hit_soft: bool, soft_aces: bool, upcards: Values) -> None:
        def hits(pips: Ints, counts: Ints) -> Flags:
            total, is_soft = totals(pips, soft_aces & (counts[:, 0] > 0))
            return total < stays + (hit_soft & is_soft)

        draws = draws_within(21)
        drawing = hits(draws.pips, draws.counts)
        start = np.zeros((len(draws.keys), len(upcards)))
        start[[draws.row((upcard,)) for upcard in upcards], range(len(upcards))] = 1
        ways = draws.propagate(start, drawing[:, None], np.ones(draws.after.shape))
        drawing &= ways.any(axis=1)

        keys, which = np.unique((draws.keys[drawing, None] + CARD_KEYS).ravel(), return_inverse=True)
        orders = np.zeros((len(keys), len(upcards)))
        np.add.at(orders, which, ways[drawing].repeat(10, axis=0))
        pips, counts = unpack(keys)
        total, _ = totals(pips, soft_aces & (counts[:, 0] > 0))
        outcome = total - 15 + ((total == 21) & (counts[:, SIZE] == 2))
        final = ~hits(pips, counts) & (total <= 21)

        self._upcards = np.array(upcards)
        endings = {ending: final & (outcome == ending) for ending in set(outcome[final].tolist())}
        self._endings = {ending: (counts[hands].T.copy(), orders[hands]) for ending, hands in endings.items()}
        """For each outcome, this holds the counts as [column, hand], and the orders as [hand, upcard]."""
        self._most_cards = counts[final, SIZE].max()

    def chances(self, shoe: Values, draws: Draws) -> Floats:
        """Return the chance of each upcard and then each outcome, as [outcome, row of `draws`, upcard].

        A row's cards have left the shoe.
        """
        factors = _falling_factorials(shoe, len(draws.rows_by_pips), self._most_cards)
        chances = np.zeros((len(OUTCOMES), len(draws.keys), len(self._upcards)))
        for outcome, (counts, orders) in self._endings.items():
            (first, first_rows), *others = (
                (_products(factors, columns, outs, counts), rows)
                for columns, (outs, rows) in zip(GROUPS, draws.groups, strict=True)
            )
            step = _CELLS_AT_ONCE // len(orders)
            for start in range(0, len(draws.keys), step):
                some = slice(start, start + step)
                one_order = first.take(first_rows[some], axis=0)
                for table, rows in others:
                    one_order *= table.take(rows[some], axis=0)
                np.matmul(one_order, orders, out=chances[outcome, some])
        chances[0] = draws.next_card(shoe)[:, self._upcards - 1] - chances.sum(axis=0)
        return chances


def _products(factors: Floats, columns: list[int], outs: Ints, counts: Ints) -> Floats:
    """Return these columns' factor in the chance of one order of a hand, as [row of `outs`, dealer's hand]."""
    product = np.ones((len(outs), counts.shape[1]))
    for column, out in zip(columns, outs.T, strict=True):
        product *= factors[column].take(counts[column], axis=1)[out]
    return product


def _falling_factorials(shoe: Values, outs: int, most: int) -> Floats:
    """Return the ways to draw n cards of a value when some are gone, as [value - 1, cards gone, n].

    Under `SIZE` stands 1 over the ways to draw any n cards.
    """
    left = np.array([*shoe, sum(shoe)])[:, None, None] - np.arange(outs)[:, None] - np.arange(most)
    ways = np.ones((SIZE + 1, outs, most + 1))
    np.cumprod(left.clip(0), axis=2, dtype=float, out=ways[:, :, 1:])
    ways[SIZE] = 1 / ways[SIZE].clip(1)
    return ways


_dealer = lru_cache(maxsize=64)(Dealer)


def dealer_for(rules: Rules, upcards: Values) -> Dealer:
    """Return the dealer of these rules. Rule sets whose dealers play alike share one."""
    return _dealer(rules.dealer_stays, rules.hit_soft, rules.soft_aces, upcards)
