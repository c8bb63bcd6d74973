"""A shared table's one message: the lobby, the round in play, the result, and the closed table."""

from collections.abc import Iterator
from functools import partial

from bot.casino.play.fairness import LONGEST_SEED
from bot.casino.play.scenes import Scene, Table
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.hand import hint_buttons, move_button, round_page
from bot.chat.pages.page import EVEN, Button, Field, Form, Input, Page, Style
from bot.picture import draw_lobby
from bot.text.mentions import countdown, member_name
from bot.text.messages import Text, _, layout, lines, raw
from engine import Move


def table_page(table: Table, settings: Settings) -> Page:
    if table.scene:
        page = _in_play(table.scene, table.deadline, settings)
    elif table.round_id:
        page = _lobby(table, table.round_id)
    else:
        page = _closed(table)
    page.footer = layout("{} · {}", str(table.rules), _("Shoe commitment {commitment}", commitment=table.commitment))
    return page


def join_form(table_id: int, round_id: int) -> Form:
    inputs = [
        Input(_("Your bet"), 40, _("100, 2.5k, half or all")),
        Input(_("A word for a new shoe's shuffle"), LONGEST_SEED, is_required=False),
    ]
    return Form(_("Join the table"), controls.JOIN.id(table_id, round_id), inputs)


def _in_play(scene: Scene, deadline: int, settings: Settings) -> Page:
    page = round_page(scene)
    page.title = _("Blackjack table")
    clock = _("Time is up {countdown}, and open hands then stay.", countdown=countdown(deadline))
    page.fields.append(Field(_("Everyone plays at once"), clock, True))
    page.buttons = [*_move_buttons(scene), *hint_buttons(scene, settings)]
    return page


def _move_buttons(scene: Scene) -> list[Button]:
    """Every move of the rules keeps its place, so that a neighbour's move never slides a button under a finger."""
    rules, legal = scene.view.rules, {move for moves in scene.view.legal_moves for move in moves}
    extras = {Move.DOUBLE: rules.double != "no", Move.SPLIT: rules.max_hands > 1, Move.SURRENDER: rules.surrender}
    shown = [Move.HIT, Move.STAY, *(move for move, is_allowed in extras.items() if is_allowed)]
    if Move.INSURE in legal:
        shown = [Move.INSURE, Move.DECLINE]
    return [move_button(scene, move, move in legal) for move in shown]


def _lobby(table: Table, round_id: int) -> Page:
    page, taken, seats = _last_result(table), len(table.players), table.rules.max_seats
    page.title = _("Blackjack table")
    if table.last:
        heading, join = _("Next round · {taken} of {seats}", taken=taken, seats=seats), _("Next round")
    else:
        heading, join = _("Seats · {taken} of {seats}", taken=taken, seats=seats), _("Join · {bet}", bet=table.bet)
        page.picture = partial(draw_lobby, seats=[(each.name, each.bet) for each in table.players], capacity=seats)
    page.fields.append(Field(heading, lines(*_lobby_lines(table)), True))
    page.buttons = [
        Button(join, controls.JOIN.id(table.id, round_id), Style.BLUE),
        Button(_("Other bet"), controls.ASK_TABLE_BET.id(table.id, round_id)),
        Button(_("Leave"), controls.LEAVE.id(table.id, round_id), is_disabled=not taken),
        Button(_("Deal"), controls.DEAL.id(table.id, round_id), Style.GREEN, is_disabled=not taken),
        *page.buttons,
    ]
    return page


def _lobby_lines(table: Table) -> Iterator[Text]:
    for user_id, name, bet in table.players:
        yield layout("{} · {}", member_name(user_id, name), _("bet {chips}", chips=bet))
    if table.last:
        yield _("Play on with the same bet, or join with {bet}.", bet=table.bet)
        if table.last.is_shoe_retired:
            yield _("A new shoe begins.")
    if table.players:
        yield _("The deal comes {countdown}.", countdown=countdown(table.deadline))
    else:
        yield _("The table closes {countdown}.", countdown=countdown(table.deadline))


def _closed(table: Table) -> Page:
    page = _last_result(table)
    page.title, page.colour = _("This table is closed"), EVEN
    seed = lines(raw(f"`{table.revealed_seed}`"), _("/table opens another."))
    page.fields.append(Field(_("The shoe's server seed"), seed, True))
    return page


def _last_result(table: Table) -> Page:
    if table.last is None:
        return Page()
    page = round_page(table.last)
    if table.last.is_shoe_retired:
        page.buttons = [Button(_("Receipt"), controls.RECEIPT.id(table.last.shoe_id))]
    return page
