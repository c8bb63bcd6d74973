"""Handles /casino import."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import discord
from discord import app_commands

from bot.casino import snapshot
from bot.casino.decoding import MEGABYTE
from bot.casino.economy import imports
from bot.casino.importing.balances import BadRows, BalanceFile, RoundedIds, read_balances
from bot.casino.importing.columns import ColumnChoices, UnclearColumns
from bot.casino.refusals import Refusal
from bot.chat import controls, membership
from bot.chat.delivery import UNDELIVERED
from bot.chat.pages.imports import bad_rows_page, import_prompt_page, imported_page, unclear_columns_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _
from engine.text import quote

MOST_MEGABYTES = 10
MOST_MEMBERS = 100_000
MOST_IDS_ASKED = 30
"""Discord is asked about this many ids that look rounded. A file of 1,500 members has about so many by chance."""

Column = app_commands.Range[str, 1, 100]

_READER = ThreadPoolExecutor(1, "import")  # One file at a time, and never on the event loop.


@command(
    "import",
    _("Set balances from another bot's file, after a preview."),
    file=_("CSV or JSON, up to {size} MB and {most} members.", size=MOST_MEGABYTES, most=MOST_MEMBERS),
    fix=_("Round fractions down, and bring debts and giants into range."),
    member_column=_("The column of members' ids."),
    chips_column=_("The column of chips, or several joined by +."),
    server_column=_("The column of servers' ids, or none to take every row."),
)
async def import_balances(
    reply: Reply,
    file: discord.Attachment,
    fix: bool = False,
    member_column: Column = "",
    chips_column: Column = "",
    server_column: Column = "",
) -> None:
    if file.size > MOST_MEGABYTES * MEGABYTE:
        raise Refusal(_("That file is over {size} MB. Split it, or ask the host to import it.", size=MOST_MEGABYTES))
    import_id, casino_id = await reply.ask(imports.begin_upload), reply.who.casino_id
    try:
        found = await _read(file, casino_id, ColumnChoices(member_column, chips_column, server_column), fix)
    except UnclearColumns as unclear:
        await reply.send(unclear_columns_page(unclear))
    except BadRows as bad:
        await reply.send(await asyncio.to_thread(bad_rows_page, bad, await reply.language()))
    else:
        preview = await snapshot.read(reply.services.casino.path, casino_id, imports.preview, found)
        await _check_accounts(reply.interaction.client, found.doubtful_ids[:MOST_IDS_ASKED])
        confirmation_id = None
        if preview.opened or preview.changed:
            for piece in imports.pieces(preview.balances):
                await reply.services.dispatcher.take_turn(imports.stage, casino_id, import_id, piece, found.names)
            count, chips = len(preview.balances), sum(preview.balances.values())
            confirmation_id = await reply.ask(imports.propose, import_id, count, chips)
        await reply.send(import_prompt_page(found.notes, preview, confirmation_id))


@handles(controls.CONFIRM_IMPORT)
async def confirm_import(reply: Reply, confirmation_id: int) -> None:
    count = await reply.ask(imports.confirm, confirmation_id)
    await reply.finish_job()
    await reply.show(imported_page(count))


async def _check_accounts(client: discord.Client, doubtful_ids: list[int]) -> None:
    """Refuse the file if one of these ids belongs to no account, which shows that it was rounded."""
    for user_id in doubtful_ids:
        try:
            await client.fetch_user(user_id)
        except UNDELIVERED as error:
            if getattr(error, "code", None) == membership.UNKNOWN_USER:
                raise RoundedIds(user_id) from None
            raise Refusal(membership.NO_ANSWER) from None


async def _read(file: discord.Attachment, guild_id: int, choices: ColumnChoices, fix: bool) -> BalanceFile:
    try:
        data = await file.read()
    except UNDELIVERED:
        raise Refusal(_("Discord did not hand over the file. Attach it again.")) from None

    def read() -> BalanceFile:
        return read_balances(quote(file.filename), data, guild_id, choices, fix=fix, most=MOST_MEMBERS)

    return await asyncio.get_running_loop().run_in_executor(_READER, read)
