"""This module builds the pages of /casino for a member's chips, seasons and the admin log."""

from collections.abc import Callable, Iterable
from datetime import datetime, tzinfo

from bot.casino.admin.chips import LargeGrantPrompt
from bot.casino.admin.log import LogPage
from bot.casino.economy.wallets import Wallet
from bot.chat import controls
from bot.chat.pages.page import Button, Field, Page, confirmation
from bot.chat.pages.settings import shown_value
from bot.chat.pages.wallets import wallet_text
from bot.model import HOST, AdminAction, LogLine, Standing, Winner
from bot.text import formats
from bot.text.formats import member_name, role
from bot.text.game import chips
from bot.text.messages import Message, Text, _, joined, layout, lines, ngettext, raw, sentences

LOG_KINDS = {
    "chips": _("Chips granted, taken or set"),
    "drops": _("Drops"),
    "shop": _("Shop"),
    "bars": _("Bars"),
    "hiding": _("Hiding"),
    "seasons": _("New seasons"),
    "tournaments": _("Tournaments"),
    "imports": _("Imports"),
    "undos": _("Undone actions"),
    "settings": _("Settings"),
}
_WINNERS_SHOWN = 10


def adjusted_page(name: str, wallet: Wallet) -> Page:
    """Show a member's wallet after an admin has changed it."""
    return Page(wallet_text(name, wallet), _("Done"), footer=_("/casino undo reverses it."))


def large_grant_page(name: str, prompt: LargeGrantPrompt) -> Page:
    """Ask an admin to confirm a grant that is large for this server."""
    text = _(
        "**{name}** would gain **{chips}**. The whole server has {total} now.",
        name=name,
        chips=chips(prompt.amount),
        total=chips(prompt.in_circulation),
    )
    return Page(
        text, _("Give that many?"), confirmation(_("Give them"), controls.CONFIRM_GRANT, prompt.confirmation_id)
    )


def season_prompt_page(confirmation_id: int, starting_chips: int, leaders: list[tuple[int, Standing]]) -> Page:
    """Ask an admin to confirm a new season, and show who would win the one that ends."""
    text = _(
        "Open hands stay and are settled, contests are called off with their stakes returned, and the three richest "
        "members are kept as winners. Then **every wallet "
        "is set to {chips}**. Drops end, and statistics stay. /casino undo can bring the chips back.",
        chips=chips(starting_chips),
    )
    page = Page(text, _("Start a new season?"), confirmation(_("Start it"), controls.CONFIRM_SEASON, confirmation_id))
    if leaders:
        winners = podium(Winner(0, place, one.user_id, one.name, int(one.score), 0) for place, one in leaders)
        page.fields.append(Field(_("The winners, before open hands and stakes"), winners))
    return page


def season_page(winners: list[Winner]) -> Page:
    """Confirm that a season has begun, and name the winners of the last."""
    if not winners:
        return Page(_("The last one had no winner."), _("A new season has begun"))
    ended = _("The winners of season {number}:", number=winners[0].season)
    return Page(lines(ended, podium(winners)), _("A new season has begun"))


def log_page(log: LogPage, zone: tzinfo, user_id: int, kind: str) -> Page:
    """Show one page of the log of what admins have done, which may be limited to a member and a kind of action."""
    fields = [log_field(line, zone) for line in log.lines]
    text: Text | None = None if fields else _("Nothing has been done yet.")
    if user_id or kind:
        limits = joined(" · ", [member_name(user_id) if user_id else None, LOG_KINDS.get(kind)])
        text = lines(limits, None if fields else _("The log has no such entry."))
    buttons = paging(log, lambda number: controls.LOG.id(number, user_id, kind))
    return Page(text, _("Admin log"), buttons, fields)


def log_field(line: LogLine, zone: tzinfo) -> Field:
    """Return one entry of the admin log: when it was, who did what, and why."""
    heading = joined(" · ", [log_moment(line, zone), _("undone") if line.is_undone else None])
    return Field(heading, joined(": ", [_describe_action(line), line.entry.reason or None]))


def log_moment(line: LogLine, zone: tzinfo) -> Text:
    """Return the date and time of a log entry."""
    return formats.day_and_time(datetime.fromtimestamp(line.entry.at, zone))


def paging(log: LogPage, id_of_page: Callable[[int], str]) -> list[Button]:
    """Return the Newer and Older buttons, or none if the log fits on one page."""
    buttons = [
        Button(_("Newer"), id_of_page(log.number - 1), is_disabled=not log.number),
        Button(_("Older"), id_of_page(log.number + 1), is_disabled=not log.has_more),
    ]
    return buttons if log.number or log.has_more else []


