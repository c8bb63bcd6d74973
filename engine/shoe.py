"""Define a shoe: cards in a fixed order, and how far down they are dealt."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from engine.cards import DECK, Card, format_cards, parse_cards
from engine.errors import EmptyShoe, ParseError
from engine.integers import is_whole
from engine.shuffle import Seeds, shuffle


@dataclass(frozen=True, slots=True)
class Shoe:
    """A shoe is made by `seeded`, `stacked` or `ordered`. `len` counts the cards left, and `str` lists them."""

    cards: tuple[Card, ...]
    position: int = 0
    seeds: Seeds | None = None
    discards: int = 0
    """Earlier rounds used this many cards. A seeded shoe deals them again when it runs dry."""

    @staticmethod
    def seeded(decks: int, server_seed: str | int, player_seed: str | int = "", position: int = 0) -> "Shoe":
        """Return decks shuffled by the seeds, of which `position` cards are already dealt."""
        seeds = Seeds.of(server_seed, player_seed)
        cards = _shuffled_decks(_read_decks(decks), seeds)
        if not is_whole(position) or not 0 <= position <= len(cards):
            raise ParseError(f"A position in {decks} decks is from 0 to {len(cards)}, not {position}.")
        position = int(position)
        return Shoe(cards, position, seeds, position)

    @staticmethod
    def stacked(cards: str | Iterable[Card | str]) -> "Shoe":
        """Return a shoe of just these cards, with the first one on top."""
        return Shoe(parse_cards(cards) if isinstance(cards, str) else tuple(map(_read_card, cards)))

    @staticmethod
    def ordered(decks: int) -> "Shoe":
        """Return unshuffled decks, as they come from the box."""
        return Shoe(DECK * _read_decks(decks))

    @property
    def left(self) -> tuple[Card, ...]:
        """Return the cards that are not dealt yet."""
        return self.cards[self.position :]

    def shuffled(self, server_seed: str | int, player_seed: str | int = "") -> "Shoe":
        """Return a shoe of the cards left, in a new order."""
        return Shoe(shuffle(self.left, Seeds.of(server_seed, player_seed), "shoe"))

    def draw(self) -> tuple[Card, "Shoe"]:
        """Return the top card, and the shoe without it."""
        overrun = self.position - len(self.cards)
        if overrun < 0:
            card = self.cards[self.position]
        elif self.seeds and overrun < self.discards:
            card = shuffle(self.cards[: self.discards], self.seeds, "discards")[overrun]
        else:
            raise EmptyShoe(f"The shoe ran out after {self.position} cards. Give it more.")
        return card, Shoe(self.cards, self.position + 1, self.seeds, self.discards)

    def deal(self, count: int) -> tuple[tuple[Card, ...], "Shoe"]:
        """Return the top `count` cards, and the shoe without them."""
        if 0 <= count <= len(self.cards) - self.position:
            end = self.position + count
            return self.cards[self.position : end], Shoe(self.cards, end, self.seeds, self.discards)
        cards, shoe = [], self
        for _ in range(count):
            card, shoe = shoe.draw()
            cards.append(card)
        return tuple(cards), shoe

    def pick(self, card: Card | str | int) -> tuple[Card, "Shoe"]:
        """Return a card, chosen by its name or by its place from 0 at the top, and the shoe without it."""
        others = list(self.left)
        if is_whole(card):
            if not 0 <= card < len(others):
                raise EmptyShoe(f"There is no place {card} among the {len(others)} cards left. The top one is 0.")
            return others.pop(card), Shoe.stacked(others)
        wanted = _read_card(card)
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


def _read_decks(decks: int) -> int:
    if not is_whole(decks) or not 1 <= decks <= 8:
        raise ParseError(f"A shoe holds 1 to 8 decks, not {decks!r}.")
    return int(decks)


def _read_card(card: object) -> Card:
    return card if isinstance(card, Card) else Card.parse(str(card))


@lru_cache(maxsize=1024)
def _shuffled_decks(decks: int, seeds: Seeds) -> tuple[Card, ...]:
    return shuffle(Shoe.ordered(decks).cards, seeds, "shoe")
