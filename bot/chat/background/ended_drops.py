"""Edits the message of a drop that has ended, so that it no longer offers chips."""

import discord

from bot.casino.admin import drops
from bot.casino.runner import CasinoRunner
from bot.chat.delivery import render
from bot.chat.pages.drops import ended_page
from bot.model import EVERYWHERE
from bot.text.language import language


async def close_messages(client: discord.Client, casino: CasinoRunner) -> None:
    """Edit a few such messages. One that the bot may not edit is left for the next click on it to close."""
    await client.wait_until_ready()
    for outdated in await casino.run(drops.outdated_messages, EVERYWHERE):
        message = client.get_partial_messageable(outdated.channel_id).get_partial_message(outdated.message_id)
        rendered = await render(ended_page(), language(outdated.language), outdated.casino_id)
        try:
            await rendered.deliver(message.edit, is_edit=True)
        except discord.HTTPException as error:
            if error.status not in (400, 403, 404):  # Any other passes, and the edit is tried again.
                raise
        await casino.run(drops.note_closed, outdated.casino_id, outdated.drop_id)
