"""Work out how often each count comes, and solve shoes that are typical of a count.

A shoe's bias is what its cards lack of a fresh shoe's tags, per deck. For a balanced count that is the true count.

Of all that the unseen cards can be at some count, the mean is very nearly a fresh shoe with each card's share
multiplied by a power of its tag. Such a shoe holds fractions of cards, which the solver's arithmetic allows.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from math import comb, sqrt

import numpy as np

from engine import Move, Rules
from engine.lab.counts import INSURANCE, Count
from engine.solver import Chart, basic_chart
from engine.solver.basic import best_chart
from engine.solver.chart import CELLS, pair_row
from engine.solver.draws import SIZE, Floats, Ints
from engine.solver.game import SolvedGame
from engine.solver.values import UPCARDS, make_hand, shoe_without

CARDS_PER_ROUND = 5.4
"""A round of one seat takes about this many cards. It only weighs a shoe's first round against the later ones."""
_FIRST_CARDS = 3
"""The player has seen this many cards of a round at the first choice."""
_NEGLIGIBLE = 1e-12
_MOVES_IN_ORDER = (Move.SURRENDER, Move.SPLIT, Move.DOUBLE, Move.STAY)
"""These are the moves that a player considers, in turn. One who makes none of them hits."""

_TILTS = (0.05, 0.11, 0.2, 0.35, 0.6, 1)
"""This says how strongly each solved shoe is biased, per standard deviation of a tag.

For Hi-Lo, 0.05 is a true count of 2.3.
"""


@dataclass(frozen=True, slots=True)
class CountDistribution:
    """Gives the chance of each pair of a number of cards dealt and a running count, with its level and bias."""

    dealt: Ints
    chance: Floats
    level: Ints
    bias: Floats

    def by_level(self, values: Floats) -> tuple[Ints, Floats, Floats]:
        """Return the levels in rising order, the chance of each, and the mean of `values` there."""
        levels, which = np.unique(self.level, return_inverse=True)
        chances = np.bincount(which, self.chance).astype(float)
        return levels, chances, np.bincount(which, self.chance * values) / chances


def shoe_bias(count: Count, tags_left: Floats, cards_left: Floats | Ints) -> Floats:
    """Return the bias of a shoe whose `cards_left` cards have tags that sum to `tags_left`."""
    return np.asarray(count.per_deck - 52 * tags_left / cards_left)


def counts_at_bets(rules: Rules, count: Count) -> CountDistribution:
    """Return the distribution of the count when a bet is placed."""
    return _distribution(rules, count, 0)


def counts_at_choices(rules: Rules, count: Count) -> CountDistribution:
    """Return the distribution of the count at a round's first choice."""
    return _distribution(rules, count, _FIRST_CARDS)


def _distribution(rules: Rules, count: Count, into_round: int) -> CountDistribution:
    """Return the distribution of the count `into_round` cards into a round.

    A round starts on the first card, and then as often on one card as on another, down to the cut.
    """
    cards = 52 * rules.decks
    starts = np.zeros(cards + 1)
    starts[into_round] = 1
    if rules.reshuffle_at:
        starts[into_round + 4 : into_round + cards - rules.reshuffle_at] = 1 / CARDS_PER_ROUND
    sums, chances = _tag_sum_chances(rules.decks, count)
    chances = chances * (starts / starts.sum())[:, None]
    dealt, which = np.nonzero(chances > _NEGLIGIBLE)
    running, unseen = count.start(rules.decks) + sums[which], cards - dealt
    levels = np.array(list(map(count.level, running.tolist(), unseen.tolist())))
    return CountDistribution(
        dealt, chances[dealt, which], levels, shoe_bias(count, count.per_deck * rules.decks - sums[which], unseen)
    )


@lru_cache(maxsize=2)
def _tag_sum_chances(decks: int, count: Count) -> tuple[Floats, Floats]:
    """Return the sums that the dealt cards' tags can have, and the exact chance of each as [cards dealt, sum]."""
    shoe, halves = np.array(shoe_without(Rules(decks=decks))), (2 * np.array(count.tags)).astype(int)
    ways, least = np.ones((1, 1)), 0
    for tag in set(halves.tolist()):
        held = int(shoe[halves == tag].sum())
        rows, columns = ways.shape
        more, shift = np.zeros((rows + held, columns + held * abs(tag))), max(-held * tag, 0)
        for taken in range(held + 1):
            first = shift + taken * tag
            more[taken : taken + rows, first : first + columns] += float(comb(held, taken)) * ways
        ways, least = more, least - shift
    return (least + np.arange(ways.shape[1])) / 2, ways / ways.sum(axis=1, keepdims=True)


class MoveChoice:
    """Sums up whether to make one move with the hands of a chart's row. Arrays are by upcard, per round dealt."""

    def __init__(self) -> None:
        self.gain: Floats = np.zeros(len(UPCARDS))
        """This is what the move gains over the best of the later moves."""
        self.held: Floats = np.zeros((3, len(UPCARDS)))
        """These are the hands' chances, summed: as they are, times their tags, and times their cards."""
        self.others: dict[Move, Floats] = defaultdict(lambda: np.zeros(len(UPCARDS)))
        """This is what each later move brings."""

    def add(self, chance: Floats, tags: Floats, cards: Floats, yes: Floats, others: dict[Move, Floats]) -> None:
        """Add hands for which the move is worth `yes`. `chance` and the values are [hand, upcard]."""
        self.gain += (chance * (yes - np.max(list(others.values()), axis=0))).sum(axis=0)
        self.held += [chance.sum(axis=0), tags @ chance, cards @ chance]
        for move, value in others.items():
            self.others[move] += (chance * value).sum(axis=0)


