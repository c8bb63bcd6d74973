"""Reads a time zone's name or offset, and finds zones by country, city or abbreviation."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.core import get_global

from bot.casino.refusals import Refusal
from bot.text.input_locale import plainly
from bot.text.language import LANGUAGES
from bot.text.messages import _
from engine.text import quote

COMMON = (
    "UTC",
    "America/Los_Angeles",
    "America/Denver",
    "America/Chicago",
    "America/Mexico_City",
    "America/New_York",
    "America/Bogota",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Paris",
    "Africa/Lagos",
    "Europe/Athens",
    "Africa/Johannesburg",
    "Europe/Istanbul",
    "Europe/Moscow",
    "Asia/Dubai",
    "Asia/Karachi",
    "Asia/Kolkata",
    "Asia/Dhaka",
    "Asia/Jakarta",
    "Asia/Singapore",
    "Asia/Tokyo",
    "Australia/Sydney",
    "Pacific/Auckland",
)
"""These zones are offered before anything is typed, and come first among those that fit a search equally well."""

_OFFSET = re.compile(r"(?:utc|gmt)?([-+])([01]?\d)(?::?([03]0|45))?")
_MOST_HOURS = 14
_SHORT_NAMES = {"GB": "UK", "US": "USA"}  # Babel has only the long ones.


class _Zone(NamedTuple):
    name: str
    terms: frozenset[str]
    """The zone is found by these: its name, city and country in each of the bot's languages, and its abbreviations."""


def read_zone(text: str) -> tzinfo:
    """Return the zone with this exact name or offset. `UTC-5` is five hours behind, though Etc/GMT-5 is five ahead."""
    if zone := _exact(text):
        return zone
    raise unknown_zone(text)


def unknown_zone(text: str) -> Refusal:
    return Refusal(
        _("{text} is not a time zone. Write a country, a large city or an offset like UTC-5.", text=quote(text))
    )


def search(text: str) -> list[tzinfo]:
    """Return the zones that the text may mean, the likeliest first. The first call reads every zone, and is slow.

    A whole term beats the start of one. An exact name with no region, such as EST, counts only if nothing else fits:
    whoever types it means New York, with its summer time.
    """
    exact, wanted = _exact(text), _term(text)
    if exact and ("/" in text or isinstance(exact, timezone)):
        return [exact]
    names = [zone.name for zone in _zones() if wanted in zone.terms]
    if not (names or exact):
        names = [zone.name for zone in _zones() if any(f" {wanted}" in f" {term}" for term in zone.terms)]
    return [exact] if exact and not names else [ZoneInfo(name) for name in names]


def _exact(text: str) -> tzinfo | None:
    offset = _OFFSET.fullmatch(text.lower().replace("−", "-").replace(" ", ""))
    if offset and int(offset[2]) <= _MOST_HOURS:
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    name = _names().get(text.strip().lower().replace(" ", "_"))
    return ZoneInfo(name) if name else None


def _term(text: str) -> str:
    return plainly(re.sub(r"[-_/]", " ", text))


@cache
def _names() -> dict[str, str]:
    """Return the name of each of this machine's zones, under that name in lower case."""
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}


@cache
def _zones() -> list[_Zone]:
    """Return the zones that lie in a country: the common ones first, and small islands and enclaves last.

    So Portugal finds Lisbon before the Azores. A zone that Windows lists counts as well known.
    """
    countries, aliases = get_global("zone_territories"), get_global("zone_aliases")
    well_known = {aliases.get(name, name) for name in get_global("windows_zone_mapping").values()}
    names = [name for name in _names().values() if name in countries and not name.startswith("Etc/")]
    names.sort(key=lambda name: (name not in COMMON, not name.startswith("Europe/"), name not in well_known, name))
    spellings: dict[str, list[str]] = {name: [name] for name in names}
    for alias, name in aliases.items():  # Babel files a renamed city, such as Kolkata, under its old name.
        if name in spellings and "/" in alias:
            spellings[name].append(alias)
    locales = [Locale.parse(code, sep="-") for code in LANGUAGES]
    zones = [_Zone(name, _terms(spellings[name], countries[name], locales)) for name in names]
    return [_Zone("UTC", frozenset({"utc", "gmt"})), *zones]


def _terms(spellings: list[str], country: str, locales: list[Locale]) -> frozenset[str]:
    zone, year = ZoneInfo(spellings[0]), datetime.now(UTC).year
    abbreviations = [datetime(year, month, 1, tzinfo=zone).tzname() or "" for month in (1, 7)]
    terms = [*filter(str.isalpha, abbreviations), country, _SHORT_NAMES.get(country, "")]
    for name in spellings:
        terms += [name, name.rpartition("/")[2]]
        for locale in locales:
            terms += [locale.time_zones.get(name, {}).get("city", ""), locale.territories.get(country, "")]
    return frozenset(map(_term, filter(None, set(terms))))
