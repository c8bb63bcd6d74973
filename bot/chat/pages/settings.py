"""This module builds the pages of /casino settings: the list, one setting, and the previews of rules and time zones."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from enum import StrEnum
from typing import NamedTuple

from bot.casino import days
from bot.casino.admin.settings import RulesPrompt
from bot.casino.amounts import CEILING
from bot.casino.settings import ABOUT, AUTO, NUMBERS, STEADY_RULES, Settings
from bot.chat import controls
from bot.chat.pages.announcements import disabled_setting_fields
from bot.chat.pages.coach import odds
from bot.chat.pages.page import Button, Field, Menu, Page, Style, confirmation
from bot.text.formats import countdown, time_of_day
from bot.text.game import chips
from bot.text.language import LANGUAGES
from bot.text.messages import Text, _, joined, layout, lines, raw, sentences
from bot.text.rules import describe
from engine import Rules
from engine.integers import parse_whole

_MOST_CHOICES = 25  # Discord allows a menu no more.
_MOST_IN_LARGE_PRINT = 4  # More changes of rule would not fit on a phone.
_UNREADABLE = _("The stored value cannot be read, so the default holds. Set it again, or to default.")
_HOW_TO_CHANGE = _("To change one, give /casino settings its name and a value.")


class SetupStep(StrEnum):
    """These are the steps of /casino setup, in order. The last only sums up."""

    RULES = "rules"
    CHANNELS = "channels"
    STAFF_LOG = "staff-log"
    TIME_ZONE = "time-zone"
    LANGUAGE = "language"
    READY = "ready"


class RulesForecast(NamedTuple):
    """A forecast says whether members can gain chips under a rule set."""

    edge: float
    """Perfect play from a fresh shoe wins this share of each bet."""
    favours_some_counts: bool
    """If true, a card counter finds rounds in which the odds are theirs."""


def settings_page(settings: Settings) -> Page:
    """List every setting with its value, and offer a menu that explains each."""
    page = Page(lines(*(_row(settings, name) for name in ABOUT)), _("Settings"), footer=_HOW_TO_CHANGE)
    if unreadable := [raw(f"`{name}`") for name in settings.unreadable if name in ABOUT]:
        page.fields.append(Field(joined(", ", unreadable), _UNREADABLE))
    page.fields += disabled_setting_fields(settings)
    meanings = {name: about["meaning"] for name, about in ABOUT.items()}
    page.menu = Menu(_("What each one means…"), controls.SHOW_SETTING.id(), {name: name for name in ABOUT}, meanings)
    return page


def setting_page(settings: Settings, name: str, now: int, *, is_changed: bool) -> Page:
    """Show one setting: its value, what it means, and what that value does."""
    text = lines(
        _row(settings, name),
        layout("{}.", ABOUT[name]["meaning"]),
        _UNREADABLE if name in settings.unreadable else effect(settings, name, now),
    )
    title = _("Changed {name}", name=name) if is_changed else name
    page = Page(text, title, [Button(_("All settings"), controls.SETTINGS.id())])
    warnings = zip(settings.losses, disabled_setting_fields(settings), strict=True)
    page.fields = [warning for reason, warning in warnings if reason.setting == name]
    if name == "channels":
        page.footer = _("A channel adds to the list. Write remove or only before it to take channels off.")
    elif not is_changed:
        page.footer = _HOW_TO_CHANGE
    return page


def shown_value(name: str, text: str) -> Text:
    """Return a setting's value for display, in a form that can also be typed."""
    if name in NUMBERS and (number := parse_whole(text)) is not None:
        return number
    if name == "language" and text in LANGUAGES:
        return LANGUAGES[text].name
    is_mention = name in ("channels", "announcements", "staff_log", "champion_role")
    return raw(text) if is_mention else text


