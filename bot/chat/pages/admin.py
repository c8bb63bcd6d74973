"""What /casino shows of members, seasons, the economy and the log."""

from collections.abc import Iterable
from datetime import datetime, tzinfo

from bot.casino.admin.chips import Book, Economy
from bot.casino.admin.deeds import HOST, Deed, Entry, LogPage
from bot.casino.economy.leaderboard import Winner
from bot.casino.economy.wallets import Wallet
from bot.chat import controls
from bot.chat.pages.chips import wallet_text
from bot.chat.pages.page import Button, Field, Page, confirmation
from bot.chat.pages.settings import shown_value
from bot.text.game import chips
from bot.text.mentions import member_name
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext, raw
from bot.text.numbers import signed

_SOURCES = {
    Book.STARTING: _("Starting chips"),
    Book.PLAY: _("Won from the house"),
    Book.DAILY: _("Daily bonuses"),
    Book.ADMIN: _("Admins"),
    Book.IMPORT: _("Imports"),
    Book.SEASON: _("New seasons"),
    Book.PRIZES: _("Tournament prizes"),
    Book.DELETED: _("Deleted members"),
}
_SEASONS_SHOWN = 3


def adjusted_page(name: str, wallet: Wallet) -> Page:
    return Page(wallet_text(name, wallet), _("Done"))


def bar_page(name: str, is_barred: bool) -> Page:
    if is_barred:
        return Page(_("**{name}** is barred, but can finish an open hand.", name=name))
    return Page(_("**{name}** is no longer barred.", name=name))


def season_offer_page(proposal_id: int, starting_chips: int) -> Page:
    text = _(
        "Open hands stay and are settled, contests are called off with their stakes returned, and the three richest "
        "members are kept as winners. Then **every wallet "
        "is set to {chips}**. Statistics stay. This cannot be undone.",
        chips=chips(starting_chips),
    )
    return Page(text, _("Start a new season?"), confirmation(_("Start it"), controls.CONFIRM_SEASON, proposal_id))


def season_page(winners: list[Winner]) -> Page:
    if not winners:
        return Page(_("The last one had no winner."), _("A new season has begun"))
    ended = _("The winners of season {number}:", number=winners[0].season)
    return Page(lines(ended, _podium(winners)), _("A new season has begun"))


def economy_page(economy: Economy) -> Page:
    sources = {book: -economy.books[book] for book in _SOURCES}
    total, staked = sum(sources.values()), economy.books[Book.TABLE] + economy.books[Book.ESCROW]
    text = ngettext(
        "{held} in {count} wallet, and {staked} on tables or in contests.",
        "{held} in {count} wallets, and {staked} on tables or in contests.",
        economy.wallets,
        held=total - staked,
        staked=staked,
    )
    page = Page(text, ngettext("{count} chip in circulation", "{count} chips in circulation", total))
    origins = (layout("{}: **{}**", _SOURCES[book], signed(amount)) for book, amount in sources.items())
    page.fields.append(Field(_("Where they came from"), lines(*origins)))
    for number in sorted({won.season for won in economy.winners}, reverse=True)[:_SEASONS_SHOWN]:
        podium = _podium(won for won in economy.winners if won.season == number)
        page.fields.append(Field(_("Season {number}", number=number), podium, True))
    return page


def log_page(log: LogPage, zone: tzinfo) -> Page:
    page = Page(None if log.entries else _("Nothing has been done yet."), _("Admin log"))
    for entry in log.entries:
        moment = raw(f"{datetime.fromtimestamp(entry.at, zone):%Y-%m-%d %H:%M %Z}")
        page.fields.append(Field(moment, joined(": ", [_deed(entry), entry.reason or None])))
    if log.number or log.has_more:
        page.buttons = [
            Button(_("Newer"), controls.LOG.id(log.number - 1), is_disabled=not log.number),
            Button(_("Older"), controls.LOG.id(log.number + 1), is_disabled=not log.has_more),
        ]
    return page


def _podium(winners: Iterable[Winner]) -> Text:
    return lines(*(layout("`{}` {} · {}", won.place, member_name(won.user_id, won.name), won.chips) for won in winners))


def _deed(entry: Entry) -> Message:
    admin = _("The host") if entry.actor_id == HOST else member_name(entry.actor_id)
    member, amount = member_name(entry.subject_id), entry.amount or 0
    match entry.deed:
        case Deed.GRANT:
            return _("{admin} granted {chips} to {member}", admin=admin, chips=chips(amount), member=member)
        case Deed.TAKE:
            return _("{admin} took {chips} from {member}", admin=admin, chips=chips(amount), member=member)
        case Deed.SET:
            return _(
                "{admin} set the chips of {member} to {amount}, from {before}",
                admin=admin,
                amount=amount,
                before=entry.before or 0,
                member=member,
            )
        case Deed.BAR:
            return _("{admin} barred {member}", admin=admin, member=member)
        case Deed.UNBAR:
            return _("{admin} lifted the bar on {member}", admin=admin, member=member)
        case Deed.HIDE:
            return _("{admin} hid {member} from the boards", admin=admin, member=member)
        case Deed.UNHIDE:
            return _("{admin} put {member} back on the boards", admin=admin, member=member)
        case Deed.SEASON:
            return _("{admin} started a new season", admin=admin)
        case Deed.IMPORT:
            return ngettext(
                "{admin} imported {count} balance", "{admin} imported {count} balances", amount, admin=admin
            )
        case Deed.TOURNAMENT:
            return _("{admin} started a tournament, with {chips} from the house", admin=admin, chips=chips(amount))
        case Deed.CALL_OFF:
            return _("{admin} called off a tournament", admin=admin)
        case Deed.SETTING:
            name = entry.setting or ""
            return _(
                "{admin} changed {name} to {value}", admin=admin, name=name, value=shown_value(name, entry.value or "")
            )
