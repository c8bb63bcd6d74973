"""Show a round as the players see it. A view has no field for the hole card or the shoe, so neither can leak."""

from dataclasses import dataclass, field

from engine.cards import Card
from engine.hand import Hand
from engine.moves import Action, Move
from engine.rules import Rules
from engine.seat import Seat


@dataclass(frozen=True, slots=True)
class View:
    rules: Rules
    dealer: Hand
    """These are the dealer's face-up cards: one until the round is over, then all."""
    has_face_down: bool
    """If true, the dealer also holds a card that is face down."""
    upcard: Card
    seats: tuple[Seat, ...]
    legal_moves: tuple[tuple[Move, ...], ...]
    """These are the moves that each seat may make now."""
    actions: tuple[Action, ...]
    is_over: bool
    earlier: tuple[Card, ...] = field(default=(), compare=False)
    """These are the cards of this shoe's earlier rounds, all of which were shown."""

    @property
    def seen(self) -> tuple[Card, ...]:
        """Return every card shown since the shuffle, those on the table included."""
        table = (card for seat in self.seats for hand in seat.hands for card in hand.cards)
        return (*self.earlier, *table, *self.dealer.cards)

    def __repr__(self) -> str:
        lines = [f"Dealer: {'?? ' if self.has_face_down else ''}{self.dealer} ({self.dealer.score})"]
        for number, (seat, legal) in enumerate(zip(self.seats, self.legal_moves, strict=True)):
            name = f"Seat {number}" if len(self.seats) > 1 else "Player"
            hands = " | ".join(f"{hand} ({hand.score})" for hand in seat.hands)
            state = f"net {seat.net:+}" if self.is_over else "/".join(legal) or "waiting"
            lines.append(f"{name}: {hands}, bet {seat.bet}, {state}")
        return "\n".join(lines)
