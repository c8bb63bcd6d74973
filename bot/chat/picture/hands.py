"""One hand on the felt: its cards, its total and its stake. Solo and shared tables are both made of these."""

from collections.abc import Sequence
from math import ceil

from bot.chat.picture import words
from bot.chat.picture.canvas import Area, Canvas
from bot.chat.picture.cards import INDEX_HEIGHT, INDEX_WIDTH, card_height, card_sprite
from bot.chat.picture.palette import FELT, GOLD, INK, MINT, PAPER, RED, ROSE, Colour
from bot.chat.picture.sprites import Sprite, chip, label, pill, pointer, row, shrunk
from bot.words import dealer_score
from engine import Card, Hand, View

CORNER_WIDTH = 124
"""The room on each side of the dealer's cards."""

_CARD_WIDTHS = (100, 84, 70, 60, 50, 42, 34, 28)
_VERDICT_COLOURS = {"win": GOLD, "lose": ROSE, "bust": ROSE}


def fan_width(cards: int, card_width: int) -> int:
    """The least room for one row of cards with every index showing."""
    return card_width + (cards - 1) * ceil(card_width * INDEX_WIDTH)


def draw_cards(canvas: Canvas, cards: Sequence[Card | None], area: Area) -> None:
    """Fan cards out as large as the area allows, in more than one row if that makes them larger."""
    for width in _CARD_WIDTHS:
        most = max(1, 1 + (area.width - width) // ceil(width * INDEX_WIDTH))
        rows, drop = ceil(len(cards) / most), ceil(width * INDEX_HEIGHT)
        height = card_height(width) + (rows - 1) * drop
        if height <= area.height:
            break
    across = ceil(len(cards) / rows)
    step = min(width + width // 14, (area.width - width) // max(1, across - 1))
    left = area.left + (area.width - width - (across - 1) * step) // 2
    top = area.top + (area.height - height) // 2
    for index, card in enumerate(cards):
        canvas.put(card_sprite(card, width), left + index % across * step, top + index // across * drop)


def draw_dealer(canvas: Canvas, view: View, area: Area) -> None:
    hand = view.dealer
    draw_cards(canvas, [None] * view.has_face_down + list(hand.cards), area.inset(CORNER_WIDTH + 6))
    size = 34 if area.height > 100 else 26
    lines = [label("DEALER", 22, MINT, FELT)]
    if dealer_score(view) == "blackjack":
        lines.append(shrunk(lambda size: pill("BLACKJACK", size, PAPER, INK, FELT), size, CORNER_WIDTH))
    else:
        text = f"{hand.total} BUST" if hand.is_bust else words.total(hand)
        fill = RED if hand.is_bust else INK
        lines.append(shrunk(lambda size: pill(text, size, PAPER, fill, FELT), size, CORNER_WIDTH))
    draw_stack(canvas, lines, area._replace(width=CORNER_WIDTH))


def draw_stack(canvas: Canvas, lines: Sequence[Sprite], area: Area) -> None:
    gap = 4
    down = (area.height - sum(line.height + gap for line in lines) + gap) // 2
    for line in lines:
        canvas.centre(line, area.band(down, line.height))
        down += line.height + gap


def score(hand: Hand, is_active: bool, size: int, ground: Colour) -> Sprite:
    """The total and the result. Words and a pointer carry the meaning; colour only repeats it."""
    verdict = words.verdict(hand)
    if verdict == "blackjack":
        return pill("BLACKJACK", size, INK, GOLD, ground)
    if verdict == "surrender":
        return pill("SURRENDER", size, PAPER, INK, ground)
    if is_active:
        return row([pointer(size, GOLD, ground), pill(words.total(hand), size, INK, GOLD, ground)], size // 4, ground)
    parts = [pill(words.total(hand), size, PAPER, INK, ground)]
    if verdict:
        parts.append(label(verdict.upper(), size * 7 // 8, _VERDICT_COLOURS.get(verdict, PAPER), ground))
    return row(parts, size // 4, ground)


def stake(chips: int, size: int, ground: Colour, *, is_brief: bool) -> Sprite:
    text = label(words.amount(chips, is_brief=is_brief), size, PAPER, ground)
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
