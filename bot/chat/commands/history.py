"""This module handles /history, which lists past rounds and replays each move by move."""

from bot.casino.play import history
from bot.chat import controls
from bot.chat.pages.history import history_page, step_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command("history", _("Go through your past rounds."))
async def show_history(reply: Reply) -> None:
    await reply.send(history_page(await reply.ask(history.page), 0, reply.who.user_id))


@handles(controls.HISTORY)
async def show_rounds(reply: Reply, cursor: int) -> None:
    await reply.show(history_page(await reply.ask(history.page, cursor), cursor, reply.who.user_id))


@handles(controls.STEP)
async def show_step(reply: Reply, cursor: int, made: int, round_id: int) -> None:
    await reply.show(step_page(await reply.ask(history.step, round_id, made), cursor, made, reply.who.user_id))
