"""Many games at a flat bet, summed up."""

from dataclasses import dataclass

import numpy as np

from engine import Rules
from engine.lab.batches import Progress, Run, empty_tally
from engine.lab.estimate import Estimate, mean, share, standard_error
from engine.lab.strategies import Strategy
from engine.lab.tables import BET, MOST
from engine.solver.draws import Ints


@dataclass(frozen=True, slots=True)
class Summary:
    """Games by the sign of their net, and the mean net per chip first bet with its standard error."""

    games: int
    wins: int
    pushes: int
    losses: int
    mean_return: float
    stderr: float

    @property
    def estimates(self) -> dict[str, Estimate]:
        """The shares of `wins`, `pushes` and `losses`, and the `return`, each with its 95% interval."""
        counts = {"wins": self.wins, "pushes": self.pushes, "losses": self.losses}
        shares = {name: share(count, self.games) for name, count in counts.items()}
        return shares | {"return": mean(self.mean_return, self.stderr)}


def simulate(
    rules: Rules,
    strategy: Strategy = None,
    games: int = 1000,
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Play many games. The result depends on the seed, and not on `jobs` (by default, all cores)."""
    tally = empty_tally()
    for batch in Run(rules, strategy, seed, jobs, progress).batches(games):
        tally += batch.tally
    return summarize(tally)


def summarize(tally: Ints) -> Summary:
    nets = np.arange(-MOST, MOST + 1)
    wins, pushes, losses = (int(tally[sign].sum()) for sign in (nets > 0, nets == 0, nets < 0))
    games, total, squares = wins + pushes + losses, int(tally @ nets), int(tally @ nets**2)
    return Summary(games, wins, pushes, losses, total / (BET * games), standard_error(games, total, squares) / BET)
