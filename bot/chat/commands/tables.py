"""This module handles /table and the buttons of a table's lobby. Moves are handled as any hand's are."""

from bot.casino.play import tables
from bot.casino.play.tables import TableHasRoom
from bot.casino.play.views import Table
from bot.chat import controls
from bot.chat.commands.hands import AMOUNT, show_game
from bot.chat.pages.tables import invitation_page, join_form, table_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command("table", _("Open a table here for up to seven players."), bet=AMOUNT)
async def table(reply: Reply, bet: str | None = None) -> None:
    try:
        await _present(reply, await reply.ask(tables.open_table, bet))
    except TableHasRoom as found:
        await reply.send(invitation_page(found.table, found.bet))


@handles(controls.OPEN_TABLE)
async def press_open_another(reply: Reply, bet: int) -> None:
    await _present(reply, await reply.ask(tables.open_table, str(bet), is_insisting=True))


@handles(controls.JOIN)
async def press_join(reply: Reply, table_id: int, round_id: int, amount: str = "", seed_part: str = "") -> None:
    await show_game(reply, reply.ask(tables.join, table_id, round_id, amount, seed_part))


@handles(controls.ASK_TABLE_BET)
async def press_other_bet(reply: Reply, table_id: int, round_id: int) -> None:
    await reply.open_form(join_form(table_id, round_id))


@handles(controls.LEAVE)
async def press_leave(reply: Reply, table_id: int, round_id: int) -> None:
    await show_game(reply, reply.ask(tables.leave, table_id, round_id))


@handles(controls.DEAL)
async def press_deal(reply: Reply, table_id: int, round_id: int) -> None:
    await show_game(reply, reply.ask(tables.deal_now, table_id, round_id))


async def _present(reply: Reply, opened: Table) -> None:
    await reply.services.message_updater.present(opened, reply.send(table_page(opened, reply.settings), private=False))
