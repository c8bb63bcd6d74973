"""Handles /casino setup, which takes a new server through its first settings in a few steps."""

from bot.casino.admin import settings
from bot.chat import controls, permission_checks
from bot.chat.commands.settings import forecast_of, preview_zone
from bot.chat.pages.settings import SetupStep
from bot.chat.pages.setup import (
    channels_step,
    language_step,
    ready_step,
    rules_step,
    staff_log_step,
    steady_page,
    zone_form,
    zone_step,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command("setup", _("Start here: choose the rules, the channels, the time zone and the language."))
async def begin(reply: Reply) -> None:
    await show_step(reply, SetupStep.RULES)


@handles(controls.SETUP)
async def show_step(reply: Reply, step: str = SetupStep.RULES) -> None:
    current, now = await reply.ask(settings.look)
    match SetupStep(step):
        case SetupStep.RULES:
            page = rules_step(current, await forecast_of(current))
        case SetupStep.CHANNELS:
            page = channels_step(current)
        case SetupStep.STAFF_LOG:
            page = staff_log_step(current)
        case SetupStep.TIME_ZONE:
            page = zone_step(current, now)
        case SetupStep.LANGUAGE:
            page = language_step(current)
        case SetupStep.READY:
            page = ready_step(current, permission_checks.lacking_for_play(reply.interaction, current))
    await reply.show(page)


@handles(controls.PREVIEW_RULES)
async def pick_rules(reply: Reply, preset: str = "") -> None:
    proposed = (await reply.ask(settings.current)).changed("rules", preset)
    await reply.show(rules_step(proposed, await forecast_of(proposed), preset))


@handles(controls.PREVIEW_STEADY)
async def preview_steady(reply: Reply) -> None:
    await reply.show(steady_page(await reply.ask(settings.current)))


@handles(controls.APPLY_STEADY)
async def apply_steady(reply: Reply, daily_bonus: int) -> None:
    await reply.ask(settings.make_steady, daily_bonus)
    await show_step(reply, SetupStep.CHANNELS)


@handles(controls.APPLY_SETTING)
async def choose(reply: Reply, name: str, text: str) -> None:
    """Apply a choice, and show its step again. The rules were seen in their preview, so the next step follows them."""
    text = f"only {text}" if name == "channels" else text
    permission_checks.check_setting(reply.interaction, await reply.ask(settings.current), name, text)
    await reply.ask(settings.choose, name, text)
    await show_step(reply, _STEP_AFTER_CHOOSING[name])


@handles(controls.ASK_ZONE)
async def press_search(reply: Reply) -> None:
    await reply.open_form(zone_form())


@handles(controls.SEARCH_ZONE)
async def search_zone(reply: Reply, text: str = "") -> None:
    await preview_zone(reply, text, in_setup=True)


_STEP_AFTER_CHOOSING = {
    "rules": SetupStep.CHANNELS,
    "channels": SetupStep.CHANNELS,
    "announcements": SetupStep.CHANNELS,
    "staff_log": SetupStep.STAFF_LOG,
    "time_zone": SetupStep.TIME_ZONE,
    "language": SetupStep.LANGUAGE,
    "force_language": SetupStep.LANGUAGE,
}
