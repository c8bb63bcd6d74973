"""Opening a shared table, and its lobby's buttons. Its moves are those of any hand."""

from bot.casino.play import seating
from bot.chat import controls
from bot.chat.commands.game import AMOUNT, show_game
from bot.chat.pages.table import join_form, table_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command("table", _("Open a table here for up to seven players."), bet=AMOUNT)
async def table(reply: Reply, bet: str | None = None) -> None:
    opened = await reply.ask(seating.open_table, bet)
    sending = reply.send(table_page(opened, reply.settings), private=False)
    await reply.services.croupier.present(opened, reply.interaction, sending)


@handles(controls.JOIN)
async def press_join(reply: Reply, table_id: int, round_id: int, amount: str = "", word: str = "") -> None:
    await show_game(reply, reply.ask(seating.join, table_id, round_id, amount, word))


@handles(controls.ASK_TABLE_BET)
async def press_other_bet(reply: Reply, table_id: int, round_id: int) -> None:
    await reply.open_form(join_form(table_id, round_id))


@handles(controls.LEAVE)
async def press_leave(reply: Reply, table_id: int, round_id: int) -> None:
    await show_game(reply, reply.ask(seating.leave, table_id, round_id))


@handles(controls.DEAL)
async def press_deal(reply: Reply, table_id: int, round_id: int) -> None:
    await show_game(reply, reply.ask(seating.deal_now, table_id, round_id))
