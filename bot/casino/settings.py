"""Defines a server's settings: their defaults, how each is read from what an admin types, and how it is written back.

Each `read_` function returns a value, or refuses and says what to write.
"""

import json
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from datetime import tzinfo
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale

from bot.casino.amounts import CEILING, read_chips
from bot.casino.refusals import Refusal
from bot.casino.time_zones import read_zone
from bot.text.input_locale import plainly
from bot.text.language import LANGUAGES
from bot.text.messages import Message, _, either
from engine import BlackjackError, Rules
from engine.integers import parse_whole
from engine.rules import PRESETS, read_stored
from engine.text import quote

log = logging.getLogger(__name__)

STEADY_RULES = "vegas,reshuffle_at=always"
"""Under these rules the house has the edge, and counting cards cannot take it away."""
_STEADY_BONUSES_IN_STARTING_CHIPS = 50
"""With those rules, a bonus of this part of the starting chips keeps the economy steady in benchmarks/economy.py."""

NUMBERS = (
    "min_bet",
    "max_bet",
    "starting_chips",
    "daily_bonus",
    "rescue",
    "rounds_per_day",
    "gifts",
    "min_account_age",
)
"""The values of these settings are written differently from language to language."""


OPTIONAL_COMMANDS = (
    *("table", "duel", "tournament", "challenge", "practice"),
    *("shop", "leaderboard", "stats", "history", "rules", "strategy", "fair"),
)
"""A server can turn each of these off."""
MENU_COMMANDS = (*OPTIONAL_COMMANDS, "break", "privacy", "help")
"""A server can take each of these off the menu of /blackjack. Its members can always type the last three."""

SERVER_COMMANDS = frozenset(("give", "leaderboard", "tournament"))
"""The bot's own casino lacks these, since they would show its members to strangers."""

MOST_CHANNELS = 25
AUTO = "auto"
_MOST_DAYS = 9999
_RESCUES_IN_STARTING_CHIPS = 20
_TOO_MANY_ROUNDS = 1_000_000
_NOTHING = {"off", "no", "none"}
_NO_LIMIT = {"unlimited", "no limit", "nolimit", "infinite", "infinity", "any", "∞"}
_SWITCHES = dict.fromkeys(("on", "yes", "true", "1"), True) | dict.fromkeys(("off", "no", "false", "0"), False)


class DisabledReason(StrEnum):
    """Says why the bot has stopped using a channel or a role."""

    CHANNEL = "channel"
    POSTING = "posting"
    ROLE = "role"
    GIVING = "giving"
    ROLE_HAS_POWERS = "harmlessness"
    STAFF_CHANNEL = "staff channel"
    STAFF_POSTING = "staff posting"

    @property
    def setting(self) -> str:
        if self in (DisabledReason.STAFF_CHANNEL, DisabledReason.STAFF_POSTING):
            return "staff_log"
        return "announcements" if self in (DisabledReason.CHANNEL, DisabledReason.POSTING) else "champion_role"


def loss_key(name: str) -> str:
    """Return the key under which a server's stored changes hold a setting's `DisabledReason`."""
    return f"lost {name}"


def read_changes(stored: str) -> dict[str, str]:
    """Return the text of each setting that a server's admins changed, by name."""
    try:
        return dict(json.loads(stored))
    except (ValueError, TypeError):
        log.warning("A server's stored settings cannot be read, so the defaults hold.")
        return {}


def _about(meaning: Message, read: Callable[[str], object], *examples: str) -> dict[str, Any]:
    return {"meaning": meaning, "read": read, "examples": examples}


def read_smallest_bet(text: str) -> int:
    return 1 if text.lower() in _NOTHING | _NO_LIMIT else _read_bet(text)


def read_largest_bet(text: str) -> int:
    return CEILING if text.lower() in _NOTHING | _NO_LIMIT else _read_bet(text)


def _read_bet(text: str) -> int:
    if chips := read_chips(text):
        return chips
    raise Refusal(_("A bet is at least 1 chip. Choose 1 or more."))


