"""This module draws one player against the dealer.

Totals are on the left, cards in the middle, and the bet or the result on the right.
"""

import textwrap
from typing import NamedTuple

from PIL import Image

from bot.model import PLAIN_LOOKS, Look, Looks
from bot.picture.canvas import MARGIN, Area, Canvas, star, table, table_with_rays
from bot.picture.card_backs import back_sprite
from bot.picture.felts import felt_table
from bot.picture.hands import (
    RULES_HEIGHT,
    columns,
    draw_cards,
    draw_dealer,
    draw_rules,
    draw_stack,
    fan_width,
    net_colours,
    score,
    stake,
    verdict,
)
from bot.picture.palette import FELT, GOLD, INK, MINT, PAPER, RED, SHADE, Colour
from bot.picture.sprites import Sprite, fitted_label, pill, plate, row, shrink_to_fit
from bot.text import game
from bot.text.formats import brief, signed
from bot.text.language import Language
from bot.text.messages import Text, _, ngettext, pgettext
from engine import Hand, Result, Seat, View

_WIDTH, _HEIGHT = 640, 330 + RULES_HEIGHT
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
_SHORTEST_STREAK = 3

Plaque = tuple[list[Sprite], Colour, Colour]
"""A plaque is a small panel at the right of the table: its lines, its fill colour and its edge colour."""


class Caption(NamedTuple):
    """A caption is shown in place of the bet, where no chips are at stake."""

    heading: Text
    text: Text


class Celebration(NamedTuple):
    """A celebration lists what is special about a round that was won."""

    is_blackjack: bool = False
    is_big_win: bool = False
    streak: int = 0


def celebration_of(view: View, streak: int, is_big_win: bool) -> Celebration:
    """Return what there is to celebrate, which is nothing until the round is won."""
    (seat,) = view.seats
    if not view.is_over or seat.net <= 0:
        return Celebration()
    is_blackjack = any(hand.result is Result.BLACKJACK for hand in seat.hands)
    return Celebration(is_blackjack, is_big_win, streak if streak >= _SHORTEST_STREAK else 0)


def draw_solo(
    language: Language, view: View, celebration: Celebration, caption: Caption | None = None, looks: Looks = PLAIN_LOOKS
) -> Canvas:
    (seat,) = view.seats
    is_split = len(seat.hands) > 1
    side, rise = (_SPLIT_SIDE, _SPLIT_RISE) if is_split else (_SIDE, 0)
    canvas = Canvas(_background(looks.felt, celebration, side), looks)
    if looks.card_back is not Look.BLUE and not view.has_face_down and not is_split:
        _draw_deck(canvas)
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
        plaques = [_caption_plaque(language, caption)]
    else:
        plaques = [
            _result_plaque(language, seat.net, celebration, size) if view.is_over else _bet_plaque(language, seat)
        ]
    if celebration.streak:
        plaques.append(_streak_plaque(language, celebration.streak, note_size))
    elif seat.insurance or seat.is_offered_insurance:
        plaques.append(_insurance_plaque(language, seat, view.is_over, note_size))
    _draw_plaques(canvas, plaques, side)
    draw_rules(canvas, language, view.rules, _WIDTH, _HEIGHT)
    return canvas


def _background(felt: Look, celebration: Celebration, side: Area) -> Image.Image:
    if celebration.is_blackjack or celebration.is_big_win:
        return table_with_rays(_WIDTH, _HEIGHT, side, celebration.is_big_win)
    return table(_WIDTH, _HEIGHT) if felt is Look.GREEN else felt_table(felt, _WIDTH, _HEIGHT)


def _draw_deck(canvas: Canvas) -> None:
    """Draw the deck in a corner, so that a card back which was bought still shows once every card is face up."""
    for left in (518, 524, 530):
        canvas.put(back_sprite(canvas.looks.card_back, 50), left, 24)


def _draw_only_hand(canvas: Canvas, language: Language, hand: Hand) -> None:
    draw_cards(canvas, hand.cards, _PLAYER_CARDS)
    title = fitted_label(language.plain(pgettext("in a picture", "YOU")), 24, _PLAYER_TOTAL.width, MINT, FELT)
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
        total = shrink_to_fit(lambda size: score(language, hand, is_active, size, SHADE), 24, area.width - 30)
        canvas.centre(total, area.band(122, 33))


