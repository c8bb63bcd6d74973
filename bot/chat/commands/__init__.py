"""The slash commands and their controls, a file to a topic. Each reads options, asks the casino and draws a page."""

import discord
from discord import app_commands

from bot.chat.commands import admin, care, chips, coach, fair, game, history, leaderboard, settings, tables
from bot.chat.pages import note
from bot.chat.reply import Reply

_Command = app_commands.Command[app_commands.Group, ..., None]

SECTIONS: dict[str, tuple[_Command, ...]] = {
    "Play": (game.bet, game.hit, game.stay, game.hand, tables.table),
    "Where the rules allow": (game.double, game.split, game.surrender, game.insurance),
    "Chips": (chips.chips, chips.daily, chips.give, leaderboard.leaderboard),
    "Learn": (coach.rules, coach.hint, coach.strategy, coach.stats, history.history),
    "Trust and care": (fair.fair, care.take_break, care.privacy),
}

admin.casino.add_command(settings.settings)


@app_commands.command(name="help")
async def help_(interaction: discord.Interaction) -> None:
    """How to play, and every command."""
    async with Reply(interaction) as reply:
        page = note(
            "Start with **/bet 100**, then press the buttons. Chips are for play, and buy nothing.", "Blackjack"
        )
        for title, commands in SECTIONS.items():
            lines = (f"**/{command.name}** {command.description}" for command in commands)
            page.embed.add_field(name=title, value="\n".join(lines), inline=False)
        deeds = ", ".join(command.name for command in admin.casino.commands)
        page.embed.add_field(name="Admins", value=f"**/casino** {deeds}", inline=False)
        await reply.send(page)


COMMANDS: tuple[_Command | app_commands.Group, ...] = (
    *(command for commands in SECTIONS.values() for command in commands),
    help_,
    admin.casino,
)
