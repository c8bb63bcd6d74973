"""Opening a shared table, and its lobby's buttons. Its moves are those of any hand."""

import discord
from discord import app_commands
from discord.ui import TextInput

from bot.casino import tables
from bot.casino.fair import LONGEST_SEED
from bot.chat.commands.game import AMOUNT, show_game
from bot.chat.controls import control
from bot.chat.pages import action
from bot.chat.reply import Reply


@app_commands.command()
@app_commands.describe(bet=AMOUNT)
async def table(interaction: discord.Interaction, bet: str | None = None) -> None:
    """Open a table here for up to seven players."""
    async with Reply(interaction) as reply:
        await reply.bot.croupier.present(reply, await reply.ask(tables.open_table, bet))


@control("join")
async def press_join(reply: Reply, table_id: str, round_id: str, amount: str | None = None, word: str = "") -> None:
    await show_game(reply, reply.ask(tables.join, int(table_id), int(round_id), amount, word))


@control("ask-bet")
async def press_other_bet(reply: Reply, table_id: str, round_id: str) -> None:
    await reply.open_form(
        "Join the table",
        action("join", table_id, round_id),
        TextInput(label="Your bet", placeholder="100, 2.5k, half or all", max_length=40),
        TextInput(label="A word for a new shoe's shuffle", required=False, max_length=LONGEST_SEED),
    )


@control("leave")
async def press_leave(reply: Reply, table_id: str, round_id: str) -> None:
    await show_game(reply, reply.ask(tables.leave, int(table_id), int(round_id)))


@control("deal")
async def press_deal(reply: Reply, table_id: str, round_id: str) -> None:
    await show_game(reply, reply.ask(tables.deal_now, int(table_id), int(round_id)))
