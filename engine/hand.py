"""Define a hand: its cards, what they count, and how it ended."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from engine.cards import Card, format_cards, parse_cards
from engine.rules import Rules, read_rules


class Result(StrEnum):
    """Says who won a hand, and so what it pays."""

    DEALER_WINS = "DEALER_WINS"
    PLAYER_WINS = "PLAYER_WINS"
    TIE = "TIE"
    BLACKJACK = "BLACKJACK"
    SURRENDER = "SURRENDER"


class Ending(Enum):
    """Says why a hand got its result."""

    SURRENDER = auto()
    BUST = auto()
    BLACKJACK = auto()
    BOTH_BLACKJACK = auto()
    DEALER_BLACKJACK = auto()
    DEALER_BUST = auto()
    HIGHER = auto()
    LOWER = auto()
    EQUAL = auto()
    CHARLIE = auto()

    @property
    def result(self) -> Result:
        return _RESULTS[self]


_RESULTS = {
    Ending.SURRENDER: Result.SURRENDER,
    Ending.BUST: Result.DEALER_WINS,
    Ending.BLACKJACK: Result.BLACKJACK,
    Ending.BOTH_BLACKJACK: Result.TIE,
    Ending.DEALER_BLACKJACK: Result.DEALER_WINS,
    Ending.DEALER_BUST: Result.PLAYER_WINS,
    Ending.HIGHER: Result.PLAYER_WINS,
    Ending.LOWER: Result.DEALER_WINS,
    Ending.EQUAL: Result.TIE,
    Ending.CHARLIE: Result.PLAYER_WINS,
}


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand holds its cards in the order dealt.

    `ending` and `paid` (stake included) are set when the round is over.
    """

    cards: tuple[Card, ...]
    soft_aces: bool = True
    stake: int = 0
    is_split: bool = False
    is_done: bool = False
    is_surrendered: bool = False
    ending: Ending | None = None
    paid: int = 0
    total: int = field(init=False, compare=False)
    is_soft: bool = field(init=False, compare=False)

    def __post_init__(self) -> None:
        hard, has_ace = 0, False
        for card in self.cards:
            hard += card.value
            has_ace = has_ace or card.value == 1
        # Two elevens are already 22, so at most one ace counts high.
        is_soft = self.soft_aces and has_ace and hard <= 11
        object.__setattr__(self, "total", hard + 10 if is_soft else hard)
        object.__setattr__(self, "is_soft", is_soft)

    @staticmethod
    def parse(text: str, *, soft_aces: bool = True) -> "Hand":
        """Read `AS 8H KD`."""
        return Hand(parse_cards(text), soft_aces)

    def plus(self, card: Card) -> "Hand":
        """Return the hand with one more card, still open to play."""
        return Hand((*self.cards, card), self.soft_aces, self.stake, self.is_split)

    @property
    def is_bust(self) -> bool:
        return self.total > 21

    @property
    def is_blackjack(self) -> bool:
        return self.total == 21 and len(self.cards) == 2 and not self.is_split

    def is_charlie(self, rules: Rules | str) -> bool:
        """Say whether the hand has won by its number of cards. No rule set asks for fewer than five."""
        return len(self.cards) > 4 and self.total <= 21 and len(self.cards) == read_rules(rules).charlie

    @property
    def is_pair(self) -> bool:
        return len(self.cards) == 2 and self.cards[0].value == self.cards[1].value

    @property
    def result(self) -> Result | None:
        return self.ending.result if self.ending else None

    @property
    def score(self) -> str:
        """Return the total as a dealer calls it: `17`, `soft 17`, `blackjack` or `bust 23`."""
        if self.is_blackjack:
            return "blackjack"
        if self.is_bust:
            return f"bust {self.total}"
        return f"soft {self.total}" if self.is_soft else str(self.total)

    def __str__(self) -> str:
        return format_cards(self.cards)
