"""Play many games as a stream of arrays, with the compiled kernel or the plain engine. Both deal the same games."""

import importlib.util
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import ParseError, Rules
from engine.integers import read_whole
from engine.lab.counts import HI_LO, LEVELS, MAX_LEVEL, CardCounter, Count
from engine.lab.games import PlayedGame, endless_games
from engine.lab.shuffle import GAMES_PER_BLOCK, random_key
from engine.lab.strategies import Player, Strategy, player_for
from engine.lab.tables import MAX_NET, MAX_SPARE, NETS, tables_for
from engine.rules import read_rules
from engine.solver import Chart
from engine.solver.draws import Ints
from engine.text import quote

Progress = Callable[[int], object]
"""Such a function is told how many more games have been played."""
Results = NDArray[np.int8]

MAX_GAMES = 10**12
MAX_JOBS = 256
SMALL_RUN = 10_000
"""The engine plays this many games in about the time that Numba takes to load."""
LONG_RUN = 100_000
"""The engine takes several seconds over this many."""
_GAMES_PER_ENGINE_BATCH = 1000
_GAMES_PER_GRID, _ROWS_PER_GRID = 2**23, 2**14


class Batch(NamedTuple):
    """A batch holds the results of some consecutive games."""

    nets: Results
    """This is the net of each game, for a bet of `BET`."""
    true_counts: Results
    tally: Ints
    """This counts the games with each count and net, as [true count + MAX_LEVEL, net + MAX_NET]."""
    short_nets: Results
    """By [game, spare bets], this is the net if only so many doubles and splits can be paid for, up to `MAX_SPARE`."""


@dataclass(frozen=True, slots=True)
class Simulator:
    """A simulator plays one seed's games by one strategy, with the kernel wherever it can."""

    rules: Rules | str
    strategy: Strategy
    seed: int
    jobs: int | None
    progress: Progress | None
    count: Count = HI_LO
    on_game: Callable[[PlayedGame], object] | None = None
    """This function is shown every game. Only the plain engine can call one."""

    def batches(self, games: int, *, counting: bool = False, betting: bool = False) -> Iterator[Batch]:
        """Return the games in order, in batches.

        Their true counts may be missing without `counting`. Only the kernel gives `short_nets`, and only for `betting`.
        """
        rules, games = read_rules(self.rules), read_games(games)
        jobs = min(_cores(), MAX_JOBS) if self.jobs is None else self.jobs
        jobs = read_whole("The number of jobs", jobs, 1, MAX_JOBS)
        check_progress(self.progress)
        player, key = player_for(rules, self.strategy), random_key(self.seed)
        counter = CardCounter(player, self.count) if isinstance(player, Chart) else player
        if not isinstance(counter, CardCounter):
            way_out = "Give the strategy as a chart"
        elif not uses_kernel(counter, games):
            way_out = "Install the extra 'lab'"
        elif self.on_game is not None:
            way_out = "Name the betting system"
        else:
            return self._with_progress(from_kernel(rules, counter, key, games, jobs, counting, betting))
        if games >= LONG_RUN:
            message = f"The plain engine is playing this run, on one core. {way_out} to use the far faster kernel."
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        return self._with_progress(from_engine(rules, player, key, games, self.count, self.on_game))

    def _with_progress(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        for batch in batches:
            if self.progress:
                self.progress(len(batch.nets))
            yield batch

    def grids(self, rows: int, games: int, *, counting: bool = False, betting: bool = False) -> Iterator[Batch]:
        """Yield `rows` stretches of `games` games, some thousands at a time, as arrays of [stretch, game].

        The tallies run a little ahead of their grids, so only their sum is of use.
        """
        batches = self.batches(rows * games, counting=counting, betting=betting)
        nets, counts, short = np.empty(0, np.int8), np.empty(0, np.int8), _short_nets(0)
        step = min(max(_GAMES_PER_GRID // games, 1), _ROWS_PER_GRID)
        for first in range(0, rows, step):
            size = min(step, rows - first) * games
            parts, held, tally = [(nets, counts, short)], len(nets), empty_tally()
            while held < size:
                batch = next(batches)
                parts.append((batch.nets, batch.true_counts, batch.short_nets))
                held, tally = held + len(batch.nets), tally + batch.tally
            nets, counts, short = map(np.concatenate, zip(*parts, strict=True))
            short_grid = short[:size].reshape(-1, games, MAX_SPARE + 1)
            yield Batch(nets[:size].reshape(-1, games), counts[:size].reshape(-1, games), tally, short_grid)
            nets, counts, short = nets[size:], counts[size:], short[size:]


def uses_kernel(player: Player, games: int) -> bool:
    """Say whether the kernel would play so many games for this player."""
    return isinstance(player, Chart | CardCounter) and games > SMALL_RUN and bool(importlib.util.find_spec("numba"))


def from_engine(
    rules: Rules,
    player: Player,
    key: np.uint64,
    games: int,
    count: Count = HI_LO,
    on_game: Callable[[PlayedGame], object] | None = None,
) -> Iterator[Batch]:
    """Yield batches of games played by the plain engine, on one core."""
    played = endless_games(rules, player, key, count)
    for first in range(0, games, _GAMES_PER_ENGINE_BATCH):
        results, tally = [], empty_tally()
        for game in islice(played, min(_GAMES_PER_ENGINE_BATCH, games - first)):
            if on_game:
                on_game(game)
            results.append((game.net, game.true_count))
        nets, true_counts = np.array(results, np.int8).T
        np.add.at(tally, (true_counts.astype(int) + MAX_LEVEL, nets.astype(int) + MAX_NET), 1)
        yield Batch(nets, true_counts, tally, _short_nets(0))


def from_kernel(
    rules: Rules, player: CardCounter, key: np.uint64, games: int, jobs: int, counting: bool, betting: bool = False
) -> Iterator[Batch]:
    """Yield batches of games played by the compiled kernel, on `jobs` threads."""
    from engine.lab.kernel import new_workspace, play_block

    tables, count = tables_for(rules, player)
    counting = counting or count.affects_play

    def play(first: int) -> Batch:
        size = min(GAMES_PER_BLOCK, games - first)
        nets, true_counts = np.empty(size, np.int8), np.empty(size * counting, np.int8)
        batch = Batch(nets, true_counts, empty_tally(), _short_nets(size * betting))
        play_block(tables, count, new_workspace(count), key, first, *batch)
        return batch

    play(games)  # No games: this compiles the kernel on the thread that Ctrl-C reaches.
    with ThreadPoolExecutor(jobs) as pool:
        # Only a few blocks are under way at once, which keeps memory flat and leaves little for Ctrl-C to wait for.
        under_way: deque[Future[Batch]] = deque()
        for first in range(0, games, GAMES_PER_BLOCK):
            under_way.append(pool.submit(play, first))
            if len(under_way) > 2 * jobs:
                yield under_way.popleft().result()
        for block in under_way:
            yield block.result()


def read_games(games: object) -> int:
    """Return a number of games as an int, or refuse one that is out of range."""
    return read_whole("The number of games", games, 1, MAX_GAMES)


def check_progress(progress: object) -> None:
    """Refuse a `progress` that is neither a function nor None."""
    if progress is not None and not callable(progress):
        raise ParseError(f"progress cannot be {quote(progress)}. Give a function, which is told how much more is done.")


def empty_tally() -> Ints:
    """Return a `Batch.tally` of no games."""
    return np.zeros((len(LEVELS), len(NETS)), np.int64)


def _short_nets(games: int) -> Results:
    return np.empty((games, MAX_SPARE + 1), np.int8)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
