"""Simulate many games and sum them up, at a flat bet and for a player who bets by a count.

A ramp gives the bet at each count. A bet changes nothing in the play, so a ramp only weighs the games.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import exp, sqrt
from typing import Literal

import numpy as np

from engine import ParseError, Rules
from engine.integers import as_whole, parse_whole, read_whole
from engine.lab.batches import Progress, Simulator, empty_tally, read_games
from engine.lab.counts import HI_LO, LEVELS, MAX_LEVEL, CardCounter, Count, CountLike, read_count
from engine.lab.estimate import Estimate, estimate_mean, estimate_share, standard_error
from engine.lab.indices import index_plays
from engine.lab.strategies import Player, Strategy, player_for
from engine.lab.tables import BET, MAX_CHIPS, NETS
from engine.rules import read_rules
from engine.solver import Chart
from engine.solver.draws import Ints
from engine.text import quote

Ramp = dict[int, int]
"""The bet from each count up, lowest first. The first bet serves all lower counts too, and 0 sits out."""

_EXAMPLE_RAMP = "0:0,1:1,2:4,4:8"
FLAT_RAMP = "0:1"
DEFAULT_BANKROLL = 1000


@dataclass(frozen=True, slots=True)
class Winnings:
    """Says what betting by a ramp wins, in the ramp's chips. A round that is sat out counts as a round."""

    played: float
    """The share of rounds that were bet on."""
    mean_bet: float
    """The mean bet of those rounds."""
    win_rate: float
    """The chips won in a hundred rounds."""
    win_rate_stderr: float
    deviation: float
    """The standard deviation of what a hundred rounds win."""
    n0: float | None
    """The rounds after which the mean win is one standard deviation. None without an edge."""
    score: float | None
    """The SCORE by which counters compare games: a million over `n0`."""
    bankroll: int
    risk_of_ruin: float
    """The chance of ever losing the bankroll, for a player who keeps to the ramp and never stops."""


def read_ramp(ramp: str | Mapping[int, int]) -> Ramp:
    """Return a ramp, given as a mapping or as text like `0:0,1:1,2:4`."""
    if not isinstance(ramp, str | Mapping) or not ramp:
        raise ParseError(f"{quote(ramp)} is not a ramp. Give the bet from each count up, like {_EXAMPLE_RAMP}.")
    bets: Ramp = {}
    for level, bet in _parse_ramp(ramp) if isinstance(ramp, str) else ramp.items():
        start = read_whole("A count in a ramp", level, -MAX_LEVEL, MAX_LEVEL)
        if start in bets:
            raise ParseError(f"The ramp has two bets for a count of {start}. Keep one.")
        bets[start] = read_whole("A bet in a ramp", bet, 0, MAX_CHIPS)
    if not any(bets.values()):
        raise ParseError(f"The ramp sits out every round. Give it a bet, as in {_EXAMPLE_RAMP}.")
    return dict(sorted(bets.items()))


def _parse_ramp(text: str) -> list[tuple[int, int]]:
    steps = []
    for step in text.replace("\N{MINUS SIGN}", "-").strip().rstrip(",").split(","):
        level, _, bet = step.partition(":")
        start, chips = parse_whole(level), parse_whole(bet)
        if start is None or chips is None:
            raise ParseError(
                f"{quote(step)} is not a step of a ramp. Write COUNT:BET in whole numbers, like {_EXAMPLE_RAMP}."
            )
        steps.append((start, chips))
    return steps


