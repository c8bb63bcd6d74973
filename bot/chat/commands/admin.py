"""/casino. Discord decides who may use it, so that a server can delegate it; a check here would undo that."""

from collections.abc import Iterable
from datetime import datetime

import discord
from discord import app_commands

from bot.casino import admin, seasons
from bot.casino.admin import HOST, LONGEST_REASON, Book, Entry
from bot.casino.leaderboard import Winner
from bot.chat.commands.chips import person, wallet_text
from bot.chat.controls import control
from bot.chat.pages import Button, action, confirmation, note
from bot.chat.pages.text import member_name, plain
from bot.chat.picture.words import signed
from bot.chat.reply import Reply
from bot.words import counted

casino = app_commands.Group(
    name="casino", description="Run this server's casino.", default_permissions=discord.Permissions(manage_guild=True)
)

Reason = app_commands.Range[str, 1, LONGEST_REASON]

_about_chips = app_commands.describe(member="Whose wallet.", amount="Chips: 100 or 2.5k.", reason="For the log.")
_SOURCES = {
    Book.STARTING: "Starting chips",
    Book.PLAY: "Won from the house",
    Book.DAILY: "Daily bonuses",
    Book.ADMIN: "Admins",
    Book.IMPORT: "Imports",
    Book.SEASON: "New seasons",
    Book.DELETED: "Deleted members",
}
_SEASONS_SHOWN = 3


@casino.command()
@_about_chips
async def grant(interaction: discord.Interaction, member: discord.User, amount: str, reason: Reason) -> None:
    """Give a member chips from the house."""
    await _adjust(interaction, "grant", member, amount, reason)


@casino.command()
@_about_chips
async def take(interaction: discord.Interaction, member: discord.User, amount: str, reason: Reason) -> None:
    """Take chips from a member's wallet."""
    await _adjust(interaction, "take", member, amount, reason)


@casino.command(name="set")
@_about_chips
async def set_chips(interaction: discord.Interaction, member: discord.User, amount: str, reason: Reason) -> None:
    """Set the chips in a member's wallet."""
    await _adjust(interaction, "set", member, amount, reason)


@casino.command()
@app_commands.describe(member="Who.", reason="For the log.")
async def bar(interaction: discord.Interaction, member: discord.User, reason: Reason = "") -> None:
    """Bar a member from betting, bonuses and gifts."""
    async with Reply(interaction) as reply:
        await reply.ask(admin.set_barred, person(member).id, True, reason)
        await reply.send(note(f"**{plain(member.display_name)}** is barred, but can finish an open hand."))


@casino.command()
@app_commands.describe(member="Who.", reason="For the log.")
async def unbar(interaction: discord.Interaction, member: discord.User, reason: Reason = "") -> None:
    """Lift a bar."""
    async with Reply(interaction) as reply:
        await reply.ask(admin.set_barred, person(member).id, False, reason)
        await reply.send(note(f"**{plain(member.display_name)}** is no longer barred."))


@casino.command()
async def season(interaction: discord.Interaction) -> None:
    """Start a new season: record the winners, and reset every balance."""
    async with Reply(interaction) as reply:
        proposal_id = await reply.ask(seasons.propose)
        text = (
            "Open hands stay and are settled, and the three richest members are kept as winners. Then **every wallet "
            f"is set to {counted(reply.settings.starting_chips, 'chip')}**. Statistics stay. This cannot be undone."
        )
        await reply.send(note(text, "Start a new season?", confirmation("Start it", "season", proposal_id)))


@casino.command()
async def log(interaction: discord.Interaction) -> None:
    """Read who did what."""
    async with Reply(interaction) as reply:
        await show_log(reply, "0")


@casino.command()
async def economy(interaction: discord.Interaction) -> None:
    """See the chips in circulation, and where they came from."""
    async with Reply(interaction) as reply:
        found = await reply.ask(admin.economy)
        sources = {title: -found.books[book] for book, title in _SOURCES.items()}
        total, staked = sum(sources.values()), found.books[Book.TABLE]
        text = f"{total - staked:,} in {counted(found.wallets, 'wallet')}, and {staked:,} on the table."
        page = note(text, f"{counted(total, 'chip')} in circulation")
        lines = (f"{title}: **{signed(chips)}**" for title, chips in sources.items())
        page.embed.add_field(name="Where they came from", value="\n".join(lines), inline=False)
        for number in sorted({won.season for won in found.winners}, reverse=True)[:_SEASONS_SHOWN]:
            podium = _podium(won for won in found.winners if won.season == number)
            page.embed.add_field(name=f"Season {number}", value=podium)
        await reply.send(page)


@control("season")
async def confirm_season(reply: Reply, proposal_id: str) -> None:
    await reply.ask(seasons.start, int(proposal_id))
    await reply.bot.dispatcher.finish(reply.who.guild_id)
    winners = await reply.ask(seasons.last_winners)
    await reply.show(note(f"Season {winners[0].season} ended so:\n{_podium(winners)}", "A new season has begun"))


@control("log")
async def show_log(reply: Reply, number: str) -> None:
    at = int(number)
    entries, has_more = await reply.ask(admin.read_log, at)
    buttons = [
        Button("Newer", action("log", at - 1), is_disabled=not at),
        Button("Older", action("log", at + 1), is_disabled=not has_more),
    ]
    page = note("" if entries else "Nothing has been done yet.", "Admin log", buttons if at or has_more else ())
    for entry in entries:
        moment = datetime.fromtimestamp(entry.at, reply.settings.time_zone)
        page.embed.add_field(name=f"{moment:%Y-%m-%d %H:%M %Z}", value=_log_line(entry), inline=False)
    await reply.show(page)


async def _adjust(interaction: discord.Interaction, deed: str, member: discord.User, amount: str, reason: str) -> None:
    async with Reply(interaction) as reply:
        wallet = await reply.ask(admin.adjust, deed, person(member).id, member.display_name, amount, reason)
        await reply.send(note(wallet_text(member.display_name, wallet), "Done"))


def _podium(winners: Iterable[Winner]) -> str:
    return "\n".join(f"`{won.place}` {member_name(won.user_id, won.name)} · {won.chips:,}" for won in winners)


def _log_line(entry: Entry) -> str:
    actor = "The host" if entry.actor_id == HOST else member_name(entry.actor_id)
    subject = "" if entry.subject_id == HOST else f" {member_name(entry.subject_id)}"
    # A deed is the casino's own words, and may hold mentions of channels.
    return f"{actor} {entry.deed}{subject}" + (f": {plain(entry.reason)}" if entry.reason else "")
