"""A shared table's one message: the lobby, the round in play, the result, and the closed table."""

from functools import partial

from discord import ButtonStyle, Embed

from bot.casino import Settings
from bot.casino.scenes import Table
from bot.chat.pages import EVEN, FELT, Button, Page, action
from bot.chat.pages.hand import move_buttons, round_page
from bot.chat.pages.text import countdown, member_name
from bot.chat.picture import draw_lobby
from engine import Move, View


def table_page(table: Table, settings: Settings) -> Page:
    if table.scene:
        page = round_page(table.scene)
        page.embed.title = "Blackjack table"
        clock = f"Time is up {countdown(table.deadline)}, and open hands then stay."
        page.embed.add_field(name="Everyone plays at once", value=clock)
        page.buttons = move_buttons(table.scene, settings, _moves(table.scene.view))
    else:
        page = _between_rounds(table)
    page.embed.set_footer(text=f"{table.rules} · Shoe commitment {table.commitment}")
    return page


def _moves(view: View) -> list[tuple[Move, str, bool]]:
    """Every move of the rules keeps its place, so that a neighbour's move never slides a button under a finger."""
    rules, legal = view.rules, {move for moves in view.legal_moves for move in moves}
    extras = {Move.DOUBLE: rules.double != "no", Move.SPLIT: rules.max_hands > 1, Move.SURRENDER: rules.surrender}
    shown = [Move.INSURE, Move.DECLINE] if Move.INSURE in legal else [Move.HIT, Move.STAY, *filter(extras.get, extras)]
    return [(move, move.title(), move in legal) for move in shown]


def _between_rounds(table: Table) -> Page:
    page = Page(Embed(title="Blackjack table", colour=FELT))
    receipt = []
    if last := table.last:
        result = round_page(last)
        page.embed.description, page.picture = result.embed.description, result.picture
        receipt = [Button("Receipt", action("receipt", last.shoe_id))] if last.is_shoe_retired else []
    if table.round_id is None:
        page.embed.title, page.embed.colour = "This table is closed", EVEN
        page.embed.add_field(name="The shoe's server seed", value=f"`{table.revealed_seed}`\n/table opens another.")
        page.buttons = receipt
        return page
    if not table.last:
        page.picture = partial(draw_lobby, [(name, bet) for _, name, bet in table.players], table.rules.max_seats)
    heading = f"{'Next round' if table.last else 'Seats'} · {len(table.players)} of {table.rules.max_seats}"
    page.embed.add_field(name=heading, value=_lobby_text(table))
    stamp = table.id, table.round_id
    page.buttons = [
        Button("Next round" if table.last else f"Join · {table.bet:,}", action("join", *stamp), ButtonStyle.primary),
        Button("Other bet", action("ask-bet", *stamp)),
        Button("Leave", action("leave", *stamp), is_disabled=not table.players),
        Button("Deal", action("deal", *stamp), ButtonStyle.success, is_disabled=not table.players),
        *receipt,
    ]
    return page


def _lobby_text(table: Table) -> str:
    lines = [f"{member_name(user_id, name)} · bet {bet:,}" for user_id, name, bet in table.players]
    if table.last:
        lines.append(f"Play on with the same bet, or join with {table.bet:,}.")
        if table.last.is_shoe_retired:
            lines.append("A new shoe begins.")
    lines.append(f"{'The deal comes' if table.players else 'The table closes'} {countdown(table.deadline)}.")
    return "\n".join(lines)
