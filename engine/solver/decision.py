"""Work out what each move is worth at one decision."""

from collections.abc import Sequence
from functools import lru_cache

from engine import BlackjackError, Move, ParseError, Round, Rules, View
from engine.integers import is_whole
from engine.rules import read_rules
from engine.solver.hands import HandTable, divide_or_zero, split_value
from engine.solver.values import Cards, Values, check_shoe, legal_moves, make_hand, read_cards, shoe_without
from engine.text import quote


def move_values(view: View | Round, seat: int = 0) -> dict[Move, float]:
    """Return each legal move's expected net for the seat's active hand, per chip first bet.

    The shoe is a fresh one less every card face up on the table. Insurance is valued as the side bet alone.
    """
    view = view.view() if isinstance(view, Round) else view
    if not isinstance(view, View):
        raise ParseError(f"{quote(view)} is not a round or its view. For cards as text, use hand_values.")
    if not is_whole(seat) or not 0 <= seat < len(view.seats):
        raise ParseError(f"There is no seat {quote(seat)}. Seats count from 0 to {len(view.seats) - 1}.")
    legal, mine, upcard = view.legal_moves[seat], view.seats[seat], view.upcard.value
    if not legal:
        return {}
    table = [card.value for other in view.seats for hand in other.hands for card in hand.cards]
    # A stacked shoe may deal more of a card than the rules' shoe holds.
    unseen = [max(count, 0) for count in shoe_without(view.rules, [*table, upcard])]
    if Move.INSURE in legal:
        return {Move.INSURE: _insurance(unseen), Move.DECLINE: 0.0}
    unseen[upcard - 1] += 1
    cards = tuple(sorted(card.value for card in mine.hands[mine.active or 0].cards))
    waiting = sum(len(hand.cards) == 1 for hand in mine.hands)
    values = _values(view.rules, tuple(unseen), cards, upcard, legal, len(mine.hands), waiting)
    return dict(zip(legal, values, strict=True))


def hand_values(rules: Rules | str, hand: Cards, dealer: Cards, seen: Cards = "") -> dict[Move, float]:
    """Return each legal move's expected net per chip first bet, as in `hand_values("vegas", "T 6", "T")`.

    `seen` are further cards gone from the shoe. A hand that ends by itself has the one move `stay`.
    """
    rules = read_rules(rules)
    cards, upcards, others = read_cards(hand), read_cards(dealer), read_cards(seen)
    if len(cards) < 2:
        raise ParseError(f"A hand has two cards or more, not {len(cards)}. Write one like 'T 6'.")
    if sum(cards) > 21:
        raise ParseError(f"{quote(hand)} is bust, so it has no move. Give a hand of 21 or less.")
    if rules.charlie and len(cards) > rules.charlie:
        raise ParseError(f"Under charlie={rules.charlie} a hand ends at {rules.charlie} cards. Give no more than that.")
    if len(upcards) != 1:
        raise ParseError(f"The dealer shows one card, not {len(upcards)}. Write one like T.")
    legal = legal_moves(rules, cards)
    check_shoe(rules, cards + upcards, others, hands=rules.max_hands if Move.SPLIT in legal else 1)
    left = shoe_without(rules, cards + upcards + others)
    if rules.hole_card == "peek" and rules.soft_aces and upcards[0] in (1, 10) and left[10 - upcards[0]] == sum(left):
        raise BlackjackError("Every card left gives the dealer a blackjack. Give fewer seen cards.")
    values = _values(rules, shoe_without(rules, cards + others), tuple(sorted(cards)), upcards[0], legal, 1, 0)
    return dict(zip(legal, values, strict=True))


def insurance_value(rules: Rules | str, seen: Cards = "") -> float | None:
    """Return what insuring nets per chip first bet, at its stake of half a chip, or None if it is not offered.

    `seen` are the cards gone from the shoe, the player's own among them, but not the dealer's ace.
    """
    rules, gone = read_rules(rules), read_cards(seen)
    check_shoe(rules, (), gone, hands=0)
    unseen = shoe_without(rules, (*gone, 1))
    return _insurance(unseen) if rules.insurance and rules.soft_aces and unseen[0] >= 0 else None


def _insurance(unseen: Sequence[int]) -> float:
    return (3 * unseen[9] / sum(unseen) - 1) / 2


@lru_cache(maxsize=16_384)
def _values(
    rules: Rules, shoe: Values, cards: Values, upcard: int, legal: tuple[Move, ...], hands: int, waiting: int
) -> tuple[float, ...]:
    """Return the value of each legal move, for a seat of `hands` hands of which `waiting` lack their second card."""
    grown = HandTable(rules, shoe, cards, (upcard,))
    if make_hand(rules, cards, hands).is_blackjack:
        values = [grown.blackjack(0)]
    else:
        values = [
            split_value(rules, shoe, cards[0], (upcard,), hands, waiting)
            if move is Move.SPLIT
            else grown.value(move, 0)
            for move in legal
        ]
    return tuple(divide_or_zero(value, grown.live[0]).item() for value in values)
