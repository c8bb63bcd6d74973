"""This module handles /break and /privacy."""

from bot.casino import confirmations
from bot.casino.admin import settings
from bot.casino.members import privacy
from bot.chat import controls
from bot.chat.pages.privacy import (
    break_page,
    break_prompt_page,
    cancelled_page,
    deleted_page,
    deletion_prompt_page,
    download_page,
    kept_page,
    privacy_page,
    stored_page,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command(
    "break",
    _("Lock yourself out of betting for a time."),
    duration=_("Like 12 hours, 3 days or 6 months; up to a year."),
)
async def take_break(reply: Reply, duration: str) -> None:
    await reply.send(break_prompt_page(await reply.ask(privacy.propose, duration)))


@command("privacy", _("See, download or delete what is stored about you."))
async def show_privacy(reply: Reply) -> None:
    await reply.send(privacy_page())


@handles(controls.ASK_BREAK)
async def submit_break(reply: Reply, duration: str = "") -> None:
    await take_break.handler(reply, duration)


@handles(controls.CONFIRM_BREAK)
async def confirm_break(reply: Reply, confirmation_id: int) -> None:
    await reply.show(break_page(await reply.ask(privacy.begin, confirmation_id)))


@handles(controls.DOWNLOAD)
async def press_download(reply: Reply) -> None:
    await reply.ask(settings.current)  # Which refuses while the server is closed.
    services = reply.services
    document = await services.downloads.pack(services.casino, reply.who, reply.interaction.filesize_limit)
    await reply.send(download_page(document))


@handles(controls.WHAT_IS_STORED)
async def press_stored(reply: Reply) -> None:
    await reply.send(stored_page())


@handles(controls.WHAT_IS_KEPT)
async def press_kept(reply: Reply) -> None:
    await reply.send(kept_page())


@handles(controls.ASK_DELETE)
async def press_delete(reply: Reply) -> None:
    await reply.show(deletion_prompt_page(await reply.ask(privacy.propose_deletion)))


@handles(controls.CONFIRM_DELETE)
async def confirm_delete(reply: Reply, confirmation_id: int) -> None:
    await reply.ask(privacy.delete, confirmation_id)
    await reply.finish_job()
    await reply.show(deleted_page())


@handles(controls.CANCEL)
async def press_cancel(reply: Reply, confirmation_id: int) -> None:
    await reply.ask(confirmations.cancel, confirmation_id)
    await reply.show(cancelled_page())
