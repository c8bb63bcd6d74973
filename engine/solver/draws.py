"""List every way to draw cards, as multisets: the order of a hand's cards changes neither its total nor the shoe.

A hand's pips are the sum of its cards' values, with an ace as 1.
"""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.solver.values import VALUES, Values

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

SIZE = 10
"""This column of `counts` holds the number of cards."""
GROUPS = ([0, SIZE], [1, 2, 3], [4, 5, 6, 7, 8, 9])
"""These are the columns of `counts`, grouped so that each group takes few distinct values."""

# A multiset packs into one integer, five bits to a value with its pips on top, so adding a card is an addition
# and sorting by key sorts by pips.
_SHIFTS = 5 * np.arange(11)
CARD_KEYS: Ints = (1 << _SHIFTS[:10]) + (np.array(VALUES) << _SHIFTS[10])


def unpack(keys: Ints) -> tuple[Ints, Ints]:
    """Return each packed multiset's pips, and its counts: one for each value, then its size."""
    counts = keys[:, None] >> _SHIFTS & 31
    counts[:, SIZE] = counts[:, :SIZE].sum(axis=1)
    return keys >> _SHIFTS[10], counts


def totals(pips: Ints, has_soft_ace: Flags) -> tuple[Ints, Flags]:
    """Return the total of each hand, and whether it is soft."""
    is_soft = has_soft_ace & (pips <= 11)
    return pips + 10 * is_soft, is_soft


class Draws:
    """Lists all multisets of at most `max_pips` pips, a row each, by rising pips. Row 0 is the empty one."""

    def __init__(self, max_pips: int) -> None:
        keys = np.zeros(1, np.int64)
        for value, key in zip(VALUES, CARD_KEYS, strict=True):
            keys = (keys[:, None] + key * np.arange(max_pips // value + 1)).ravel()
            keys = keys[keys >> _SHIFTS[10] <= max_pips]
        self.keys: Ints = np.sort(keys)
        self.pips, self.counts = unpack(self.keys)
        self.after: Ints = np.searchsorted(self.keys, self.keys[:, None] + CARD_KEYS)
        """By [row, value - 1], this is the row with that card added, or one past the last if it has no room."""
        self.rows_by_pips = [slice(*ends) for ends in pairwise(np.searchsorted(self.pips, np.arange(max_pips + 2)))]
        """These are the rows of 0 pips, of 1, of 2... A card always leads to a later slice."""
        self.groups = [self._distinct(columns) for columns in GROUPS]

    def _distinct(self, columns: list[int]) -> tuple[Ints, Ints]:
        """Return the distinct counts in these columns, and which of them each row has."""
        counts = self.counts[:, columns]
        _, first, which = np.unique(counts @ (1 << _SHIFTS[columns]), return_index=True, return_inverse=True)
        return counts[first], which

    def row(self, cards: Values) -> int:
        """Return the row of these cards."""
        row = 0
        for value in cards:
            row = self.after[row, value - 1]
        return int(row)

    def next_card(self, shoe: Values) -> Floats:
        """Return the chance of drawing each card once a row's cards have left the shoe, as [row, value - 1]."""
        return np.asarray((shoe - self.counts[:, :SIZE]).clip(0) / (sum(shoe) - self.counts[:, SIZE:]).clip(1))

    def propagate(self, start: Floats, hits: Flags, chance: Floats) -> Floats:
        """Return the weight that reaches each row from `start` when the rows in `hits` draw, as [row, column]."""
        reached = np.vstack([start, np.zeros_like(start[0])])
        for rows in self.rows_by_pips:
            moving = reached[rows] * hits[rows]
            for card in range(10):
                reached[self.after[rows, card]] += moving * chance[rows, card, None]
        return reached[:-1]


@cache  # `max_pips` runs from 0 to 21.
def draws_within(max_pips: int) -> Draws:
    """Return the multisets of at most `max_pips` pips, which are listed only once."""
    return Draws(max_pips)
