"""This module builds the steps of /casino setup. Each shows some settings, with the menus that change them."""

from collections.abc import Mapping, Sequence
from zoneinfo import ZoneInfo

from bot.casino.settings import AUTO, MOST_CHANNELS, STEADY_RULES, Settings
from bot.casino.time_zones import COMMON
from bot.chat import controls
from bot.chat.pages.announcements import disabled_setting_fields
from bot.chat.pages.coach import odds
from bot.chat.pages.page import Button, ChannelKind, Field, Form, Input, Menu, Page, Style
from bot.chat.pages.settings import RulesForecast, SetupStep, economy_advice, effect, shown_value, zone_menu
from bot.text.formats import channel
from bot.text.language import LANGUAGES
from bot.text.messages import Text, _, joined, layout, lines, ngettext, sentences

_PERMISSIONS = {  # By discord.py's names.
    "view_channel": _("View Channel"),
    "send_messages": _("Send Messages"),
    "send_messages_in_threads": _("Send Messages in Threads"),
    "embed_links": _("Embed Links"),
    "attach_files": _("Attach Files"),
}
_PRESET_NOTES = {
    "classic": _("No double or split. It pays a good player."),
    STEADY_RULES: _("Every move, and no gain from counting cards."),
    "vegas": _("Every move and a small house edge, which counting cards can beat."),
    "downtown": _("Two decks and no surrender. Counting cards can beat it."),
    "european": _("No hole card and few doubles. Counting cards can beat it."),
}
_LONGEST_SEARCH = 50
_CHANNELS_SHOWN = 2
_STEPS = list(SetupStep)


def rules_step(settings: Settings, forecast: RulesForecast, preset: str | None = None) -> Page:
    """Show the rules and what they do to the economy. With `preset`, they are only proposed, and can be applied."""
    rules = settings.rules
    moves = _("No double or split.") if rules.double == "no" and rules.max_hands == 1 else None
    text = lines(_value(settings, "rules"), sentences(moves, odds(forecast.edge)), economy_advice(settings, forecast))
    menu = Menu(_("Rules…"), controls.PREVIEW_RULES.id(), {name: name for name in _PRESET_NOTES}, _PRESET_NOTES)
    page = _step(
        SetupStep.RULES, _("Rules"), text, [menu], [Button(_("Steady economy…"), controls.PREVIEW_STEADY.id())]
    )
    if preset:
        page.title = _("Apply these rules?")
        page.buttons = [
            Button(_("Back"), controls.SETUP.id(SetupStep.RULES)),
            Button(_("Apply"), controls.APPLY_SETTING.id("rules", preset), Style.GREEN),
        ]
    return page


def steady_page(settings: Settings) -> Page:
    """Offer the rules and the daily bonus that keep the chips in circulation steady."""
    text = lines(
        _("The daily bonus makes most new chips. With these settings, the house wins about as many back:"),
        layout("`rules` **{}**", STEADY_RULES),
        layout("`daily_bonus` **{}**", settings.steady_bonus),
        _("Members will save more slowly for the shop. /casino economy shows how it goes on your server."),
    )
    buttons = [
        Button(_("Back"), controls.SETUP.id(SetupStep.RULES)),
        Button(_("Apply"), controls.APPLY_STEADY.id(settings.steady_bonus), Style.GREEN),
    ]
    return Page(text, _("Keep the chips steady?"), buttons)


def channels_step(settings: Settings) -> Page:
    """Show where members play and where the bot announces winners."""
    choose, apply = controls.CHOOSE_SETTING.id, controls.APPLY_SETTING.id
    menus = [
        Menu(_("Play only in…"), choose("channels"), channels=(), most=MOST_CHANNELS),
        Menu(_("Announce in…"), choose("announcements"), channels=(ChannelKind.TEXT, ChannelKind.NEWS)),
    ]
    buttons = [Button(_("Every channel"), apply("channels", "all"))] if settings.channels else []
    if settings.announcements:
        buttons.append(Button(_("No announcements"), apply("announcements", "off")))
    page = _step(SetupStep.CHANNELS, _("Channels"), None, menus, buttons)
    page.fields = [
        Field(_("Games"), lines(_value(settings, "channels"), effect(settings, "channels"))),
        Field(_("Announcements"), lines(_value(settings, "announcements"), effect(settings, "announcements"))),
    ]
    return page


