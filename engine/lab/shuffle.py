"""Shuffle the lab's shoes by Fisher–Yates, driven by SplitMix64.

The random number for each place of each shoe depends on the seed and those two numbers alone. So the engine, the
kernel and any number of threads all deal the same games, and a shoe need only be shuffled as far as it is dealt.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine import Card, ParseError
from engine.integers import as_whole
from engine.text import quote

GAMES_PER_BLOCK = 2**18
"""A run is played in blocks that need nothing from each other. Block b starts with shoe b * GAMES_PER_BLOCK."""
PLACES = 1024
"""Each shoe is given this many places: enough for the largest, then its discards, then the longest round."""


def random_key(seed: int) -> np.uint64:
    """Return the 64-bit key from which all of a seed's random numbers come."""
    number = as_whole(seed)
    if number is None:
        raise ParseError(f"A seed is a whole number, like 42, not the {type(seed).__name__} {quote(seed)}.")
    return np.uint64(int.from_bytes(hashlib.sha256(hex(number).encode()).digest()[:8]))


def random_below(bound: Any, key: np.uint64, counter: Any) -> Any:
    """Return the key's random number for `counter`, from 0 to below `bound`.

    It takes uint64s, or arrays of them: NumPy runs it for the engine, and Numba compiles it for the kernel.
    """
    bits = key + counter * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((bits >> np.uint64(10)) * bound) >> np.uint64(54)


def shuffled(cards: Sequence[Card], key: np.uint64, shoe: int, first_place: int = 0) -> tuple[Card, ...]:
    """Return the cards as they lie in the shoe of this number, from `first_place` on."""
    places = np.arange(len(cards), dtype=np.uint64)
    others = places + random_below(len(cards) - places, key, shoe * PLACES + first_place + places)
    pile = list(cards)
    for place, other in enumerate(others.tolist()):
        pile[place], pile[other] = pile[other], pile[place]
    return tuple(pile)
