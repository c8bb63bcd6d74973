"""Simulate betting systems. A bet changes nothing in the play, so each system scales the results of the same games.

A sitting is one visit to the table: a fixed number of games, begun with a fresh bankroll.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from engine import BlackjackError, Card, ParseError, Rules
from engine.figures import Figures
from engine.integers import as_whole, read_whole
from engine.lab.batches import Progress, Results, Simulator, empty_tally, uses_kernel
from engine.lab.estimate import Estimate, estimate_mean, estimate_share, standard_error
from engine.lab.games import PlayedGame, net_with_chips
from engine.lab.simulation import DEFAULT_BANKROLL, PATHS, Summary, summarize
from engine.lab.strategies import Player, Strategy, player_for
from engine.lab.tables import BET, MAX_CHIPS, MAX_SPARE
from engine.rules import read_rules
from engine.solver.draws import Floats, Ints
from engine.text import either, quote

MAX_SITTING = 100_000
MAX_SITTINGS = 10**7
_HI_LO_SPREAD = np.array([1, 1, 2, 4, 8, 12])
"""This is the bet at each true count from 0 or less to 5 or more, in minimum bets."""


class BettingSystem(NamedTuple):
    """A system bets by its step, which starts at 0 and moves with each result.

    Both functions take NumPy's numbers for one sitting, or arrays of them for many.
    """

    units: Callable[[Any, Any], Any]
    """This gives the bet, in minimum bets, for a step and a true count."""
    next_step: Callable[[Any, Any, Any], Any] = lambda step, won, lost: step


SYSTEMS = {
    "flat": BettingSystem(lambda step, count: step + 1),
    "martingale": BettingSystem(
        lambda step, count: 1 << np.minimum(step, MAX_CHIPS.bit_length()), lambda step, won, lost: (step + lost) * ~won
    ),
    "paroli": BettingSystem(lambda step, count: 1 << step, lambda step, won, lost: (step + won) % 3 * ~lost),
    "dalembert": BettingSystem(lambda step, count: step + 1, lambda step, won, lost: np.maximum(step + lost - won, 0)),
    "hi-lo": BettingSystem(lambda step, count: _HI_LO_SPREAD.take(count, mode="clip")),
}


@dataclass(frozen=True, slots=True)
class Limits(Figures):
    """Holds the chips that a player sits down with, and the table's least and greatest bet."""

    bankroll: int = DEFAULT_BANKROLL
    min_bet: int = 5
    max_bet: int = 500

    def __post_init__(self) -> None:
        least = read_whole("The minimum bet", self.min_bet, 1, MAX_CHIPS)
        object.__setattr__(self, "min_bet", least)
        object.__setattr__(self, "max_bet", read_whole("The maximum bet", self.max_bet, least, MAX_CHIPS))
        object.__setattr__(self, "bankroll", read_whole("The bankroll", self.bankroll, least, MAX_CHIPS))


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True, slots=True)
class Sitting:
    """Holds what a betting function knows before a game. The two lists grow as the sitting goes on."""

    bankroll: float
    """These are the chips in hand."""
    limits: Limits
    bets: Sequence[int]
    """These are the bets made so far in this sitting."""
    results: Sequence[float]
    """These are the chips won by each of those bets."""
    seen: tuple[Card, ...]
    """These are the cards shown since the shuffle."""


BetFunction = Callable[[Sitting], int]
"""Such a function gives the next bet in chips, or 0 to sit the game out."""
Systems = str | BetFunction | Iterable[str | BetFunction] | Mapping[str, str | BetFunction]


@dataclass(frozen=True, slots=True)
class Sittings(Figures):
    """Says how one betting system fared over many sittings."""

    ahead: Estimate
    """This is the share of sittings that end with more than the bankroll."""
    ahead_on_fewer_wins: Estimate
    """This is the share that end ahead though more of their games were lost than won."""
    ruin: Estimate
    """This is the share that come down to less than the minimum bet, and so end."""
    result: Estimate
    """A sitting wins this many chips on average."""
    mean_bet: float
    bankrolls: list[Floats] = field(default_factory=list, repr=False, compare=False)
    """These are the chips in each of the first sittings, at its start and after each game."""


