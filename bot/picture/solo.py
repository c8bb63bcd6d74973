"""One player against the dealer."""

from bot.picture.canvas import MARGIN, Area, Canvas
from bot.picture.hands import (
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
from bot.picture.palette import FELT, GOLD, MINT, PAPER, SHADE
from bot.picture.ribbon import RIBBON_HEIGHT, ribbon
from bot.picture.sprites import label, plate, row, shrunk
from bot.text.language import Language
from bot.text.messages import _, pgettext
from bot.text.numbers import signed
from engine import Hand, Seat, View

_WIDTH, _HEIGHT = 640, 468
_FELT = Area(0, 0, _WIDTH, _HEIGHT).inset(MARGIN)
_DEALER = _FELT.band(26, 140).inset(8)
_MIDDLE = _FELT.band(166, RIBBON_HEIGHT)
_PLAYER = _FELT.band(248, 198)


def draw_solo(language: Language, view: View) -> Canvas:
    canvas, (seat,) = Canvas(_WIDTH, _HEIGHT), view.seats
    if view.is_over:
        canvas.centre(ribbon("", _WIDTH), _MIDDLE)
        _draw_net(canvas, language, seat.net)
    else:
        pays = view.rules.blackjack_pays
        motto = _("BLACKJACK PAYS {won} TO {staked}", won=pays.numerator, staked=pays.denominator)
        if seat.is_offered_insurance:
            motto = _("INSURANCE PAYS 2 TO 1")
        canvas.centre(ribbon(language.plain(motto), _WIDTH), _MIDDLE)
    draw_dealer(canvas, language, view, _DEALER)
    if seat.insurance:
        _draw_insurance(canvas, language, seat, view.is_over)
    if len(seat.hands) == 1:
        _draw_only_hand(canvas, language, seat.hands[0])
    else:
        weights = [min(max(fan_width(len(hand.cards), 50), 150), 210) for hand in seat.hands]
        for index, area in enumerate(columns(_PLAYER, weights, 6)):
            _draw_split_hand(canvas, language, seat.hands[index], index == seat.active, area)
    return canvas


def _draw_only_hand(canvas: Canvas, language: Language, hand: Hand) -> None:
    draw_cards(canvas, hand.cards, _PLAYER.band(2, 140).inset(4))
    caption = shrunk(
        lambda size: row(
            [score(language, hand, False, size, FELT), stake(language, hand.stake, size - 4, FELT, is_brief=False)],
            size,
            FELT,
        ),
        34,
        _PLAYER.width - 20,
    )
    canvas.centre(caption, _PLAYER.band(149, 48))


def _draw_split_hand(canvas: Canvas, language: Language, hand: Hand, is_active: bool, area: Area) -> None:
    canvas.centre(plate(area.width, area.height, SHADE, GOLD if is_active else SHADE, FELT), area)
    inner = area.inset(7)
    draw_cards(canvas, hand.cards, inner.band(7, 118))
    canvas.centre(
        shrunk(lambda size: score(language, hand, is_active, size, SHADE), 26, inner.width), inner.band(128, 35)
    )
    chips = shrunk(lambda size: stake(language, hand.stake, size, SHADE, is_brief=True), 22, inner.width - 8)
    canvas.centre(chips, inner.band(166, 26))


def _draw_insurance(canvas: Canvas, language: Language, seat: Seat, is_over: bool) -> None:
    lines = [
        label(language.plain(pgettext("in a picture", "INSURED")), 22, MINT, FELT),
        shrunk(lambda size: stake(language, seat.insurance, size, FELT, is_brief=True), 26, CORNER_WIDTH),
    ]
    if is_over:
        net = language.plain(signed(seat.insurance_paid - seat.insurance, is_brief=True))
        lines.append(label(net, 26, GOLD if seat.insurance_paid else PAPER, FELT))
    draw_stack(canvas, lines, _DEALER._replace(left=_DEALER.left + _DEALER.width - CORNER_WIDTH, width=CORNER_WIDTH))


def _draw_net(canvas: Canvas, language: Language, net: int) -> None:
    colour, fill = net_colours(net)
    outcome = _("YOU WIN  {net}", net=signed(net)) if net > 0 else _("YOU LOSE  {net}", net=signed(net))
    text = language.plain(outcome if net else _("YOU BREAK EVEN"))
    line = shrunk(lambda size: label(text, size, colour, fill), 38, _MIDDLE.width - 80)
    area = _MIDDLE.band(14, 62)
    # Widths go in steps, so that few plates need caching.
    canvas.centre(plate(line.width // 20 * 20 + 60, area.height, fill, PAPER, FELT), area)
    canvas.centre(line, area)
