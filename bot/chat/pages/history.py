"""This module lists a member's past rounds, and replays one move by move."""

from bot.casino.play.history import HistoryPage, ReplayStep
from bot.casino.play.views import RoundView
from bot.chat import controls
from bot.chat.pages.hands import round_page
from bot.chat.pages.page import Button, Menu, Page, Style
from bot.text import game
from bot.text.formats import countdown, member_name, signed
from bot.text.messages import Text, _, joined, layout, lines, ngettext, pgettext
from engine import Ending, Seat, View


def history_page(rounds: HistoryPage, cursor: int, user_id: int) -> Page:
    """List one page of the member's rounds. `cursor` identifies that page, so that a replay can return to it."""
    rows = (
        layout("{} · {}", _summary(round_view, user_id), countdown(round_view.ended_at or 0))
        for round_view in rounds.rounds
    )
    buttons = [
        Button(_("Newer"), controls.HISTORY.id(rounds.newer or -1), is_disabled=not rounds.newer),
        Button(_("Older"), controls.HISTORY.id(rounds.older or 1), is_disabled=not rounds.older),
    ]
    choices = {str(round_view.round_id): _summary(round_view, user_id) for round_view in rounds.rounds}
    menu = Menu(_("See a round again"), controls.PICK_ROUND.id(cursor, 0), choices)
    return Page(lines(*rows), _("Your rounds"), buttons if rounds.newer or rounds.older else (), menu=menu)


def step_page(step: ReplayStep, cursor: int, moves_made: int, user_id: int) -> Page:
    """Show a past round as it stood after `moves_made` moves."""
    round_view, page = step.round_view, round_page(step.round_view)
    if not round_view.view.is_over:
        page.title = _("Replay")
    bet = round_view.players[round_view.seat_of(user_id) or 0].bet
    page.text = lines(page.text, layout("{} · {}", _("Bet **{bet}**", bet=bet), _step_caption(step)))
    page.buttons = [
        Button(
            pgettext("one move earlier, in a replay", "Back"),
            controls.STEP.id(cursor, moves_made - 1, round_view.round_id),
            is_disabled=not moves_made,
        ),
        Button(
            _("Forward"),
            controls.STEP.id(cursor, moves_made + 1, round_view.round_id),
            Style.BLUE,
            moves_made >= step.moves,
        ),
        Button(_("All rounds"), controls.HISTORY.id(cursor)),
    ]
    if round_view.is_shoe_retired:
        page.buttons = [*page.buttons, Button(_("Check the shuffle"), controls.RECEIPT.id(round_view.shoe_id))]
    return page


def _step_caption(step: ReplayStep) -> Text:
    actions = step.round_view.view.actions
    if not actions:
        return _("The deal")
    player = step.round_view.players[actions[-1].seat]
    move: Text = game.MOVES[actions[-1].move].name
    if step.round_view.is_shared:
        move = layout("{}: {}", member_name(player.user_id, player.name), move)
    return _("Move {number} of {moves} · {move}", number=len(actions), moves=step.moves, move=move)


def _summary(round_view: RoundView, user_id: int) -> Text:
    """Return what the member won or lost in a round, and then how."""
    seat = round_view.view.seats[round_view.seat_of(user_id) or 0]
    how = [
        _("at a table") if round_view.is_shared else None,
        _("insured") if seat.insurance else None,
        _("doubled") if any(hand.stake > seat.bet for hand in seat.hands) else None,
        _outcome(seat, round_view.view),
    ]
    return layout("{} · {}", signed(seat.net), joined(", ", how))


def _outcome(seat: Seat, view: View) -> Text:
    if len(seat.hands) > 1:
        return ngettext("split into {count} hand", "split into {count} hands", len(seat.hands))
    (hand,) = seat.hands
    if hand.ending is Ending.SURRENDER:
        return _("surrendered {total}", total=hand.total)
    if hand.ending in (Ending.BUST, Ending.BLACKJACK, Ending.CHARLIE):  # The dealer's total made no difference.
        return game.score(hand)
    return _("{mine} against {dealer}", mine=game.score(hand), dealer=game.dealer_score(view))
