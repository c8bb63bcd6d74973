"""Betting systems. A bet changes nothing in the play, so each system scales the results of the same games."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine import ParseError, Rules
from engine.lab.batches import Progress, Results, Run, check_range, empty_tally
from engine.lab.estimate import Estimate, mean, share, standard_error
from engine.lab.simulation import Summary, summarize
from engine.lab.strategies import Strategy
from engine.lab.tables import BET
from engine.solver.draws import Flags, Ints
from engine.text import either, quote

MAX_CHIPS = 10**9
MAX_SITTING = 100_000
MAX_SITTINGS = 10**7
_HI_LO_SPREAD = np.array([1, 1, 2, 4, 8, 12])
"""By true count, from 0 or less to 5 or more."""


class System(NamedTuple):
    """A sitting starts on step 0. Arrays hold a number for each sitting."""

    units: Callable[[Ints, Results], Ints]
    """The bet, in minimum bets, for a step and a true count."""
    next_step: Callable[[Ints, Flags, Flags], Ints] = lambda step, won, lost: step


SYSTEMS = {
    "flat": System(lambda step, count: step + 1),
    "martingale": System(
        lambda step, count: 1 << np.minimum(step, MAX_CHIPS.bit_length()), lambda step, won, lost: (step + lost) * ~won
    ),
    "paroli": System(lambda step, count: 1 << step, lambda step, won, lost: (step + won) % 3 * ~lost),
    "dalembert": System(lambda step, count: step + 1, lambda step, won, lost: np.maximum(step + lost - won, 0)),
    "hi-lo": System(lambda step, count: _HI_LO_SPREAD.take(count, mode="clip")),
}


@dataclass(frozen=True, slots=True)
class Limits:
    """The chips that a player sits down with, and the table's least and greatest bet."""

    bankroll: int = 1000
    min_bet: int = 5
    max_bet: int = 500

    def __post_init__(self) -> None:
        check_range("The minimum bet", self.min_bet, 1, MAX_CHIPS)
        check_range("The maximum bet", self.max_bet, self.min_bet, MAX_CHIPS)
        check_range("The bankroll", self.bankroll, self.min_bet, MAX_CHIPS)


USUAL_LIMITS = Limits()


@dataclass(frozen=True, slots=True)
class Sittings:
    """How one system fared."""

    ahead: Estimate
    """The share of sittings that end with more than the bankroll."""
    ahead_on_fewer_wins: Estimate
    """The share that end ahead though more of their games were lost than won."""
    ruin: Estimate
    """The share that come down to less than the minimum bet, and so end."""
    result: Estimate
    """The mean chips won in a sitting."""
    mean_bet: float


@dataclass(frozen=True, slots=True)
class Betting:
    summary: Summary
    """Of all the games dealt, at a flat bet."""
    systems: dict[str, Sittings]


def simulate_betting(
    rules: Rules,
    strategy: Strategy = None,
    games: int = 1000,
    *,
    systems: Sequence[str] = tuple(SYSTEMS),
    sittings: int = 1000,
    limits: Limits = USUAL_LIMITS,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Betting:
    """Play sittings of `games` games each, and bet on the same games by each system."""
    check_range("The number of games in a sitting", games, 1, MAX_SITTING)
    check_range("The number of sittings", sittings, 1, MAX_SITTINGS)
    sums: dict[str, Counter[str]] = {_system_name(name): Counter() for name in systems}
    tally = empty_tally()
    for grid in Run(rules, strategy, seed, jobs, progress).grids(sittings, games, counting=True):
        tally += grid.tally
        nets, true_counts = grid.nets.T.copy(), grid.true_counts.T.copy()
        for name, so_far in sums.items():
            so_far.update(sit(SYSTEMS[name], limits, nets, true_counts))
    return Betting(summarize(tally), {name: _sum_up(so_far, sittings) for name, so_far in sums.items()})


def sit(system: System, limits: Limits, nets: Results, true_counts: Results) -> dict[str, int]:
    """Sums over sittings given as [game, sitting]. Money is counted in 1/BET of a chip, so that nothing is rounded.

    A player bets what the system asks, as far as the limits and the chips go, and borrows to double or split.
    """
    money = np.full(nets.shape[1], limits.bankroll * BET)
    step, lead, staked, played = np.zeros((4, len(money)), np.int64)
    for net, count in zip(nets, true_counts, strict=True):
        bet = np.minimum(system.units(step, count) * limits.min_bet, np.minimum(money // BET, limits.max_bet))
        plays = bet >= limits.min_bet
        bet *= plays
        money += bet * net
        staked += bet
        played += plays
        lead += np.sign(net) * plays
        step = system.next_step(step, net > 0, net < 0)
    result = money - limits.bankroll * BET
    return {
        "ahead": int(np.sum(result > 0)),
        "ahead_on_fewer_wins": int(np.sum((result > 0) & (lead < 0))),
        "ruin": int(np.sum(money < limits.min_bet * BET)),
        "result": int(result.sum()),
        "squares": int(np.square(result, dtype=float).sum()),
        "staked": int(staked.sum()),
        "played": int(played.sum()),
    }


def _sum_up(sums: Counter[str], sittings: int) -> Sittings:
    stderr = standard_error(sittings, sums["result"], sums["squares"])
    return Sittings(
        ahead=share(sums["ahead"], sittings),
        ahead_on_fewer_wins=share(sums["ahead_on_fewer_wins"], sittings),
        ruin=share(sums["ruin"], sittings),
        result=mean(sums["result"] / (BET * sittings), stderr / BET),
        mean_bet=sums["staked"] / sums["played"],
    )


def _system_name(text: str) -> str:
    """Read `d'Alembert` or `HiLo` too."""
    letters = "".join(filter(str.isalpha, text.lower()))
    for name in SYSTEMS:
        if letters == name.replace("-", ""):
            return name
    raise ParseError(f"{quote(text)} is not a betting system. Choose {either(SYSTEMS)}.")
