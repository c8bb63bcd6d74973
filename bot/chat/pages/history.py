"""This module lists a member's past rounds, and replays one move by move."""

from bot.casino.play.history import HistoryPage, ReplayStep
from bot.casino.play.views import RoundView
from bot.chat import controls
from bot.chat.pages.hands import round_page
from bot.chat.pages.page import Button, Menu, Page, Style
from bot.text import game
from bot.text.formats import countdown, member_name, signed
from bot.text.messages import Text, _, layout, lines, ngettext, pgettext


def history_page(rounds: HistoryPage, cursor: int, user_id: int) -> Page:
    """List one page of the member's rounds. `cursor` identifies that page, so that a replay can return to it."""
    rows = (
        layout("{} · {}", _summary(round_view, user_id), countdown(round_view.ended_at or 0))
        for round_view in rounds.scenes
    )
    buttons = [
        Button(_("Newer"), controls.HISTORY.id(rounds.newer or -1), is_disabled=not rounds.newer),
        Button(_("Older"), controls.HISTORY.id(rounds.older or 1), is_disabled=not rounds.older),
    ]
    choices = {str(round_view.round_id): _summary(round_view, user_id) for round_view in rounds.scenes}
    menu = Menu(_("See a round again"), controls.PICK_ROUND.id(cursor, 0), choices)
    return Page(lines(*rows), _("Your rounds"), buttons, menu=menu)


def step_page(step: ReplayStep, cursor: int, moves_made: int, user_id: int) -> Page:
    """Show a past round as it stood after `moves_made` moves."""
    round_view, page = step.scene, round_page(step.scene)
    if not round_view.view.is_over:
        page.title = _("Replay")
    bet = round_view.players[round_view.seat_of(user_id) or 0].bet
    page.text = lines(page.text, layout("{} · {}", _("Bet **{bet}**", bet=bet), _step_caption(step)))
    page.footer = _("Round {number}", number=str(round_view.number))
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
        Button(_("Receipt"), controls.RECEIPT.id(round_view.shoe_id), is_disabled=not round_view.is_shoe_retired),
    ]
    return page


def _step_caption(step: ReplayStep) -> Text:
    actions = step.scene.view.actions
    if not actions:
        return _("The deal")
    player = step.scene.players[actions[-1].seat]
    move: Text = game.MOVES[actions[-1].move].name
    if step.scene.is_shared:
        move = layout("{}: {}", member_name(player.user_id, player.name), move)
    return _("Move {number} of {moves} · {move}", number=len(actions), moves=step.moves, move=move)


def _summary(round_view: RoundView, user_id: int) -> Text:
    seat, number = round_view.view.seats[round_view.seat_of(user_id) or 0], str(round_view.number)
    hands = len(seat.hands)
    return _(
        "{round}: {net}, {mine} against {dealer}",
        round=_("Table round {number}", number=number) if round_view.is_shared else _("Round {number}", number=number),
        net=signed(seat.net),
        mine=ngettext("{count} hand", "{count} hands", hands) if hands > 1 else game.score(seat.hands[0]),
        dealer=game.dealer_score(round_view.view),
    )
