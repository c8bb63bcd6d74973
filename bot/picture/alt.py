"""What a picture shows, for those who cannot see it."""

from collections.abc import Sequence

from bot.picture.hands import Feats, SeatLabel, dealer_score, so_far
from bot.picture.lettering import tidy
from bot.text import game
from bot.text.formats import signed
from bot.text.language import Language
from bot.text.messages import Text, _, joined, layout, ngettext, sentences
from engine import Card, Hand, Seat, View

_LIMIT = 1024
_RANKS: dict[str, Text] = {"A": _("ace"), "T": 10, "J": _("jack"), "Q": _("queen"), "K": _("king")}


def solo_alt(language: Language, view: View, feats: Feats) -> str:
    big_win = _("A big win!") if feats.is_big_win else None
    streak = ngettext("{count} win in a row.", "{count} wins in a row.", feats.streak) if feats.streak else None
    return _round_alt(language, view, [(_("Player"), view.seats[0], None)], big_win, streak)


def unstaked_alt(language: Language, view: View) -> str:
    (hand,) = view.seats[0].hands
    mine = layout("{}: {} ({}).", _("Player"), joined(", ", map(_card, hand.cards)), game.score(hand))
    return language.plain(sentences(_("Blackjack table."), _dealer(view), mine))


def shared_alt(language: Language, view: View, places: Sequence[SeatLabel]) -> str:
    in_order = sorted(zip(places, view.seats, strict=True), key=lambda pair: pair[0].number)
    return _round_alt(language, view, [(_title(place), seat, so_far(place)) for place, seat in in_order])


def lobby_alt(language: Language, seats: Sequence[tuple[SeatLabel, int]], capacity: int) -> str:
    head = _("Blackjack table before the deal. Seats taken: {taken} of {seats}.", taken=len(seats), seats=capacity)
    taken = (
        layout("{}: {}.", _title(place), joined("; ", [_("bet {bet}", bet=bet), so_far(place)]))
        for place, bet in sorted(seats)
    )
    return language.plain(sentences(head, *taken))[:_LIMIT]


def _round_alt(
    language: Language, view: View, seats: Sequence[tuple[Text, Seat, Text | None]], *closing: Text | None
) -> str:
    """The fullest description that fits: cards by name, then totals, then only each seat's chips."""
    for telling in (_by_cards, _by_totals, _by_chips):
        told = (layout("{}: {}.", title, joined("; ", [telling(seat, view), net])) for title, seat, net in seats)
        alt = language.plain(sentences(_("Blackjack table."), _dealer(view), *told, *closing))
        if len(alt) <= _LIMIT:
            break
    return alt[:_LIMIT]


def _dealer(view: View) -> Text:
    dealers = [_("a face-down card") if view.has_face_down else None, *map(_card, view.dealer.cards)]
    return _("Dealer: {cards} ({score}).", cards=joined(", ", dealers), score=dealer_score(view))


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


def _title(place: SeatLabel) -> Text:
    return joined(", ", [_("Seat {number}", number=place.number), tidy(place.name) or None])
