"""A member's say over their own play and data."""

import discord
from discord import app_commands

from bot.casino import admin, backups, breaks, confirmations
from bot.casino import privacy as data
from bot.casino.download import member_json
from bot.casino.presence import REMOVED_DAYS
from bot.chat.controls import control
from bot.chat.download import pack
from bot.chat.pages import Button, action, confirmation, note
from bot.chat.pages.text import when
from bot.chat.reply import Reply

_STORED = (
    "On this server the bot stores your Discord id and display name, your chips and each change to them, your rounds "
    "and seeds, your statistics, your bonus and break times, and what admins did to your account. It cannot read "
    f"messages. All of it goes {REMOVED_DAYS} days after the bot is removed from the server."
)
_KEPT = (
    "So that deleting is no way around a limit, your id is kept for a year, with the times of your last bonus and of "
    "any break, that day's counts, what you did as an admin, and any bar for as long as it stands. If you come back "
    "in that year, you start with no chips. Ledger entries and shared rounds stay, without your name. "
    f"The bot's backups keep the rest for {backups.KEPT} days."
)


@app_commands.command(name="break")
@app_commands.describe(duration="Like 12 hours, 3 days or 6 months; up to a year.")
async def take_break(interaction: discord.Interaction, duration: str) -> None:
    """Lock yourself out of betting for a time."""
    async with Reply(interaction) as reply:
        offer = await reply.ask(breaks.propose, duration)
        text = (
            f"You could bet on this server again {when(offer.until)}. **Nobody can shorten it**, not even an admin. "
            "You keep your chips, and can finish an open hand."
        )
        await reply.send(note(text, "Take a break?", confirmation("Start my break", "break", offer.proposal_id)))


@app_commands.command()
async def privacy(interaction: discord.Interaction) -> None:
    """See, download or delete what is stored about you."""
    async with Reply(interaction) as reply:
        buttons = [Button("Download my data", action("download")), Button("Delete my data", action("ask-delete"))]
        page = note(_STORED, "Your data", buttons)
        page.embed.add_field(name="What outlasts a deletion", value=_KEPT)
        await reply.send(page)


@control("break")
async def confirm_break(reply: Reply, proposal_id: str) -> None:
    until = await reply.ask(breaks.begin, int(proposal_id))
    await reply.show(note(f"It ends {when(until)}. Take care.", "Your break has begun"))


@control("download")
async def press_download(reply: Reply) -> None:
    await reply.ask(admin.settings)
    bot, who = reply.bot, reply.who
    bot.downloads.admit(who.guild_id, who.user_id, int(bot.casino.clock()))
    page = note("This is all that the bot stores about you on this server.", "Your data")
    page.document = await pack(
        member_json(bot.casino.path, who.guild_id, who.user_id), reply.interaction.filesize_limit
    )
    await reply.send(page)


@control("ask-delete")
async def press_delete(reply: Reply) -> None:
    text = f"Your chips, history and statistics here go for good. An open hand stays and is settled first.\n\n{_KEPT}"
    proposal_id = await reply.ask(data.propose_deletion)
    await reply.show(note(text, "Delete your data?", confirmation("Delete for good", "delete", proposal_id)))


@control("delete")
async def confirm_delete(reply: Reply, proposal_id: str) -> None:
    await reply.ask(data.delete, int(proposal_id))
    await reply.bot.dispatcher.finish(reply.who.guild_id)
    await reply.show(note(_KEPT, "Your data is deleted"))


@control("cancel")
async def press_cancel(reply: Reply, proposal_id: str) -> None:
    await reply.ask(confirmations.cancel, int(proposal_id))
    await reply.show(note("Cancelled. Nothing has changed."))
