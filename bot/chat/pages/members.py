"""This module shows admins one member's chips and status, and the chips that have passed between members."""

from collections.abc import Iterator

from bot.casino.admin.members import MemberReport, NamedFlow
from bot.chat.pages.page import Field, Page
from bot.model import Flow, HouseAccount
from bot.text.formats import member_name, signed
from bot.text.game import chips
from bot.text.messages import Text, _, joined, layout, lines, ngettext, raw

_SOURCES = {
    HouseAccount.STARTING: _("Starting chips"),
    HouseAccount.TABLE: _("Play, less any open stake"),
    HouseAccount.DAILY: _("Daily bonuses"),
    HouseAccount.ESCROW: _("Duels and tournaments"),
    HouseAccount.ADMIN: _("Admins"),
    HouseAccount.IMPORT: _("Imports"),
    HouseAccount.SEASON: _("New seasons"),
    HouseAccount.DELETED: _("Gifts, with deleted members"),
}


def member_report_page(report: MemberReport, name: str) -> Page:
    """Show where a member's chips came from, and with whom they have exchanged the most."""
    member = report.member
    held = _("No wallet") if report.chips is None else chips(report.chips)
    text = lines(
        layout("**{}**", member_name(member.id, name or member.name)),
        joined(" · ", [held, ngettext("{count} round", "{count} rounds", report.rounds)]),
        *_states(report),
    )
    page = Page(text, footer=_("Id: {id}", id=raw(str(member.id))))
    if origins := [layout("{}: **{}**", label, signed(net)) for label, net in _origins(report) if net]:
        page.fields.append(Field(_("Where their chips came from"), lines(*origins)))
    if report.got:
        rows = (_row(member_name(flow.source, source), flow) for flow, source, _target in report.got)
        page.fields.append(Field(_("Got most from"), lines(*rows)))
    if report.gave:
        rows = (_row(member_name(flow.target, target), flow) for flow, _source, target in report.gave)
        page.fields.append(Field(_("Gave most to"), lines(*rows)))
    return page


def flow_fields(flows: list[NamedFlow]) -> list[Field]:
    """Return a field of the largest flows of chips from one member to another, if there are any."""
    rows = [
        _row(layout("{} → {}", member_name(flow.source, source), member_name(flow.target, target)), flow)
        for flow, source, target in flows
    ]
    return [Field(_("Largest flows between members"), lines(*rows))] if rows else []


def hidden_page(user_id: int, name: str, is_hidden: bool) -> Page:
    """Confirm that a member is now hidden from the leaderboards, or no longer is."""
    shown = member_name(user_id, name)
    if is_hidden:
        return Page(_("**{name}** is off every board and podium, until /casino unhide.", name=shown))
    return Page(_("**{name}** is no longer hidden.", name=shown))


def _states(report: MemberReport) -> Iterator[Text]:
    if report.member.is_barred:
        yield _("Barred, and so off the boards.")
    if report.member.is_hidden:
        yield _("Hidden from the boards by an admin.")
    if report.member.has_left:
        yield _("Left the server. Off the boards until they use the bot again.")


def _origins(report: MemberReport) -> Iterator[tuple[Text, int]]:
    for account, label in _SOURCES.items():
        yield label, report.books.get(account, 0)
    yield _("Gifts, got less given"), report.gifts
    yield _("Other"), sum(net for account, net in report.books.items() if account not in _SOURCES)


def _row(who: Text, flow: Flow) -> Text:
    in_duels = _("{chips} in duels", chips=flow.duels) if flow.duels else None
    return joined(" · ", [who, layout("**{}**", flow.chips), in_duels])
