"""This module puts a round into words that a beginner follows, for messages, pictures and the terminal."""

from dataclasses import replace
from typing import NamedTuple

from bot.text.messages import Message, Text, _, layout, ngettext, pgettext
from engine import Ending, Hand, Move, Result, Rules, Seat, View

_USUAL_DEALER_STAYS = 17


class MoveWords(NamedTuple):
    """These are the words for one move: its button's label, its name, and what it does."""

    label: Message
    name: Message
    """This is the form for the middle of a sentence."""
    meaning: Message


MOVES = {
    Move.HIT: MoveWords(_("Hit"), _("hit"), _("take another card")),
    Move.STAY: MoveWords(_("Stay"), _("stay"), _("keep this hand")),
    Move.DOUBLE: MoveWords(_("Double"), _("double"), _("double the bet and take one last card")),
    Move.SPLIT: MoveWords(_("Split"), _("split"), _("play the pair as two hands, with a second bet")),
    Move.SURRENDER: MoveWords(_("Surrender"), _("surrender"), _("give up and get half the bet back")),
    Move.INSURE: MoveWords(_("Insure"), _("insure"), _("bet that the dealer has a blackjack")),
    Move.DECLINE: MoveWords(_("No insurance"), _("decline"), _("play on without insurance")),
}
_VERDICTS = {
    Result.PLAYER_WINS: pgettext("a hand's result", "win"),
    Result.DEALER_WINS: pgettext("a hand's result", "lose"),
    Result.TIE: pgettext("a hand's result", "push"),
    Result.BLACKJACK: _("blackjack"),
    Result.SURRENDER: pgettext("a hand's result", "surrender"),
}


def chips(count: int) -> Message:
    return ngettext("{count} chip", "{count} chips", count)


def total(hand: Hand) -> Text:
    """Return the hand's total, such as "17" or "soft 17"."""
    return _("soft {total}", total=hand.total) if hand.is_soft and not hand.is_blackjack else hand.total


def score(hand: Hand) -> Text:
    """Return the hand's total as a dealer calls it, such as "blackjack" or "bust 24"."""
    if hand.is_blackjack:
        return _("blackjack")
    if hand.ending is Ending.CHARLIE:
        return _("charlie {total}", total=hand.total)
    return _("bust {total}", total=hand.total) if hand.is_bust else total(hand)


def shows_blackjack(view: View) -> bool:
    """Say whether the dealer has a blackjack that counts as one. With a hidden hole card it is a plain 21."""
    return view.dealer.is_blackjack and view.rules.hole_card != "hidden"


def dealer_score(view: View) -> Text:
    """Return the dealer's total as it is called under the round's rules."""
    return 21 if view.dealer.is_blackjack and not shows_blackjack(view) else score(view.dealer)


def with_charlies(view: View) -> View:
    """Return the view with each charlie marked: a hand that wins by holding enough cards without busting.

    A charlie has won before the round is over, but a hand cannot tell that without the rules.
    """
    if view.is_over or not view.rules.charlie:
        return view

    def marked(hand: Hand) -> Hand:
        return replace(hand, ending=Ending.CHARLIE) if hand.is_charlie(view.rules) else hand

    return replace(view, seats=tuple(replace(seat, hands=tuple(map(marked, seat.hands))) for seat in view.seats))


def known_result(hand: Hand) -> Result | None:
    """Return the hand's result if it is certain, which a surrender, a blackjack or a bust is at once."""
    if hand.result:
        return hand.result
    if hand.is_surrendered:
        return Result.SURRENDER
    if hand.is_blackjack:
        return Result.BLACKJACK
    return Result.DEALER_WINS if hand.is_bust else None


def verdict(hand: Hand) -> Message | None:
    """Return a word for how a hand ended, or None while it waits on a move or the dealer."""
    if hand.is_bust:
        return pgettext("a hand's result", "bust")
    if hand.ending is Ending.CHARLIE:
        return pgettext("a hand that wins by its number of cards", "charlie")
    result = known_result(hand)
    return _VERDICTS[result] if result else None


def verdict_beside_score(hand: Hand) -> Message | None:
    """Return a word for the hand's result, or None if there is none yet or `score` already says it."""
    result = known_result(hand)
    return None if hand.is_bust or result is None or result is Result.BLACKJACK else _VERDICTS[result]