@dataclass(slots=True)
class _Totals:
    """Gathers one system's finished sittings."""

    sums: Counter[str] = field(default_factory=Counter)
    bankrolls: list[Floats] = field(default_factory=list)

    def add(self, sums: Mapping[str, int], bankrolls: Iterable[Floats]) -> None:
        self.sums.update(sums)
        self.bankrolls += list(bankrolls)[: PATHS - len(self.bankrolls)]


@dataclass(frozen=True, slots=True)
class Betting(Figures):
    """Holds the results of `simulate_betting`, for the games and for each system."""

    summary: Summary
    """This is the summary of all the games dealt, at a flat bet."""
    systems: dict[str, Sittings]


def simulate_betting(
    rules: Rules | str,
    strategy: Strategy = None,
    games: float = 1000,
    *,
    systems: Systems = tuple(SYSTEMS),
    sittings: float = 1000,
    limits: Limits = DEFAULT_LIMITS,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Betting:
    """Play sittings of `games` games each, and bet on the same games by each system."""
    games = read_whole("The number of games in a sitting", games, 1, MAX_SITTING)
    sittings = read_whole("The number of sittings", sittings, 1, MAX_SITTINGS)
    if not isinstance(limits, Limits):
        raise ParseError(f"The limits cannot be {quote(limits)}. Give Limits(bankroll, min_bet, max_bet).")
    rules, chosen = read_rules(rules), _read_systems(systems)
    player, totals, tally = player_for(rules, strategy), {name: _Totals() for name in chosen}, empty_tally()
    named = {name: system for name, system in chosen.items() if isinstance(system, BettingSystem)}
    if named == chosen and uses_kernel(player, sittings * games):
        for grid in Simulator(rules, player, seed, jobs, progress).grids(sittings, games, counting=True, betting=True):
            tally += grid.tally
            nets, true_counts = grid.nets.T.copy(), grid.true_counts.T.copy()
            for name, system in named.items():
                totals[name].add(*play_sittings(system, limits, nets, true_counts, grid.short_nets.swapaxes(0, 1)))
    else:
        bettors = [_Bettor(name, system, player, limits, games, totals[name]) for name, system in chosen.items()]

        def show_bettors(game: PlayedGame) -> None:
            for bettor in bettors:
                bettor.play(game)

        for batch in Simulator(rules, player, seed, jobs, progress, on_game=show_bettors).batches(sittings * games):
            tally += batch.tally
    return Betting(summarize(tally), {name: _estimate_sittings(so_far, sittings) for name, so_far in totals.items()})


def play_sittings(
    system: BettingSystem, limits: Limits, nets: Results, true_counts: Results, short_nets: Results
) -> tuple[dict[str, int], Floats]:
    """Bet by a system on games given as [game, sitting]. Return the sums over all sittings, and the first's bankrolls.

    Money is counted in 1/BET of a chip, so that nothing is rounded. A player bets what the system asks, as far as the
    limits and the chips go, and doubles and splits only with the chips that are left.
    """
    money = np.full(nets.shape[1], limits.bankroll * BET)
    step, lead, staked, played = np.zeros((4, len(money)), np.int64)
    bankrolls = [money[:PATHS] / BET]
    for full_net, count, short_net in zip(nets, true_counts, short_nets, strict=True):
        chips = money // BET
        bet = np.minimum(system.units(step, count) * limits.min_bet, np.minimum(chips, limits.max_bet))
        plays = bet >= limits.min_bet
        bet *= plays
        net, short = full_net.copy(), np.flatnonzero(plays & (chips <= bet * MAX_SPARE))
        net[short] = short_net[short, chips[short] // bet[short] - 1]
        money += bet * net
        staked += bet
        played += plays
        lead += np.sign(net) * plays
        step = system.next_step(step, net > 0, net < 0)
        bankrolls.append(money[:PATHS] / BET)
    return _sums(limits, money, lead, staked, played), np.transpose(bankrolls)


class _Bettor:
    """Bets on the plain engine's games one at a time, and adds each finished sitting to `totals`."""

    def __init__(
        self,
        name: str,
        system: BettingSystem | BetFunction,
        player: Player,
        limits: Limits,
        games: int,
        totals: _Totals,
    ) -> None:
        self.name, self.system, self.player = name, system, player
        self.limits, self.games, self.totals = limits, games, totals
        self._start_sitting()

    def _start_sitting(self) -> None:
        self.money, self.step = self.limits.bankroll * BET, np.int64(0)
        self.bankrolls = [float(self.limits.bankroll)]
        self.bets: list[int] = []
        self.results: list[float] = []

    def play(self, game: PlayedGame) -> None:
        if self.money >= self.limits.min_bet * BET and (bet := self._bet(game)):
            net = net_with_chips(game, self.player, self.money // bet)
            self.money += bet * net
            self.bets.append(bet)
            self.results.append(bet * net / BET)
            if isinstance(self.system, BettingSystem):
                self.step = self.system.next_step(self.step, np.bool_(net > 0), np.bool_(net < 0))
        self.bankrolls.append(self.money / BET)
        if len(self.bankrolls) > self.games:
            figures = (self.money, np.sign(self.results).sum(), sum(self.bets), len(self.bets))
            self.totals.add(_sums(self.limits, *np.array(figures, np.int64)[:, None]), [np.array(self.bankrolls)])
            self._start_sitting()

    def _bet(self, game: PlayedGame) -> int:
        if isinstance(self.system, BettingSystem):
            bet = int(self.system.units(self.step, game.true_count)) * self.limits.min_bet
        else:
            bet = self._ask(self.system, game)
        return min(bet, self.money // BET, self.limits.max_bet)

    def _ask(self, function: BetFunction, game: PlayedGame) -> int:
        shoe, limits = game.end.start, self.limits
        said = function(Sitting(self.money / BET, limits, self.bets, self.results, shoe.cards[: shoe.position]))
        bet = as_whole(said)
        if bet is None or (bet and bet < limits.min_bet):
            raise BlackjackError(
                f"The betting system {self.name} said {quote(said)}. Make it say a whole number of chips, "
                f"{limits.min_bet:,} or more, or 0 to sit out."
            )
        return bet


def _sums(limits: Limits, money: Ints, lead: Ints, staked: Ints, played: Ints) -> dict[str, int]:
    """Return the sums over finished sittings. `lead` is the games won less those lost."""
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


def _estimate_sittings(totals: _Totals, sittings: int) -> Sittings:
    sums = totals.sums
    stderr = standard_error(sittings, sums["result"], sums["squares"])
    return Sittings(
        ahead=estimate_share(sums["ahead"], sittings),
        ahead_on_fewer_wins=estimate_share(sums["ahead_on_fewer_wins"], sittings),
        ruin=estimate_share(sums["ruin"], sittings),
        result=estimate_mean(sums["result"] / (BET * sittings), stderr / BET),
        mean_bet=sums["staked"] / max(sums["played"], 1),
        bankrolls=totals.bankrolls,
    )


def _read_systems(systems: Systems) -> dict[str, BettingSystem | BetFunction]:
    """Return the chosen systems by name. Text may list several with commas, or say `all`."""
    if isinstance(systems, Mapping):
        return {str(name): how if callable(how) else SYSTEMS[_system_name(how)] for name, how in systems.items()}
    if isinstance(systems, str):
        systems = systems.split(",")
    chosen: dict[str, BettingSystem | BetFunction] = {}
    for given in systems if isinstance(systems, Iterable) else [systems]:
        named: Mapping[str, BettingSystem | BetFunction]
        if callable(given):
            named = {getattr(given, "__name__", type(given).__name__): given}
        elif str(given).strip().lower() == "all":
            named = SYSTEMS
        else:
            named = {_system_name(given): SYSTEMS[_system_name(given)]}
        for name, system in named.items():
            if chosen.setdefault(name, system) != system:
                raise ParseError(f"Two betting systems are called {quote(name)}. Give a dict, with a name for each.")
    return chosen


def _system_name(text: object) -> str:
    """Return a system's name in `SYSTEMS`, given any spelling such as `d'Alembert` or `HiLo`."""
    letters = "".join(filter(str.isalpha, str(text).lower()))
    for name in SYSTEMS:
        if letters == name.replace("-", ""):
            return name
    raise ParseError(f"{quote(text)} is not a betting system. Choose {either(SYSTEMS)}.")
