"""/casino settings.

/casino setup.
"""

import asyncio

import discord

from bot.casino.admin import settings
from bot.casino.admin import settings as admin_settings
from bot.casino.admin.settings import Setup
from bot.casino.refusals import Refusal
from bot.casino.settings import ABOUT, LASTING_RULES, Settings, time_zones
from bot.chat import controls, permission_checks
from bot.chat.pages.page import LONGEST_CHOICE
from bot.chat.pages.settings import (
    NEEDS,
    RulesForecast,
    largest_bet,
    rules_prompt_page,
    settings_page,
    setup_language_page,
    setup_page,
    setup_rules_page,
    shown_value,
    zone_form,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import AutocompleteContext, Option, command
from bot.text.messages import Text, _
from engine import BlackjackError
from engine.lab.returns import counter_profit
from engine.solver import expected_return

_PRESETS = {
    "classic": _("classic: hit and stay only; favours the player"),
    "simple": _("simple: one deck, and an ace counts 1"),
    LASTING_RULES: _("vegas,reshuffle_at=always: for an economy that lasts"),
    "vegas": _("vegas: double, split, surrender; counting cards can beat it"),
    "downtown": _("downtown: two decks; the dealer hits a soft 17; counting cards can beat it"),
    "european": _("european: no hole card, and few doubles; counting cards can beat it"),
}


def _examples(name: str, interaction: discord.Interaction) -> dict[str, Text]:
    """Each value's label."""
    examples: dict[str, Text] = {"default": "default"}
    if name == "channels":
        here = f"<#{interaction.channel_id}>"
        examples |= {
            here: _("this channel"),
            f"only {here}": _("only this channel"),
            f"remove {here}": _("remove this channel"),
        }
        examples |= {
            value: label for value, label in permission_checks.channel_choices(interaction).items() if value != here
        }
    if name == "champion_role":
        examples |= permission_checks.role_choices(interaction.guild)
    # The zones under Etc have the sign that nobody expects.
    zones = (zone for zone in time_zones().values() if not zone.startswith("Etc/"))
    values = zones if name == "time_zone" else ABOUT[name]["examples"]
    return examples | {value: _PRESETS.get(value) or shown_value(name, value) for value in values}


async def _suggest(typing: AutocompleteContext) -> dict[str, Text]:
    name, typed, say = typing.interaction.namespace.name, typing.text, typing.language.plain
    if name not in ABOUT or len(typed) > LONGEST_CHOICE:
        return {}
    examples, wanted = _examples(name, typing.interaction), typed.lower().replace("_", " ")
    fitting = {value: label for value, label in examples.items() if wanted in say(label).lower().replace("_", " ")}
    is_valid = _is_valid(name, admin_settings.as_stored(name, typed, typing.spelling))
    # What was typed comes first, or pressing Enter after 50 would set 500.
    return {typed: examples.get(typed, typed)} | fitting if is_valid else fitting


async def _chosen(reply: Reply, name: str, text: str) -> str:
    """Discord may send back a suggestion's label in place of its value."""
    examples, spoken = _examples(name, reply.interaction), await reply.language()
    return next((value for value, label in examples.items() if spoken.plain(label) == text.strip()), text)


@command(
    "settings",
    _("See or change the casino's settings."),
    name=Option(_("Which one. Without it, all are shown."), {name: name for name in ABOUT}),
    value=Option(_("Its new value, or default."), suggest=_suggest),
)
async def change_setting(reply: Reply, name: str | None = None, value: str | None = None) -> None:
    if value is None:
        await reply.send(settings_page(await reply.ask(admin_settings.current)))
    elif name is None:
        raise Refusal(_("Say which setting gets that value: fill in name too."))
    elif name == "rules":
        offer = await reply.ask(admin_settings.propose_rules, await _chosen(reply, name, value))
        await reply.send(rules_prompt_page(offer, await forecast_of(offer.settings)))
    else:
        chosen = await _chosen(reply, name, value)
        permission_checks.check_setting(reply.interaction, await reply.ask(admin_settings.current), name, chosen)
        await reply.send(settings_page(await reply.ask(admin_settings.change, name, chosen), name))


@handles(controls.CONFIRM_RULES)
async def confirm_rules(reply: Reply, confirmation_id: int) -> None:
    await reply.show(settings_page(await reply.ask(admin_settings.apply_rules, confirmation_id), "rules"))


async def forecast_of(settings: Settings) -> RulesForecast:
    """The first look at a rule set takes about a second, so it has a thread."""

    def solve() -> RulesForecast:
        rules = settings.rules
        return RulesForecast(expected_return(rules), counter_profit(rules, settings.min_bet, largest_bet(settings)))

    return await asyncio.to_thread(solve)


def _is_valid(name: str, text: str) -> bool:
    try:
        Settings().changed(name, text)
    except BlackjackError:
        return False
    return True


@command("setup", _("Start here: choose the rules, the channels, the time zone and the language."))
async def begin(reply: Reply) -> None:
    await _show(reply, await reply.ask(settings.look))


@handles(controls.SETUP)
async def press_back(reply: Reply) -> None:
    await _show(reply, await reply.ask(settings.look))


@handles(controls.PREVIEW_RULES)
async def pick_rules(reply: Reply, name: str = "") -> None:
    found = await reply.ask(settings.look)
    after = found.settings.changed("rules", name)
    await reply.show(setup_rules_page(name, after, await forecast_of(after)))


@handles(controls.APPLY_SETTING)
async def choose(reply: Reply, name: str, text: str) -> None:
    permission_checks.check_setting(reply.interaction, await reply.ask(settings.current), name, text)
    found = await reply.ask(settings.choose, name, f"only {text}" if name == "channels" else text)
    await (reply.show(setup_language_page(found)) if name in ("language", "force_language") else _show(reply, found))


@handles(controls.SETUP_LANGUAGE)
async def press_language(reply: Reply) -> None:
    await reply.show(setup_language_page(await reply.ask(settings.look)))


@handles(controls.ASK_ZONE)
async def press_other_zone(reply: Reply) -> None:
    await reply.open_form(zone_form())


async def _show(reply: Reply, found: Setup) -> None:
    await reply.show(setup_page(found, await forecast_of(found.settings), _lacking(reply.interaction)))


def _lacking(interaction: discord.Interaction) -> list[str]:
    held = interaction.app_permissions
    needless = "send_messages" if isinstance(interaction.channel, discord.Thread) else "send_messages_in_threads"
    return [name for name in NEEDS if name != needless and not (held.administrator or getattr(held, name))]
