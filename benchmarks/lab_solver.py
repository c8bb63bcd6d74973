"""Time the exact solver on `vegas`, on one thread, beside possibly-wrong/blackjack or else the plain engine.

    python benchmarks/lab_solver.py [--peer COMMAND]

COMMAND is your own program that has the peer solve `vegas`. The first number that it prints on each line is the seconds
of one calculation. The two sides take turns, and each is given its best time.
"""

import argparse
import multiprocessing
import os
import shlex
import statistics
import subprocess
import time
from itertools import combinations_with_replacement, product

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before NumPy loads. The peer has one thread too.

from engine import Rules
from engine.lab import simulate
from engine.solver import basic_chart, expected_return, hand_values

VEGAS = Rules.parse("vegas")
RANKS = "A23456789T"
TURNS = 3
ENGINE_GAMES = 5000


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def whole_game():
    return seconds(expected_return, VEGAS)


def every_hand():
    """Each first two cards against each upcard. A game of five decks builds the tables, and shares no answer."""
    hands = list(product(map(" ".join, combinations_with_replacement(RANKS, 2)), RANKS))
    for hand, upcard in hands:
        hand_values(Rules.parse("vegas,decks=5"), hand, upcard)
    return [seconds(hand_values, VEGAS, hand, upcard) for hand, upcard in hands]


def in_a_new_process(function):
    """So that nothing is cached."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function)


def baseline(command):
    if command is None:
        return seconds(simulate, VEGAS, basic_chart(VEGAS), ENGINE_GAMES)
    printed = subprocess.run(shlex.split(command), stdout=subprocess.PIPE, text=True, check=True).stdout
    return min(float(line.split()[0]) for line in printed.strip().splitlines())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", metavar="COMMAND")
    peer = parser.parse_args().peer
    theirs, games, hands = [], [], []
    for _ in range(TURNS):
        theirs.append(baseline(peer))
        games += [in_a_new_process(whole_game) for _ in range(3)]
        hands.append(in_a_new_process(every_hand))
    by_hand, base = list(map(min, *hands)), min(theirs)

    name = "the peer, whose resplits are exact" if peer else f"the plain engine, {ENGINE_GAMES:,} games"
    print(f"{name:<36}{1000 * base:8.2f} ms")
    for name, ours, target in [
        ("all of vegas, tables included", min(games), 2),
        ("the median hand", statistics.median(by_hand), 100),
        ("the worst hand", max(by_hand), 20),
    ]:
        verdict = f"  target 1/{target}: {'met' if base / ours >= target else 'MISSED'}" if peer else ""
        print(f"{name:<36}{1000 * ours:8.2f} ms  1/{base / ours:.1f}{verdict}")


if __name__ == "__main__":
    main()
