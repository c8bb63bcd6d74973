"""A table of up to seven seats, each on a panel as wide as its hands need."""

from collections.abc import Sequence

from bot.chat.picture import words
from bot.chat.picture.canvas import MARGIN, RIBBON_HEIGHT, Area, Canvas, ribbon
from bot.chat.picture.hands import columns, draw_cards, draw_dealer, fan_width, net_colours, score, stake
from bot.chat.picture.lettering import clip
from bot.chat.picture.palette import FELT, GOLD, INK, MINT, PAPER, SHADE, Colour
from bot.chat.picture.sprites import Sprite, chip, label, pill, plate, row, shrunk
from engine import Hand, Seat, View

_WIDTH = 640
_GAP = 6
_PADDING = 6
_SEAT_WIDTH = 146
_HEADER = 38
_FOOTER = 96
_TALLEST = 0.9  # Of the width. Discord would shrink a taller picture.


def draw_shared(view: View, names: Sequence[str]) -> Canvas:
    needs = [max(_SEAT_WIDTH, sum(map(_hand_width, seat.hands)) + 2 * _PADDING) for seat in view.seats]
    width = _WIDTH
    while True:
        rows = _even_rows(needs, width - 2 * MARGIN)
        dealer_height, cards_height = (140, 118) if len(rows) == 1 else (84, 84)
        top, seat_height = MARGIN + dealer_height + 14, _HEADER + cards_height + _FOOTER
        height = top + len(rows) * (seat_height + _GAP) - _GAP + MARGIN
        if height <= _TALLEST * width and max(needs) <= width - 2 * MARGIN:
            break
        width += 40
    canvas, felt = Canvas(width, height), Area(0, 0, width, height).inset(MARGIN)
    draw_dealer(canvas, view, felt.band(MARGIN + 4, dealer_height).inset((width - _WIDTH) // 2))
    for index, area in enumerate(_panels(rows, felt.band(top, seat_height))):
        seat = view.seats[index]
        _draw_panel(canvas, area, index + 1, names[index], GOLD if view.legal_moves[index] else SHADE)
        _draw_seat(canvas, seat, bool(view.legal_moves[index]), view.is_over, area.inset(_PADDING))
    return canvas


def draw_waiting(seats: Sequence[tuple[str, int]], capacity: int) -> Canvas:
    rows = _even_rows([_SEAT_WIDTH] * capacity, _WIDTH - 2 * MARGIN)
    top, seat_height = MARGIN + RIBBON_HEIGHT + 16, 156
    height = top + len(rows) * (seat_height + _GAP) - _GAP + MARGIN
    canvas, felt = Canvas(_WIDTH, height), Area(0, 0, _WIDTH, height).inset(MARGIN)
    canvas.centre(ribbon("PLACE YOUR BETS", _WIDTH - 26), felt.band(MARGIN + 4, RIBBON_HEIGHT))
    for index, area in enumerate(_panels(rows, felt.band(top, seat_height))):
        if index < len(seats):
            _draw_bet(canvas, area, index + 1, *seats[index])
        else:
            canvas.centre(plate(area.width, area.height, FELT, SHADE, FELT), area)
            canvas.centre(pill(str(index + 1), 40, MINT, SHADE, FELT), area.band(32, 56))
            canvas.centre(label("Free", 24, MINT, FELT), area.band(98, 30))
    return canvas


def _hand_width(hand: Hand) -> int:
    return min(max(fan_width(len(hand.cards), 50) + _GAP, 112), 300) if len(hand.cards) > 4 else 112


def _even_rows(needs: Sequence[int], room: int) -> list[list[int]]:
    """The fewest rows that keep the seats in order, filled as evenly as they can be."""
    rows = _fill_rows(needs, room)
    while room > max(needs) and len(tighter := _fill_rows(needs, room := room - 20)) == len(rows):
        rows = tighter
    return rows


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


def _draw_panel(canvas: Canvas, area: Area, number: int, name: str, edge: Colour) -> None:
    canvas.centre(plate(area.width, area.height, SHADE, edge, FELT), area)
    badge = pill(str(number), 20, INK, MINT, SHADE)
    text = clip(words.drawable_name(name, number), 22, area.width - badge.width - 2 * _PADDING - 7)
    canvas.put(row([badge, label(text, 22, PAPER, SHADE)], 5, SHADE), area.left + _PADDING + 1, area.top + 7)


def _draw_bet(canvas: Canvas, area: Area, number: int, name: str, bet: int) -> None:
    _draw_panel(canvas, area, number, name, SHADE)
    canvas.centre(chip(bet, 64, SHADE), area.band(44, 64))
    canvas.centre(label(words.amount(bet, is_brief=True), 28, GOLD, SHADE), area.band(114, 34))


def _draw_seat(canvas: Canvas, seat: Seat, may_move: bool, is_over: bool, area: Area) -> None:
    body = area.band(_HEADER, area.height - _HEADER - 36)
    for index, column in enumerate(columns(body, [_hand_width(hand) for hand in seat.hands], _GAP)):
        _draw_hand(canvas, seat.hands[index], may_move and index == seat.active, column)
    if seat.insurance or seat.is_offered_insurance or is_over:
        footer = shrunk(lambda size: _footer(seat, is_over, size), 22, area.width - 4)
        canvas.centre(footer, area.band(area.height - 35, 29))


def _draw_hand(canvas: Canvas, hand: Hand, is_active: bool, area: Area) -> None:
    down = area.height - 60
    draw_cards(canvas, hand.cards, area.band(0, down))
    canvas.centre(shrunk(lambda size: score(hand, is_active, size, SHADE), 22, area.width), area.band(down + 3, 29))
    chips = shrunk(lambda size: stake(hand.stake, size, SHADE, is_brief=True), 20, area.width)
    canvas.centre(chips, area.band(down + 34, 24))


def _footer(seat: Seat, is_over: bool, size: int) -> Sprite:
    parts = []
    if seat.is_offered_insurance:
        parts.append(label("Insure?", size, GOLD, SHADE))
    if seat.insurance:
        text = f"{'ins.' if is_over else 'insured'} {words.amount(seat.insurance, is_brief=True)}"
        parts.append(label(text, size - 2, MINT, SHADE))
    if is_over:
        net = words.signed(seat.net, is_brief=True) if seat.net else "even"
        parts.append(pill(net, size, *net_colours(seat.net), SHADE))
    return row(parts, 6, SHADE)
