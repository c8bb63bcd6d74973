"""This package draws the blackjack table as a small PNG with alt text. Any thread may draw one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.model import PLAIN_LOOKS, Looks
from bot.picture.alt import lobby_alt, question_alt, shared_alt, solo_alt
from bot.picture.shared import SeatLabel, draw_before_deal, draw_shared
from bot.picture.solo import Caption, celebration_of, draw_solo
from bot.text.game import with_charlies
from bot.text.language import Language
from engine import Rules, View

__all__ = ["Caption", "Picture", "SeatLabel", "draw_lobby", "draw_round"]

_FILENAME = "table.png"


@dataclass(frozen=True, slots=True)
class Picture:
    """A picture is a PNG file to attach to a message, with its alt text."""

    data: bytes = field(repr=False)
    filename: str
    alt: str


def draw_round(
    language: Language,
    view: View,
    seat_labels: Sequence[SeatLabel] = (),
    *,
    streak: int = 0,
    is_big_win: bool = False,
    caption: Caption | None = None,
    looks: Looks = PLAIN_LOOKS,
) -> Picture:
    """Draw a solo hand, or a shared table when given a label for each of the view's seats, in their order.

    Only a solo hand shows its player's `looks`, a big win, or the `streak` of rounds won in a row, this one included.
    A `caption` makes it a quiz question: one hand, with no chips at stake.
    """
    if len(view.seats) != (len(seat_labels) or 1):
        raise ValueError(f"Give one label for each seat: got {len(seat_labels)} for {len(view.seats)}.")
    view = with_charlies(view)
    if seat_labels:
        _check_numbers(seat_labels)
        return Picture(
            draw_shared(language, view, seat_labels).png(), _FILENAME, shared_alt(language, view, seat_labels)
        )
    celebration = celebration_of(view, streak, is_big_win)
    alt = question_alt(language, view) if caption else solo_alt(language, view, celebration)
    return Picture(draw_solo(language, view, celebration, caption, looks).png(), _FILENAME, alt)


def draw_lobby(language: Language, seats: Sequence[tuple[SeatLabel, int]], capacity: int, rules: Rules) -> Picture:
    """Draw a shared table before the deal, from the label and the bet of each seat that is taken."""
    if capacity < max(1, len(seats)):
        raise ValueError(f"A table for {capacity} cannot seat {len(seats)}.")
    _check_numbers([seat_label for seat_label, _bet in seats])
    return Picture(
        draw_before_deal(language, seats, capacity, rules).png(), _FILENAME, lobby_alt(language, seats, capacity)
    )


def _check_numbers(seat_labels: Sequence[SeatLabel]) -> None:
    numbers = [seat_label.number for seat_label in seat_labels]
    if len({number for number in numbers if number >= 1}) < len(numbers):
        raise ValueError(f"Give each seat a number of its own, from 1: got {numbers}.")
