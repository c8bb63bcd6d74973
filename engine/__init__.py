"""Play blackjack with frozen values and pure functions: no I/O, no clock, no global randomness.

The public names are those in `__all__` here, in `engine.solver` and in `engine.lab`. See docs/python.md.

The engine keeps to frozen values and plain Python, though that costs speed. Long runs are for `engine.lab`'s kernel.
"""

from engine.cards import Card
from engine.errors import BlackjackError, EmptyShoe, ParseError
from engine.hand import Ending, Hand, Result
from engine.moves import Action, IllegalMove, Move
from engine.receipt import Mismatch, Verified, verify
from engine.record import Record, replay
from engine.round import Round, act, deal
from engine.rules import Rules
from engine.seat import Seat
from engine.shoe import Shoe
from engine.shuffle import commitment
from engine.view import View

__all__ = [
    "Action",
    "BlackjackError",
    "Card",
    "EmptyShoe",
    "Ending",
    "Hand",
    "IllegalMove",
    "Mismatch",
    "Move",
    "ParseError",
    "Record",
    "Result",
    "Round",
    "Rules",
    "Seat",
    "Shoe",
    "Verified",
    "View",
    "act",
    "commitment",
    "deal",
    "replay",
    "verify",
]
