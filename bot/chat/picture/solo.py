"""One player against the dealer."""

from bot.chat.picture import words
from bot.chat.picture.canvas import MARGIN, Area, Canvas
from bot.chat.picture.hands import (
    CORNER_WIDTH,
    columns,
    draw_cards,
    draw_dealer,
    draw_stack,
    fan_width,
    net_colours,
    score,
    stake,
)
from bot.chat.picture.palette import FELT, GOLD, MINT, PAPER, SHADE
from bot.chat.picture.ribbon import RIBBON_HEIGHT, ribbon
from bot.chat.picture.sprites import label, plate, row, shrunk
from engine import Hand, Seat, View

_WIDTH, _HEIGHT = 640, 468
_FELT = Area(0, 0, _WIDTH, _HEIGHT).inset(MARGIN)
_DEALER = _FELT.band(26, 140).inset(8)
_MIDDLE = _FELT.band(166, RIBBON_HEIGHT)
_PLAYER = _FELT.band(248, 198)


def draw_solo(view: View) -> Canvas:
    canvas, (seat,) = Canvas(_WIDTH, _HEIGHT), view.seats
    if view.is_over:
        canvas.centre(ribbon("", _WIDTH), _MIDDLE)
        _draw_net(canvas, seat.net)
    else:
        pays = view.rules.blackjack_pays
        motto = f"BLACKJACK PAYS {pays.numerator} TO {pays.denominator}"
        canvas.centre(ribbon("INSURANCE PAYS 2 TO 1" if seat.is_offered_insurance else motto, _WIDTH), _MIDDLE)
    draw_dealer(canvas, view, _DEALER)
    if seat.insurance:
        _draw_insurance(canvas, seat, view.is_over)
    if len(seat.hands) == 1:
        _draw_only_hand(canvas, seat.hands[0])
    else:
        weights = [min(max(fan_width(len(hand.cards), 50), 150), 210) for hand in seat.hands]
        for index, area in enumerate(columns(_PLAYER, weights, 6)):
            _draw_split_hand(canvas, seat.hands[index], index == seat.active, area)
    return canvas


def _draw_only_hand(canvas: Canvas, hand: Hand) -> None:
    draw_cards(canvas, hand.cards, _PLAYER.band(2, 140).inset(4))
    caption = shrunk(
        lambda size: row(
            [score(hand, False, size, FELT), stake(hand.stake, size - 4, FELT, is_brief=False)], size, FELT
        ),
        34,
        _PLAYER.width - 20,
    )
    canvas.centre(caption, _PLAYER.band(149, 48))


def _draw_split_hand(canvas: Canvas, hand: Hand, is_active: bool, area: Area) -> None:
    canvas.centre(plate(area.width, area.height, SHADE, GOLD if is_active else SHADE, FELT), area)
    inner = area.inset(7)
    draw_cards(canvas, hand.cards, inner.band(7, 118))
    canvas.centre(shrunk(lambda size: score(hand, is_active, size, SHADE), 26, inner.width), inner.band(128, 35))
    chips = shrunk(lambda size: stake(hand.stake, size, SHADE, is_brief=True), 22, inner.width - 8)
    canvas.centre(chips, inner.band(166, 26))


def _draw_insurance(canvas: Canvas, seat: Seat, is_over: bool) -> None:
    lines = [
        label("INSURED", 22, MINT, FELT),
        shrunk(lambda size: stake(seat.insurance, size, FELT, is_brief=True), 26, CORNER_WIDTH),
    ]
    if is_over:
        net = words.signed(seat.insurance_paid - seat.insurance, is_brief=True)
        lines.append(label(net, 26, GOLD if seat.insurance_paid else PAPER, FELT))
    draw_stack(canvas, lines, _DEALER._replace(left=_DEALER.left + _DEALER.width - CORNER_WIDTH, width=CORNER_WIDTH))


def _draw_net(canvas: Canvas, net: int) -> None:
    colour, fill = net_colours(net)
    text = f"{'YOU WIN' if net > 0 else 'YOU LOSE'}  {words.signed(net)}" if net else "YOU BREAK EVEN"
    line = shrunk(lambda size: label(text, size, colour, fill), 38, _MIDDLE.width - 80)
    area = _MIDDLE.band(14, 62)
    # Widths go in steps, so that few plates need caching.
    canvas.centre(plate(line.width // 20 * 20 + 60, area.height, fill, PAPER, FELT), area)
    canvas.centre(line, area)
