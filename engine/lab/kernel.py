"""Play games in compiled code, from tables. They are the engine's games card for card, and tests hold it to that.

A shuffle and a round are chains of steps, each of which waits for the last, so several shoes are played side by side.
Index plays have a page of the tables for each count.

Numba's cache notices changes to this file only: after editing a name that it imports, save it too.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from engine.lab import shuffle
from engine.lab.counts import MAX_LEVEL
from engine.lab.shuffle import PLACES
from engine.lab.tables import (
    BET,
    BLACKJACK,
    CHARLIE,
    DEALER,
    DOUBLED,
    DOUBLING,
    ENDINGS,
    MAX_NET,
    MAX_SPARE,
    SPLIT,
    WIDTH,
    Bytes,
    CountTables,
    Tables,
)

_Function = TypeVar("_Function", bound=Callable[..., Any])
_SHOES_AT_ONCE = 4
"""This many shoes are simulated at once."""
_unsigned = np.uint64  # Numba checks every signed index for counting from the end.


def _compiled(function: _Function) -> _Function:
    """Compile a function with Numba, and keep the result on disk where that is possible."""
    # `_nrt` is private to Numba, which has no public way to stop counting references to arrays. The kernel allocates
    # nothing, so it needs no counts, and with them it plays a third as many rounds a second.
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "forceinline": True, "_nrt": False}
    try:
        return cast(_Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder to keep the cache in.
        return cast(_Function, numba.njit(**options)(function))


_random_below = _compiled(shuffle.random_below)


class Workspace(NamedTuple):
    """Holds one thread's arrays. In each, the shoes that it plays at once lie end to end, `PLACES` apart."""

    cards: Bytes
    count_indexes: NDArray[np.int32]
    """For each place, this is the index in `CountTables.levels` of the count of the cards before it."""
    nets: NDArray[np.int8]
    """This is the net of each round, at its shoe's first place plus the round's number."""
    levels: NDArray[np.int8]
    """This is the count's level before each round, laid out like `nets`."""
    starts: NDArray[np.uint16]
    """This is the place of each round's first card, laid out like `nets`."""
    cursors: NDArray[np.int64]
    """For each shoe, this says where its next round starts, how far it is shuffled, and where its next net goes."""


def new_workspace(count: CountTables) -> Workspace:
    places = _SHOES_AT_ONCE * PLACES
    nets, levels = np.zeros((2, places), np.int8)
    cards, cursors = np.full(places, 10, np.uint8), np.zeros((_SHOES_AT_ONCE, 3), np.int64)
    return Workspace(cards, np.full(places, count.start, np.int32), nets, levels, np.zeros(places, np.uint16), cursors)


@_compiled
def play_block(
    tables: Tables,
    count: CountTables,
    work: Workspace,
    key: np.uint64,
    first_shoe: int,
    nets: NDArray[np.int8],
    levels: NDArray[np.int8],
    tally: NDArray[np.int64],
    short_nets: NDArray[np.int8],
) -> None:
    """Play a game for each place in `nets`, from `first_shoe` on, and count them by level and net in `tally`.

    `levels` may be empty if the player does not heed the count, which saves the counting. `short_nets` is
    `Batch.short_nets`, and may be empty too.
    """
    game = 0
    while game < len(nets):
        _play_shoes(tables, count, work, key, first_shoe, len(levels) > 0)
        for shoe in range(_SHOES_AT_ONCE):
            top = shoe * PLACES
            last = min(work.cursors[shoe, 2], top + len(nets) - game)
            if len(short_nets):
                for played in range(top, last):
                    _play_short(tables, count, work, key, first_shoe, played, short_nets[game + played - top])
            for played in range(top, last):
                net, level = work.nets[_unsigned(played)], work.levels[_unsigned(played)]
                nets[_unsigned(game)] = net
                if len(levels):
                    levels[_unsigned(game)] = level
                tally[_unsigned(level + MAX_LEVEL), _unsigned(net + MAX_NET)] += 1
                game += 1
        first_shoe += _SHOES_AT_ONCE


