"""Derive basic strategy: the best play, boiled down to one move for each total."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine import Move, Rules
from engine.rules import read_rules
from engine.solver.chart import CELLS, Chart, pair_row, row_names, total_row
from engine.solver.draws import Floats
from engine.solver.game import Opening, SolvedGame, solve
from engine.solver.values import UPCARDS

_CODES = {moves: code for code, moves in CELLS.items()}
_TINY_WEIGHT = 1e-9
"""This is the weight of hands that good play never brings to a cell. They decide it only if no others do."""


def basic_chart(rules: Rules | str) -> Chart:
    """Return the chart whose every move does best over the hands that reach its cell, weighed by their chances.

    Under `charlie` the best move depends on the number of cards too, which a chart cannot show.
    """
    return _basic_chart(read_rules(rules))


@lru_cache(maxsize=64)
def _basic_chart(rules: Rules) -> Chart:
    return best_chart(solve(rules))


def best_chart(game: SolvedGame) -> Chart:
    """Return the chart that does best on a solved game's shoe."""
    hands, rules = game.hands, game.hands.rules
    best = {opening.row: _best(opening.values) for opening in game.openings}

    weight = game.after_hits({row: moves == Move.HIT for row, moves in best.items()}, hands.hit > hands.stay)
    weight += _TINY_WEIGHT * game.after_hits({row: np.ones(len(UPCARDS), bool) for row in best}, hands.live > 0)
    openings: dict[str, list[tuple[float, Opening]]] = {name: [] for name in row_names(rules)}
    for opening in game.openings:
        chance = opening.chance
        if Move.SPLIT in opening.values:
            openings[pair_row(opening.cards[0])].append((chance, opening))
            chance *= _TINY_WEIGHT
        openings[total_row(hands.total[opening.row], hands.is_soft[opening.row])].append((chance, opening))
        weight[opening.row] = chance * np.where(np.isin(best[opening.row], [Move.HIT, Move.STAY]), 1, _TINY_WEIGHT)

    names = game.total_rows()
    gain = weight * (hands.hit - hands.stay) * ~hands.is_charlie[:, None]
    rows = {}
    for name, members in openings.items():
        values = _summed(members)
        if name.startswith("pair"):
            plain = values[Move.HIT] > values[Move.STAY]
        else:
            values.pop(Move.SPLIT, None)
            plain = gain[names == name].sum(axis=0) > 0
        rows[name] = tuple(
            _cell({move: value[column] for move, value in values.items()}, Move.HIT if hits else Move.STAY)
            for column, hits in enumerate(plain)
        )
    return Chart(rows)


def _best(values: dict[Move, Floats]) -> NDArray[np.str_]:
    """Return the move with the highest value against each upcard."""
    return np.array([[*values][index] for index in np.argmax([*values.values()], axis=0)], np.str_)


def _summed(members: list[tuple[float, Opening]]) -> dict[Move, Floats]:
    """Return each move's value summed over these first two cards, each weighed by its chance."""
    summed: dict[Move, Floats] = {}
    for chance, opening in members:
        for move, value in opening.values.items():
            summed[move] = summed.get(move, 0) + chance * value
    return summed


def _cell(values: dict[Move, float], plain: Move) -> str:
    """Return the code for the best move on two cards. `plain` is the hit or stay that serves longer hands."""
    values = {move: value for move, value in values.items() if move is plain or move not in (Move.HIT, Move.STAY)}
    first, *others = sorted(values, key=values.__getitem__, reverse=True) or [plain]
    if first in (plain, Move.SPLIT):
        return _CODES[first,]
    return _CODES[first, Move.SPLIT if first is Move.SURRENDER and others[0] is Move.SPLIT else plain]
