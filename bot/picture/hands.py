"""One hand on the felt: its cards, its total and its stake. Solo and shared tables are both made of these.

What there is to celebrate in a solo round.

Who sits where at a shared table.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from bot.picture.canvas import Area, Canvas
from bot.picture.cards import INDEX_HEIGHT, INDEX_WIDTH, card_height, card_sprite
from bot.picture.palette import FELT, GOLD, INK, MINT, PAPER, RED, ROSE, Colour
from bot.picture.sprites import Sprite, chip, fitted, label, pill, pointer, row, shrunk
from bot.text import game
from bot.text.formats import brief, signed
from bot.text.language import Language
from bot.text.messages import Text, _, pgettext
from engine import Card, Hand, Result, View

_CARD_WIDTHS = (100, 84, 70, 60, 50, 42, 34, 28)
_VERDICT_COLOURS: dict[Result | None, Colour] = {
    Result.PLAYER_WINS: GOLD,
    Result.BLACKJACK: GOLD,
    Result.DEALER_WINS: ROSE,
}


_SHORTEST_STREAK = 3


def fan_width(cards: int, card_width: int) -> int:
    """The least room for one row of cards with every index showing."""
    return card_width + (cards - 1) * ceil(card_width * INDEX_WIDTH)


def draw_cards(canvas: Canvas, cards: Sequence[Card | None], area: Area) -> None:
    """Fan cards out as large as the area allows, in more than one row if that makes them larger."""
    for width in _CARD_WIDTHS:
        most = max(1, 1 + (area.width - width) // ceil(width * INDEX_WIDTH))
        rows, drop = ceil(len(cards) / most), ceil(width * INDEX_HEIGHT)
        height = card_height(width) + (rows - 1) * drop
        if height <= area.height and width <= area.width:
            break
    across = ceil(len(cards) / rows)
    step = min(width + width // 14, (area.width - width) // max(1, across - 1))
    left = area.left + (area.width - width - (across - 1) * step) // 2
    top = area.top + (area.height - height) // 2
    for index, card in enumerate(cards):
        canvas.put(card_sprite(card, width), left + index % across * step, top + index // across * drop)


def draw_dealer(canvas: Canvas, language: Language, view: View, corner: Area, cards: Area) -> None:
    hand = view.dealer
    face_down = [None] if view.has_face_down else []
    draw_cards(canvas, [*face_down, *hand.cards], cards)
    if game.shows_blackjack(view):
        text = language.plain(_("blackjack")).upper()
    else:
        text = language.plain(_("{total} BUST", total=hand.total) if hand.is_bust else dealer_score(view))
    title, fill = language.plain(pgettext("in a picture", "DEALER")), RED if hand.is_bust else INK
    lines = [
        fitted(title, 24, corner.width, MINT, FELT),
        shrunk(lambda size: pill(text, size, PAPER, fill, FELT), 46 if corner.height > 100 else 34, corner.width),
    ]
    draw_stack(canvas, lines, corner)


def dealer_score(view: View) -> Text:
    """A lone ace is not called soft."""
    return view.dealer.total if len(view.dealer.cards) == 1 else game.dealer_score(view)


def draw_stack(canvas: Canvas, lines: Sequence[Sprite], area: Area, gap: int = 4) -> None:
    down = (area.height - sum(line.height + gap for line in lines) + gap) // 2
    for line in lines:
        canvas.centre(line, area.band(down, line.height))
        down += line.height + gap


def score(language: Language, hand: Hand, is_active: bool, size: int, ground: Colour) -> Sprite:
    """The total and the result. Words and a pointer carry the meaning; colour only repeats it."""
    result = game.known_result(hand)
    total = language.plain(hand.total if result else game.total(hand))  # "Soft" would shrink the result beside it.
    if result is Result.BLACKJACK:
        return pill(_verdict_word(language, hand), size, INK, GOLD, ground)
    if result is Result.SURRENDER:
        return pill(_verdict_word(language, hand), size, PAPER, INK, ground)
    if is_active:
        return row([pointer(size, GOLD, ground), pill(total, size, INK, GOLD, ground)], size // 4, ground)
    parts = [pill(total, size, PAPER, INK, ground)]
    if result:
        parts.append(verdict(language, hand, size * 7 // 8, ground))
    return row(parts, size // 4, ground)


def verdict(language: Language, hand: Hand, size: int, ground: Colour) -> Sprite:
    return label(_verdict_word(language, hand), size, _VERDICT_COLOURS.get(game.known_result(hand), PAPER), ground)


def _verdict_word(language: Language, hand: Hand) -> str:
    return language.plain(game.verdict(hand) or "").upper()


def stake(language: Language, chips: int, size: int, ground: Colour) -> Sprite:
    text = label(language.plain(brief(chips)), size, PAPER, ground)
    return row([chip(chips, text.height, ground), text], size // 4, ground)


def net_colours(net: int) -> tuple[Colour, Colour]:
    """Text and fill: a win is the only one that is dark on light."""
    return (INK, GOLD) if net > 0 else (PAPER, RED if net < 0 else INK)


def columns(area: Area, weights: Sequence[int], gap: int) -> list[Area]:
    """Divide an area from left to right, in proportion."""
    room, left, parts = area.width - gap * (len(weights) - 1), area.left, []
    for weight in weights:
        parts.append(area._replace(left=left, width=room * weight // sum(weights)))
        left += parts[-1].width + gap
    return parts


class Feats(NamedTuple):
    is_blackjack: bool = False
    is_big_win: bool = False
    streak: int = 0


def feats_of(view: View, streak: int, is_big_win: bool) -> Feats:
    """There are none until the round is won."""
    (seat,) = view.seats
    if not view.is_over or seat.net <= 0:
        return Feats()
    is_blackjack = any(hand.result is Result.BLACKJACK for hand in seat.hands)
    return Feats(is_blackjack, is_big_win, streak if streak >= _SHORTEST_STREAK else 0)


class SeatLabel(NamedTuple):
    number: int
    """From 1. The numbers at a table can have gaps, and come in any order."""
    name: str
    running_net: int | None = None
    """Over the rounds played at this table, or None before the first."""


def so_far(place: SeatLabel, *, is_brief: bool = False) -> Text | None:
    if place.running_net is None:
        return None
    return pgettext(
        "a seat's net over all its rounds", "so far {net}", net=signed(place.running_net, is_brief=is_brief)
    )
