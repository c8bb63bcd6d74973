"""The picture of the table: a small PNG and its alt text. Any thread may draw one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.picture.alt import lobby_alt, round_alt
from bot.picture.shared import draw_shared, draw_waiting
from bot.picture.solo import draw_solo
from bot.text.language import Language
from engine import View

__all__ = ["Picture", "draw_lobby", "draw_round"]

_FILENAME = "table.png"


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    filename: str
    alt: str


def draw_round(language: Language, view: View, names: Sequence[str] = ()) -> Picture:
    """A solo hand, or a shared table when given a name for each seat."""
    if len(view.seats) != (len(names) or 1):
        raise ValueError(f"Give one name for each seat: got {len(names)} for {len(view.seats)}.")
    canvas = draw_shared(language, view, names) if names else draw_solo(language, view)
    return Picture(canvas.png(), _FILENAME, round_alt(language, view, names))


def draw_lobby(language: Language, seats: Sequence[tuple[str, int]], capacity: int) -> Picture:
    """A shared table before the deal, from the name and bet of each seat that is taken."""
    if capacity < max(1, len(seats)):
        raise ValueError(f"A table for {capacity} cannot seat {len(seats)}.")
    return Picture(draw_waiting(language, seats, capacity).png(), _FILENAME, lobby_alt(language, seats, capacity))
