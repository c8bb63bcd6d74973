"""A table of up to seven seats, each on a panel as wide as its hands need."""

from collections.abc import Sequence
from itertools import count

from bot.picture.canvas import MARGIN, Area, Canvas
from bot.picture.hands import columns, draw_cards, draw_dealer, fan_width, net_colours, score, stake
from bot.picture.lettering import clip
from bot.picture.names import drawable_name
from bot.picture.palette import FELT, GOLD, INK, MINT, PAPER, SHADE, Colour
from bot.picture.ribbon import RIBBON_HEIGHT, ribbon
from bot.picture.sprites import Sprite, chip, divider, label, pill, plate, row, shrunk
from bot.text.language import Language
from bot.text.messages import _, pgettext
from bot.text.numbers import brief, signed
from engine import Hand, Seat, View

_WIDTH = 640
_GAP = 6
_HAND_GAP = 14
_PADDING = 6
_SEAT_WIDTH = 146
_HEADER = 38
_FOOTER = 96
_TALLEST = 0.9  # Of the width. Discord would shrink a taller picture.


def draw_shared(language: Language, view: View, names: Sequence[str]) -> Canvas:
    needs = [_seat_width(seat) for seat in view.seats]
    # A crowded table is drawn larger, not denser: it then still reads when opened at full size.
    for width in count(max(_WIDTH, max(needs) + 2 * MARGIN), 40):
        rows = _even_rows(needs, width - 2 * MARGIN)
        dealer_height, cards_height = (140, 118) if len(rows) == 1 else (84, 84)
        top, seat_height = MARGIN + dealer_height + 14, _HEADER + cards_height + _FOOTER
        height = top + len(rows) * (seat_height + _GAP) - _GAP + MARGIN
        if height <= _TALLEST * width:
            break
    canvas, felt = Canvas(width, height), Area(0, 0, width, height).inset(MARGIN)
    draw_dealer(canvas, language, view, felt.band(MARGIN + 5, dealer_height).inset(8 + (width - _WIDTH) // 4))
    for index, area in enumerate(_panels(rows, felt.band(top, seat_height))):
        _draw_panel(canvas, language, area, index + 1, names[index], GOLD if view.legal_moves[index] else SHADE)
        _draw_seat(canvas, language, view, index, area.inset(_PADDING))
    return canvas


def draw_waiting(language: Language, seats: Sequence[tuple[str, int]], capacity: int) -> Canvas:
    rows = _even_rows([_SEAT_WIDTH] * capacity, _WIDTH - 2 * MARGIN)
    top, seat_height = MARGIN + RIBBON_HEIGHT + 16, 156
    height = top + len(rows) * (seat_height + _GAP) - _GAP + MARGIN
    canvas, felt = Canvas(_WIDTH, height), Area(0, 0, _WIDTH, height).inset(MARGIN)
    canvas.centre(ribbon(language.plain(_("PLACE YOUR BETS")), _WIDTH), felt.band(MARGIN + 4, RIBBON_HEIGHT))
    for index, area in enumerate(_panels(rows, felt.band(top, seat_height))):
        if index < len(seats):
            _draw_bet(canvas, language, area, index + 1, *seats[index])
        else:
            canvas.centre(plate(area.width, area.height, FELT, SHADE, FELT), area)
            canvas.centre(pill(str(index + 1), 40, MINT, SHADE, FELT), area.band(32, 56))
            canvas.centre(label(language.plain(pgettext("an empty seat", "Free")), 24, MINT, FELT), area.band(98, 30))
    return canvas


def _seat_width(seat: Seat) -> int:
    hands = sum(_hand_width(hand) + _HAND_GAP for hand in seat.hands) - _HAND_GAP
    return max(_SEAT_WIDTH, hands + 2 * _PADDING)


def _hand_width(hand: Hand) -> int:
    return min(max(fan_width(len(hand.cards), 50), 100), 300)


def _even_rows(needs: Sequence[int], room: int) -> list[list[int]]:
    """The fewest rows that keep the seats in order, filled as evenly as they can be."""
    fillings = [_fill_rows(needs, limit) for limit in range(room, max(needs) - 1, -20)]
    return min(reversed(fillings), key=len)


def _fill_rows(needs: Sequence[int], room: int) -> list[list[int]]:
    rows = [[needs[0]]]
    for need in needs[1:]:
        if sum(rows[-1]) + _GAP * len(rows[-1]) + need <= room:
            rows[-1].append(need)
        else:
            rows.append([need])
    return rows


def _panels(rows: list[list[int]], first: Area) -> list[Area]:
    panels = []
    for index, needs in enumerate(rows):
        area = first.band(index * (first.height + _GAP), first.height)
        panels += columns(area.inset(max(0, area.width - 2 * sum(needs)) // 2), needs, _GAP)
    return panels


def _draw_panel(canvas: Canvas, language: Language, area: Area, number: int, name: str, edge: Colour) -> None:
    canvas.centre(plate(area.width, area.height, SHADE, edge, FELT), area)
    badge = pill(str(number), 20, INK, MINT, SHADE)
    text = clip(drawable_name(name), 22, area.width - badge.width - 2 * _PADDING - 7)
    canvas.put(row([badge, label(text, 22, PAPER, SHADE)], 5, SHADE), area.left + _PADDING + 1, area.top + 7)


def _draw_bet(canvas: Canvas, language: Language, area: Area, number: int, name: str, bet: int) -> None:
    _draw_panel(canvas, language, area, number, name, SHADE)
    canvas.centre(chip(bet, 64, SHADE), area.band(44, 64))
    canvas.centre(label(language.plain(brief(bet)), 28, GOLD, SHADE), area.band(114, 34))


def _draw_seat(canvas: Canvas, language: Language, view: View, place: int, area: Area) -> None:
    seat, may_move = view.seats[place], bool(view.legal_moves[place])
    active = seat.active if may_move and not seat.is_offered_insurance else None
    body = area.band(_HEADER, area.height - _HEADER - 36)
    for index, column in enumerate(columns(body, [_hand_width(hand) for hand in seat.hands], _HAND_GAP)):
        if index:
            canvas.put(divider(column.height, FELT), column.left - _HAND_GAP // 2 - 1, column.top)
        _draw_hand(canvas, language, seat.hands[index], index == active, column)
    footer = shrunk(lambda size: _footer(language, seat, may_move, view.is_over, size), 22, area.width - 4)
    canvas.centre(footer, area.band(area.height - 35, 29))


def _draw_hand(canvas: Canvas, language: Language, hand: Hand, is_active: bool, area: Area) -> None:
    down = area.height - 60
    draw_cards(canvas, hand.cards, area.band(0, down))
    canvas.centre(
        shrunk(lambda size: score(language, hand, is_active, size, SHADE), 22, area.width), area.band(down + 3, 29)
    )
    chips = shrunk(lambda size: stake(language, hand.stake, size, SHADE, is_brief=True), 20, area.width)
    canvas.centre(chips, area.band(down + 34, 24))


def _footer(language: Language, seat: Seat, may_move: bool, is_over: bool, size: int) -> Sprite:
    parts = []
    if seat.insurance:
        chips = brief(seat.insurance)
        insured = pgettext("insurance", "ins. {chips}", chips=chips) if is_over else _("insured {chips}", chips=chips)
        parts.append(label(language.plain(insured), size - 2, MINT, SHADE))
    if is_over:
        net = signed(seat.net, is_brief=True) if seat.net else pgettext("neither won nor lost", "even")
        parts.append(pill(language.plain(net), size, *net_colours(seat.net), SHADE))
    if parts:
        return row(parts, 6, SHADE)
    if may_move:
        return label(language.plain(_("insure?") if seat.is_offered_insurance else _("to play")), size - 2, GOLD, SHADE)
    return label(language.plain(_("done") if seat.active is None else _("waiting")), size - 2, MINT, SHADE)
