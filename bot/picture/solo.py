"""One player against the dealer: totals on the left, cards in the middle, and the bet or the result on the right."""

import textwrap
from typing import NamedTuple

from bot.picture.canvas import MARGIN, Area, Canvas, lit_table, star, table
from bot.picture.hands import (
    Feats,
    columns,
    draw_cards,
    draw_dealer,
    draw_stack,
    fan_width,
    net_colours,
    score,
    stake,
    verdict,
)
from bot.picture.palette import FELT, GOLD, INK, MINT, PAPER, RED, SHADE, Colour
from bot.picture.sprites import Sprite, fitted, pill, plate, row, shrunk
from bot.text import game
from bot.text.formats import brief, signed
from bot.text.language import Language
from bot.text.messages import Text, _, ngettext, pgettext
from engine import Hand, Seat, View

_WIDTH, _HEIGHT = 640, 330
_DEALER_TOTAL, _DEALER_CARDS = Area(MARGIN, 20, 120, 140), Area(142, 20, 320, 140)
_PLAYER_TOTAL, _PLAYER_CARDS = Area(MARGIN, 170, 120, 140), Area(142, 170, 320, 140)
_SIDE = Area(466, 20, 154, 290)
# Split hands take the whole width, and every pixel of height that the dealer can spare.
_SPLIT = Area(MARGIN, 157, _WIDTH - 2 * MARGIN, 158)
_SPLIT_RISE = 5
_SPLIT_TOTAL = 92
_SPLIT_SIDE = Area(466, 16, 154, 140)
_TEXT_WIDTH = _SIDE.width - 18
_MOST_STARS = 6

Plaque = tuple[list[Sprite], Colour, Colour]
"""Its lines, its fill and its edge."""


class Caption(NamedTuple):
    """In place of the bet, where no chips are at stake."""

    heading: Text
    text: Text


def draw_solo(language: Language, view: View, feats: Feats, caption: Caption | None = None) -> Canvas:
    (seat,) = view.seats
    is_split = len(seat.hands) > 1
    side, rise = (_SPLIT_SIDE, _SPLIT_RISE) if is_split else (_SIDE, 0)
    is_lit = feats.is_blackjack or feats.is_big_win
    canvas = Canvas(lit_table(_WIDTH, _HEIGHT, side, feats.is_big_win) if is_lit else table(_WIDTH, _HEIGHT))
    total, cards = (area.band(-rise, area.height) for area in (_DEALER_TOTAL, _DEALER_CARDS))
    draw_dealer(canvas, language, view, total, cards)
    if is_split:
        weights = [min(max(fan_width(len(hand.cards), 50), 150), 210) for hand in seat.hands]
        for index, area in enumerate(columns(_SPLIT, weights, 6)):
            _draw_split_hand(canvas, language, seat.hands[index], index == seat.active, area)
    else:
        _draw_only_hand(canvas, language, seat.hands[0])
    size, note_size = (40, 18) if is_split else (56, 22)
    if caption:
        plaques = [_caption(language, caption)]
    else:
        plaques = [_result(language, seat.net, feats, size) if view.is_over else _bet(language, seat)]
    if feats.streak:
        plaques.append(_streak(language, feats.streak, note_size))
    elif seat.insurance or seat.is_offered_insurance:
        plaques.append(_insurance(language, seat, view.is_over, note_size))
    _draw_plaques(canvas, plaques, side)
    return canvas


def _draw_only_hand(canvas: Canvas, language: Language, hand: Hand) -> None:
    draw_cards(canvas, hand.cards, _PLAYER_CARDS)
    title = fitted(language.plain(pgettext("in a picture", "YOU")), 24, _PLAYER_TOTAL.width, MINT, FELT)
    draw_stack(canvas, [title, *_tall_score(language, hand, False, _PLAYER_TOTAL.width, FELT)], _PLAYER_TOTAL)


def _draw_split_hand(canvas: Canvas, language: Language, hand: Hand, is_active: bool, area: Area) -> None:
    canvas.centre(plate(area.width, area.height, SHADE, GOLD if is_active else SHADE, FELT), area)
    inner = area.inset(7)
    beside = inner._replace(left=inner.left + _SPLIT_TOTAL + 4, width=inner.width - _SPLIT_TOTAL - 4)
    if fan_width(len(hand.cards), 84) <= beside.width:
        draw_cards(canvas, hand.cards, beside)
        lines = _tall_score(language, hand, is_active, _SPLIT_TOTAL, SHADE)
        draw_stack(canvas, lines, inner._replace(width=_SPLIT_TOTAL))
    else:
        draw_cards(canvas, hand.cards, inner.band(4, 118))
        total = shrunk(lambda size: score(language, hand, is_active, size, SHADE), 24, area.width - 30)
        canvas.centre(total, area.band(122, 33))