@_compiled
def _play_shoes(
    tables: Tables, count: CountTables, work: Workspace, key: np.uint64, first_shoe: int, is_counting: bool
) -> None:
    """Play a round from each shoe in turn: while one waits for its lookups, the processor starts on the next."""
    cards, cursors, size = work.cards, work.cursors, len(tables.shoe)
    shuffled = min(tables.cut + 7, size)
    for shoe in range(_SHOES_AT_ONCE):
        top = shoe * PLACES
        for place in range(size):
            cards[_unsigned(top + place)] = tables.shoe[_unsigned(place)]
        cursors[shoe, 0], cursors[shoe, 1], cursors[shoe, 2] = top, top + shuffled, top
    _shuffle(count, work, 0, shuffled, size, key, first_shoe, _SHOES_AT_ONCE, is_counting)
    unfinished = _SHOES_AT_ONCE
    while unfinished:
        for shoe in range(_SHOES_AT_ONCE):
            top, start, ready, played = shoe * PLACES, cursors[shoe, 0], cursors[shoe, 1], cursors[shoe, 2]
            if start >= top + tables.cut:
                continue
            net, end, _ = _play_round(tables, count, work, start, MAX_SPARE)
            if end <= ready:
                work.nets[_unsigned(played)], work.starts[_unsigned(played)] = net, start
                if is_counting:
                    work.levels[_unsigned(played)] = count.levels[_unsigned(work.count_indexes[_unsigned(start)])]
                cursors[shoe, 0], cursors[shoe, 2] = end, played + 1
                unfinished -= end >= top + tables.cut
            else:
                _shuffle_more(tables, count, work, key, first_shoe, start, end, is_counting)


