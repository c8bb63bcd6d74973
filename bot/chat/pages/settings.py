"""This module builds the pages on which admins change a server's settings.

They are the list of /casino settings, the preview of new rules, and the menus of /casino setup.
"""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.casino import days
from bot.casino.admin.settings import RulesPrompt, Setup
from bot.casino.amounts import CEILING
from bot.casino.settings import ABOUT, AUTO, LASTING_RULES, MOST_CHANNELS, NUMBERS, Settings, time_zones
from bot.chat import controls
from bot.chat.pages.announcements import disabled_setting_fields
from bot.chat.pages.coach import odds, rules_page
from bot.chat.pages.page import Button, ChannelKind, Field, Form, Input, Menu, Page, Style, confirmation
from bot.text.formats import countdown, signed, time_of_day
from bot.text.language import LANGUAGES
from bot.text.messages import Text, _, joined, layout, lines, raw, sentences

NEEDS = {
    "view_channel": _("View Channel"),
    "send_messages": _("Send Messages"),
    "send_messages_in_threads": _("Send Messages in Threads"),
    "embed_links": _("Embed Links"),
    "attach_files": _("Attach Files"),
}
"""The bot needs these permissions. Each label is under discord.py's name for the permission."""

_PRESET_NOTES = {
    "classic": _("No double or split. It pays the player, so chips pile up."),
    LASTING_RULES: _("For an economy that lasts: every move, and no gain from counting cards."),
    "vegas": _("Every move and a small house edge, which counting cards can beat."),
    "downtown": _("Two decks and no surrender. Counting cards can beat it."),
    "european": _("No hole card and few doubles. Counting cards can beat it."),
    "simple": _("No double or split, and an ace counts 1. It favours the house."),
}
_ZONES = """UTC America/Los_Angeles America/Denver America/Chicago America/Mexico_City America/New_York America/Bogota
    America/Sao_Paulo Europe/London Europe/Paris Africa/Lagos Europe/Athens Africa/Johannesburg Europe/Istanbul
    Europe/Moscow Asia/Dubai Asia/Karachi Asia/Kolkata Asia/Dhaka Asia/Jakarta Asia/Singapore Asia/Tokyo
    Australia/Sydney Pacific/Auckland"""
_LONGEST_ZONE = 50
_ANNOUNCEMENT_CHANNELS = (ChannelKind.TEXT, ChannelKind.NEWS)


class RulesForecast(NamedTuple):
    """A forecast says how many chips a server's rules give away."""

    edge: float
    """Perfect play from a fresh shoe wins this share of each bet."""
    counter: float
    """A card counter nets this many chips in a round, within the server's limits."""


def settings_page(settings: Settings, changed: str | None = None) -> Page:
    """List every setting with its value. `changed` names the one that was just set."""
    rows = (
        layout("`{}` **{}** · {}", raw(name), shown_value(name, settings.text(name)), about["meaning"])
        for name, about in ABOUT.items()
    )
    page = Page(lines(*rows), _("Changed {name}", name=changed) if changed else _("Settings"))
    if unreadable := [raw(f"`{name}`") for name in settings.unreadable if name in ABOUT]:
        advice = _("The stored value cannot be read, so the default holds. Set it again, or to default.")
        page.fields.append(Field(joined(", ", unreadable), advice))
    page.fields += disabled_setting_fields(settings)
    page.footer = _("To change one, give /casino settings its name and a value.")
    if changed == "channels":
        page.footer = _("A channel adds to the list. Write remove or only before it to take channels off.")
    return page


def shown_value(name: str, text: str) -> Text:
    """Return a setting's value for display, in a form that can also be typed."""
    if name in NUMBERS and (digits := text.replace(",", "")).isdigit():
        return int(digits)
    if name == "language" and text in LANGUAGES:
        return LANGUAGES[text].name
    return raw(text) if name in ("channels", "announcements", "champion_role") else text  # Those are mentions.


