"""/casino settings."""

import asyncio

import discord

from bot.casino.admin import configuring
from bot.casino.refusals import Refusal
from bot.casino.settings import ABOUT, Settings, time_zones
from bot.chat import controls
from bot.chat.pages.settings import rules_offer_page, settings_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import Option, command
from bot.text.messages import Text, _
from engine import BlackjackError
from engine.solver import expected_return

_MOST_CHOICES, _LONGEST_CHOICE = 25, 100


def _suggest(interaction: discord.Interaction, typed: str) -> dict[str, Text]:
    name, typed, here = interaction.namespace.name, typed.strip(), f"<#{interaction.channel_id}>"
    if name not in ABOUT or len(typed) > _LONGEST_CHOICE:
        return {}
    examples = ["default", *(time_zones().values() if name == "time_zone" else ABOUT[name]["examples"])]
    if name == "channels":
        examples.append(here)
    values = [example for example in examples if typed.lower().replace(" ", "_") in example.lower()]
    if _is_valid(name, typed):  # It comes first, or pressing Enter after 50 would set 500.
        values.insert(0, typed)
    return {value: _("this channel") if value == here else value for value in values[:_MOST_CHOICES]}


@command(
    "settings",
    _("See or change the casino's settings."),
    name=Option(_("Which one. Without it, all are shown."), {name: name for name in ABOUT}),
    value=Option(_("Its new value, or default."), suggest=_suggest),
)
async def settings(reply: Reply, name: str | None = None, value: str | None = None) -> None:
    if value is None:
        await reply.send(settings_page(await reply.ask(configuring.current)))
    elif name is None:
        raise Refusal(_("Say which setting gets that value: fill in name too."))
    elif name == "rules":
        offer = await reply.ask(configuring.propose_rules, value)
        await reply.send(rules_offer_page(offer, await asyncio.to_thread(expected_return, offer.settings.rules)))
    else:
        await reply.send(settings_page(await reply.ask(configuring.change, name, value), name))


@handles(controls.CONFIRM_RULES)
async def confirm_rules(reply: Reply, proposal_id: int) -> None:
    await reply.show(settings_page(await reply.ask(configuring.apply_rules, proposal_id), "rules"))


def _is_valid(name: str, text: str) -> bool:
    try:
        Settings().changed(name, text)
    except BlackjackError:
        return False
    return True
