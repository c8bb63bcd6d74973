"""This module draws one hand: its cards, its total and its stake. Solo and shared tables are both made of these."""

from collections.abc import Sequence
from math import ceil

from bot.model import Look
from bot.picture.canvas import MARGIN, Area, Canvas
from bot.picture.card_backs import back_sprite
from bot.picture.cards import INDEX_HEIGHT, INDEX_WIDTH, card_height, card_sprite
from bot.picture.palette import FELT, GOLD, INK, MINT, PAPER, RED, ROSE, Colour
from bot.picture.sprites import Sprite, chip, fitted_label, label, pill, pointer, row, shrink_to_fit
from bot.text import game
from bot.text.formats import brief
from bot.text.language import Language
from bot.text.messages import Text, _, pgettext
from engine import Card, Hand, Result, Rules, View

RULES_HEIGHT = 30
"""The line of rules at the foot of the felt takes this many pixels."""


_CARD_WIDTHS = (100, 84, 70, 60, 50, 42, 34, 28)
_VERDICT_COLOURS: dict[Result | None, Colour] = {
    Result.PLAYER_WINS: GOLD,
    Result.BLACKJACK: GOLD,
    Result.DEALER_WINS: ROSE,
}


def fan_width(cards: int, card_width: int) -> int:
    """Return the least width of one row of cards that leaves each card's rank and suit showing."""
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
    back = canvas.looks.card_back
    for index, card in enumerate(cards):
        sprite = back_sprite(back, width) if card is None and back is not Look.BLUE else card_sprite(card, width)
        canvas.put(sprite, left + index % across * step, top + index // across * drop)


def draw_dealer(canvas: Canvas, language: Language, view: View, corner: Area, cards: Area) -> None:
    """Draw the dealer's title and total in `corner`, and the dealer's cards in `cards`."""
    hand = view.dealer
    face_down = [None] if view.has_face_down else []
    draw_cards(canvas, [*face_down, *hand.cards], cards)
    if game.shows_blackjack(view):
        text = language.plain(_("blackjack")).upper()
    else:
        text = language.plain(_("{total} BUST", total=hand.total) if hand.is_bust else dealer_score(view))
    title, fill = language.plain(pgettext("in a picture", "DEALER")), RED if hand.is_bust else INK
    lines = [
        fitted_label(title, 24, corner.width, MINT, FELT),
        shrink_to_fit(
            lambda size: pill(text, size, PAPER, fill, FELT), 46 if corner.height > 100 else 34, corner.width
        ),
    ]
    draw_stack(canvas, lines, corner)


def dealer_score(view: View) -> Text:
    """Return the dealer's total as a picture gives it, where a lone ace is not called soft."""
    return view.dealer.total if len(view.dealer.cards) == 1 else game.dealer_score(view)


def draw_stack(canvas: Canvas, lines: Sequence[Sprite], area: Area, gap: int = 4) -> None:
    """Draw sprites one below another, centred in the area."""
    down = (area.height - sum(line.height + gap for line in lines) + gap) // 2
    for line in lines:
        canvas.centre(line, area.band(down, line.height))
        down += line.height + gap


def score(language: Language, hand: Hand, is_active: bool, size: int, background: Colour) -> Sprite:
    """Return a sprite of the hand's total and result. Words and a pointer carry the meaning; colour only repeats it."""
    result = game.known_result(hand)
    total = language.plain(hand.total if result else game.total(hand))  # "Soft" would shrink the result beside it.
    if result is Result.BLACKJACK:
        return pill(_verdict_word(language, hand), size, INK, GOLD, background)
    if result is Result.SURRENDER:
        return pill(_verdict_word(language, hand), size, PAPER, INK, background)
    if is_active:
        return row([pointer(size, GOLD, background), pill(total, size, INK, GOLD, background)], size // 4, background)
    parts = [pill(total, size, PAPER, INK, background)]
    if result:
        parts.append(verdict(language, hand, size * 7 // 8, background))
    return row(parts, size // 4, background)


def verdict(language: Language, hand: Hand, size: int, background: Colour) -> Sprite:
    """Return a sprite of the word for how the hand ended, such as WIN."""
    return label(_verdict_word(language, hand), size, _VERDICT_COLOURS.get(game.known_result(hand), PAPER), background)


def _verdict_word(language: Language, hand: Hand) -> str:
    return language.plain(game.verdict(hand) or "").upper()


def stake(language: Language, chips: int, size: int, background: Colour) -> Sprite:
    """Return a sprite of a chip beside the amount."""
    text = label(language.plain(brief(chips)), size, PAPER, background)
    return row([chip(chips, text.height, background), text], size // 4, background)


def net_colours(net: int) -> tuple[Colour, Colour]:
    """Return the colours of text and fill for a net result. Only a win is dark on light."""
    return (INK, GOLD) if net > 0 else (PAPER, RED if net < 0 else INK)


def columns(area: Area, weights: Sequence[int], gap: int) -> list[Area]:
    """Divide an area from left to right, in proportion."""
    room, left, parts = area.width - gap * (len(weights) - 1), area.left, []
    for weight in weights:
        parts.append(area._replace(left=left, width=room * weight // sum(weights)))
        left += parts[-1].width + gap
    return parts


def draw_rules(canvas: Canvas, language: Language, rules: Rules, width: int, height: int) -> None:
    """Print the dealer's rule and the blackjack's payout along the foot of a table of this size."""
    area = Area(0, height - MARGIN - RULES_HEIGHT + 3, width, RULES_HEIGHT).inset(MARGIN + 10)
    canvas.centre(fitted_label(language.plain(game.felt_text(rules)), 24, area.width, GOLD, FELT), area)