def rules_prompt_page(prompt: RulesPrompt, forecast: RulesForecast) -> Page:
    """Preview new rules, and ask the admin to confirm them."""
    page = rules_preview_page(prompt.settings, forecast)
    page.buttons = confirmation(_("Apply"), controls.CONFIRM_RULES, prompt.confirmation_id)
    return page


def rules_preview_page(settings: Settings, forecast: RulesForecast) -> Page:
    """Describe the rules in `settings`, and what they would do to the server's economy."""
    page, largest = rules_page(settings.rules, forecast.edge), largest_bet(settings)
    profit = _(
        "In a hundred bets of {bet}, a perfect player makes **{net}** chips.",
        bet=largest,
        net=signed(round(100 * largest * forecast.edge)),
    )
    warning = economy_warning(settings, forecast)
    change = _("Open hands finish under the old rules, and each next round starts a new shoe.")
    page.fields.append(Field(_("Apply these rules?"), lines(sentences(profit, warning), change)))
    return page


def largest_bet(settings: Settings) -> int:
    """Return the bet that examples use: the maximum, or the starting chips where there is none."""
    return max(settings.starting_chips, settings.min_bet) if settings.max_bet == CEILING else settings.max_bet


def economy_warning(settings: Settings, forecast: RulesForecast) -> Text | None:
    """Say how members can gain chips under these rules, or return None if they cannot."""
    growth = _("The chips in circulation will keep growing.") if forecast.edge > 0 else None
    counting = _counting_warning(settings, forecast.counter) if settings.rules.reshuffle_at else None
    advice = _("For an economy that lasts, choose {rules}.", rules=raw(f"`{LASTING_RULES}`"))
    return sentences(growth, counting, advice) if growth or forecast.counter > 0 else counting


def _counting_warning(settings: Settings, per_round: float) -> Text:
    least, most = settings.min_bet, largest_bet(settings)
    net = signed(round(float(f"{100 * per_round:.2g}")))  # Two digits are all that the estimate has.
    if least == most:
        return _(
            "With bets of {bet}, a member who counts cards makes about **{net}** chips in a hundred rounds.",
            bet=least,
            net=net,
        )
    return _(
        "With bets from {least} to {most}, a member who counts cards makes about **{net}** chips in a hundred rounds.",
        least=least,
        most=most,
        net=net,
    )


def setup_page(setup: Setup, forecast: RulesForecast, lacking: Collection[str]) -> Page:
    """Show the main settings with a menu for each, and the permissions that the bot is `lacking` here."""
    settings, choose = setup.settings, controls.CHOOSE_SETTING.id
    midnight = countdown(days.next_midnight(setup.now, settings.time_zone))
    day = _("Bonuses, limits and the challenge begin anew at its midnight, next {countdown}.", countdown=midnight)
    return Page(
        title=_("Set up the casino"),
        fields=[
            Field(_("Rules"), lines(_value(settings, "rules"), _rules_effect(settings, forecast))),
            Field(_("Channels"), lines(_value(settings, "channels"), _channels_effect(settings))),
            Field(_("Time zone"), lines(_value(settings, "time_zone"), day)),
            Field(_("Announcements"), lines(_value(settings, "announcements"), _announcements_effect(settings))),
            _language_field(settings),
            *disabled_setting_fields(settings),
            _permissions_field(lacking),
        ],
        menus=[
            Menu(_("Rules…"), controls.PREVIEW_RULES.id(), {name: name for name in _PRESET_NOTES}, _PRESET_NOTES),
            Menu(_("Only these channels…"), choose("channels"), channels=tuple(ChannelKind), most=MOST_CHANNELS),
            _zone_menu(choose("time_zone"), setup.now),
            Menu(_("Announce in…"), choose("announcements"), channels=_ANNOUNCEMENT_CHANNELS),
        ],
        buttons=_setup_buttons(setup),
        footer=_("Rules are previewed first; other choices apply at once. /casino settings has the rest."),
    )


def setup_rules_page(name: str, settings: Settings, forecast: RulesForecast) -> Page:
    """Preview the preset that was picked in the setup. `settings` are as they would be under it."""
    page = rules_preview_page(settings, forecast)
    page.buttons = [
        Button(_("Apply"), controls.APPLY_SETTING.id("rules", name), Style.RED),
        Button(_("Back"), controls.SETUP.id()),
    ]
    return page