def read_allowance(text: str) -> int:
    """Read how many chips the house gives, where `off` means none."""
    if text.lower() in _NO_LIMIT:
        raise Refusal(_("The house cannot give unlimited chips. Write a number, or off for none."))
    return 0 if text.lower() in _NOTHING else read_chips(text)


def read_rescue(text: str) -> int | None:
    """Read what a rescue gives, where None leaves that to the starting chips."""
    return None if text.lower() in (AUTO, "on") else read_allowance(text)


def read_gifts(text: str) -> int:
    """Read how many chips a member may receive in a day. Here `off` turns off the gifts, and not the limit."""
    if text.lower() in _NO_LIMIT:
        return CEILING
    return 0 if text.lower() in _NOTHING else read_chips(text)


def read_rounds(text: str) -> int:
    """Read a daily limit of rounds, where 0 stands for no limit. A typed 0 or `none` could also mean no play."""
    if text.lower() in {"off"} | _NO_LIMIT:
        return 0
    rounds = parse_whole(text)
    if rounds is None or not 0 < rounds < _TOO_MANY_ROUNDS:
        raise Refusal(_("{text} is not a number of rounds. Write 1 to 999,999, or off for no limit.", text=quote(text)))
    return rounds


def read_channels(text: str) -> tuple[int, ...]:
    if text.lower() in {"all"} | _NO_LIMIT:
        return ()
    ids = [read_id(word) for word in re.split(r"[\s,<#>]+", text) if word]
    if not ids or not all(ids) or len(ids) > MOST_CHANNELS:
        raise Refusal(
            _(
                "{text} is not 1 to {most} channels. Pick each after typing #, or write all.",
                text=quote(text),
                most=MOST_CHANNELS,
            )
        )
    return tuple(dict.fromkeys(filter(None, ids)))


def read_switch(text: str) -> bool:
    if text.lower() not in _SWITCHES:
        raise Refusal(_("{text} is neither on nor off. Choose one of them.", text=quote(text)))
    return _SWITCHES[text.lower()]


def read_days(text: str) -> int:
    if text.lower() in _NOTHING | _NO_LIMIT:
        return 0
    days = parse_whole(re.sub(r"(d|days?)$", "", text.lower()))
    if days is not None and 0 <= days <= _MOST_DAYS:
        return days
    raise Refusal(_("{text} is not a number of days. Write one like 30, or off.", text=quote(text)))


def read_channel(text: str) -> int:
    if text.lower() in _NOTHING:
        return 0
    if channel_id := read_id(text.strip("<#>")):
        return channel_id
    raise Refusal(_("{text} is not a channel. Pick one after typing #, or write off.", text=quote(text)))


def read_role(text: str) -> int:
    if text.lower() in _NOTHING:
        return 0
    if role_id := read_id(text.removeprefix("<@&").removesuffix(">")):
        return role_id
    raise Refusal(_("{text} is not a role. Pick one after typing @, or write off.", text=quote(text)))


def read_commands(text: str) -> frozenset[str]:
    """Read a list of the menu's commands, such as `table, /duel`, or else `none` or `all`."""
    if text.lower() in ("none", "all"):
        return frozenset(MENU_COMMANDS if text.lower() == "all" else ())
    names = frozenset(re.findall(r"[^\s,;/]+", text.lower()))
    if not names or not names.issubset(MENU_COMMANDS):
        raise Refusal(
            _(
                "{text} is not a list of commands to turn off. Write none, all, or any of {commands}.",
                text=quote(text),
                commands=either(MENU_COMMANDS),
            )
        )
    return names


def read_language(text: str) -> str:
    """Read a language by its code, any of Discord's locales for it, or its name in English or its own words."""
    typed = plainly(text).replace("_", "-")
    for code, (name, locales) in LANGUAGES.items():
        locale = Locale(code.partition("-")[0])
        if typed in map(plainly, (code, name, *locales, locale.language, locale.english_name or "", name.split()[0])):
            return code
    if typed == AUTO:
        return AUTO
    choices = either([*LANGUAGES, AUTO])
    raise Refusal(_("The bot does not speak {text}. Choose {choices}.", text=quote(text), choices=choices))


