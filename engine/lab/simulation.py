"""Simulate many games and sum them up, at a flat bet and for a player who bets by a count.

A ramp gives the bet at each count. A bet changes nothing in the play, so a ramp only weighs the games.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, exp, floor, log10, sqrt
from typing import Any

import numpy as np

from engine import ParseError, Rules
from engine.figures import Figures, plain
from engine.integers import as_whole, parse_whole, read_whole
from engine.lab.batches import Progress, Simulator, empty_tally, read_games, uses_kernel
from engine.lab.counts import HI_LO, LEVELS, MAX_LEVEL, CardCounter, Count, CountLike, IndexPlay, read_count
from engine.lab.estimate import Estimate, estimate_mean, estimate_share, standard_error
from engine.lab.files import FilePath, is_path, parse_file, parse_plays, read_plays
from engine.lab.indices import index_plays
from engine.lab.strategies import Player, Strategy, player_for
from engine.lab.tables import BET, MAX_CHIPS, NETS
from engine.rules import read_rules
from engine.solver import Chart
from engine.solver.draws import Floats, Ints
from engine.text import quote

Ramp = dict[int, int]
"""A ramp gives the bet from each count up, lowest first. The first bet serves all lower counts too, and 0 sits out."""
Indices = int | FilePath | Iterable[IndexPlay | Mapping[str, object]]
"""Indices say how many of a count's best plays to make, or `all`; or are a table of plays, as rows or a CSV's path."""

_EXAMPLE_RAMP = "0:0,1:1,2:4,4:8"
FLAT_RAMP = "0:1"
DEFAULT_BANKROLL = 1000
DEFAULT_GAMES, COUNTING_GAMES = 1000, 10**8
PATHS = 30
"""This many players' bankrolls are kept for a picture."""
_LONGEST_PATH = 100_000

_SURE = 3
"""A win rate tells a win from a loss once it is this many standard errors from 0."""
_FEWEST_BETS = 100
"""The standard error of fewer bets means little."""
_USUAL_EDGE = 0.005
"""A counter wins about this much per chip bet."""


@dataclass(frozen=True, slots=True)
class Winnings(Figures):
    """Says what betting by a ramp wins, in the ramp's chips. A round that is sat out counts as a round."""

    played: float
    """This is the share of rounds that were bet on."""
    mean_bet: float
    """This is the mean bet of those rounds."""
    win_rate: float
    """These are the chips won in a hundred rounds."""
    win_rate_stderr: float
    deviation: float
    """This is the standard deviation of what a hundred rounds win."""
    n0: float | None
    """After this many rounds the mean win is one standard deviation. It is None unless the games show a win."""
    score: float | None
    """This is the SCORE by which counters compare games: a million over `n0`."""
    bankroll: int
    risk_of_ruin: float | None
    """This is the chance of ever losing the bankroll by the ramp, or None if the games show neither win nor loss."""
    n0_interval: tuple[float, float] | None = None
    """This is a 95% interval, as are the next two. Each follows from that of the win rate."""
    score_interval: tuple[float, float] | None = None
    risk_of_ruin_interval: tuple[float, float] | None = None
    more_games: int | None = None
    """It would take about this many more games to tell a win from a loss, if these cannot."""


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


def ramp_text(ramp: Ramp) -> str:
    """Return a ramp as `--ramp` takes it."""
    return ",".join(f"{level}:{bet}" for level, bet in ramp.items())


def _bets_by_level(ramp: Ramp) -> Floats:
    steps = np.searchsorted(list(ramp), LEVELS, side="right") - 1
    return np.array(list(ramp.values()), float).take(steps, mode="clip")


def ramp_winnings(tally: Ints, ramp: Ramp, bankroll: int) -> Winnings:
    """Return what a ramp wins on the games of a `Batch.tally`."""
    bets = _bets_by_level(ramp)
    chips, by_level = np.outer(bets, NETS / BET), tally.sum(axis=1)
    rounds, played, total = int(by_level.sum()), int(by_level[bets > 0].sum()), float((tally * chips).sum())
    mean, stderr = total / rounds, standard_error(rounds, total, float((tally * chips**2).sum()))
    variance, staked = stderr**2 * rounds, float(by_level @ bets)
    winnings = Winnings(
        played=played / rounds,
        mean_bet=staked / max(played, 1),
        win_rate=100 * mean,
        win_rate_stderr=100 * stderr,
        deviation=sqrt(100 * variance),
        n0=None,
        score=None,
        bankroll=bankroll,
        risk_of_ruin=None,
    )
    if not played:
        return winnings
    if played < _FEWEST_BETS or not stderr or abs(mean) <= _SURE * stderr:
        # Few games say nothing of the edge's size, so it is taken to be no greater than is usual.
        edge = min(max(abs(mean), stderr) or np.inf, _USUAL_EDGE * staked / rounds)
        spread = max(variance, float(by_level @ bets**2) / rounds)
        return replace(winnings, more_games=round_up(max((_SURE + 2) ** 2 * spread / edge**2 - rounds, 1)))
    if mean < 0:
        return replace(winnings, risk_of_ruin=1.0, risk_of_ruin_interval=(1.0, 1.0))
    means = estimate_mean(mean, stderr)
    n0, most, fewest = (variance / each**2 for each in means)
    risk, highest, lowest = (exp(-2 * each * bankroll / variance) for each in means)
    return replace(
        winnings,
        n0=n0,
        n0_interval=(fewest, most),
        score=1e6 / n0,
        score_interval=(1e6 / most, 1e6 / fewest),
        risk_of_ruin=risk,
        risk_of_ruin_interval=(lowest, highest),
    )


