"""Read cards as the solver sees them: a card is a value from 1 (an ace) to 10, and a shoe is a count of each."""

import re
from collections.abc import Iterable, Mapping

from engine import BlackjackError, Card, Hand, Move, ParseError, Round, Rules, Seat, Shoe
from engine.integers import is_whole
from engine.round import end_if_forced
from engine.text import quote

Values = tuple[int, ...]

VALUES = tuple(range(1, 11))
NAMES = dict(zip(VALUES, "A23456789T", strict=True))
UPCARDS = (*VALUES[1:], 1)
"""These are the values in the order that charts print them, with the ace last."""
Cards = str | int | Card | Hand | Iterable[str | int | Card]
"""Cards are text such as `T 6`, with or without suits, or a list such as a view's `seen`.

A number is a card's `value`.
"""


def shoe_without(rules: Rules, cards: Iterable[int] = ()) -> Values:
    """Return how many of each value a fresh shoe holds without these cards. A count may come out negative."""
    return without((4 * rules.decks,) * 9 + (16 * rules.decks,), cards)


def without(shoe: Values, cards: Iterable[int]) -> Values:
    """Return a shoe's counts with these cards taken out."""
    counts = list(shoe)
    for value in cards:
        counts[value - 1] -= 1
    return tuple(counts)


def make_hand(rules: Rules, cards: Values, hands: int = 1) -> Hand:
    """Return the engine's hand for these values, as one of a seat's `hands` hands."""
    return Hand(tuple(Card(NAMES[value], "S") for value in cards), rules.soft_aces, is_split=hands > 1)


def legal_moves(rules: Rules, cards: Values, hands: int = 1) -> tuple[Move, ...]:
    """Return the moves that the engine offers one of a seat's `hands` hands. One that ends by itself stays."""
    hand = make_hand(rules, cards, hands)
    if end_if_forced(hand, hands, rules).is_done:
        return (Move.STAY,)
    return Round(rules, Shoe(()), Shoe(()), hand, (Seat(1, (hand,) * hands),)).legal_moves()


def read_cards(cards: Cards) -> Values:
    """Return the values of the cards that a caller names."""
    given = cards if isinstance(cards, Iterable) and not isinstance(cards, str | bytes | Mapping) else [cards]
    text = " ".join("A" if is_whole(card) and card == 1 else str(card) for card in given)
    values = []
    for word in re.findall(r"[^\s,]+", text):
        try:
            values.append(Card.parse(word + "S" if len(word) == 1 or word == "10" else word).value)
        except ParseError:
            raise ParseError(
                f"{quote(word)} is not a card. Write A, 2 to 10, T, J, Q or K, with spaces between."
            ) from None
    return tuple(values)


def check_shoe(rules: Rules, table: Values, seen: Values, hands: int) -> None:
    """Refuse cards that the shoe never held, and a shoe that may run dry under so many hands."""
    left = shoe_without(rules, table + seen)
    for value, count, held in zip(VALUES, left, shoe_without(rules), strict=True):
        if count < 0:
            name = {1: "aces", 10: "ten-valued cards"}.get(value, f"{NAMES[value]}s")
            raise BlackjackError(
                f"That is {held - count} {name}, and a shoe of decks={rules.decks} holds {held}. "
                "Take some out, or add decks."
            )
    pips = sum(value * count for value, count in zip(VALUES, left, strict=True)) + sum(table)
    if pips < 31 * hands + rules.dealer_stays + 10:
        raise BlackjackError(f"The {sum(left)} cards left may not finish the round. Give fewer seen cards.")
