"""Work out the return at each count. It needs NumPy only."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine import Rules
from engine.figures import Figures
from engine.lab.biased_shoes import biased_shoes, counts_at_bets
from engine.lab.counts import Count


@dataclass(frozen=True, slots=True)
class CountReturn(Figures):
    """Says how often a round starts at one count, and what such rounds return."""

    count: int
    frequency: float
    basic: float
    """This is the return of basic strategy."""
    expected_return: float
    """This is the return of the best play for that count, with insurance where it pays."""
    indexed: float
    """This is the return of a chart with all its index plays. Unlike the best play, it knows only a hand's total."""


@lru_cache(maxsize=256)
def level_returns(rules: Rules, count: Count) -> tuple[CountReturn, ...]:
    """Return the frequency and the return of each count, from the lowest to the highest."""
    distribution, shoes = counts_at_bets(rules, count), biased_shoes(rules, count)
    biases = [shoe.bias for shoe in shoes]
    basic = np.interp(distribution.bias, biases, [shoe.basic for shoe in shoes])
    best = np.interp(distribution.bias, biases, [shoe.best for shoe in shoes])
    indexed = np.interp(distribution.bias, biases, [shoe.indexed for shoe in shoes])
    # Cards gone unseen change nothing, so at every depth a fixed chart must average what it does on a fresh shoe.
    # The solved shoes are of full size and fall short of that, since fewer cards favour the player.
    _, depth = np.unique(distribution.dealt, return_inverse=True)
    means = np.bincount(depth, distribution.chance * basic) / np.bincount(depth, distribution.chance)
    lift = (means[0] - means)[depth]
    levels, chances, _ = distribution.by_level(basic)
    returns = (distribution.by_level(each + lift)[2].tolist() for each in (basic, best, indexed))
    return tuple(map(CountReturn, levels.tolist(), chances.tolist(), *returns))