def setup_language_page(setup: Setup) -> Page:
    """Show the choice of language. It has a page of its own, since a message holds only five rows."""
    settings = setup.settings
    names: dict[str, Text] = {code: spoken.name for code, spoken in LANGUAGES.items()}
    buttons = [Button(_("Back"), controls.SETUP.id())]
    if settings.force_language:
        buttons.append(Button(_("Only shared messages"), controls.APPLY_SETTING.id("force_language", "off")))
    else:
        names = {AUTO: _("Automatic"), **names}
        if settings.language != AUTO:
            buttons.append(Button(_("Use it for everything"), controls.APPLY_SETTING.id("force_language", "on")))
    menu = Menu(_("Language…"), controls.CHOOSE_SETTING.id("language"), names)
    return Page(title=_("Set up the casino"), fields=[_language_field(settings)], menus=[menu], buttons=buttons)


def zone_form() -> Form:
    """Ask for a time zone that the menu lacks."""
    zone = Input(_("Its name or its offset"), _LONGEST_ZONE, _("Europe/Oslo, UTC-5"))
    return Form(_("Time zone"), controls.CHOOSE_SETTING.id("time_zone"), [zone])


def _value(settings: Settings, name: str) -> Text:
    return layout("**{}**", shown_value(name, settings.text(name)))


def _rules_effect(settings: Settings, forecast: RulesForecast) -> Text:
    rules = settings.rules
    moves = _("No double or split.") if rules.double == "no" and rules.max_hands == 1 else None
    return sentences(moves, odds(forecast.edge), economy_warning(settings, forecast))


def _channels_effect(settings: Settings) -> Text:
    if settings.channels:
        return _("Members bet only there and in their threads. Elsewhere every answer is private.")
    return _("Members may bet in every channel.")


def _announcements_effect(settings: Settings) -> Text:
    if settings.announcements:
        return _("Seasons, tournaments and winners are announced there.")
    return _("Pick a channel to have seasons, tournaments and winners announced there.")


def _language_field(settings: Settings) -> Field:
    if settings.language == AUTO:
        effect = _("Shared messages follow a Community server's language, or else that of whoever opens them.")
    elif settings.force_language:
        effect = _("Everything is in this language, whatever a member's own is.")
    else:
        effect = _("Shared messages are in this language. Members read their own in that of their Discord.")
    return Field(_("Language"), lines(_value(settings, "language"), effect))


def _permissions_field(lacking: Collection[str]) -> Field:
    if not lacking:
        return Field(_("Permissions"), _("The bot has all that it needs in this channel."))
    effects = sentences(
        _("Tables and duels may stop updating.") if set(lacking) - {"attach_files"} else None,
        _("Tables and posts may go without their pictures.") if "attach_files" in lacking else None,
        _("Put it right under Edit Channel, Permissions."),
    )
    names = layout("**{}**", joined(", ", (NEEDS[name] for name in lacking)))
    return Field(_("The bot lacks in this channel"), lines(names, effects))


def _zone_menu(control_id: str, now: int) -> Menu:
    times = {
        name: _("It is {time} there.", time=time_of_day(datetime.fromtimestamp(now, ZoneInfo(name))))
        for name in _ZONES.split()
        if name.lower() in time_zones()
    }
    return Menu(_("Time zone…"), control_id, {name: name for name in times}, times)


def _setup_buttons(setup: Setup) -> list[Button]:
    apply = controls.APPLY_SETTING.id
    buttons = [
        Button(_("Language"), controls.SETUP_LANGUAGE.id()),
        Button(_("Other time zone"), controls.ASK_ZONE.id()),
    ]
    if setup.settings.channels:
        buttons.append(Button(_("Every channel"), apply("channels", "all")))
    if setup.settings.announcements:
        buttons.append(Button(_("No announcements"), apply("announcements", "off")))
    return buttons
