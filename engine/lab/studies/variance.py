"""How far can a run of games be trusted?"""

from dataclasses import dataclass
from math import ceil, floor, log10, sqrt
from statistics import NormalDist

import numpy as np

from engine import Rules
from engine.lab.batches import Progress, Run, check_range, empty_tally
from engine.lab.estimate import Z95
from engine.lab.simulation import Summary, summarize
from engine.lab.strategies import Strategy

CONFIDENCE = 0.95
"""That the dealer is ahead in all of ten runs."""


@dataclass(frozen=True, slots=True)
class Spread:
    """The runs after their first `games` games."""

    games: int
    deviation: float
    """The standard deviation of the share won, from run to run."""
    predicted: float
    """The same by the 1/√M law."""
    dealer_ahead: float
    """The share of runs in which the player has lost chips."""


@dataclass(frozen=True, slots=True)
class VarianceStudy:
    summary: Summary
    spreads: list[Spread]
    games_until_dealer_leads: int | None
    """In all of ten runs, with `CONFIDENCE`. None unless the games showed that the dealer has the edge."""

    @property
    def answer(self) -> str:
        wins, pushes, losses, mean_return = self.summary.estimates.values()
        margin = Z95 * _deviation(wins.value, 1000)
        enough = _two_digits(max(1000 * (margin / 0.01) ** 2, 1))
        if self.games_until_dealer_leads:
            lead = f"After about {self.games_until_dealer_leads:,} games the dealer is ahead in all of ten runs"
            lead += f", with {CONFIDENCE:.0%} confidence."
        elif mean_return.low > 0:
            lead = "The player has the edge, so no number of games puts the dealer ahead in all of ten runs."
        else:
            lead = "These games are too few to tell who has the edge: play more."
        return (
            f"Over {self.summary.games:,} games the player wins {wins.value:.1%}, pushes {pushes.value:.1%} and loses "
            f"{losses.value:.1%}. 1,000 games are enough only to give the share won within {100 * margin:.1f} points, "
            f"19 times in 20; within one point takes about {enough:,}. {lead}"
        )


def study_variance(
    rules: Rules,
    strategy: Strategy = None,
    games: int = 100_000,
    *,
    runs: int = 100,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> VarianceStudy:
    """Play `runs` runs of `games` games, and compare them after 10, 30, 100, 300... games."""
    check_range("The number of games in a run", games, 10, 10**7)
    check_range("The number of runs", runs, 2, 100_000)
    sizes = [size for power in range(1, 7) for size in (10**power, 3 * 10**power) if size < games] + [games]
    tally, won, behind = empty_tally(), [], []
    for grid in Run(rules, strategy, seed, jobs, progress).grids(runs, games):
        tally += grid.tally
        won.append([(grid.nets[:, :size] > 0).mean(axis=1) for size in sizes])
        behind.append([grid.nets[:, :size].sum(axis=1) < 0 for size in sizes])
    summary = summarize(tally)
    spreads = [
        Spread(size, float(shares.std(ddof=1)), _deviation(summary.wins / summary.games, size), float(lost.mean()))
        for size, shares, lost in zip(sizes, np.hstack(won), np.hstack(behind), strict=True)
    ]
    return VarianceStudy(summary, spreads, _games_until_dealer_leads(summary))


def _deviation(chance: float, games: int) -> float:
    return sqrt(chance * (1 - chance) / games)


def _games_until_dealer_leads(summary: Summary) -> int | None:
    """By the normal curve: the least M for which edge * M - z * deviation * √M is half a bet."""
    if summary.estimates["return"].high >= 0:
        return None
    edge = -summary.mean_return
    swing = NormalDist().inv_cdf(CONFIDENCE ** (1 / 10)) * summary.stderr * sqrt(summary.games)
    return _two_digits(((swing + sqrt(swing**2 + 2 * edge)) / (2 * edge)) ** 2)


def _two_digits(games: float) -> int:
    """Rounded up."""
    unit = int(10 ** max(floor(log10(games)) - 1, 0))
    return ceil(games / unit) * unit
