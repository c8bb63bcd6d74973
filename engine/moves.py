"""Define the moves that a player can make."""

from enum import StrEnum
from typing import NamedTuple

from engine.errors import BlackjackError, ParseError
from engine.text import either, quote


class Move(StrEnum):
    HIT = "hit"
    STAY = "stay"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"

    @staticmethod
    def parse(text: str) -> "Move":
        """Read `hit`, `Hit` or `/hit`; `stand` is `stay`."""
        word = str(text).strip().lower().removeprefix("/")
        try:
            return Move(_OTHER_NAMES.get(word, word))
        except ValueError:
            raise ParseError(f"{quote(text)} is not a move. Choose {either(Move)}.") from None


_OTHER_NAMES = {"stand": "stay", "insurance": "insure"}


class Action(NamedTuple):
    """An action is a move, with the seat (counted from 0) that made it."""

    seat: int
    move: Move


class IllegalMove(BlackjackError):
    """Reports a move that exists, but is not allowed now. `legal` lists those that are."""

    def __init__(self, move: Move, legal: tuple[Move, ...]) -> None:
        super().__init__(move, legal)
        self.move = move
        self.legal = legal

    def __str__(self) -> str:
        way_out = f"You can {either(self.legal)}." if self.legal else "This seat has no move to make."
        return f"You cannot {self.move} now. {way_out}"