def _tall_score(language: Language, hand: Hand, is_active: bool, width: int, ground: Colour) -> list[Sprite]:
    """The total, over the result once that is known."""
    if is_active:
        return [shrunk(lambda size: score(language, hand, True, size, ground), 40, width)]
    colour, fill = (INK, GOLD) if hand.is_blackjack else (PAPER, RED if hand.is_bust else INK)
    total = language.plain(game.total(hand))
    lines = [shrunk(lambda size: pill(total, size, colour, fill, ground), 46, width)]
    if game.known_result(hand):
        lines.append(shrunk(lambda size: verdict(language, hand, size, ground), 26, width))
    return lines


def _draw_plaques(canvas: Canvas, plaques: list[Plaque], area: Area) -> None:
    padding, gap = (10, 8) if area is _SIDE else (4, 3)
    heights = [sum(line.height for line in lines) + 2 * padding for lines, *_colours in plaques]
    down = (area.height - sum(heights) - gap * (len(plaques) - 1)) // 2
    for (lines, fill, edge), height in zip(plaques, heights, strict=True):
        canvas.centre(plate(area.width, height, fill, edge, FELT), area.band(down, height))
        draw_stack(canvas, lines, area.band(down, height), gap=0)
        down += height + gap


def _result(language: Language, net: int, feats: Feats, size: int) -> Plaque:
    colour, fill = net_colours(net)
    if not net:
        words = textwrap.wrap(language.plain(_("YOU BREAK EVEN")), 12, break_long_words=False)
        return [fitted(line, size * 4 // 7, _TEXT_WIDTH, colour, fill) for line in words], fill, PAPER
    lines = [
        fitted(language.plain(_heading(net, feats)), size * 4 // 7, _TEXT_WIDTH, colour, fill),
        fitted(language.plain(signed(net, is_brief=True)), size, _TEXT_WIDTH, colour, fill),
    ]
    return lines, fill, PAPER


def _heading(net: int, feats: Feats) -> Text:
    if feats.is_big_win:
        return pgettext("in a picture", "BIG WIN!")
    if feats.is_blackjack:
        return pgettext("in a picture", "BLACKJACK!")
    return pgettext("in a picture", "YOU WIN") if net > 0 else pgettext("in a picture", "YOU LOSE")


def _bet(language: Language, seat: Seat) -> Plaque:
    chips = sum(hand.stake for hand in seat.hands)
    lines = [
        fitted(language.plain(pgettext("in a picture", "BET")), 24, _TEXT_WIDTH, MINT, SHADE),
        shrunk(lambda size: stake(language, chips, size, SHADE), 34, _TEXT_WIDTH),
    ]
    return lines, SHADE, SHADE


def _caption(language: Language, caption: Caption) -> Plaque:
    lines = [
        fitted(language.plain(caption.heading), 24, _TEXT_WIDTH, MINT, SHADE),
        fitted(language.plain(caption.text), 46, _TEXT_WIDTH, GOLD, SHADE),
    ]
    return lines, SHADE, SHADE


def _streak(language: Language, streak: int, size: int) -> Plaque:
    stars = row([star(size, INK)] * min(streak, _MOST_STARS), 0, INK)
    words = language.plain(ngettext("{count} IN A ROW", "{count} IN A ROW", streak))
    return [stars, fitted(words, size + 5, _TEXT_WIDTH, GOLD, INK)], INK, GOLD


def _insurance(language: Language, seat: Seat, is_over: bool, size: int) -> Plaque:
    if seat.is_offered_insurance:
        return [fitted(language.plain(_("insure?")).upper(), 28, _TEXT_WIDTH, GOLD, SHADE)], SHADE, GOLD
    chips = signed(seat.insurance_paid - seat.insurance, is_brief=True) if is_over else brief(seat.insurance)
    lines = [
        fitted(language.plain(pgettext("in a picture", "INSURED")), size, _TEXT_WIDTH, MINT, SHADE),
        fitted(language.plain(chips), size + 4, _TEXT_WIDTH, GOLD if seat.insurance_paid else PAPER, SHADE),
    ]
    return lines, SHADE, SHADE
