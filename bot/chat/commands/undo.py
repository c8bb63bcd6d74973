"""Handles /casino undo: a list, a preview, and a confirmation."""

from bot.casino import snapshot
from bot.casino.admin import settings, undo
from bot.chat import controls
from bot.chat.pages.undo import choices_page, preview_page, undone_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command("undo", _("Reverse a grant, a take, a set, a drop, an import or a season."))
async def choose_undo(reply: Reply) -> None:
    await show_choices(reply, 0)


@handles(controls.UNDO_CHOICES)
async def show_choices(reply: Reply, page: int) -> None:
    await reply.show(choices_page(await reply.ask(undo.choices, page), reply.settings.time_zone))


@handles(controls.ASK_UNDO)
async def pick(reply: Reply, entry_id: int) -> None:
    await reply.ask(settings.current)  # This refuses while the server is closed.
    summary = await snapshot.read(reply.services.casino.path, reply.who.casino_id, undo.preview, entry_id)
    await reply.show(preview_page(summary, await reply.ask(undo.propose, entry_id), reply.settings.time_zone))


@handles(controls.CONFIRM_UNDO)
async def confirm(reply: Reply, confirmation_id: int) -> None:
    entry_id = await reply.ask(undo.start, confirmation_id)
    await reply.finish_job()
    summary = await snapshot.read(reply.services.casino.path, reply.who.casino_id, undo.outcome, entry_id)
    await reply.show(undone_page(summary, reply.settings.time_zone))
