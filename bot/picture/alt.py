"""What a picture shows, for those who cannot see it."""

from collections.abc import Sequence

from bot.picture.names import tidy
from bot.text import game
from bot.text.language import Language
from bot.text.messages import Text, _, joined, layout, sentences
from bot.text.numbers import signed
from engine import Card, Hand, Seat, View

_LIMIT = 1024
_RANKS: dict[str, Text] = {"A": _("ace"), "T": 10, "J": _("jack"), "Q": _("queen"), "K": _("king")}


def round_alt(language: Language, view: View, names: Sequence[str]) -> str:
    """The fullest description that fits: cards by name, then totals, then only each seat's chips."""
    dealers = [_("a face-down card") if view.has_face_down else None, *map(_card, view.dealer.cards)]
    dealer = _("Dealer: {cards} ({score}).", cards=joined(", ", dealers), score=game.score(view.dealer))
    titles = [_title(name, number) for number, name in enumerate(names, start=1)] or [_("Player")]
    for telling in (_by_cards, _by_totals, _by_chips):
        seats = (layout("{}: {}.", title, telling(seat, view)) for title, seat in zip(titles, view.seats, strict=True))
        alt = language.plain(sentences(_("Blackjack table."), dealer, *seats))
        if len(alt) <= _LIMIT:
            break
    return alt[:_LIMIT]


def lobby_alt(language: Language, seats: Sequence[tuple[str, int]], capacity: int) -> str:
    head = _("Blackjack table before the deal. Seats taken: {taken} of {seats}.", taken=len(seats), seats=capacity)
    taken = (_("{seat}: bet {bet}.", seat=_title(name, number), bet=bet) for number, (name, bet) in enumerate(seats, 1))
    return language.plain(sentences(head, *taken))[:_LIMIT]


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


def _title(name: str, number: int) -> Text:
    return joined(", ", [_("Seat {number}", number=number), tidy(name) or None])
