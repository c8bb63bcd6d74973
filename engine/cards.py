"""Define playing cards, and read and write them as text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.errors import ParseError
from engine.text import quote

RANKS = "A23456789TJQK"
SUITS = "SHDC"

_SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))
_VALUES = {rank: min(number, 10) for number, rank in enumerate(RANKS, start=1)}
# Phones follow a suit symbol with a variation selector.
_TO_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")


@dataclass(frozen=True, slots=True)
class Card:
    """A card has a rank of `A23456789TJQK` and a suit of `SHDC`. Its `value` counts an ace as 1."""

    rank: str
    suit: str
    value: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        if self.rank not in _VALUES or self.suit not in _SYMBOLS:
            raise _not_a_card(f"{self.rank}{self.suit}")
        object.__setattr__(self, "value", _VALUES[self.rank])

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `TS`, `10s` or `10♠`."""
        card = _BY_NAME.get(str(text).strip().translate(_TO_LETTERS).upper().replace("10", "T"))
        if card is None:
            raise _not_a_card(text)
        return card

    @property
    def face(self) -> str:
        """Return the card as it is printed, such as `10♠`."""
        return self.rank.replace("T", "10") + _SYMBOLS[self.suit]

    def __str__(self) -> str:
        return self.rank + self.suit

    def __repr__(self) -> str:
        return f"Card.parse('{self}')"


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)
_BY_NAME = {str(card): card for card in DECK}


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards that are parted by spaces or commas, such as `AS 8H`."""
    return tuple(map(Card.parse, str(text).replace(",", " ").split()))


def format_cards(cards: Iterable[Card]) -> str:
    """Write cards as `parse_cards` reads them."""
    return " ".join(map(str, cards))


def _not_a_card(text: str) -> ParseError:
    return ParseError(f"{quote(text)} is not a card. Write a rank of {RANKS} and a suit of {SUITS}, as in TS or 10♠.")
