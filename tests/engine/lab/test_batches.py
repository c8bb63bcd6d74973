import sys
import tracemalloc

import pytest

from engine import Rules
from engine.lab import batches, simulate

VEGAS = Rules.parse("vegas")


def test_the_result_follows_the_seed_and_not_the_jobs():
    results = [
        simulate(VEGAS, games=1_500_001, seed=seed, jobs=jobs) for seed, jobs in [(7, 1), (7, 2), (7, 5), (8, 1)]
    ]
    assert results[0] == results[1] == results[2] != results[3]
    assert results[0].games == 1_500_001


def test_memory_is_flat_in_the_number_of_games():
    simulate(VEGAS, games=20_000)
    tracemalloc.start()
    simulate(VEGAS, games=10_000_000, jobs=2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4_000_000


def test_without_numba_the_engine_plays_the_same_games_with_a_warning(monkeypatch):
    monkeypatch.setattr(batches, "SMALL_RUN", 10)
    monkeypatch.setattr(batches, "LONG_RUN", 300)
    compiled = simulate(VEGAS, games=300)
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.warns(RuntimeWarning, match="Install the extra 'lab'"):
        assert simulate(VEGAS, games=300) == compiled


def test_a_long_run_of_a_function_warns_that_a_chart_is_faster(monkeypatch):
    monkeypatch.setattr(batches, "LONG_RUN", 300)
    with pytest.warns(RuntimeWarning, match="as a chart"):
        simulate(VEGAS, lambda view: "stay", 300)