def explain(hand: Hand, dealer: Hand) -> Message:
    """Return a sentence that says why a hand ended as it did."""
    match hand.ending:
        case Ending.SURRENDER:
            return _("You surrendered, and half the bet comes back.")
        case Ending.BUST:
            return _("You went over 21, with {mine}.", mine=hand.total)
        case Ending.BLACKJACK:
            return _("Blackjack!")
        case Ending.BOTH_BLACKJACK:
            return _("You and the dealer both have a blackjack.")
        case Ending.DEALER_BLACKJACK:
            return _("The dealer has a blackjack.")
        case Ending.DEALER_BUST:
            return _("The dealer went over 21, with {dealer}.", dealer=dealer.total)
        case Ending.HIGHER:
            return _("Your {mine} beats the dealer's {dealer}.", mine=hand.total, dealer=dealer.total)
        case Ending.LOWER:
            return _("The dealer's {dealer} beats your {mine}.", mine=hand.total, dealer=dealer.total)
        case Ending.EQUAL:
            return _("You and the dealer tie at {mine}.", mine=hand.total)
        case Ending.CHARLIE:
            return _("A charlie: {cards} cards without going over 21 win.", cards=len(hand.cards))
    raise ValueError("The hand has not ended.")


def explain_dealer(view: View) -> Message | None:
    """Return the dealer's rule if it made the dealer play otherwise than by the usual one, which stays on every 17."""
    if not view.is_over:
        return None
    rules, dealer = view.rules, view.dealer
    drew_on = [replace(dealer, cards=dealer.cards[:count]) for count in range(2, len(dealer.cards))]
    if unusual := [hand for hand in drew_on if hand.total >= _USUAL_DEALER_STAYS]:
        if unusual[-1].total == rules.dealer_stays:
            return _("Here the dealer must hit a soft {total}.", total=rules.dealer_stays)
        return _(
            "Here the dealer must hit {low}, and stays on {total}.", low=unusual[-1].total, total=rules.dealer_stays
        )
    compared = (Ending.HIGHER, Ending.LOWER, Ending.EQUAL)
    was_compared = any(hand.ending in compared for seat in view.seats for hand in seat.hands)
    if was_compared and dealer.total < _USUAL_DEALER_STAYS:
        return _("The dealer stays on {total}.", total=rules.dealer_stays)
    return None


def felt_text(rules: Rules) -> Text:
    """Return what a casino prints on its tables: the dealer's rule, and what a blackjack pays."""
    dealer = _("Dealer hits {low}, stays on {total}", low=rules.dealer_stays - 1, total=rules.dealer_stays)
    if not rules.soft_aces:  # There is then no blackjack.
        return dealer
    if rules.hit_soft:
        dealer = _("Dealer hits soft {total}", total=rules.dealer_stays)
    odds = f"{rules.blackjack_pays.numerator}:{rules.blackjack_pays.denominator}"
    return layout("{} · {}", dealer, _("Blackjack pays {odds}", odds=odds))


def explain_insurance(seat: Seat) -> Message | None:
    """Return a sentence that says what insurance won or lost, or None if the seat took none."""
    if seat.insurance_paid:
        return _("Insurance won {chips}.", chips=seat.insurance_paid - seat.insurance)
    return _("Insurance lost {chips}.", chips=seat.insurance) if seat.insurance else None


def chart_column(upcard: int) -> Message:
    """Name the dealer's upcard, for use in a sentence. An ace is 1."""
    return _("an ace") if upcard == 1 else _("the dealer's {card}", card=upcard)


def chart_row(row: str) -> Message:
    """Name a chart's row, such as `soft 18`, `pair T` or `hard 15 in 4` (cards), for use in a sentence."""
    row, _in, cards = row.partition(" in ")
    if cards:
        return _("{hand} of {cards} cards", hand=chart_row(row), cards=cards)
    kind, value = row.replace("T", "10").split()
    if kind == "pair":
        return _("a pair of aces") if value == "A" else _("a pair of {card}s", card=value)
    return _("a soft {total}", total=value) if kind == "soft" else _("a hard {total}", total=value)
