"""The compiled simulator. It plays the engine's games card for card, from tables, and tests hold it to that.

Numba's cache notices changes to this file only: after editing a name that it imports, save it too.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from engine.lab import shuffle
from engine.lab.shuffle import PLACES
from engine.lab.tables import (
    BET,
    BLACKJACK,
    DEALER,
    DOUBLED,
    DOUBLING,
    HI_LO,
    MOST,
    SPLIT,
    SURRENDER,
    WIDTH,
    Bytes,
    Tables,
)

_Function = TypeVar("_Function", bound=Callable[..., Any])
_index = np.uint64  # Numba checks every signed index for counting from the end.


def _compiled(function: _Function) -> _Function:
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "forceinline": True, "_nrt": False}
    try:
        return cast(_Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder to keep the cache in.
        return cast(_Function, numba.njit(**options)(function))


_random_below = _compiled(shuffle.random_below)


@_compiled
def play_block(
    tables: Tables,
    key: np.uint64,
    shoe: int,
    cards: Bytes,
    nets: NDArray[np.int8],
    true_counts: NDArray[np.int8],
    tally: NDArray[np.int64],
) -> None:
    """Play a game for each place in `nets`, from shoe number `shoe` on, and count them by net in `tally`.

    `cards` is room to work in, filled with any card. `true_counts` may be empty, which saves the counting.
    """
    size = len(tables.shoe)
    start, ready, running = tables.cut, 0, 0
    shoe -= 1
    for game in range(len(nets)):
        if start >= tables.cut:
            shoe, start, running = shoe + 1, 0, 0
            for place in range(size):
                cards[place] = tables.shoe[place]
            ready = _shuffle(cards, 0, min(tables.cut + 6, size), size, key, shoe)
        # Cards are shuffled up to `ready`. A round that reads past it is played again, once more of them are.
        while True:
            net, end = _play_round(tables, cards, start)
            if end <= ready:
                break
            if ready < size:
                ready = _shuffle(cards, ready, min(end + 2, size), size, key, shoe)
            else:  # The shoe ran dry, so the discards follow it.
                for place in range(start):
                    cards[size + place] = cards[place]
                ready = _shuffle(cards, size, size + start, size + start, key, shoe)
        nets[game] = net
        tally[_index(net + MOST)] += 1
        if len(true_counts):
            true_counts[game] = running * 52 // (size - start)
            for place in range(start, end):
                running += HI_LO[cards[place]]
        start = end


@_compiled
def _shuffle(cards: Bytes, first: int, end: int, size: int, key: np.uint64, shoe: int) -> int:
    """Fill the places from `first` to `end` with cards picked from there to `size`."""
    for place in range(first, end):
        other = _index(place) + _random_below(_index(size - place), key, _index(shoe * PLACES + place))
        cards[_index(place)], cards[other] = cards[other], cards[_index(place)]
    return end


@_compiled
def _play_round(tables: Tables, cards: Bytes, place: int) -> tuple[int, int]:
    """The net of the round that starts at `place`, and where the next starts."""
    first, hole = cards[_index(place)], cards[_index(place + 1)] * tables.has_hole_card
    place += tables.has_hole_card
    second, upcard = cards[_index(place + 1)], cards[_index(place + 2)]
    place += 3
    dealer = _plus(tables, _plus(tables, DEALER, upcard), hole)
    hand = _opening(tables, 1, upcard, first, second)
    if hand == BLACKJACK:
        if not tables.has_hole_card:
            dealer, place = _plus(tables, dealer, cards[_index(place)]), place + 1
        return (0 if tables.total[dealer] == 21 else tables.blackjack_wins), place
    if tables.peeks and tables.total[dealer] == 21:
        return -BET, place
    if hand == SURRENDER:
        return -BET // 2, place

    hands, unplayed, played, live = 1, 1, 0, 0  # `played` holds a byte for each finished hand.
    while True:
        if hand == SPLIT:
            hands, unplayed = hands + 1, unplayed + 1
        else:
            hand, place = _draw(tables, hand, cards, place)
            played, live, unplayed = played << 8 | hand, live | tables.total[hand], unplayed - 1
            if not unplayed:
                break
        hand, place = _opening(tables, hands, upcard, first, cards[_index(place)]), place + 1

    two_cards = dealer if tables.has_hole_card else _plus(tables, dealer, cards[_index(place)])
    has_blackjack = tables.blackjack_beats_21 & (tables.total[two_cards] == 21)
    dealer, end = _draw(tables, dealer, cards, place)
    to_beat, net = max(tables.total[dealer] + has_blackjack, 1), 0  # A bust loses to a bust.
    for _ in range(hands):
        total = tables.total[_index(played & 255)]
        net += (int(total > to_beat) - int(total < to_beat)) * (BET << (played & DOUBLED > 0))
        played >>= 8
    return net, place + (end - place) * (live > 0)


@_compiled
def _draw(tables: Tables, hand: int, cards: Bytes, place: int) -> tuple[int, int]:
    """Play a hand out. Offering it three cards at a time spares the processor a branch that it cannot predict."""
    while True:
        first = place
        for offer in range(3):
            place += hand >= DOUBLING
            hand = _plus(tables, hand, cards[_index(first + offer)])
        if hand < DOUBLING:
            return hand, place


@_compiled
def _opening(tables: Tables, hands: int, upcard: int, first: int, second: int) -> int:
    state: int = tables.opening[_index((((hands - 1) * WIDTH + upcard) * WIDTH + first) * WIDTH + second)]
    return state


@_compiled
def _plus(tables: Tables, state: int, card: int) -> int:
    after: int = tables.after[_index(state * WIDTH + card)]
    return after
