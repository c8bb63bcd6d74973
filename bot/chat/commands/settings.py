"""/casino settings."""

from itertools import chain

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.casino import Refusal, Settings, admin
from bot.casino.settings import ABOUT, time_zones
from bot.chat.commands.coach import rules_page
from bot.chat.controls import control
from bot.chat.pages import Page, confirmation, note
from bot.chat.pages.text import plain
from bot.chat.picture.words import signed
from bot.chat.reply import Reply
from engine import BlackjackError

_MOST_CHOICES, _LONGEST_CHOICE = 25, 100


@app_commands.command()
@app_commands.describe(name="Which one. Without it, all are shown.", value="Its new value, or default.")
@app_commands.choices(name=[Choice(name=name, value=name) for name in ABOUT])
async def settings(interaction: discord.Interaction, name: str | None = None, value: str | None = None) -> None:
    """See or change the casino's settings."""
    async with Reply(interaction) as reply:
        if value is None:
            await reply.send(_settings_page(await reply.ask(admin.settings), "Settings"))
        elif name is None:
            raise Refusal("Say which setting gets that value: fill in name too.")
        elif name == "rules":
            await reply.send(await _rules_offer(await reply.ask(admin.propose_rules, value)))
        else:
            await reply.send(_settings_page(await reply.ask(admin.change_setting, name, value), f"Changed {name}"))


@settings.autocomplete("value")
async def suggest(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    name, wanted = interaction.namespace.name, typed.strip().lower()
    if name not in ABOUT or len(typed) > _LONGEST_CHOICE:
        return []
    examples = ["default", *(time_zones().values() if name == "time_zone" else ABOUT[name]["examples"])]
    if name == "channels":
        examples.append(f"<#{interaction.channel_id}>")
    fitting = (example for example in examples if wanted.replace(" ", "_") in example.lower())
    # What was typed comes first, or pressing Enter after 50 would set 500.
    values = list(dict.fromkeys(chain([typed.strip()] * _is_valid(name, typed), fitting)))[:_MOST_CHOICES]
    return [
        Choice(name="this channel" if text == f"<#{interaction.channel_id}>" else text, value=text) for text in values
    ]


@control("rules")
async def confirm_rules(reply: Reply, proposal_id: str) -> None:
    await reply.show(_settings_page(await reply.ask(admin.apply_rules, int(proposal_id)), "Changed rules"))


def _is_valid(name: str, text: str) -> bool:
    try:
        Settings().changed(name, text)
    except BlackjackError:
        return False
    return True


async def _rules_offer(offer: admin.RulesOffer) -> Page:
    page, edge = await rules_page(offer.settings.rules)
    largest = offer.settings.max_bet
    text = f"In a hundred bets of {largest:,}, a perfect player makes **{signed(round(100 * largest * edge))}** chips."
    if edge > 0:
        text += " The chips in circulation will keep growing: `vegas` makes for a lasting economy."
    text += "\nOpen hands finish under the old rules, and each next round starts a new shoe."
    page.embed.add_field(name="Apply these rules?", value=text, inline=False)
    page.buttons = confirmation("Apply", "rules", offer.proposal_id)
    return page


def _settings_page(current: Settings, title: str) -> Page:
    shown = {name: current.text(name) if name == "channels" else plain(current.text(name)) for name in ABOUT}
    page = note("\n".join(f"`{name}` **{shown[name]}** · {about['meaning']}" for name, about in ABOUT.items()))
    page.embed.title = plain(title)
    if unreadable := [f"`{name}`" for name in current.unreadable if name in ABOUT]:
        text = "The stored value cannot be read, so the default holds. Set it again, or to default."
        page.embed.add_field(name=", ".join(unreadable), value=text)
    page.embed.set_footer(text="To change one, give /casino settings its name and a value.")
    return page
