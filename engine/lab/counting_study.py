"""Study whether counting cards can beat a rule set."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import erfc, exp, pi, sqrt

import numpy as np

from engine import Rules
from engine.figures import Figures
from engine.lab.batches import Progress, Simulator, check_progress, uses_kernel
from engine.lab.counts import INSURANCE, MAX_LEVEL, CountLike, IndexPlay, read_count
from engine.lab.estimate import Z95, Estimate
from engine.lab.files import plays_csv
from engine.lab.indices import index_plays
from engine.lab.returns import CountReturn, level_returns
from engine.lab.simulation import COUNTING_GAMES, Ramp, Winnings, ramp_text, simulate_ramps, with_indices
from engine.rules import read_rules
from engine.solver.draws import Floats
from engine.solver.game import SolvedGame, solve
from engine.solver.values import NAMES, VALUES, shoe_without

SPREAD = 8
"""This is the largest bet of the answer's example, in smallest bets."""
GAMES = COUNTING_GAMES
"""That example is played for this many games. They are always those of seed 0."""

_SHARES = np.array([1] * 9 + [4]) / 13
_TENS = np.array([0.0] * 9 + [1.0])
_SAMPLE_ERROR = sqrt((52 - 20) / (51 * 20))
"""This is the standard error of the mean of 20 cards out of 52, the depth at which playing efficiency is measured."""


@dataclass(frozen=True, slots=True)
class CountingStudy(Figures):
    """Holds the figures that judge a count, and the `answer` in words."""

    tags: dict[str, float]
    is_balanced: bool
    """If true, a deck's tags sum to 0. If not, `levels` and `indices` go by the running count."""
    start: float
    """This is the running count of a fresh shoe."""
    expected_return: float
    """This is the return of a fresh shoe, with the best play."""
    effects: dict[str, float]
    """This is what the removal of one card of each value adds to that return."""
    betting_correlation: float
    playing_efficiency: float
    insurance_correlation: float
    levels: list[CountReturn] = field(repr=False)
    indices: list[IndexPlay] = field(repr=False)
    ramp: Ramp | None = None
    """This ramp bets `SPREAD` where the count gives the edge, and else 1. None with a new shoe each round."""
    winnings: Winnings | None = field(default=None, repr=False)
    """This is what that ramp wins in a simulation, with all index plays. It is None without a ramp or the kernel."""
    flat_return: Estimate | None = None
    """This is the return of the same games at a flat bet."""

    def to_csv(self) -> str:
        """Return the index plays as the table that `simulate` takes."""
        return plays_csv(self.indices)

    @property
    def scale(self) -> str:
        """Return the name of what the levels go by."""
        return "true count" if self.is_balanced else "running count"

    @property
    def usual_levels(self) -> list[CountReturn]:
        """Return the levels without the rarest, which hold one round in a hundred at either end."""
        up_to = np.cumsum([level.frequency for level in self.levels])
        first, last = np.searchsorted(up_to, [0.01, 0.99]).tolist()
        return self.levels[first : last + 1]

    @property
    def answer(self) -> str:
        fresh = f"A fresh shoe returns {self.expected_return:+.2%}."
        if self.ramp is None:
            return f"{fresh} Each round has a new one, so there is nothing to count. Lower reshuffle_at to deal deeper."
        sentences = [fresh, "Install the extra 'lab' to have the study play what this count wins."]
        if (won := self.winnings) and (flat := self.flat_return):
            sentences[1:] = [
                f"By this count the player has the edge in {(won.mean_bet - 1) / (SPREAD - 1):.0%} of rounds.",
                f"Betting {SPREAD} units in those and 1 in the rest (--ramp {ramp_text(self.ramp)} --indices all) nets "
                f"about {won.win_rate:+.2f} ±{Z95 * won.win_rate_stderr:.2f} units in a hundred rounds, and betting 1 "
                f"in all {100 * flat.value:+.2f} ±{100 * (flat.high - flat.value):.2f}.",
            ]
        if self.betting_correlation < 0:
            sentences.append("These tags run against the effects, so it is a low count that favours the player.")
        if self.indices:
            play, worth = self.indices[0], sum(each.frequency * (each.indexed - each.basic) for each in self.levels)
            hand = "" if play.hand == INSURANCE else f" on {play.hand} against {play.upcard}"
            sentences.append(
                f"The index plays add about {100 * worth:.2f} points to a flat bet, and the best is to {play.move}"
                f"{hand} from a {self.scale} of {play.index} up."
            )
        return " ".join(sentences)


