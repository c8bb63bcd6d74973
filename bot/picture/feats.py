"""What there is to celebrate in a solo round."""

from typing import NamedTuple

from engine import Result, View

_SHORTEST_STREAK = 3


class Feats(NamedTuple):
    is_blackjack: bool = False
    is_big_win: bool = False
    streak: int = 0


def feats_of(view: View, streak: int, is_big_win: bool) -> Feats:
    """There are none until the round is won."""
    (seat,) = view.seats
    if not view.is_over or seat.net <= 0:
        return Feats()
    is_blackjack = any(hand.result is Result.BLACKJACK for hand in seat.hands)
    return Feats(is_blackjack, is_big_win, streak if streak >= _SHORTEST_STREAK else 0)