def staff_log_step(settings: Settings) -> Page:
    """Show where the staff are told what admins and moderators do."""
    kinds = (ChannelKind.TEXT, ChannelKind.NEWS)
    menu = Menu(_("Post the log in…"), controls.CHOOSE_SETTING.id("staff_log"), channels=kinds)
    text = lines(
        _value(settings, "staff_log"),
        effect(settings, "staff_log"),
        None if settings.staff_log else _("If it is private, first add the bot under Edit Channel, Permissions."),
    )
    buttons = [Button(_("No staff log"), controls.APPLY_SETTING.id("staff_log", "off"))] if settings.staff_log else []
    return _step(SetupStep.STAFF_LOG, _("Staff log"), text, [menu], buttons)


def zone_step(settings: Settings, now: int) -> Page:
    """Show the time zone, with a menu of common ones and a button to search for any other."""
    menu = zone_menu(_("Time zone…"), controls.CHOOSE_SETTING.id("time_zone"), list(map(ZoneInfo, COMMON)), now)
    text = lines(_value(settings, "time_zone"), effect(settings, "time_zone", now))
    return _step(SetupStep.TIME_ZONE, _("Time zone"), text, [menu], [Button(_("Search"), controls.ASK_ZONE.id())])


def zone_form() -> Form:
    """Ask for a time zone that the menu lacks."""
    search = Input(_("Country, city or offset"), _LONGEST_SEARCH, _("India, São Paulo, UTC-5"))
    return Form(_("Time zone"), controls.SEARCH_ZONE.id(), [search])


def language_step(settings: Settings) -> Page:
    """Show the language of shared messages, and whether it is used for everything."""
    names: dict[str, Text] = {code: spoken.name for code, spoken in LANGUAGES.items()}
    buttons = []
    if settings.force_language:
        buttons.append(Button(_("Only shared messages"), controls.APPLY_SETTING.id("force_language", "off")))
    else:
        names = {AUTO: _("Automatic"), **names}
        if settings.language != AUTO:
            buttons.append(Button(_("Use it for everything"), controls.APPLY_SETTING.id("force_language", "on")))
    menu = Menu(_("Language…"), controls.CHOOSE_SETTING.id("language"), names)
    text = lines(_value(settings, "language"), effect(settings, "language"))
    return _step(SetupStep.LANGUAGE, _("Language"), text, [menu], buttons)


def ready_step(settings: Settings, lacking: Mapping[int, Sequence[str]]) -> Page:
    """End the set-up with what to do next. `lacking` holds the permissions that the bot lacks, by channel."""
    text = lines(
        _("Members start with **/blackjack**."),
        _("**/casino tournament** starts a tournament, weekly if you like."),
        _("**/moderate** bars cheats, and cannot make chips. Give it to a role in Server Settings, Integrations."),
        _("**/casino settings** has the rest."),
    )
    fields = [*([_permissions_field(lacking)] if lacking else []), *disabled_setting_fields(settings)]
    buttons = [Button(_("Back"), controls.SETUP.id(_STEPS[-2]))]
    if lacking:
        buttons.append(Button(_("Check again"), controls.SETUP.id(SetupStep.READY), Style.BLUE))
    return Page(text, _("Almost ready") if fields else _("The casino is ready"), buttons, fields)


def _step(step: SetupStep, title: Text, text: Text | None, menus: list[Menu], buttons: Sequence[Button] = ()) -> Page:
    """Return a step's page, with its number and the buttons that lead to the steps before and after it."""
    index = _STEPS.index(step)
    back = [Button(_("Back"), controls.SETUP.id(_STEPS[index - 1]))] if index else []
    onward = Button(_("Next"), controls.SETUP.id(_STEPS[index + 1]), Style.BLUE)
    progress = _("Set-up, step {number} of {steps}", number=index + 1, steps=len(_STEPS) - 1)
    return Page(text, title, [*buttons, *back, onward], author=progress, menus=menus)


def _value(settings: Settings, name: str) -> Text:
    return layout("**{}**", shown_value(name, settings.text(name)))


def _permissions_field(lacking: Mapping[int, Sequence[str]]) -> Field:
    rows = [
        layout("{}: **{}**", channel(channel_id), joined(", ", (_PERMISSIONS[name] for name in names)))
        for channel_id, names in lacking.items()
    ]
    more = len(rows) - _CHANNELS_SHOWN
    text = lines(
        *rows[:_CHANNELS_SHOWN],
        ngettext("and {count} more", "and {count} more", more) if more > 0 else None,
        _("Put it right under Edit Channel, Permissions."),
    )
    return Field(_("For tables and duels, the bot still needs"), text)