@dataclass(frozen=True, slots=True)
class SolvedShoe:
    """Holds the returns and the choices of one biased shoe."""

    bias: float
    basic: float
    """This is the return of the fresh shoe's chart."""
    indexed: float
    """This is the return of this shoe's own chart, with insurance where it pays."""
    best: float
    """This is the return of the best play, with insurance where it pays."""
    choices: dict[tuple[str, Move], MoveChoice]


@lru_cache(maxsize=4)
def biased_shoes(rules: Rules, count: Count) -> tuple[SolvedShoe, ...]:
    """Return solved shoes that are typical of the count, from the lowest count to the highest."""
    fresh, tags = np.array(shoe_without(rules)), np.array(count.tags, float)
    deviation = np.sqrt(np.average((tags - count.per_deck / 52) ** 2, weights=fresh))
    shoes = [fresh * np.exp(-tilt * tags / deviation) for tilt in _tilts(rules)]
    return tuple(_solve(rules, count, shoe * fresh.sum() / shoe.sum()) for shoe in shoes)


def _tilts(rules: Rules) -> list[float]:
    """Return the tilts that reach three and a half standard deviations of the count at the cut, either way."""
    cards = 52 * rules.decks
    furthest = 3.5 * sqrt(1 / (rules.reshuffle_at or cards) - 1 / cards)
    tilts = _TILTS[: bisect_left(_TILTS, furthest) + 1]
    return sorted([0, *tilts, *(-tilt for tilt in tilts)])


def _solve(rules: Rules, count: Count, shoe: Floats) -> SolvedShoe:
    game = SolvedGame(rules, tuple(shoe))
    choices, insured = _choices(game, count), 0.0
    if rules.insurance and rules.soft_aces:
        offered = game.first_two[:, None] * (np.array(UPCARDS) == 1)
        yes = (3 * game.hands.dealer_blackjack - game.hands.dealt) / 2
        insurance = choices[INSURANCE, Move.INSURE] = MoveChoice()
        insurance.add(offered, *_tags_and_sizes(game, count), yes, {Move.DECLINE: np.zeros_like(yes)})
        insured = float((offered * yes).clip(0).sum())
    bias = shoe_bias(count, shoe @ count.tags, shoe.sum())
    basic, indexed = (_chart_return(game, chart) for chart in (basic_chart(rules), best_chart(game)))
    return SolvedShoe(float(bias), basic, max(basic, indexed) + insured, game.best_return + insured, choices)


def _chart_return(game: SolvedGame, chart: Chart) -> float:
    """Return the mean net of playing a solved game by a chart."""
    hands, first_hits, total = game.hands, {}, game.undecided_return
    for opening in game.openings:
        hand = make_hand(hands.rules, opening.cards)
        moves = [chart.move(hand, upcard, tuple(opening.values)) for upcard in UPCARDS]
        total += opening.chance * sum(opening.values[move][column] for column, move in enumerate(moves))
        first_hits[opening.row] = np.array(moves) == Move.HIT

    # A hit's value takes the best play after it for granted, so the chart pays for each later mistake.
    names, later_hits = game.total_rows(), np.zeros(hands.live.shape, bool)
    for name, cells in chart.rows.items():
        later_hits[names == name] = [CELLS[code][-1] is Move.HIT for code in cells]
    mistakes = np.maximum(hands.hit, hands.stay) - np.where(later_hits, hands.hit, hands.stay)
    return float(total - (game.after_hits(first_hits, later_hits) * mistakes)[~hands.is_charlie].sum())


def _choices(game: SolvedGame, count: Count) -> dict[tuple[str, Move], MoveChoice]:
    """Return the choices by a chart's row and a move, each over the hands that the best play brings to it."""
    hands, names, (tags, sizes) = game.hands, game.total_rows(), _tags_and_sizes(game, count)
    choices, first_hits = defaultdict[tuple[str, Move], MoveChoice](MoveChoice), {}
    for opening in game.openings:
        row, values = opening.row, opening.values
        first_hits[row] = values.get(Move.HIT, -np.inf) == np.max(list(values.values()), axis=0)
        name = pair_row(opening.cards[0]) if Move.SPLIT in values else str(names[row])
        asked = np.full((1, len(UPCARDS)), opening.chance)
        later = {move: value[None] for move, value in values.items()}
        for move in _MOVES_IN_ORDER:
            if move in later and len(later) > 1:
                yes = later.pop(move)
                choices[name, move].add(asked, tags[[row]], sizes[[row]], yes, later)
                asked = asked * (yes < np.max(list(later.values()), axis=0))

    reached = game.after_hits(first_hits, hands.hit > hands.stay) * ~hands.is_charlie[:, None]
    for name in set(names[reached.any(axis=1)].tolist()):
        rows = names == name
        hit = {Move.HIT: hands.hit[rows]}
        choices[name, Move.STAY].add(reached[rows], tags[rows], sizes[rows], hands.stay[rows], hit)
    return dict(choices)


def _tags_and_sizes(game: SolvedGame, count: Count) -> tuple[Floats, Floats]:
    """Return the sum of each hand's tags, and its number of cards."""
    counts = game.hands.draws.counts.astype(float)
    return counts[:, :SIZE] @ np.array(count.tags, float), counts[:, SIZE]
