"""Handles /casino settings: showing them, suggesting values, and changing one."""

import asyncio
from datetime import datetime

import discord

from bot.casino import time_zones
from bot.casino.admin import settings
from bot.casino.refusals import Refusal
from bot.casino.settings import ABOUT, STEADY_RULES, Settings
from bot.chat import controls, permission_checks
from bot.chat.pages.page import LONGEST_CHOICE
from bot.chat.pages.settings import (
    RulesForecast,
    rules_prompt_page,
    setting_page,
    settings_page,
    shown_value,
    zone_prompt_page,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import AutocompleteContext, Option, command
from bot.text.formats import time_of_day
from bot.text.messages import Text, _, joined
from engine import BlackjackError
from engine.lab.counts import HI_LO
from engine.lab.returns import level_returns
from engine.solver import expected_return

_BEFORE_LOCAL_TIME = " · "
_PRESETS = {
    "classic": _("classic: hit and stay only; favours the player"),
    "simple": _("simple: one deck, and an ace counts 1"),
    STEADY_RULES: _("vegas,reshuffle_at=always: no gain from counting cards"),
    "vegas": _("vegas: double, split, surrender; counting cards can beat it"),
    "downtown": _("downtown: two decks; the dealer hits a soft 17; counting cards can beat it"),
    "european": _("european: no hole card, and few doubles; counting cards can beat it"),
}


def _examples(name: str, interaction: discord.Interaction, typed: str) -> dict[str, Text]:
    """Return the values that are suggested for a setting, each with its label. `typed` may choose a kind of edit."""
    examples: dict[str, Text] = {"default": "default"}
    if name == "channels":
        here = f"<#{interaction.channel_id}>"
        examples |= {
            here: _("this channel"),
            f"only {here}": _("only this channel"),
            f"remove {here}": _("remove this channel"),
        }
        by_name = _channel_edits(interaction, typed)
        # The present channel is labelled "this channel", unless the admin is typing a channel's name.
        examples |= by_name if "#" in typed else {value: by_name[value] for value in by_name if value not in examples}
    if name in ("announcements", "staff_log"):
        examples |= permission_checks.channel_choices(interaction, only_text=True)
    if name == "champion_role":
        examples |= permission_checks.role_choices(interaction.guild)
    return examples | {value: _PRESETS.get(value) or shown_value(name, value) for value in ABOUT[name]["examples"]}


def _channel_edits(interaction: discord.Interaction, typed: str) -> dict[str, Text]:
    """Return a choice for each channel by its name, behind `only` or `remove` if that was typed first."""
    choices = permission_checks.channel_choices(interaction)
    if (edit := typed.strip().partition(" ")[0].lower()) in ("only", "remove"):
        return {f"{edit} {value}": f"{edit} {label}"[:LONGEST_CHOICE] for value, label in choices.items()}
    return choices


async def _suggest(typing: AutocompleteContext) -> dict[str, Text]:
    name, typed, say = typing.interaction.namespace.name, typing.text, typing.language.plain
    if name not in ABOUT or len(typed) > LONGEST_CHOICE:
        return {}
    if name == "time_zone":
        return await _suggest_zones(typing)
    examples, wanted = _examples(name, typing.interaction, typed), typed.lower().replace("_", " ")
    fitting = {value: label for value, label in examples.items() if wanted in say(label).lower().replace("_", " ")}
    is_valid = _is_valid(name, settings.as_stored(name, typed, typing.input_locale))
    # What was typed comes first, or pressing Enter after 50 would set 500.
    return {typed: examples.get(typed, typed)} | fitting if is_valid else fitting


async def _suggest_zones(typing: AutocompleteContext) -> dict[str, Text]:
    """Return the time zones that fit what is typed, each labelled with its local time."""
    now = (await typing.ask(settings.look)).now
    return {
        str(zone): joined(_BEFORE_LOCAL_TIME, [str(zone), time_of_day(datetime.fromtimestamp(now, zone))])
        for zone in await asyncio.to_thread(time_zones.search, typing.text)
    }


async def _value_of(reply: Reply, name: str, text: str) -> str:
    """Return the value that was typed or picked. Discord may send back a suggestion's label in place of its value."""
    if name == "time_zone":
        return text.partition(_BEFORE_LOCAL_TIME)[0].strip()
    examples, spoken = _examples(name, reply.interaction, text), await reply.language()
    return next((value for value, label in examples.items() if spoken.plain(label) == text.strip()), text)


@command(
    "settings",
    _("See or change the casino's settings."),
    name=Option(_("Which one. Without it, all are shown."), {name: name for name in ABOUT}),
    value=Option(_("Its new value, or default."), suggest=_suggest),
)
async def change_setting(reply: Reply, name: str | None = None, value: str | None = None) -> None:
    if value is None:
        await (_show_one(reply, name) if name else show_all(reply))
        return
    if name is None:
        raise Refusal(_("Say which setting gets that value: fill in name too."))
    text = await _value_of(reply, name, value)
    if name == "rules":
        prompt = await reply.ask(settings.propose_rules, text)
        await reply.send(rules_prompt_page(prompt, reply.settings.rules, await forecast_of(prompt.settings)))
    elif name == "time_zone" and text.lower() != "default":
        await preview_zone(reply, text, in_setup=False)
    else:
        permission_checks.check_setting(reply.interaction, await reply.ask(settings.current), name, text)
        await reply.ask(settings.change, name, text)
        await _show_changed(reply, name)


@handles(controls.SETTINGS)
async def show_all(reply: Reply) -> None:
    await reply.show(settings_page(await reply.ask(settings.current)))


@handles(controls.SHOW_SETTING)
async def pick_setting(reply: Reply, name: str = "") -> None:
    await _show_one(reply, name)


@handles(controls.CONFIRM_RULES)
async def confirm_rules(reply: Reply, confirmation_id: int) -> None:
    await reply.ask(settings.apply_rules, confirmation_id)
    await _show_changed(reply, "rules")


@handles(controls.APPLY_ZONE)
async def apply_zone(reply: Reply, zone: str) -> None:
    await reply.ask(settings.choose, "time_zone", zone)
    await _show_changed(reply, "time_zone")


async def preview_zone(reply: Reply, text: str, *, in_setup: bool) -> None:
    """Show the time zone that the text most likely means, with its local time, and change nothing yet."""
    now = (await reply.ask(settings.look)).now
    if not (zones := await asyncio.to_thread(time_zones.search, text)):
        raise time_zones.unknown_zone(text)
    await reply.show(zone_prompt_page(zones, now, in_setup=in_setup))


async def forecast_of(proposed: Settings) -> RulesForecast:
    """Work out whether members can beat the rules. The first look at a rule set takes seconds, so it has a thread."""

    def solve() -> RulesForecast:
        rules, edge = proposed.rules, expected_return(proposed.rules)
        counts = level_returns(rules, HI_LO) if rules.reshuffle_at and edge <= 0 else ()
        return RulesForecast(edge, edge > 0 or any(count.expected_return > 0 for count in counts))

    return await asyncio.to_thread(solve)


async def _show_one(reply: Reply, name: str) -> None:
    current, now = await reply.ask(settings.look)
    await reply.show(setting_page(current, name, now, is_changed=False))


async def _show_changed(reply: Reply, name: str) -> None:
    await reply.show(setting_page(reply.settings, name, int(reply.services.casino.clock()), is_changed=True))


def _is_valid(name: str, text: str) -> bool:
    try:
        Settings().changed(name, text)
    except BlackjackError:
        return False
    return True
