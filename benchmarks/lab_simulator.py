"""Time the simulator on `vegas` with and without a count, beside hhoppe/blackjack or else the plain engine.

    python benchmarks/lab_simulator.py [--peer CHECKOUT] [--jobs N]

Shuffling counts. Compiling and deriving the index plays do not. The sides take turns, and each is given its best rate.
Rates go by processor time, which other work on the machine disturbs least.
"""

import argparse
import os
import tracemalloc
from pathlib import Path

from lab_hhoppe import peer_simulator

from engine import Rules
from engine.lab import simulate
from engine.solver import basic_chart

VEGAS = Rules.parse("vegas")
TURNS = 5
TARGETS = {"plain": 6, "counting": 3}


def plain(jobs):
    return simulate(VEGAS, "basic", 40_000_000 * jobs, jobs=jobs).games


def counting(jobs):
    return simulate(
        VEGAS, "basic", 30_000_000 * jobs, count="hi-lo", ramp="1:1,2:4,4:8", indices="all", jobs=jobs
    ).games


def plain_engine(_jobs):
    chart = basic_chart(VEGAS)
    return simulate(VEGAS, lambda view: chart(view), 10_000).games


def rate(play, jobs):
    start = sum(os.times()[:4])  # The peer's worker processes count too.
    return play(jobs) * jobs / (sum(os.times()[:4]) - start)


def peak_megabytes(games, jobs):
    tracemalloc.start()
    simulate(VEGAS, "basic", games, jobs=jobs)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, metavar="CHECKOUT")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.peer and not (options.peer / "blackjack.py").is_file():
        parser.error(f"{options.peer} has no blackjack.py. Give a checkout of hhoppe/blackjack.")
    name, baseline = ("peer", peer_simulator(options.peer)) if options.peer else ("plain engine", plain_engine)
    simulate(VEGAS, "basic", 1_000_000, count="hi-lo", indices="all")

    for jobs in sorted({1, options.jobs}):
        *ours, theirs = map(max, *[[rate(play, jobs) for play in (plain, counting, baseline)] for _ in range(TURNS)])
        for (kind, target), its_rate in zip(TARGETS.items(), ours, strict=True):
            ratio = its_rate / theirs
            verdict = f"  target {target}: {'met' if ratio >= target else 'MISSED'}" if options.peer else ""
            print(
                f"{jobs} core(s), {kind}: {its_rate:,.0f} rounds a second, "
                f"{name} {theirs:,.0f}: {ratio:,.1f} times{verdict}"
            )
    for games in (10**7, 10**8):
        print(f"{games:,} games: at most {peak_megabytes(games, options.jobs):.1f} MB allocated")


if __name__ == "__main__":
    main()
