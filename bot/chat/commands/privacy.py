"""This module handles /break and /privacy."""

from bot.casino import confirmations, snapshot
from bot.casino.admin import settings
from bot.casino.members import everywhere, privacy
from bot.chat import controls
from bot.chat.pages.page import Page
from bot.chat.pages.privacy import (
    break_page,
    break_prompt_page,
    cancelled_page,
    deleted_page,
    deletion_everywhere_prompt_page,
    deletion_prompt_page,
    deletion_queued_page,
    download_page,
    kept_page,
    offer_to_spread,
    privacy_page,
    spread_break_page,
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
    try:
        await reply.send(break_prompt_page(await reply.ask(privacy.propose, duration)))
    except privacy.OnBreak as current:
        await reply.send(await _with_offer_to_spread(reply, Page(current.message), current.until))


@command("privacy", _("See, download or delete what is stored about you."))
async def show_privacy(reply: Reply) -> None:
    await reply.send(privacy_page(is_in_own_casino=reply.is_in_own_casino))


@handles(controls.ASK_BREAK)
async def submit_break(reply: Reply, duration: str = "") -> None:
    await take_break.handler(reply, duration)


@handles(controls.CONFIRM_BREAK)
async def confirm_break(reply: Reply, confirmation_id: int) -> None:
    until = await reply.ask(privacy.begin, confirmation_id)
    await reply.show(await _with_offer_to_spread(reply, break_page(until), until))


@handles(controls.SPREAD_BREAK)
async def press_spread_break(reply: Reply, until: int) -> None:
    await reply.show(spread_break_page(await reply.ask(everywhere.spread_break, until)))


async def _with_offer_to_spread(reply: Reply, page: Page, until: int) -> Page:
    if await reply.ask(everywhere.can_spread_break, until):
        offer_to_spread(page, until)
    return page


@handles(controls.DOWNLOAD)
async def press_download(reply: Reply) -> None:
    await reply.ask(settings.current)  # Which refuses while the server is closed.
    services = reply.services
    document = await services.downloads.pack(services.casino, reply.who, reply.interaction.filesize_limit)
    await reply.send(download_page(document, is_in_own_casino=reply.is_in_own_casino))


@handles(controls.WHAT_IS_STORED)
async def press_stored(reply: Reply) -> None:
    await reply.send(stored_page(is_in_own_casino=reply.is_in_own_casino))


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


@handles(controls.ASK_DELETE_EVERYWHERE)
async def press_delete_everywhere(reply: Reply) -> None:
    await reply.show(deletion_everywhere_prompt_page(await reply.ask(privacy.propose_deletion)))


@handles(controls.CONFIRM_DELETE_EVERYWHERE)
async def confirm_delete_everywhere(reply: Reply, confirmation_id: int) -> None:
    casino, dispatcher, who = reply.services.casino, reply.services.dispatcher, reply.who
    await reply.ask(settings.current)  # Which refuses a flood before the long read.
    server_ids = await snapshot.read(casino.path, who.casino_id, everywhere.servers_of, who.user_id)
    await reply.ask(everywhere.delete, confirmation_id, server_ids)
    await reply.finish_job()
    is_done = True
    for casino_id in server_ids:
        is_done &= await dispatcher.take_turn(everywhere.start_queued, casino_id, who.user_id)
        if is_done:
            await dispatcher.finish(casino_id)
    await reply.show(deleted_page() if is_done else deletion_queued_page())


@handles(controls.CANCEL)
async def press_cancel(reply: Reply, confirmation_id: int) -> None:
    await reply.ask(confirmations.cancel, confirmation_id)
    await reply.show(cancelled_page())