def effect(settings: Settings, name: str, now: int = 0) -> Text | None:
    """Say what a setting's present value does, where the value alone does not tell. Only the time zone needs `now`."""
    match name:
        case "channels" if settings.channels:
            return _("Members bet only there and in their threads. Elsewhere every answer is private.")
        case "channels":
            return _("Members may bet in every channel.")
        case "announcements" if settings.announcements:
            return _("Seasons, tournaments and winners are announced there.")
        case "announcements":
            return _("Pick a channel to have seasons, tournaments and winners announced there.")
        case "staff_log" if settings.staff_log:
            return _("All that admins and moderators do is posted there, with their reasons. Keep it to the staff.")
        case "staff_log":
            return _("Pick a staff channel to see all that admins and moderators do, and what stops working.")
        case "time_zone":
            return _zone_effect(settings.time_zone, now)
        case "language" | "force_language" if settings.language == AUTO:
            return _("Shared messages follow a Community server's language, or else that of whoever opens them.")
        case "language" | "force_language" if settings.force_language:
            return _("Everything is in this language, whatever a member's own is.")
        case "language" | "force_language":
            return _("Shared messages are in this language. Members read their own in that of their Discord.")
        case "rescue" if settings.rescue_chips:
            return _(
                "It is {chips}, for a member who lost all and has no bonus due.", chips=chips(settings.rescue_chips)
            )
        case "gifts" if not settings.gifts:
            return _("No chips pass between members, as gifts or as stakes.")
        case "gifts" if settings.gifts == CEILING:
            return _("There is no limit, so spare accounts can pass on all their chips.")
        case "max_bet" | "rounds_per_day" | "min_account_age" if settings.text(name) == "off":
            return _("There is no limit.")
    return None


def rules_prompt_page(prompt: RulesPrompt, current: Rules, forecast: RulesForecast) -> Page:
    """Say what new rules would do to the economy and how they differ from the `current` ones, and ask to confirm."""
    rules, unchanged = prompt.settings.rules, list(describe(current))
    changes = [sentence for sentence in describe(rules) if sentence not in unchanged]
    row = "-# • {}" if len(changes) > _MOST_IN_LARGE_PRINT else "- {}"
    return Page(
        lines(
            layout("**{}**", str(rules)),
            sentences(odds(forecast.edge), economy_advice(prompt.settings, forecast)),
            layout("**{}**", _("What is new")) if changes else None,
            *(layout(row, sentence) for sentence in changes),
        ),
        _("Apply these rules?"),
        confirmation(_("Apply"), controls.CONFIRM_RULES, prompt.confirmation_id),
        footer=_("Open hands finish under the old rules."),
    )


def economy_advice(settings: Settings, forecast: RulesForecast) -> Text:
    """Say whether members can beat these rules, by counting cards or without, and what stops it."""
    if forecast.edge > 0:
        return _("To give the house the edge, choose {rules}.", rules=raw(f"`{STEADY_RULES}`"))
    if settings.rules.reshuffle_at is None:
        return _("Counting cards cannot beat them, since every round is freshly shuffled.")
    if forecast.favours_some_counts:
        return _(
            "Counting cards can beat them at any limits, by sitting out bad counts. Adding {rule} stops it.",
            rule=raw("`reshuffle_at=always`"),
        )
    return _("Counting cards cannot beat them, since the house keeps its edge at every count.")


def zone_prompt_page(zones: Sequence[tzinfo], now: int, *, in_setup: bool) -> Page:
    """Show the local time in the first of the zones that a search found, and offer to apply it or one of the others."""
    best, *others = zones
    if in_setup:
        apply_id, choose_id = (
            controls.APPLY_SETTING.id("time_zone", _in_id(best)),
            controls.CHOOSE_SETTING.id("time_zone"),
        )
        back = Button(_("Back"), controls.SETUP.id(SetupStep.TIME_ZONE))
    else:
        apply_id, choose_id = controls.APPLY_ZONE.id(_in_id(best)), controls.CHOOSE_ZONE.id()
        back = Button(_("Cancel"), controls.SETTINGS.id())
    return Page(
        lines(layout("**{}**", str(best)), _zone_effect(best, now)),
        _("Use this time zone?"),
        [Button(_("Apply"), apply_id, Style.GREEN), back],
        menu=zone_menu(_("Or use one of these…"), choose_id, others, now) if others else None,
    )


def zone_menu(prompt: Text, control_id: str, zones: Sequence[tzinfo], now: int) -> Menu:
    """Return a menu of time zones, each with its local time."""
    times = {str(zone): _local_time(zone, now) for zone in zones[:_MOST_CHOICES]}
    return Menu(prompt, control_id, {name: name for name in times}, times)


def _row(settings: Settings, name: str) -> Text:
    return layout("`{}` **{}**", raw(name), shown_value(name, settings.text(name)))


def _local_time(zone: tzinfo, now: int) -> Text:
    return _("It is {time} there.", time=time_of_day(datetime.fromtimestamp(now, zone)))


def _zone_effect(zone: tzinfo, now: int) -> Text:
    midnight = countdown(days.next_midnight(now, zone))
    day = _("Bonuses, limits and the challenge begin anew at its midnight, next {countdown}.", countdown=midnight)
    return sentences(_local_time(zone, now), day)


def _in_id(zone: tzinfo) -> str:
    """Return a zone's name without the colon of an offset, which would split a control's id."""
    return str(zone).replace(":", "")
