"""This module builds the pages of /casino economy: the chips in circulation, and what adds or removes them."""

from collections.abc import Mapping
from functools import partial

from bot.casino.admin.chips import Economy, Trend
from bot.casino.daily_totals import Circulation
from bot.chat import controls
from bot.chat.pages.admin import podium
from bot.chat.pages.page import Button, Field, Page
from bot.model import HouseAccount
from bot.picture import Picture
from bot.picture.graph import Bar, Bars, Line, draw_graph
from bot.text import formats
from bot.text.formats import signed
from bot.text.language import Language
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext, raw, sentences

_SOURCES = {
    HouseAccount.STARTING: _("Starting chips"),
    HouseAccount.PLAY: _("Won from the house"),
    HouseAccount.DAILY: _("Daily bonuses"),
    HouseAccount.RESCUE: _("Rescues"),
    HouseAccount.ADMIN: _("Admins"),
    HouseAccount.IMPORT: _("Imports"),
    HouseAccount.SEASON: _("New seasons"),
    HouseAccount.PRIZES: _("Tournament prizes"),
    HouseAccount.SHOP: _("Shop"),
    HouseAccount.DELETED: _("Deleted members"),
}
_BARS = (
    (_("Bonuses"), (HouseAccount.DAILY, HouseAccount.RESCUE)),
    (_("Grants"), (HouseAccount.ADMIN, HouseAccount.PRIZES)),
    (_("Hands"), (HouseAccount.PLAY,)),
    (_("Shop"), (HouseAccount.SHOP,)),
)
_NEWCOMERS = _("Newcomers")
_SETTING_THAT_SLOWS = {
    HouseAccount.STARTING: "starting_chips",
    HouseAccount.DAILY: "daily_bonus",
    HouseAccount.RESCUE: "rescue",
    HouseAccount.PLAY: "max_bet",
}
_LAST_WEEK = _("The last 7 days")
_SEASONS_SHOWN = 2


def economy_page(trend: Trend) -> Page:
    """Show the chips in circulation by day, and say whether they are growing and what would slow that."""
    page = Page(title=_title(trend.chips), buttons=[Button(_("Details"), controls.ECONOMY_DETAILS.id())])
    if trend.circulation is None:
        page.text = _("The days before the bot's upgrade are still being added up. Look again in a few minutes.")
    else:
        page.text = _verdict(trend)
        page.picture = partial(_picture, circulation=trend.circulation)
    return page


def economy_details_page(economy: Economy, trend: Trend) -> Page:
    """Show in figures where the chips came from, lately and in all, and the winners of recent seasons."""
    sources = {account: -economy.books[account] for account in _SOURCES}
    total, staked = sum(sources.values()), economy.books[HouseAccount.TABLE] + economy.books[HouseAccount.ESCROW]
    text = ngettext(
        "{held} in {count} wallet, and {staked} on tables or in contests.",
        "{held} in {count} wallets, and {staked} on tables or in contests.",
        economy.wallets,
        held=total - staked,
        staked=staked,
    )
    page = Page(text, _title(total))
    week = trend.circulation.week if trend.circulation else {}
    if _without_zeros(week) != _without_zeros(sources):  # On a young server, one list says it all.
        page.fields += _sources_fields(_LAST_WEEK, week)
    page.fields += _sources_fields(_("Where they came from"), sources)
    for number in sorted({won.season for won in economy.winners}, reverse=True)[:_SEASONS_SHOWN]:
        winners = podium(won for won in economy.winners if won.season == number)
        page.fields.append(Field(_("Season {number}", number=number), winners, True))
    return page


def _title(chips: int) -> Message:
    return ngettext("{count} chip in circulation", "{count} chips in circulation", chips)


def _without_zeros(added: Mapping[HouseAccount, int]) -> dict[HouseAccount, int]:
    return {account: added[account] for account in _SOURCES if added.get(account)}


def _sources_fields(name: Text, added: Mapping[HouseAccount, int]) -> list[Field]:
    rows = [layout("{}: **{}**", _SOURCES[account], signed(chips)) for account, chips in _without_zeros(added).items()]
    return [Field(name, lines(*rows))] if rows else []


def _verdict(trend: Trend) -> Message:
    change = signed(trend.growth)
    if trend.is_steady:
        return _("The economy is **steady**: {change} in the last 7 days.", change=change)
    if trend.growth < 0:
        return _("The economy is **shrinking**: {change} in the last 7 days.", change=change)
    if setting := _SETTING_THAT_SLOWS.get(trend.largest_source):
        return _(
            "The economy is **growing**: {change} in the last 7 days, and a lower {setting} would slow it most.",
            change=change,
            setting=raw(f"`{setting}`"),
        )
    return _(
        "The economy is **growing**: {change} in the last 7 days, most of all by what admins gave out.", change=change
    )


def _picture(language: Language, circulation: Circulation) -> Picture:
    days, held = list(circulation.by_day), list(circulation.by_day.values())
    bars = [Bar(name, sum(circulation.week.get(account, 0) for account in accounts)) for name, accounts in _BARS]
    if starting_chips := circulation.week.get(HouseAccount.STARTING):
        bars.insert(0, Bar(_NEWCOMERS, starting_chips))
    about = _(
        "A graph of the chips in circulation, from {then} on {first} to {now} on {last}.",
        then=held[0],
        first=formats.day(days[0]),
        now=held[-1],
        last=formats.day(days[-1]),
    )
    flows = joined("; ", (layout("{} {}", bar.name, signed(bar.chips)) for bar in bars))
    alt = sentences(about, layout("{}: {}.", _LAST_WEEK, flows))
    return draw_graph(language, days, [Line(_("Chips in circulation"), held)], alt, Bars(_LAST_WEEK, bars))