@dataclass(frozen=True, slots=True)
class Settings:
    """Holds all of a server's settings. Each that admins can change has its meaning, reader and examples."""

    rules: Rules = field(
        default=PRESETS["classic"], metadata=_about(_("The game"), Rules.parse, STEADY_RULES, *PRESETS)
    )
    min_bet: int = field(default=1, metadata=_about(_("The smallest bet"), read_smallest_bet, "1", "10", "100"))
    max_bet: int = field(
        default=10_000, metadata=_about(_("The largest bet"), read_largest_bet, "500", "10,000", "off")
    )
    starting_chips: int = field(
        default=1000, metadata=_about(_("A new wallet's chips"), read_allowance, "1,000", "10,000")
    )
    daily_bonus: int = field(default=200, metadata=_about(_("What /daily gives"), read_allowance, "200", "off"))
    time_zone: tzinfo = field(default=ZoneInfo("UTC"), metadata=_about(_("Where days and weeks begin"), read_zone))
    rounds_per_day: int = field(default=0, metadata=_about(_("Each member's daily rounds"), read_rounds, "50", "off"))
    channels: tuple[int, ...] = field(default=(), metadata=_about(_("Where members may bet"), read_channels, "all"))
    gifts: int = field(
        default=500, metadata=_about(_("The most received in gifts a day"), read_gifts, "500", "off", "unlimited")
    )
    hints: bool = field(default=True, metadata=_about(_("The Hint button and /hint"), read_switch, "on", "off"))
    pictures: bool = field(default=True, metadata=_about(_("A picture with each hand"), read_switch, "on", "off"))
    private_hands: bool = field(
        default=False, metadata=_about(_("Only its player sees a solo hand"), read_switch, "on", "off")
    )
    contests: bool = field(default=True, metadata=_about(_("Duels and tournaments"), read_switch, "on", "off"))
    min_account_age: int = field(
        default=0, metadata=_about(_("An account's least age in days, for gifts and stakes"), read_days, "30", "off")
    )
    announcements: int = field(default=0, metadata=_about(_("Where winners are announced"), read_channel, "off"))
    champion_role: int = field(default=0, metadata=_about(_("The role of the week's winner"), read_role, "off"))
    language: str = field(
        default=AUTO, metadata=_about(_("The language of shared messages"), read_language, AUTO, *LANGUAGES)
    )
    force_language: bool = field(
        default=False, metadata=_about(_("That language for everything"), read_switch, "on", "off")
    )
    staff_log: int = field(default=0, metadata=_about(_("Where the admin log is posted"), read_channel, "off"))
    rescue: int | None = field(
        default=None, metadata=_about(_("What a member who is broke gets, once a day"), read_rescue, AUTO, "100", "off")
    )
    disabled_commands: frozenset[str] = field(
        default=frozenset(), metadata=_about(_("Commands that are turned off"), read_commands, "none", *MENU_COMMANDS)
    )
    anywhere: bool = True
    """If true, the bot may be played outside the servers that have it. Only the host sets this."""
    losses: tuple[DisabledReason, ...] = ()
    """These say which channels and roles the bot has stopped using, and why."""
    unreadable: tuple[str, ...] = ()
    """The stored values of these settings mean nothing any more, such as a time zone that this machine lacks."""

    @property
    def rescue_chips(self) -> int:
        """Return what a rescue gives, which is always enough for a bet, or 0 if rescues are off."""
        if self.rescue == 0:
            return 0
        return max(self.rescue or self.starting_chips // _RESCUES_IN_STARTING_CHIPS, self.min_bet)

    @property
    def steady_bonus(self) -> int:
        """Return the daily bonus that keeps the chips in circulation steady under `STEADY_RULES`."""
        return max(1, self.starting_chips // _STEADY_BONUSES_IN_STARTING_CHIPS)

    def changed(self, name: str, text: str) -> "Settings":
        """Return these settings with one changed to what an admin typed."""
        if name == "channels":
            return replace(self, channels=edit_channels(self.channels, text.strip()))
        return replace(self, **{name: ABOUT[name]["read"](text.strip())})

    def overridden(self, changes: str) -> "Settings":
        """Return these settings under a server's stored changes."""
        stored = read_changes(changes)
        losses = tuple(loss for loss in DisabledReason if stored.get(loss_key(loss.setting)) == loss)
        settings = replace(self, losses=losses)
        for name, text in stored.items():
            if any(name == loss_key(loss.setting) for loss in losses):
                continue
            try:
                value: Any = read_stored(text) if name == "rules" else ABOUT[name]["read"](text)
            except (BlackjackError, LookupError, TypeError, AttributeError):
                log.warning("The stored setting %s cannot be read, so its default holds.", quote(name))
                settings = replace(settings, unreadable=(*settings.unreadable, name))
            else:
                settings = replace(settings, **{name: value})
        return settings

    def for_own_casino(self) -> "Settings":
        """Return these defaults as they hold in the bot's own casino, where no chip passes between members."""
        return replace(self, gifts=0, disabled_commands=SERVER_COMMANDS)

    def text(self, name: str) -> str:
        """Return a setting's value as text that `changed` reads back."""
        match value := getattr(self, name):
            case None:
                return AUTO
            case bool():
                return "on" if value else "off"
            case int() if name == "max_bet" and value == CEILING:
                return "off"
            case int() if name == "gifts" and value == CEILING:
                return "unlimited"
            case int() if name in ("announcements", "staff_log") and value:
                return f"<#{value}>"
            case int() if name == "champion_role" and value:
                return f"<@&{value}>"
            case int():
                return f"{value:,}" if value or name == "starting_chips" else "off"
            case frozenset():
                return ", ".join(sorted(value)) or "none"
            case tuple():
                return " ".join(f"<#{channel}>" for channel in value) or "all"
        return str(value)

    def usable(self, name: str) -> int:
        """Return the id of a setting's channel or role, or 0 if it is off or the bot has stopped using it."""
        return 0 if any(loss.setting == name for loss in self.losses) else int(getattr(self, name))

    def allows_command(self, name: str) -> bool:
        return name not in OPTIONAL_COMMANDS or name not in self.disabled_commands

    def language_for_member(self, own: str) -> str:
        """Return the language of a member's private messages, given that of their Discord."""
        return self.language_for_all(own) if self.force_language else own

    def language_for_all(self, opened_in: str) -> str:
        """Return the language of a shared message, given the one that it was opened in."""
        return opened_in if self.language == AUTO else self.language

    def allows(self, channels: tuple[int, ...]) -> bool:
        """Return whether members may play in a channel, given its id and those of the channel and category above it."""
        return not self.channels or any(channel in self.channels for channel in channels)


ABOUT = {setting.name: setting.metadata for setting in fields(Settings) if setting.metadata}


def read_id(text: str) -> int | None:
    """Return the text as one of Discord's ids, or None if it is not one."""
    return int(text) if re.fullmatch(r"[0-9]{15,19}", text) and 0 < int(text) < 2**63 else None


def edit_channels(current: tuple[int, ...], text: str) -> tuple[int, ...]:
    """Return the list of channels after an edit. Those in the text are added, unless `only` or `remove` comes first."""
    first, _space, rest = text.partition(" ")
    if first.lower() == "only" or text.lower() in {"all"} | _NO_LIMIT:
        return read_channels(rest if first.lower() == "only" else text)
    if first.lower() != "remove":
        added = tuple(dict.fromkeys((*current, *read_channels(text))))
        if len(added) > MOST_CHANNELS:
            raise Refusal(_("That makes over {most} channels. Remove some first.", most=MOST_CHANNELS))
        return added
    if left := tuple(channel for channel in current if channel not in read_channels(rest)):
        return left
    raise Refusal(_("That would leave no channel on the list. Add the ones that you want first, or write all."))
