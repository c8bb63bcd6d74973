"""Lets admins read and change a server's settings."""

import json
from typing import NamedTuple

from bot.casino import confirmations, staff_log
from bot.casino.amounts import in_digits
from bot.casino.context import Context, Request, only_reads
from bot.casino.news import announcements
from bot.casino.play import tables
from bot.casino.refusals import Refusal
from bot.casino.settings import AUTO, NUMBERS, STEADY_RULES, Settings, loss_key, read_changes
from bot.model import AdminAction, LogEntry
from bot.store import casinos
from bot.text.input_locale import InputLocale
from bot.text.messages import _


class RulesPrompt(NamedTuple):
    confirmation_id: int
    settings: Settings
    """These are the settings as they would be."""


@only_reads
def current(ctx: Context, who: Request) -> Settings:
    return ctx.settings


def change(ctx: Context, who: Request, name: str, text: str) -> Settings:
    """Change a setting to what an admin typed, log it, and return all the settings."""
    changes, after = _with_change(ctx, name, as_stored(name, text, who.input_locale(ctx.settings)))
    casinos.save_settings(ctx, changes)
    if name == "announcements" or (name == "staff_log" and not after.announcements):
        casinos.save_news_language(ctx, who.language)
    ctx.members.keep_name(who.user_id, who.name)
    # The old settings still hold here, so a staff log hears that it is being moved or turned off.
    entry_id = staff_log.log_entry(
        ctx, LogEntry(ctx.now, who.user_id, AdminAction.SETTING, setting=name, value=after.text(name))
    )
    is_new_staff_log = after.usable("staff_log") not in (0, ctx.settings.usable("staff_log"))
    ctx.settings = after
    if ctx.casino:  # A second change in this transaction builds on it.
        ctx.casino = ctx.casino._replace(changed_settings=changes)
    if is_new_staff_log:
        staff_log.queue_opening(ctx, entry_id)
    tables.refresh_shoes(ctx)
    announcements.setting_changed(ctx, name)
    return after


def as_stored(name: str, text: str, input_locale: InputLocale) -> str:
    """Return a typed value with its number in plain digits, since stored values are English whoever typed them."""
    return in_digits(text, input_locale) if name in NUMBERS else text


def is_stored(ctx: Context, name: str, text: str) -> bool:
    """Return whether the server has made this very change already."""
    changes, _after = _with_change(ctx, name, text)
    return ctx.casino is not None and changes == ctx.casino.changed_settings


def propose_rules(ctx: Context, who: Request, text: str) -> RulesPrompt:
    """Return the settings as they would be under new rules, with the id that confirms them."""
    _changes, after = _with_change(ctx, "rules", text)
    return RulesPrompt(confirmations.propose(ctx, who, "rules", rules=text), after)


def apply_rules(ctx: Context, who: Request, confirmation_id: int) -> Settings:
    return change(ctx, who, "rules", confirmations.take(ctx, who, "rules", confirmation_id)["rules"])


def _with_change(ctx: Context, name: str, text: str) -> tuple[str, Settings]:
    """Return the server's stored changes with one more, and the settings that they give."""
    changes = read_changes(ctx.casino.changed_settings) if ctx.casino else {}
    changes.pop(loss_key(name), None)
    if text.strip().lower() == "default":
        changes.pop(name, None)
    else:
        changed = ctx.settings.changed(name, text)
        changes[name] = changed.rules.full_text if name == "rules" else changed.text(name)
    stored = json.dumps(changes)
    after = ctx.defaults.overridden(stored)
    if name in ("min_bet", "max_bet") and after.min_bet > after.max_bet:
        least, most = after.min_bet, after.max_bet
        raise Refusal(
            _("min_bet ({least}) would be over max_bet ({most}). Change the other first.", least=least, most=most)
        )
    if after.force_language and after.language == AUTO and name in ("language", "force_language"):
        raise Refusal(_("Only a chosen language can be forced. Set language first, or turn force_language off."))
    return stored, after


class SettingsNow(NamedTuple):
    settings: Settings
    now: int


@only_reads
def look(ctx: Context, who: Request) -> SettingsNow:
    """Return the settings with the casino's time, for a page that shows a local time."""
    return SettingsNow(ctx.settings, ctx.now)


def choose(ctx: Context, who: Request, name: str, text: str) -> None:
    """Change a setting from a button or a menu. Choosing the same again, as a double click does, is not logged."""
    if not is_stored(ctx, name, text):
        change(ctx, who, name, text)


def make_steady(ctx: Context, who: Request, daily_bonus: int) -> None:
    """Choose the rules of a steady economy, and with them the daily bonus that the admin was shown."""
    choose(ctx, who, "rules", STEADY_RULES)
    choose(ctx, who, "daily_bonus", str(daily_bonus))
