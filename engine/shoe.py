"""A shoe: cards in a fixed order, and how far down they are dealt."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from engine.cards import DECK, Card, format_cards, parse_cards
from engine.errors import EmptyShoe, ParseError
from engine.shuffle import Seeds, shuffle


@dataclass(frozen=True, slots=True)
class Shoe:
    """Made by `seeded`, `stacked` or `ordered`. `len` counts the cards left, and `str` lists them."""

    cards: tuple[Card, ...]
    position: int = 0
    seeds: Seeds | None = None
    discards: int = 0
    """How many cards earlier rounds used. A seeded shoe deals them again when it runs dry."""

    @staticmethod
    def seeded(decks: int, server_seed: str, player_seed: str = "", position: int = 0) -> "Shoe":
        """Shuffled decks, of which `position` cards are already dealt."""
        seeds = Seeds(server_seed, player_seed)
        cards = _shuffled_decks(decks, seeds)
        if not 0 <= position <= len(cards):
            raise ParseError(f"A position in {decks} decks is from 0 to {len(cards)}, not {position}.")
        return Shoe(cards, position, seeds, position)

    @staticmethod
    def stacked(cards: str | Iterable[Card]) -> "Shoe":
        """Just these cards, first one on top."""
        return Shoe(parse_cards(cards) if isinstance(cards, str) else tuple(cards))

    @staticmethod
    def ordered(decks: int) -> "Shoe":
        """Decks as they come from the box."""
        if not 1 <= decks <= 8:
            raise ParseError(f"A shoe holds 1 to 8 decks, not {decks}.")
        return Shoe(DECK * decks)

    @property
    def left(self) -> tuple[Card, ...]:
        return self.cards[self.position :]

    def shuffled(self, server_seed: str, player_seed: str = "") -> "Shoe":
        """The cards left, stacked in a new order."""
        return Shoe(shuffle(self.left, Seeds(server_seed, player_seed), "shoe"))

    def draw(self) -> tuple[Card, "Shoe"]:
        """The top card, and the shoe without it."""
        overrun = self.position - len(self.cards)
        if overrun < 0:
            card = self.cards[self.position]
        elif self.seeds and overrun < self.discards:
            card = shuffle(self.cards[: self.discards], self.seeds, "discards")[overrun]
        else:
            raise EmptyShoe(f"The shoe ran out after {self.position} cards. Give it more.")
        return card, Shoe(self.cards, self.position + 1, self.seeds, self.discards)

    def deal(self, count: int) -> tuple[tuple[Card, ...], "Shoe"]:
        """The top `count` cards, and the shoe without them."""
        cards, shoe = [], self
        for _ in range(count):
            card, shoe = shoe.draw()
            cards.append(card)
        return tuple(cards), shoe

    def pick(self, card: Card | str) -> tuple[Card, "Shoe"]:
        """A chosen card, and the others stacked as they were."""
        wanted = Card.parse(card) if isinstance(card, str) else card
        others = list(self.left)
        if wanted not in others:
            raise EmptyShoe(f"No {wanted} is left in the shoe. Pick another card.")
        others.remove(wanted)
        return wanted, Shoe.stacked(others)

    def __len__(self) -> int:
        return max(0, len(self.cards) - self.position)

    def __str__(self) -> str:
        return format_cards(self.left)

    def __repr__(self) -> str:
        # A repr ends up in logs, where a live shoe's order must not.
        return f"<seeded Shoe, {len(self)} cards left>" if self.seeds else f"Shoe.stacked('{self}')"


@lru_cache(maxsize=1024)
def _shuffled_decks(decks: int, seeds: Seeds) -> tuple[Card, ...]:
    return shuffle(Shoe.ordered(decks).cards, seeds, "shoe")