def _tall_score(language: Language, hand: Hand, is_active: bool, width: int, background: Colour) -> list[Sprite]:
    """Return sprites to stack: the hand's total, and below it the result once that is known."""
    if is_active:
        return [shrink_to_fit(lambda size: score(language, hand, True, size, background), 40, width)]
    colour, fill = (INK, GOLD) if hand.is_blackjack else (PAPER, RED if hand.is_bust else INK)
    total = language.plain(game.total(hand))
    lines = [shrink_to_fit(lambda size: pill(total, size, colour, fill, background), 46, width)]
    if game.known_result(hand):
        lines.append(shrink_to_fit(lambda size: verdict(language, hand, size, background), 26, width))
    return lines


def _draw_plaques(canvas: Canvas, plaques: list[Plaque], area: Area) -> None:
    padding, gap = (10, 8) if area is _SIDE else (4, 3)
    heights = [sum(line.height for line in lines) + 2 * padding for lines, *_colours in plaques]
    down = (area.height - sum(heights) - gap * (len(plaques) - 1)) // 2
    for (lines, fill, edge), height in zip(plaques, heights, strict=True):
        canvas.centre(plate(area.width, height, fill, edge, FELT), area.band(down, height))
        draw_stack(canvas, lines, area.band(down, height), gap=0)
        down += height + gap


def _result_plaque(language: Language, net: int, celebration: Celebration, size: int) -> Plaque:
    colour, fill = net_colours(net)
    if not net:
        words = textwrap.wrap(language.plain(_("YOU BREAK EVEN")), 12, break_long_words=False)
        return [fitted_label(line, size * 4 // 7, _TEXT_WIDTH, colour, fill) for line in words], fill, PAPER
    lines = [
        fitted_label(language.plain(_heading(net, celebration)), size * 4 // 7, _TEXT_WIDTH, colour, fill),
        fitted_label(language.plain(signed(net, is_brief=True)), size, _TEXT_WIDTH, colour, fill),
    ]
    return lines, fill, PAPER


def _heading(net: int, celebration: Celebration) -> Text:
    if celebration.is_big_win:
        return pgettext("in a picture", "BIG WIN!")
    if celebration.is_blackjack:
        return pgettext("in a picture", "BLACKJACK!")
    return pgettext("in a picture", "YOU WIN") if net > 0 else pgettext("in a picture", "YOU LOSE")


def _bet_plaque(language: Language, seat: Seat) -> Plaque:
    chips = sum(hand.stake for hand in seat.hands)
    lines = [
        fitted_label(language.plain(pgettext("in a picture", "BET")), 24, _TEXT_WIDTH, MINT, SHADE),
        shrink_to_fit(lambda size: stake(language, chips, size, SHADE), 34, _TEXT_WIDTH),
    ]
    return lines, SHADE, SHADE


def _caption_plaque(language: Language, caption: Caption) -> Plaque:
    lines = [
        fitted_label(language.plain(caption.heading), 24, _TEXT_WIDTH, MINT, SHADE),
        fitted_label(language.plain(caption.text), 46, _TEXT_WIDTH, GOLD, SHADE),
    ]
    return lines, SHADE, SHADE


def _streak_plaque(language: Language, streak: int, size: int) -> Plaque:
    stars = row([star(size, INK)] * min(streak, _MOST_STARS), 0, INK)
    words = language.plain(ngettext("{count} IN A ROW", "{count} IN A ROW", streak))
    return [stars, fitted_label(words, size + 5, _TEXT_WIDTH, GOLD, INK)], INK, GOLD


def _insurance_plaque(language: Language, seat: Seat, is_over: bool, size: int) -> Plaque:
    if seat.is_offered_insurance:
        return [fitted_label(language.plain(_("insure?")).upper(), 28, _TEXT_WIDTH, GOLD, SHADE)], SHADE, GOLD
    chips = signed(seat.insurance_paid - seat.insurance, is_brief=True) if is_over else brief(seat.insurance)
    lines = [
        fitted_label(language.plain(pgettext("in a picture", "INSURED")), size, _TEXT_WIDTH, MINT, SHADE),
        fitted_label(language.plain(chips), size + 4, _TEXT_WIDTH, GOLD if seat.insurance_paid else PAPER, SHADE),
    ]
    return lines, SHADE, SHADE
