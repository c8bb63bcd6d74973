"""This module draws a shared table of up to seven seats, before the deal and after it.

A seat's number fixes its row and its position in that row. Its hands decide its width.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from math import atan, ceil, degrees
from typing import NamedTuple

from PIL import Image

from bot.picture.canvas import MARGIN, Area, Canvas, table
from bot.picture.felts import RAIL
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
)
from bot.picture.lettering import clip, drawable_name, label_name, letters, measure
from bot.picture.palette import FELT, GOLD, INK, MINT, PAPER, ROSE, SHADE, Colour, quantise
from bot.picture.sprites import Sketch, Sprite, chip, divider, fitted_label, label, pill, plate, row, shrink_to_fit
from bot.text.formats import brief, signed
from bot.text.language import Language
from bot.text.messages import Text, _, pgettext
from engine import Hand, Rules, Seat, View

_WIDTH = 640
_SEATS_IN_FIRST_ROW, _SEATS_IN_NEXT_ROW = 4, 3
_GAP = 6
_HAND_GAP = 10
_PADDING = 6
_SEAT_WIDTH = 146
_TIGHTEST = 0.78  # The share of its width that a seat can be squeezed to.
_HEADER, _SCORE, _CHIPS, _RUNNING_NET = 38, 34, 31, 27  # The heights of a seat's lines.


_RIBBON_HEIGHT = 70
_RIBBON_SAG = 22  # Its middle hangs this much lower than its ends.
_RIBBON_THICKNESS = _RIBBON_HEIGHT - _RIBBON_SAG
_RIBBON_TEXT_SIZE = 96
_RIBBON_TEXT_ZOOM = 0.25
_RIBBON_LETTER_GAP = 3


class SeatLabel(NamedTuple):
    """A seat's label says who sits there, and how they have done so far."""

    number: int
    """Seats count from 1. The numbers at a table can have gaps, and come in any order."""
    name: str
    running_net: int | None = None
    """This sums the rounds played at this table, and is None before the first."""


def running_net_text(seat_label: SeatLabel, *, is_brief: bool = False) -> Text | None:
    """Return words such as "so far +150", or None before the seat's first round."""
    if seat_label.running_net is None:
        return None
    return pgettext(
        "a seat's net over all its rounds", "so far {net}", net=signed(seat_label.running_net, is_brief=is_brief)
    )


