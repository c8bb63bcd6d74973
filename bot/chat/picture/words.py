"""What a picture says: amounts, results, names, and the alt text."""

import unicodedata
from collections.abc import Iterator, Sequence

from bot.chat.picture.lettering import ALPHABET
from engine import Hand, Result, Seat, View

_ALT_LIMIT = 1024
_NAME_LIMIT = 32
_UNITS = ((10**12, "T"), (10**9, "B"), (10**6, "M"), (10**3, "K"))
_VERDICTS = {
    Result.PLAYER_WINS: "win",
    Result.DEALER_WINS: "lose",
    Result.TIE: "push",
    Result.BLACKJACK: "blackjack",
    Result.SURRENDER: "surrender",
}
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    dict(zip("ØøŁłĐđÐðĦħı–—", "OoLlDdDdHhi--", strict=True))
    | {"ß": "ss", "Æ": "AE", "æ": "ae", "Œ": "OE", "œ": "oe", "Þ": "Th", "þ": "th"}
)


def amount(chips: int, *, is_brief: bool = False) -> str:
    """`1,234,567`, or `1.23M` where room is short. It is cut, never rounded up."""
    if not is_brief or chips < 100_000:
        return f"{chips:,}"
    unit, letter = next(pair for pair in _UNITS if chips >= pair[0])
    whole, hundredths = divmod(chips * 100 // unit, 100)
    decimals = f"{hundredths:02}"[: max(0, 3 - len(str(whole)))].rstrip("0")
    return f"{whole}.{decimals}".rstrip(".") + letter


def signed(net: int, *, is_brief: bool = False) -> str:
    return ("+" if net > 0 else "−" if net < 0 else "") + amount(abs(net), is_brief=is_brief)


def total(hand: Hand) -> str:
    return f"soft {hand.total}" if hand.is_soft and not hand.is_blackjack else str(hand.total)


def verdict(hand: Hand) -> str:
    """A word for how a hand ended, or nothing while it waits on a move or the dealer."""
    if hand.is_bust:
        return "bust"
    if hand.result:
        return _VERDICTS[hand.result]
    return "surrender" if hand.is_surrendered else "blackjack" if hand.is_blackjack else ""


def drawable_name(name: str, number: int) -> str:
    """A name in the font's alphabet, or `Seat 3` where half of its letters or more would be lost."""
    folded = unicodedata.normalize("NFKD", _tidy(name)).translate(_PLAIN)
    kept = " ".join("".join(character for character in folded if character in ALPHABET).split())
    is_enough = 2 * sum(map(str.isalnum, kept)) > sum(map(str.isalnum, folded))
    return kept if is_enough else f"Seat {number}"


def round_alt(view: View, names: Sequence[str]) -> str:
    """The fullest description that fits: cards by name, then totals, then only each seat's chips."""
    dealer = f"Dealer: {'a face-down card, ' * view.has_face_down}{_cards(view.dealer)} ({view.dealer.score})."
    titles = [_title(name, number) for number, name in enumerate(names, start=1)] or ["Player"]
    tellings = zip(*(_tellings(seat, view.is_over) for seat in view.seats), strict=True)
    for told in tellings:
        seats = (f"{title}: {text}." for title, text in zip(titles, told, strict=True))
        alt = " ".join(["Blackjack table.", dealer, *seats])
        if len(alt) <= _ALT_LIMIT:
            break
    return alt[:_ALT_LIMIT]


def lobby_alt(seats: Sequence[tuple[str, int]], capacity: int) -> str:
    taken = (f"{_title(name, number)}: bet {bet:,}." for number, (name, bet) in enumerate(seats, start=1))
    return " ".join([f"Blackjack table before the deal. Seats taken: {len(seats)} of {capacity}.", *taken])[:_ALT_LIMIT]


def _tellings(seat: Seat, is_over: bool) -> Iterator[str]:
    full, short = [], []
    for index, hand in enumerate(seat.hands):
        ending = "" if verdict(hand) in hand.score else f", {verdict(hand)}"
        state = ", to play" if index == seat.active else ending
        full.append(f"{_cards(hand)} ({hand.score}), stake {hand.stake:,}{state}")
        short.append(hand.score + state)
    insurance = [f"insurance {seat.insurance:,}"] if seat.insurance else []
    chips = f"net {signed(seat.net)}" if is_over else f"staked {seat.staked:,}"
    yield "; ".join([*full, *insurance, *[chips] * is_over])
    yield "; ".join([*short, chips])
    yield chips


def _cards(hand: Hand) -> str:
    return ", ".join(f"{_RANKS.get(card.rank, card.rank)} of {_SUITS[card.suit]}" for card in hand.cards)


def _title(name: str, number: int) -> str:
    return f"Seat {number}, {_tidy(name)}".removesuffix(", ")


def _tidy(name: str) -> str:
    return "".join(filter(str.isprintable, " ".join(name.split())))[:_NAME_LIMIT]
