"""What each move is worth at one decision."""

import re
from functools import lru_cache

from engine import BlackjackError, Card, Move, ParseError, Rules, View
from engine.solver.hands import Hands, share, split_value
from engine.solver.values import NAMES, VALUES, Values, hand_of, legal_moves, shoe_without
from engine.text import quote


def move_values(view: View, seat: int = 0) -> dict[Move, float]:
    """Each legal move's expected net for the seat's active hand, per chip first bet; nothing if it has no move.

    The shoe is a fresh one less every card face up on the table. Insurance is valued as the side bet alone.
    """
    if not 0 <= seat < len(view.seats):
        raise ParseError(f"There is no seat {quote(seat)}. Seats count from 0 to {len(view.seats) - 1}.")
    legal, mine, upcard = view.legal_moves[seat], view.seats[seat], view.upcard.value
    if not legal:
        return {}
    table = [card.value for other in view.seats for hand in other.hands for card in hand.cards]
    # A stacked shoe may deal more of a card than the rules' shoe holds.
    unseen = [max(count, 0) for count in shoe_without(view.rules, [*table, upcard])]
    if Move.INSURE in legal:
        return {Move.INSURE: (3 * unseen[9] / sum(unseen) - 1) / 2, Move.DECLINE: 0.0}
    unseen[upcard - 1] += 1
    cards = tuple(sorted(card.value for card in mine.hands[mine.active or 0].cards))
    waiting = sum(len(hand.cards) == 1 for hand in mine.hands)
    values = _values(view.rules, tuple(unseen), cards, upcard, legal, len(mine.hands), waiting)
    return dict(zip(legal, values, strict=True))


def hand_values(rules: Rules, hand: str, dealer: str, seen: str = "") -> dict[Move, float]:
    """Each legal move's expected net per chip first bet, as in `hand_values(rules, "T 6", "T")`.

    `seen` are further cards gone from the shoe. A hand that ends by itself has the one move `stay`.
    """
    cards, upcards, others = _read(hand), _read(dealer), _read(seen)
    if len(cards) < 2:
        raise ParseError(f"A hand has two cards or more, not {len(cards)}. Write one like 'T 6'.")
    if sum(cards) > 21:
        raise ParseError(f"{quote(hand)} is bust, so it has no move. Give a hand of 21 or less.")
    if len(upcards) != 1:
        raise ParseError(f"The dealer shows one card, not {len(upcards)}. Write one like T.")
    legal = legal_moves(rules, cards)
    _check_shoe(rules, cards + upcards, others, hands=rules.max_hands if Move.SPLIT in legal else 1)
    values = _values(rules, shoe_without(rules, cards + others), tuple(sorted(cards)), upcards[0], legal, 1, 0)
    return dict(zip(legal, values, strict=True))


@lru_cache(maxsize=16_384)
def _values(
    rules: Rules, shoe: Values, cards: Values, upcard: int, legal: tuple[Move, ...], hands: int, waiting: int
) -> tuple[float, ...]:
    grown = Hands(rules, shoe, cards, (upcard,))
    if hand_of(rules, cards, hands).is_blackjack:
        values = [grown.blackjack(0)]
    else:
        values = [
            split_value(rules, shoe, cards[0], (upcard,), hands, waiting)
            if move is Move.SPLIT
            else grown.value(move, 0)
            for move in legal
        ]
    return tuple(share(value, grown.live[0]).item() for value in values)


def _read(text: str) -> Values:
    """Cards with or without their suits."""
    values = []
    for word in re.findall(r"[^\s,]+", text):
        try:
            values.append(Card.parse(word + "S" if len(word) == 1 or word == "10" else word).value)
        except ParseError:
            raise ParseError(
                f"{quote(word)} is not a card. Write A, 2 to 10, T, J, Q or K, with spaces between."
            ) from None
    return tuple(values)


def _check_shoe(rules: Rules, table: Values, seen: Values, hands: int) -> None:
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
    if rules.hole_card == "peek" and rules.soft_aces and table[-1] in (1, 10) and left[10 - table[-1]] == sum(left):
        raise BlackjackError("Every card left gives the dealer a blackjack. Give fewer seen cards.")
