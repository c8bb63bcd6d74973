"""Every way to draw cards, as multisets: the order of a hand's cards changes neither its total nor the shoe."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.solver.values import VALUES, Values

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

SIZE = 10
"""The column of `counts` that holds the number of cards."""
GROUPS = ([0, SIZE], [1, 2, 3], [4, 5, 6, 7, 8, 9])
"""Columns of `counts`, grouped so that each group takes few distinct values."""

# A multiset packs into one integer, five bits to a value with its pips on top, so adding a card is an addition
# and sorting by key sorts by pips.
_SHIFTS = 5 * np.arange(11)
CARD_KEYS: Ints = (1 << _SHIFTS[:10]) + (np.array(VALUES) << _SHIFTS[10])


def unpack(keys: Ints) -> tuple[Ints, Ints]:
    """Each multiset's pips (an ace is 1), and its counts: one for each value, then its size."""
    counts = keys[:, None] >> _SHIFTS & 31
    counts[:, SIZE] = counts[:, :SIZE].sum(axis=1)
    return keys >> _SHIFTS[10], counts


def totals(pips: Ints, has_soft_ace: Flags) -> tuple[Ints, Flags]:
    """What hands count, and which are soft."""
    is_soft = has_soft_ace & (pips <= 11)
    return pips + 10 * is_soft, is_soft


class Draws:
    """All multisets of at most `room` pips, a row each, by rising pips. Row 0 is the empty one."""

    def __init__(self, room: int) -> None:
        keys = np.zeros(1, np.int64)
        for value, key in zip(VALUES, CARD_KEYS, strict=True):
            keys = (keys[:, None] + key * np.arange(room // value + 1)).ravel()
            keys = keys[keys >> _SHIFTS[10] <= room]
        self.keys: Ints = np.sort(keys)
        self.pips, self.counts = unpack(self.keys)
        self.after: Ints = np.searchsorted(self.keys, self.keys[:, None] + CARD_KEYS)
        """[row, value - 1]: the row with that card added, or one past the last if there is no room for it."""
        self.levels = [slice(*ends) for ends in pairwise(np.searchsorted(self.pips, np.arange(room + 2)))]
        """The rows of 0 pips, of 1, of 2... A card always leads to a later level."""
        self.groups = [self._distinct(columns) for columns in GROUPS]

    def _distinct(self, columns: list[int]) -> tuple[Ints, Ints]:
        """The distinct counts in these columns, and which of them each row has."""
        counts = self.counts[:, columns]
        _, first, which = np.unique(counts @ (1 << _SHIFTS[columns]), return_index=True, return_inverse=True)
        return counts[first], which

    def row(self, cards: Values) -> int:
        row = 0
        for value in cards:
            row = self.after[row, value - 1]
        return int(row)

    def next_card(self, shoe: Values) -> Floats:
        """[row, value - 1]: the chance of drawing that card, once the row has left the shoe."""
        return np.asarray((shoe - self.counts[:, :SIZE]).clip(0) / (sum(shoe) - self.counts[:, SIZE:]).clip(1))

    def spread(self, start: Floats, hits: Flags, chance: Floats) -> Floats:
        """[row, column]: the weight that reaches each row from `start`, when the rows in `hits` take a card."""
        reached = np.vstack([start, np.zeros_like(start[0])])
        for level in self.levels:
            moving = reached[level] * hits[level]
            for card in range(10):
                reached[self.after[level, card]] += moving * chance[level, card, None]
        return reached[:-1]


@cache  # Rooms run from 0 to 21.
def draws_within(room: int) -> Draws:
    return Draws(room)