def study_counting(
    rules: Rules | str, count: CountLike = "hi-lo", *, jobs: int | None = None, progress: Progress | None = None
) -> CountingStudy:
    """Judge a count, by its name or its tags for A, 2 to 9 and T. It always gives the same figures.

    1. The effects of removal are eleven solves: the fresh shoe, and that less each card.
    2. How often a count comes is exact for each number of cards dealt. Rounds are taken to start evenly down to the
       cut, though ten-rich stretches make short rounds, so slightly more of them really start at low counts.
    3. A typical shoe for a count is a fresh one with each card's share multiplied by a power of its tag. Up to
       thirteen are solved, and the counts between them are interpolated.
    4. An index is the whole count at which changing the move gains most, over the row's hands by their chances. Hands
       after a split do not weigh in it, and plays worth under a millionth of a bet are left out.
    5. The returns are shifted, at each depth, until basic strategy averages what it does from a fresh shoe. Those of
       the best chart and the best play include insurance.
    6. The winnings are simulated, for `GAMES` games of seed 0 with all index plays.

    The betting correlation is that of the tags with the effects, and the insurance correlation that with a count of
    tens alone. Playing efficiency is what the count gains on a round's first move, as a share of what knowing every
    card would, with 20 cards in 52 left.
    """
    rules, count = read_rules(rules), read_count(count)
    check_progress(progress)
    tags, fresh = np.array(count.tags, float), solve(rules)
    returns, values = [], []
    for card in VALUES:
        game = SolvedGame(rules, shoe_without(rules, [card]))
        returns.append(game.best_return)
        values.append(_opening_values(game))
    effects = np.array(returns) - fresh.best_return
    study = CountingStudy(
        tags=dict(zip(NAMES.values(), count.tags, strict=True)),
        is_balanced=not count.per_deck,
        start=count.start(rules.decks) or 0,
        expected_return=fresh.best_return,
        effects=dict(zip(NAMES.values(), effects.tolist(), strict=True)),
        betting_correlation=correlation(tags, effects),
        playing_efficiency=_playing_efficiency(tags, fresh, values, 52 * rules.decks),
        insurance_correlation=correlation(tags, -_TENS),
        levels=list(level_returns(rules, count)),
        indices=list(index_plays(rules, count)),
    )
    if len(study.levels) == 1:
        return study
    ramp, player = _ramp_for(study.usual_levels), with_indices(rules, "basic", count, "all")
    if not uses_kernel(player, GAMES):
        return replace(study, ramp=ramp)
    # The solved shoes overstate the winnings, since more rounds start at low counts than they allow for.
    [played] = simulate_ramps(Simulator(rules, player, 0, jobs, progress, count), GAMES, [ramp])
    return replace(study, ramp=ramp, winnings=played.winnings, flat_return=played.estimates["return"])


def _ramp_for(levels: list[CountReturn]) -> Ramp:
    """Return the shortest ramp that bets `SPREAD` at these levels where the player has the edge, and 1 elsewhere."""
    bets = {max(-MAX_LEVEL, min(level.count, MAX_LEVEL)): SPREAD if level.indexed > 0 else 1 for level in levels}
    ramp: Ramp = {}
    for (lower, before), (level, bet) in pairwise(bets.items()):
        if bet != before:
            ramp = (ramp or {lower: before}) | {level: bet}
    return ramp or {0: next(iter(bets.values()))}


def _opening_values(game: SolvedGame) -> list[Floats]:
    """Return the values that the player faces with each first two cards, as [move, upcard]."""
    return [np.array(list(opening.values.values())) / game.hands.live[opening.row] for opening in game.openings]


def _playing_efficiency(tags: Floats, fresh: SolvedGame, without: list[list[Floats]], cards: int) -> float:
    """Return what the count gains on a round's first choice, as a share of what knowing every card would.

    A move's lead over the best one is taken as normal and linear in the cards gone. The count sees the part of its
    spread that goes with the tags.
    """
    counted = known = 0.0
    for opening, values, *changed in zip(fresh.openings, _opening_values(fresh), *without, strict=True):
        for column, best in enumerate(values.argmax(axis=0)):
            leads = values[:, column] - values[best, column]
            effects = np.array([each[:, column] - each[best, column] for each in changed]) - leads
            gains = [(0.0, 0.0)]
            for lead, effect in zip(leads, effects.T, strict=True):
                if spread := _deviation(effect) * (cards - 1) * _SAMPLE_ERROR:
                    gains.append((_mean_gain(lead, spread), _mean_gain(lead, spread * abs(correlation(tags, effect)))))
            chance = opening.chance * fresh.hands.live[opening.row, column]
            known, counted = np.array([known, counted]) + chance * np.array(max(gains))
    return float(counted / known)


def _mean_gain(mean: float, deviation: float) -> float:
    """Return the mean of a normal variable's positive part."""
    if not deviation:
        return 0.0
    z = mean / deviation
    return deviation * exp(-z * z / 2) / sqrt(2 * pi) + mean * erfc(-z / sqrt(2)) / 2


def _deviation(by_card: Floats) -> float:
    return sqrt(_SHARES @ (by_card - _SHARES @ by_card) ** 2)


def correlation(tags: Floats, effects: Floats) -> float:
    """Return the correlation of the tags with the effects, over the cards of a deck."""
    return float(_SHARES @ ((tags - _SHARES @ tags) * effects) / (_deviation(tags) * _deviation(effects)))
