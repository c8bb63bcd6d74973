"""The picture of the table: a small PNG and its alt text. Any thread may draw one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.picture.alt import lobby_alt, shared_alt, solo_alt, unstaked_alt
from bot.picture.hands import SeatLabel, feats_of
from bot.picture.shared import draw_shared, draw_waiting
from bot.picture.solo import Caption, draw_solo
from bot.text.game import with_charlies
from bot.text.language import Language
from engine import View

__all__ = ["Caption", "Picture", "SeatLabel", "draw_lobby", "draw_round"]

_FILENAME = "table.png"


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    filename: str
    alt: str


def draw_round(
    language: Language,
    view: View,
    places: Sequence[SeatLabel] = (),
    *,
    streak: int = 0,
    is_big_win: bool = False,
    caption: Caption | None = None,
) -> Picture:
    """A solo hand, or a shared table when given a place for each of the view's seats, in their order.

    Only a solo hand shows a big win, or the `streak` of rounds won in a row, this one included. A `caption`
    makes it a question: one hand, with no chips at stake.
    """
    if len(view.seats) != (len(places) or 1):
        raise ValueError(f"Give one place for each seat: got {len(places)} for {len(view.seats)}.")
    view = with_charlies(view)
    if places:
        _check_numbers(places)
        return Picture(draw_shared(language, view, places).png(), _FILENAME, shared_alt(language, view, places))
    feats = feats_of(view, streak, is_big_win)
    alt = unstaked_alt(language, view) if caption else solo_alt(language, view, feats)
    return Picture(draw_solo(language, view, feats, caption).png(), _FILENAME, alt)


def draw_lobby(language: Language, seats: Sequence[tuple[SeatLabel, int]], capacity: int) -> Picture:
    """A shared table before the deal, from the place and bet of each seat that is taken."""
    if capacity < max(1, len(seats)):
        raise ValueError(f"A table for {capacity} cannot seat {len(seats)}.")
    _check_numbers([place for place, _bet in seats])
    return Picture(draw_waiting(language, seats, capacity).png(), _FILENAME, lobby_alt(language, seats, capacity))


def _check_numbers(places: Sequence[SeatLabel]) -> None:
    numbers = [place.number for place in places]
    if len({number for number in numbers if number >= 1}) < len(numbers):
        raise ValueError(f"Give each place a number of its own, from 1: got {numbers}.")