def ramp_winnings(tally: Ints, ramp: Ramp, bankroll: int) -> Winnings:
    """Return what a ramp wins on the games of a `Batch.tally`."""
    steps = np.searchsorted(list(ramp), LEVELS, side="right") - 1
    bets = np.array(list(ramp.values()), float).take(steps, mode="clip")
    chips, by_level = np.outer(bets, NETS / BET), tally.sum(axis=1)
    rounds, played, total = int(by_level.sum()), int(by_level[bets > 0].sum()), float((tally * chips).sum())
    mean, stderr = total / rounds, standard_error(rounds, total, float((tally * chips**2).sum()))
    variance = stderr**2 * rounds
    n0 = variance / mean**2 if mean > 0 and variance else None
    return Winnings(
        played=played / rounds,
        mean_bet=float(by_level @ bets) / max(played, 1),
        win_rate=100 * mean,
        win_rate_stderr=100 * stderr,
        deviation=sqrt(100 * variance),
        n0=n0,
        score=1e6 / n0 if n0 else None,
        bankroll=bankroll,
        risk_of_ruin=exp(-2 * mean * bankroll / variance) if n0 else 1.0,
    )


@dataclass(frozen=True, slots=True)
class Summary:
    """Counts games by the sign of their net, and gives the mean net per chip first bet with its standard error."""

    games: int
    wins: int
    pushes: int
    losses: int
    mean_return: float
    stderr: float
    winnings: Winnings | None = None
    """What a player wins who bets by a count. The other figures are for a flat bet on every game."""

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Return the shares of `wins`, `pushes` and `losses`, and the `return`, each with its 95% interval."""
        counts = {"wins": self.wins, "pushes": self.pushes, "losses": self.losses}
        shares = {name: estimate_share(count, self.games) for name, count in counts.items()}
        return shares | {"return": estimate_mean(self.mean_return, self.stderr)}


def simulate(
    rules: Rules | str,
    strategy: Strategy = None,
    games: float = 1000,
    *,
    count: CountLike | None = None,
    ramp: str | Mapping[int, int] | None = None,
    indices: int | Literal["all"] | None = None,
    bankroll: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Play many games. The result depends on the seed, and not on `jobs` (by default, all cores).

    With a `count`, the player bets by `ramp`, and makes that many of the count's best index plays.
    """
    rules, games = read_rules(rules), read_games(games)
    if count is None and any(given is not None for given in (ramp, indices, bankroll)):
        raise ParseError('A ramp, indices and a bankroll need a count. Add count="hi-lo", or another.')
    kept, bets = read_count(HI_LO if count is None else count), read_ramp(FLAT_RAMP if ramp is None else ramp)
    chips = read_whole("The bankroll", DEFAULT_BANKROLL if bankroll is None else bankroll, 1, MAX_CHIPS)
    run, tally = (
        Simulator(rules, with_indices(rules, strategy, kept, indices), seed, jobs, progress, kept),
        empty_tally(),
    )
    for batch in run.batches(games, counting=count is not None):
        tally += batch.tally
    return replace(summarize(tally), winnings=None if count is None else ramp_winnings(tally, bets, chips))


def with_indices(rules: Rules, strategy: Strategy, count: Count, indices: object) -> Player:
    """Return the strategy's player, who also makes the count's best index plays: `indices` of them, or `all`."""
    player = player_for(rules, strategy)
    most = parse_whole(indices) if isinstance(indices, str) else as_whole(0 if indices is None else indices)
    wants_all = str(indices).strip().lower() == "all"
    if not wants_all and (most is None or most < 0):
        raise ParseError(f"The indices cannot be {quote(indices)}. Give how many of the best to use, like 18, or all.")
    if most == 0:
        return player
    if not isinstance(player, Chart):
        raise ParseError("Index plays amend a chart, not a function. Leave them out: a function can count view.seen.")
    return CardCounter(player, count, index_plays(rules, count)[:most])


def summarize(tally: Ints) -> Summary:
    """Return the summary of the games of a `Batch.tally`."""
    by_net = tally.sum(axis=0)
    wins, pushes, losses = (int(by_net[sign].sum()) for sign in (NETS > 0, NETS == 0, NETS < 0))
    games, total, squares = wins + pushes + losses, int(by_net @ NETS), int(by_net @ NETS**2)
    return Summary(games, wins, pushes, losses, total / (BET * games), standard_error(games, total, squares) / BET)
