"""Derive index plays: the counts from which another move than the chart's is the best."""

from functools import lru_cache

import numpy as np

from engine import Move, Rules
from engine.lab.biased_shoes import MoveChoice, biased_shoes, counts_at_choices, shoe_bias
from engine.lab.counts import INSURANCE, Count, CountLike, IndexPlay, read_count
from engine.rules import read_rules
from engine.solver import basic_chart
from engine.solver.chart import CELLS, COLUMNS
from engine.solver.draws import Floats
from engine.solver.values import UPCARDS

LEAST_WORTH = 1e-6
"""Plays that bring less than this, a chip in a million bet, are left out."""


def index_plays(rules: Rules | str, count: CountLike) -> tuple[IndexPlay, ...]:
    """Return the departures from `basic_chart`, and insurance, best first. A new shoe each round has none."""
    return _index_plays(read_rules(rules), read_count(count))


@lru_cache(maxsize=32)
def _index_plays(rules: Rules, count: Count) -> tuple[IndexPlay, ...]:
    distribution = counts_at_choices(rules, count)
    if np.ptp(distribution.dealt) == 0:
        return ()
    levels, chances, level_biases = distribution.by_level(distribution.bias)
    shoes, chart, plays = biased_shoes(rules, count), basic_chart(rules), []
    biases = np.array([shoe.bias for shoe in shoes])
    likelihoods = np.interp(biases, level_biases, chances)
    for hand, move in dict.fromkeys(key for shoe in shoes for key in shoe.choices):
        asked = [shoe.choices.get((hand, move), MoveChoice()) for shoe in shoes]
        for column, upcard in enumerate(COLUMNS):
            chance, tags, cards = likelihoods @ [choice.held[:, column] for choice in asked]
            if not chance:
                continue
            seen = _biases_at_choice(
                rules, count, biases, tags / chance + count.tags[UPCARDS[column] - 1], cards / chance + 1
            )
            gains = chances * np.interp(level_biases, seen, [choice.gain[column] for choice in asked])
            cell = () if hand == INSURANCE else CELLS[chart.rows[hand][column]]
            first, rises, gain = _best_cut(gains)
            worth = gain - _without_index(cell, move, float(gains.sum()))
            if worth >= LEAST_WORTH:
                other = _other_move(asked, column, seen, level_biases[first])
                above, below = (move, other) if rises else (other, move)
                plays.append(IndexPlay(hand, upcard, above, int(levels[first]), below, float(worth)))
    return tuple(sorted(plays, key=lambda play: (-play.worth, play.hand, play.upcard)))


def _biases_at_choice(rules: Rules, count: Count, biases: Floats, tags: float, cards: float) -> Floats:
    """Return the shoes' biases once the hand and the upcard are counted too, as when the player chooses."""
    size = 52 * rules.decks
    return shoe_bias(count, (count.per_deck - biases) * rules.decks - tags, np.asarray(size - cards))


def _best_cut(gains: Floats) -> tuple[int, bool, float]:
    """Return where to cut the levels in two, whether the move belongs above the cut, and what it then gains."""
    under = np.cumsum(gains)[:-1]
    over = gains.sum() - under
    rises = bool(over.max() >= under.max())
    side = over if rises else under
    return int(side.argmax()) + 1, rises, float(side.max())


def _without_index(cell: tuple[Move, ...], move: Move, always: float) -> float:
    """Return what the chart's cell already gains, if making the move at every level gains `always`."""
    if Move.SPLIT in cell and move in (Move.DOUBLE, Move.STAY):  # It does not say what to do in place of a split.
        return max(always, 0)
    return always if move in cell else 0


def _other_move(asked: list[MoveChoice], column: int, biases: Floats, bias: float) -> Move:
    """Return the best alternative to a move, in the shoe nearest to `bias` in which the choice arises."""
    arises = [place for place, choice in enumerate(asked) if choice.held[0, column]]
    others = asked[min(arises, key=lambda place: abs(biases[place] - bias))].others
    return max(others, key=lambda move: others[move][column])
