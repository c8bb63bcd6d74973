"""/casino setup."""

import discord

from bot.casino.admin import configuring, setup
from bot.casino.admin.setup import Setup
from bot.chat import controls, vetting
from bot.chat.commands.settings import outlook_of
from bot.chat.pages.setup import NEEDS, setup_language_page, setup_page, setup_rules_page, zone_form
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command("setup", _("Start here: choose the rules, the channels, the time zone and the language."))
async def begin(reply: Reply) -> None:
    await _show(reply, await reply.ask(setup.look))


@handles(controls.SETUP)
async def press_back(reply: Reply) -> None:
    await _show(reply, await reply.ask(setup.look))


@handles(controls.PREVIEW_RULES)
async def pick_rules(reply: Reply, name: str = "") -> None:
    found = await reply.ask(setup.look)
    after = found.settings.changed("rules", name)
    await reply.show(setup_rules_page(name, after, await outlook_of(after)))


@handles(controls.APPLY_SETTING)
async def choose(reply: Reply, name: str, text: str) -> None:
    vetting.check_setting(reply.interaction, await reply.ask(configuring.current), name, text)
    found = await reply.ask(setup.choose, name, f"only {text}" if name == "channels" else text)
    await (reply.show(setup_language_page(found)) if name in ("language", "force_language") else _show(reply, found))


@handles(controls.SETUP_LANGUAGE)
async def press_language(reply: Reply) -> None:
    await reply.show(setup_language_page(await reply.ask(setup.look)))


@handles(controls.ASK_ZONE)
async def press_other_zone(reply: Reply) -> None:
    await reply.open_form(zone_form())


async def _show(reply: Reply, found: Setup) -> None:
    await reply.show(setup_page(found, await outlook_of(found.settings), _lacking(reply.interaction)))


def _lacking(interaction: discord.Interaction) -> list[str]:
    held = interaction.app_permissions
    needless = "send_messages" if isinstance(interaction.channel, discord.Thread) else "send_messages_in_threads"
    return [name for name in NEEDS if name != needless and not (held.administrator or getattr(held, name))]