def round_up(games: float) -> int:
    """Round a number of games up to two significant digits."""
    unit = int(10 ** max(floor(log10(games)) - 1, 0))
    return ceil(games / unit) * unit


@dataclass(frozen=True, slots=True)
class Summary(Figures):
    """Counts games by the sign of their net, and gives the mean net per chip first bet with its standard error."""

    games: int
    wins: int
    pushes: int
    losses: int
    mean_return: float
    stderr: float
    winnings: Winnings | None = None
    """This is what a player wins who bets by a count. The other figures are for a flat bet on every game."""

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Return the shares of `wins`, `pushes` and `losses`, and the `return`, each with its 95% interval."""
        counts = {"wins": self.wins, "pushes": self.pushes, "losses": self.losses}
        shares = {name: estimate_share(count, self.games) for name, count in counts.items()}
        return shares | {"return": estimate_mean(self.mean_return, self.stderr)}

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as `simulate --json` gives them, a counter's winnings among the rest."""
        counts = {"games": self.games, "wins": self.wins, "pushes": self.pushes, "losses": self.losses}
        figures = counts | {"return": self.mean_return, "stderr": self.stderr, "estimates": plain(self.estimates)}
        return figures | (self.winnings.to_dict() if self.winnings else {})


def simulate(
    rules: Rules | str,
    strategy: Strategy = None,
    games: float | None = None,
    *,
    count: CountLike | None = None,
    ramp: str | Mapping[int, int] | None = None,
    indices: Indices | None = None,
    bankroll: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Play many games. The result depends on the seed, and not on `jobs` (by default, all cores).

    With a `count`, the player bets by `ramp`, and makes the index plays of `indices`. See `default_games` for `games`.
    """
    rules = read_rules(rules)
    if count is None and any(given is not None for given in (ramp, indices, bankroll)):
        raise ParseError('A ramp, indices and a bankroll need a count. Add count="hi-lo", or another.')
    kept, bets = read_count(HI_LO if count is None else count), read_ramp(FLAT_RAMP if ramp is None else ramp)
    player = with_indices(rules, strategy, kept, indices)
    games = read_games(default_games(player, counting=count is not None) if games is None else games)
    run = Simulator(rules, player, seed, jobs, progress, kept)
    if count is None:
        return summarize(sum((batch.tally for batch in run.batches(games)), empty_tally()))
    return simulate_ramps(run, games, [bets], bankroll)[0]


def default_games(player: Player, *, counting: bool) -> int:
    """Return how many games to play unless told. A counter's small edge needs many, which only the kernel can play."""
    return COUNTING_GAMES if counting and uses_kernel(player, COUNTING_GAMES) else DEFAULT_GAMES


def simulate_ramps(run: Simulator, games: int, ramps: Sequence[Ramp], bankroll: float | None = None) -> list[Summary]:
    """Play the games once, and return their summary with the winnings of each ramp."""
    chips = read_whole("The bankroll", DEFAULT_BANKROLL if bankroll is None else bankroll, 1, MAX_CHIPS)
    tally = sum((batch.tally for batch in run.batches(games, counting=True)), empty_tally())
    return [replace(summarize(tally), winnings=ramp_winnings(tally, ramp, chips)) for ramp in ramps]


def counter_bankrolls(run: Simulator, games: int, ramp: Ramp, bankroll: int) -> list[Floats]:
    """Return the chips, round by round, of players who share out the first games. One who loses all stays at 0."""
    players, paths = min(PATHS, games), list[Floats]()
    for grid in run.grids(players, min(games // players, _LONGEST_PATH), counting=True):
        won = _bets_by_level(ramp)[grid.true_counts + MAX_LEVEL] * grid.nets / BET
        chips = np.insert(won, 0, bankroll, axis=1).cumsum(axis=1)
        paths += list(np.where(np.minimum.accumulate(chips, axis=1) > 0, chips, 0))
    return paths


def with_indices(rules: Rules, strategy: Strategy, count: Count, indices: object) -> Player:
    """Return the strategy's player, who also makes the index plays that `indices` names."""
    player, plays = player_for(rules, strategy), _read_indices(rules, count, indices)
    if plays is None:
        return player
    if not isinstance(player, Chart):
        raise ParseError("Index plays amend a chart, not a function. Leave them out: a function can count view.seen.")
    return CardCounter(player, count, plays)


def _read_indices(rules: Rules, count: Count, indices: object) -> Sequence[IndexPlay] | None:
    """Return the plays that `indices` names, or None if it asks for none."""
    if is_path(indices):
        return parse_file(indices, parse_plays)
    if hasattr(indices, "columns") and hasattr(indices, "to_dict"):  # A pandas DataFrame.
        return read_plays(indices.to_dict("records"))
    if isinstance(indices, Iterable) and not isinstance(indices, str):
        return read_plays(indices)
    if str(indices).strip().lower() == "all":
        return index_plays(rules, count)
    most = parse_whole(indices) if isinstance(indices, str) else as_whole(0 if indices is None else indices)
    if most is None or most < 0:
        raise ParseError(
            f"The indices cannot be {quote(indices)}. Give how many of the best to use, like 18, or all, or FILE.csv."
        )
    return index_plays(rules, count)[:most] if most else None


def summarize(tally: Ints) -> Summary:
    """Return the summary of the games of a `Batch.tally`."""
    by_net = tally.sum(axis=0)
    wins, pushes, losses = (int(by_net[sign].sum()) for sign in (NETS > 0, NETS == 0, NETS < 0))
    games, total, squares = wins + pushes + losses, int(by_net @ NETS), int(by_net @ NETS**2)
    return Summary(games, wins, pushes, losses, total / (BET * games), standard_error(games, total, squares) / BET)
