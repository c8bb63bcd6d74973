"""This module writes a picture's alt text, which describes the table to those who cannot see it."""

from collections.abc import Sequence

from bot.picture.hands import dealer_score
from bot.picture.lettering import label_name
from bot.picture.shared import SeatLabel, running_net_text
from bot.picture.solo import Celebration
from bot.text import game
from bot.text.formats import signed
from bot.text.language import Language
from bot.text.messages import Text, _, joined, layout, ngettext, sentences
from engine import Card, Hand, Seat, View

_LONGEST_ALT = 1024  # Discord's limit.
_RANKS: dict[str, Text] = {"A": _("ace"), "T": 10, "J": _("jack"), "Q": _("queen"), "K": _("king")}


def solo_alt(language: Language, view: View, celebration: Celebration) -> str:
    big_win = _("A big win!") if celebration.is_big_win else None
    streak = (
        ngettext("{count} win in a row.", "{count} wins in a row.", celebration.streak) if celebration.streak else None
    )
    return _round_alt(language, view, [(_("Player"), view.seats[0], None)], big_win, streak)


def question_alt(language: Language, view: View) -> str:
    """Describe the hand of a quiz question, which has no stake."""
    (hand,) = view.seats[0].hands
    player = layout("{}: {} ({}).", _("Player"), joined(", ", map(_card, hand.cards)), game.score(hand))
    return language.plain(sentences(_("Blackjack table."), _dealer(view), player))


def shared_alt(language: Language, view: View, seat_labels: Sequence[SeatLabel]) -> str:
    in_order = sorted(zip(seat_labels, view.seats, strict=True), key=lambda pair: pair[0].number)
    return _round_alt(
        language, view, [(_title(seat_label), seat, running_net_text(seat_label)) for seat_label, seat in in_order]
    )


def lobby_alt(language: Language, seats: Sequence[tuple[SeatLabel, int]], capacity: int) -> str:
    head = _("Blackjack table before the deal. Seats taken: {taken} of {seats}.", taken=len(seats), seats=capacity)
    taken = (
        layout("{}: {}.", _title(seat_label), joined("; ", [_("bet {bet}", bet=bet), running_net_text(seat_label)]))
        for seat_label, bet in sorted(seats)
    )
    return language.plain(sentences(head, *taken))[:_LONGEST_ALT]


def _round_alt(
    language: Language, view: View, seats: Sequence[tuple[Text, Seat, Text | None]], *closing: Text | None
) -> str:
    """Return the fullest description that fits: cards by name, else totals, else only each seat's chips.

    Each of `seats` is a title, the seat, and its running net if it has one.
    """
    for describe in (_by_cards, _by_totals, _by_chips):
        descriptions = (
            layout("{}: {}.", title, joined("; ", [describe(seat, view), net])) for title, seat, net in seats
        )
        alt = language.plain(sentences(_("Blackjack table."), _dealer(view), *descriptions, *closing))
        if len(alt) <= _LONGEST_ALT:
            break
    return alt[:_LONGEST_ALT]


def _dealer(view: View) -> Text:
    cards = [_("a face-down card") if view.has_face_down else None, *map(_card, view.dealer.cards)]
    return _("Dealer: {cards} ({score}).", cards=joined(", ", cards), score=dealer_score(view))


def _by_cards(seat: Seat, view: View) -> Text:
    hands = (joined(", ", [_hand(hand), _state(seat, index)]) for index, hand in enumerate(seat.hands))
    insurance = _("insurance {chips}", chips=seat.insurance) if seat.insurance else None
    return joined("; ", [*hands, insurance, _by_chips(seat, view) if view.is_over else None])


def _by_totals(seat: Seat, view: View) -> Text:
    hands = (joined(", ", [game.score(hand), _state(seat, index)]) for index, hand in enumerate(seat.hands))
    return joined("; ", [*hands, _by_chips(seat, view)])


def _by_chips(seat: Seat, view: View) -> Text:
    return _("net {chips}", chips=signed(seat.net)) if view.is_over else _("staked {chips}", chips=seat.staked)


def _hand(hand: Hand) -> Text:
    cards = joined(", ", map(_card, hand.cards))
    return _("{cards} ({score}), stake {stake}", cards=cards, score=game.score(hand), stake=hand.stake)


def _state(seat: Seat, index: int) -> Text | None:
    return _("to play") if index == seat.active else game.verdict_beside_score(seat.hands[index])


def _card(card: Card) -> Text:
    rank = _RANKS.get(card.rank, card.rank)
    match card.suit:
        case "S":
            return _("{rank} of spades", rank=rank)
        case "H":
            return _("{rank} of hearts", rank=rank)
        case "D":
            return _("{rank} of diamonds", rank=rank)
    return _("{rank} of clubs", rank=rank)


def _title(seat_label: SeatLabel) -> Text:
    return joined(", ", [_("Seat {number}", number=seat_label.number), label_name(seat_label.name) or None])