def podium(winners: Iterable[Winner]) -> Text:
    """List a season's winners, cutting the list short where ties make it long."""
    rows = [layout("`{}` {} · {}", won.place, member_name(won.user_id, won.name), won.chips) for won in winners]
    more = len(rows) - _WINNERS_SHOWN
    return lines(*rows[:_WINNERS_SHOWN], ngettext("and {count} more", "and {count} more", more) if more > 0 else None)


def _describe_action(line: LogLine) -> Text:
    entry = line.entry
    admin = _("The host") if entry.actor_id == HOST else member_name(entry.actor_id, line.actor)
    member, amount = member_name(entry.subject_id, line.subject), entry.amount or 0
    match entry.action:
        case AdminAction.GRANT:
            return _("{admin} granted {chips} to {member}", admin=admin, chips=chips(amount), member=member)
        case AdminAction.TAKE:
            return _("{admin} took {chips} from {member}", admin=admin, chips=chips(amount), member=member)
        case AdminAction.SET:
            return _(
                "{admin} set the chips of {member} to {amount}, from {before}",
                admin=admin,
                amount=amount,
                before=entry.before or 0,
                member=member,
            )
        case AdminAction.BAR if entry.value:
            return _(
                "{admin} barred {member} until {date}", admin=admin, member=member, date=raw(f"<t:{entry.value}:f>")
            )
        case AdminAction.BAR:
            return _("{admin} barred {member}", admin=admin, member=member)
        case AdminAction.UNBAR:
            return _("{admin} lifted the bar on {member}", admin=admin, member=member)
        case AdminAction.BAR_ENDED:
            return _("The bar on {member} ran out", member=member)
        case AdminAction.HIDE:
            return _("{admin} hid {member} from the boards", admin=admin, member=member)
        case AdminAction.UNHIDE:
            return _("{admin} put {member} back on the boards", admin=admin, member=member)
        case AdminAction.SEASON:
            return _("{admin} started a new season", admin=admin)
        case AdminAction.IMPORT:
            return ngettext(
                "{admin} imported {count} balance", "{admin} imported {count} balances", amount, admin=admin
            )
        case AdminAction.TOURNAMENT:
            return _("{admin} started a tournament, with {chips} from the house", admin=admin, chips=chips(amount))
        case AdminAction.CHANGE_TOURNAMENT:
            return _("{admin} changed a tournament", admin=admin)
        case AdminAction.CALL_OFF:
            return _("{admin} called off a tournament", admin=admin)
        case AdminAction.DROP if entry.value:
            takers = role(int(entry.value))
            return _("{admin} dropped {chips} for each of {role}", admin=admin, chips=chips(amount), role=takers)
        case AdminAction.DROP:
            return _("{admin} dropped {chips} for everyone", admin=admin, chips=chips(amount))
        case AdminAction.SELL:
            sold = role(int(entry.value or 0))
            return _("{admin} put {role} on sale for {chips}", admin=admin, role=sold, chips=chips(amount))
        case AdminAction.STOP_SELLING:
            return _("{admin} took {role} off sale", admin=admin, role=role(int(entry.value or 0)))
        case AdminAction.REFUND:
            return _("{admin} refunded {chips} to {member}", admin=admin, chips=chips(amount), member=member)
        case AdminAction.UNDO:
            moved = _("Moved back: {chips}.", chips=chips(amount))
            missed = _("Out of reach: {chips}.", chips=chips(entry.missed)) if entry.missed else None
            return lines(_describe_undo(AdminAction(entry.value or ""), admin, member), sentences(moved, missed))
        case AdminAction.SETTING:
            name = entry.setting or ""
            return _(
                "{admin} changed {name} to {value}", admin=admin, name=name, value=shown_value(name, entry.value or "")
            )


def _describe_undo(action: AdminAction, admin: Text, member: Text) -> Message:
    return {
        AdminAction.GRANT: _("{admin} undid a grant to {member}", admin=admin, member=member),
        AdminAction.TAKE: _("{admin} undid a take from {member}", admin=admin, member=member),
        AdminAction.SET: _("{admin} undid setting the chips of {member}", admin=admin, member=member),
        AdminAction.DROP: _("{admin} undid a drop", admin=admin),
        AdminAction.IMPORT: _("{admin} undid an import", admin=admin),
        AdminAction.SEASON: _("{admin} undid a new season", admin=admin),
    }[action]