@_compiled
def _play_short(
    tables: Tables,
    count: CountTables,
    work: Workspace,
    key: np.uint64,
    first_shoe: int,
    played: int,
    nets: NDArray[np.int8],
) -> None:
    """Play a round again with ever fewer spare bets, and put its net for each number of them in `nets`."""
    start, spare = np.int64(work.starts[played]), MAX_SPARE
    while spare >= 0:
        net, end, unused = _play_round(tables, count, work, int(start), spare)
        if end > work.cursors[played // PLACES, 1]:
            _shuffle_more(tables, count, work, key, first_shoe, int(start), end, True)
            continue
        for _ in range(unused + 1):
            nets[spare] = net
            spare -= 1


@_compiled
def _shuffle_more(
    tables: Tables,
    count: CountTables,
    work: Workspace,
    key: np.uint64,
    first_shoe: int,
    start: int,
    end: int,
    is_counting: bool,
) -> None:
    """Shuffle on, for a round from `start` to `end` that read cards not yet shuffled and must be played again."""
    shoe, size = start // PLACES, len(tables.shoe)
    top, ready = shoe * PLACES, work.cursors[shoe, 1]
    bottom, wanted = top + size, min(end + 2, top + size)
    if ready >= bottom:  # The shoe ran dry, so the discards follow it.
        ready, bottom, wanted = bottom, start + size, start + size
        for place in range(top, start):
            work.cards[_unsigned(place + size)] = work.cards[_unsigned(place)]
    _shuffle(count, work, ready, wanted, bottom, key, first_shoe, 1, is_counting)
    work.cursors[shoe, 1] = wanted


@_compiled
def _shuffle(
    count: CountTables,
    work: Workspace,
    first: int,
    end: int,
    bottom: int,
    key: np.uint64,
    first_shoe: int,
    shoes: int,
    is_counting: bool,
) -> None:
    """Fill the places from `first` to `end` with cards picked from there to `bottom`, in so many adjoining shoes.

    The shoes take turns, since a swap may have to wait for the one before it in the same shoe.
    """
    cards = work.cards
    for step in range(_unsigned(first), _unsigned(end)):
        for shoe in range(shoes):
            place = step + _unsigned(shoe * PLACES)
            other = place + _random_below(_unsigned(bottom) - step, key, _unsigned(first_shoe * PLACES) + place)
            cards[place], cards[other] = cards[other], cards[place]
    if is_counting:
        for top in range(0, shoes * PLACES, PLACES):
            count_index = work.count_indexes[_unsigned(top + first)]
            for dealt in range(_unsigned(top + first), _unsigned(top + end)):
                count_index += count.strides[cards[dealt]]
                work.count_indexes[dealt + _unsigned(1)] = count_index


@_compiled
def _play_round(tables: Tables, count: CountTables, work: Workspace, place: int, spare: int) -> tuple[int, int, int]:
    """Return the net of the round that starts at `place`, where the next starts, and the `spare` bets left unused.

    A branch that the processor cannot predict throws away its work on the other shoes. So most rounds take one path:
    a finished hand is offered cards too, and the dealer plays out, then hands back the cards that no hand waited for.
    """
    cards = work.cards
    first, hole = cards[_unsigned(place)], cards[_unsigned(place + 1)] * tables.has_hole_card
    place += tables.has_hole_card
    second, upcard = cards[_unsigned(place + 1)], cards[_unsigned(place + 2)]
    place += 3
    dealer = _next_state(tables, 0, _next_state(tables, 0, DEALER, upcard), hole)
    level = _level(count, work, place, hole)
    insurance = BET // 2 * ((upcard == 1) & (level >= count.insures_from))
    hand = _opening(tables, _page(count, level), 1, upcard, first, second, spare)
    if tables.peeks & (tables.total[_unsigned(dealer)] == 21):
        return 2 * insurance - BET * (hand != BLACKJACK), place, spare

    hands, unplayed, played = 1, 1, 0  # `played` holds a byte for each finished hand.
    dealer_draws = int((insurance > 0) & (not tables.has_hole_card))
    while True:
        if hand == SPLIT:
            hands, unplayed, spare = hands + 1, unplayed + 1, spare - 1
        else:
            hand, end = _draw(tables, count, work, hand, place, hole)
            if end - place >= tables.charlie_draws and (end - place > tables.charlie_draws or tables.total[hand]):
                hand, end = CHARLIE, place + tables.charlie_draws
            played, unplayed, place = played << 8 | hand, unplayed - 1, end
            spare -= hand >= DOUBLED
            dealer_draws |= tables.dealer_draws[_unsigned(hand)]
            if not unplayed:
                break
        second, place = cards[_unsigned(place)], place + 1
        hand = _opening(tables, _page(count, _level(count, work, place, hole)), hands, upcard, first, second, spare)

    two_cards = dealer if tables.has_hole_card else _next_state(tables, 0, dealer, cards[_unsigned(place)])
    has_blackjack = tables.total[_unsigned(two_cards)] == 21
    dealer, end = _draw_dealer(tables, cards, dealer, place)
    ending = tables.total[_unsigned(dealer)] + has_blackjack
    net = insurance * (3 * has_blackjack - 1)
    while played:
        net += tables.pays[_unsigned((played & 255) * ENDINGS + ending)]
        played >>= 8
    return net, place + min(end - place, dealer_draws), spare


@_compiled
def _draw(tables: Tables, count: CountTables, work: Workspace, hand: int, place: int, hole: int) -> tuple[int, int]:
    """Play a hand out, offering it three cards at a time."""
    while True:
        first = place
        for offer in range(3):
            page = _page(count, _level(count, work, first + offer + 1, hole))
            place += hand >= DOUBLING
            hand = _next_state(tables, page, hand, work.cards[_unsigned(first + offer)])
        if hand < DOUBLING:
            return hand, place


@_compiled
def _draw_dealer(tables: Tables, cards: Bytes, hand: int, place: int) -> tuple[int, int]:
    """Play the dealer's hand out. Return its last state, and the place of the next card."""
    while True:
        first = place
        for offer in range(3):
            place += hand >= DOUBLING
            hand = _next_state(tables, 0, hand, cards[_unsigned(first + offer)])
        if hand < DOUBLING:
            return hand, place


@_compiled
def _level(count: CountTables, work: Workspace, place: int, hole: int) -> int:
    """Return the count's level for the cards before `place`, less the hole card, which is 0 if there is none."""
    if not count.affects_play:
        return 0
    return int(count.levels[_unsigned(work.count_indexes[_unsigned(place)] - count.strides[_unsigned(hole)])])


@_compiled
def _page(count: CountTables, level: int) -> int:
    """Return where the tables' page for this level starts."""
    return int(count.pages[_unsigned(level + MAX_LEVEL)]) if count.affects_play else 0


@_compiled
def _opening(tables: Tables, page: int, hands: int, upcard: int, first: int, second: int, spare: int) -> int:
    """Return the state of a hand of two cards, once the player has chosen its move."""
    cell = _unsigned(page + (((hands - 1) * WIDTH + upcard) * WIDTH + first) * WIDTH + second)
    return int(tables.opening[cell] if spare else tables.short_opening[cell])


@_compiled
def _next_state(tables: Tables, page: int, state: int, card: int) -> int:
    return int(tables.after[_unsigned(page + card + state * WIDTH)])