def draw_shared(language: Language, view: View, seat_labels: Sequence[SeatLabel]) -> Canvas:
    """Draw a dealt round: the dealer on top, and a panel for each seat below."""
    widths = {seat_label.number: _seat_width(seat) for seat_label, seat in zip(seat_labels, view.seats, strict=True)}
    rows = _rows(widths)
    # A crowded table is drawn larger, not denser: it then still reads when opened at full size.
    widest = max(sum(widths[number] + _GAP for number in numbers if number in widths) for numbers in rows)
    width = max(_WIDTH, ceil((widest * _TIGHTEST + 2 * MARGIN) / 40) * 40)
    dealer_height, cards_height = (140, 118) if len(rows) == 1 else (84, 84)
    body = _HEADER + cards_height + _SCORE + _CHIPS
    top, seat_height = MARGIN + dealer_height + 10, body + _foot_height(seat_labels)
    canvas, felt = _new_canvas(language, view.rules, width, top + len(rows) * (seat_height + _GAP))
    dealer = felt.band(MARGIN + 3, dealer_height).inset(8 + (width - _WIDTH) // 4)
    draw_dealer(canvas, language, view, dealer._replace(width=130), dealer.inset(134))
    panels = _panels(rows, widths, felt.band(top, seat_height))
    for seat_label, seat, moves in zip(seat_labels, view.seats, view.legal_moves, strict=True):
        area = panels[seat_label.number]
        _draw_panel(canvas, language, area, seat_label, GOLD if moves else SHADE)
        inner = area.inset(_PADDING)
        _draw_hands(canvas, language, seat, bool(moves), inner.band(_HEADER, cards_height + _SCORE))
        _draw_chips(canvas, language, seat, view.is_over, inner.band(body - _CHIPS, _CHIPS))
    return canvas


def draw_before_deal(language: Language, seats: Sequence[tuple[SeatLabel, int]], capacity: int, rules: Rules) -> Canvas:
    """Draw the table while it takes bets: each taken seat with its bet, and the others marked as free."""
    taken = {seat_label.number: (seat_label, bet) for seat_label, bet in seats}
    widths = dict.fromkeys([*range(1, capacity + 1), *taken], _SEAT_WIDTH)
    rows = _rows(widths)
    top, seat_height = MARGIN + _RIBBON_HEIGHT + 12, 132 + _foot_height([seat_label for seat_label, _bet in seats])
    canvas, felt = _new_canvas(language, rules, _WIDTH, top + len(rows) * (seat_height + _GAP))
    canvas.centre(ribbon(language.plain(_("PLACE YOUR BETS")), _WIDTH), felt.band(MARGIN + 4, _RIBBON_HEIGHT))
    for number, area in _panels(rows, widths, felt.band(top, seat_height)).items():
        if number in taken:
            _draw_bet(canvas, language, area, *taken[number])
        else:
            canvas.centre(plate(area.width, area.height, FELT, SHADE, FELT), area)
            free = fitted_label(language.plain(pgettext("an empty seat", "Free")), 24, area.width - 16, MINT, FELT)
            draw_stack(canvas, [pill(str(number), 40, MINT, SHADE, FELT), free], area)
    return canvas


def _new_canvas(language: Language, rules: Rules, width: int, bottom: int) -> tuple[Canvas, Area]:
    """Return a table with the rules printed just below `bottom`, and the area of it that may be drawn on."""
    height = bottom - _GAP + RULES_HEIGHT + MARGIN
    canvas = Canvas(table(width, height))
    draw_rules(canvas, language, rules, width, height)
    return canvas, Area(0, 0, width, height).inset(MARGIN)


def _foot_height(seat_labels: Sequence[SeatLabel]) -> int:
    return _PADDING + (_RUNNING_NET if any(seat_label.running_net is not None for seat_label in seat_labels) else 0)


def _seat_width(seat: Seat) -> int:
    hands = sum(_hand_width(hand) + _HAND_GAP for hand in seat.hands) - _HAND_GAP
    return max(_SEAT_WIDTH, hands + 2 * _PADDING)


def _hand_width(hand: Hand) -> int:
    return min(max(fan_width(len(hand.cards), 50), 100), 300)


def _rows(numbers: Collection[int]) -> list[range]:
    """Return the seat numbers of each row, 1 to 4 over 5 to 7, leaving out a row in which nobody sits."""
    last = max(numbers)
    rows = [range(1, min(last, _SEATS_IN_FIRST_ROW) + 1)]
    rows += [
        range(first, first + _SEATS_IN_NEXT_ROW)
        for first in range(_SEATS_IN_FIRST_ROW + 1, last + 1, _SEATS_IN_NEXT_ROW)
    ]
    return [seats for seats in rows if any(number in numbers for number in seats)]


def _panels(rows: list[range], widths: Mapping[int, int], first: Area) -> dict[int, Area]:
    """Return each seat's area, given that of the first row.

    An empty seat leaves a gap, unless its neighbours need the room.
    """
    panels: dict[int, Area] = {}
    for index, numbers in enumerate(rows):
        taken = [widths[number] for number in numbers if number in widths]
        spare = max(0, first.width - _GAP * (len(numbers) - 1) - sum(taken))
        empty = min(_SEAT_WIDTH, spare // max(1, len(numbers) - len(taken)))
        weights = [widths.get(number, empty) for number in numbers]
        area = first.band(index * (first.height + _GAP), first.height)
        areas = columns(area.inset(max(0, area.width - 2 * sum(weights)) // 2), weights, _GAP)
        panels |= {number: panel for number, panel in zip(numbers, areas, strict=True) if number in widths}
    return panels


def _draw_panel(canvas: Canvas, language: Language, area: Area, seat_label: SeatLabel, edge: Colour) -> None:
    canvas.centre(plate(area.width, area.height, SHADE, edge, FELT), area)
    header = _header(seat_label.number, label_name(seat_label.name), area.width - 2 * _PADDING - 2)
    canvas.put(header, area.left + _PADDING + 1, area.top + 7)
    if words := running_net_text(seat_label, is_brief=True):
        net = seat_label.running_net or 0
        colour = GOLD if net > 0 else ROSE if net < 0 else MINT
        line = fitted_label(language.plain(words), 22, area.width - 16, colour, SHADE)
        canvas.centre(line, area.band(area.height - _PADDING - _RUNNING_NET, _RUNNING_NET))


@lru_cache(maxsize=512)
def _header(number: int, name: str, width: int) -> Sprite:
    badge, gap = pill(str(number), 22, INK, MINT, SHADE), 5
    text = clip(drawable_name(name), 22, width - badge.width - gap)
    return row([badge, label(text, 22, PAPER, SHADE)], gap, SHADE)


def _draw_bet(canvas: Canvas, language: Language, area: Area, seat_label: SeatLabel, bet: int) -> None:
    _draw_panel(canvas, language, area, seat_label, SHADE)
    canvas.centre(chip(bet, 54, SHADE), area.band(42, 54))
    canvas.centre(fitted_label(language.plain(brief(bet)), 28, area.width - 16, PAPER, SHADE), area.band(98, 34))


def _draw_hands(canvas: Canvas, language: Language, seat: Seat, may_move: bool, area: Area) -> None:
    active = seat.active if may_move and not seat.is_offered_insurance else None
    for index, column in enumerate(columns(area, [_hand_width(hand) for hand in seat.hands], _HAND_GAP)):
        if index:
            canvas.put(divider(column.height, FELT), column.left - _HAND_GAP // 2 - 1, column.top)
        _draw_hand(canvas, language, seat.hands[index], index == active, column)


def _draw_hand(canvas: Canvas, language: Language, hand: Hand, is_active: bool, area: Area) -> None:
    down = area.height - _SCORE
    draw_cards(canvas, hand.cards, area.band(0, down))
    total = shrink_to_fit(lambda size: score(language, hand, is_active, size, SHADE), 24, area.width)
    canvas.centre(total, area.band(down + 1, _SCORE - 1))


def _draw_chips(canvas: Canvas, language: Language, seat: Seat, is_over: bool, area: Area) -> None:
    canvas.centre(shrink_to_fit(lambda size: _chips(language, seat, is_over, size), 22, area.width - 4), area)


def _chips(language: Language, seat: Seat, is_over: bool, size: int) -> Sprite:
    """Return a sprite of what the seat has at stake or, once the round is over, what it won or lost."""
    if is_over:
        net = signed(seat.net, is_brief=True) if seat.net else pgettext("neither won nor lost", "even")
        return pill(language.plain(net), size, *net_colours(seat.net), SHADE)
    if seat.is_offered_insurance:
        return label(language.plain(_("insure?")), size, GOLD, SHADE)
    parts = [stake(language, sum(hand.stake for hand in seat.hands), size, SHADE)]
    if seat.insurance:
        insured = pgettext("insurance", "ins. {chips}", chips=brief(seat.insurance))
        parts.append(label(language.plain(insured), size - 2, MINT, SHADE))
    return row(parts, 6, SHADE)


@lru_cache(maxsize=16)
def ribbon(text: str, table_width: int) -> Sprite:
    """Return the curved band of lettering that is printed across a blackjack table."""
    width, sag = table_width - 2 * RAIL, _RIBBON_SAG
    sketch, half = Sketch((width, _RIBBON_HEIGHT), width, FELT), width / 2
    for inset, colour in ((0, GOLD), (1.5, SHADE)):
        top, bottom = inset, _RIBBON_THICKNESS - inset
        # Control points a third of the way apart make each edge a parabola, which the letters then follow.
        upper = f"M 0,{top + sag} C {half / 3},{top + sag} {half * 2 / 3},{top + sag * 2 / 3} {half},{top}"
        lower = f"C {half * 2 / 3},{bottom + sag * 2 / 3} {half / 3},{bottom + sag} 0,{bottom + sag}"
        sketch.shape(f"{upper} L {half},{bottom} {lower}", colour, (half, 0), mirror=True)
    advances = [measure(character, _RIBBON_TEXT_SIZE) * _RIBBON_TEXT_ZOOM + _RIBBON_LETTER_GAP for character in text]
    for index, character in enumerate(text):
        across = sum(advances[:index]) + (advances[index] - sum(advances)) / 2
        x, y = half + across, _RIBBON_THICKNESS / 2 + _RIBBON_SAG * (1 - (across / half) ** 2)
        tilt = degrees(atan(2 * _RIBBON_SAG * across / half**2))
        glyph = letters(character, _RIBBON_TEXT_SIZE).rotate(tilt, Image.Resampling.BILINEAR, expand=True)
        reach, rise = glyph.width * _RIBBON_TEXT_ZOOM / 2, glyph.height * _RIBBON_TEXT_ZOOM / 2
        sketch.stamp(glyph, (x - reach, y - rise, x + reach, y + rise), GOLD)
    return Sprite(quantise(sketch.finish()))
