"""This module builds the page that asks a member which of their open hands a typed command was meant for."""

from bot.casino.contests.open_hands import GameKind, HandInContest, OpenHand
from bot.chat import controls
from bot.chat.pages.hands import cards, move_label
from bot.chat.pages.page import Button, Page
from bot.text import game
from bot.text.messages import Text, _, joined, layout, lines
from engine import Move

_NAMES = {
    GameKind.SOLO: _("Solo hand"),
    GameKind.TABLE: _("Table"),
    GameKind.DUEL: _("Duel"),
    GameKind.TOURNAMENT: _("Tournament"),
}


def which_hand_page(question: HandInContest, user_id: int, move: Move | None) -> Page:
    """List the member's open hands, each with a button that makes the move there or, with no move, shows it."""
    text = lines(*(layout("**{}** {}", _NAMES[hand.kind], _summary(hand, user_id)) for hand in question.open_hands))
    return Page(text, question.message, [_button(hand, user_id, move) for hand in question.open_hands])


def _summary(hand: OpenHand, user_id: int) -> Text:
    if hand.round_view is None:
        return _("not dealt yet")
    seat = hand.round_view.view.seats[hand.round_view.seat_of(user_id) or 0]
    held = seat.hands[seat.active or 0]
    return joined(" · ", [cards(held), game.score(held)])


def _button(hand: OpenHand, user_id: int, move: Move | None) -> Button:
    name, round_view = _NAMES[hand.kind], hand.round_view
    seat = (round_view.seat_of(user_id) or 0) if round_view else 0
    if round_view is None or move is None or move not in round_view.view.legal_moves[seat]:
        control = {GameKind.DUEL: controls.DUEL_HAND, GameKind.TOURNAMENT: controls.CONTEST_HAND}.get(hand.kind)
        return Button(_("Show: {game}", game=name), control.id(hand.contest_id) if control else controls.OWN_HAND.id())
    control_id = controls.MOVE.id(*round_view.turn, move)
    if hand.kind is GameKind.DUEL:
        control_id = controls.DUEL_MOVE.id(hand.contest_id, *round_view.turn, move)
    elif hand.kind is GameKind.TOURNAMENT:
        control_id = controls.in_contest(hand.contest_id, control_id)
    return Button(layout("{}: {}", name, move_label(move, [round_view.view.seats[seat]])), control_id)
