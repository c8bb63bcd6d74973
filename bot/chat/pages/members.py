"""This module builds the pages of /moderate about members: bars, hiding, and where their chips came from."""

from collections.abc import Iterator

from bot.casino.admin.members import MemberReport, NamedFlow, RestrictedPage, Restrictions
from bot.chat import controls
from bot.chat.pages.page import Button, Field, Page
from bot.model import Flow, HouseAccount, LogLine
from bot.text.formats import countdown, member_name, signed, when
from bot.text.game import chips
from bot.text.messages import Text, _, joined, layout, lines, ngettext, raw, sentences

_SOURCES = {
    HouseAccount.STARTING: _("Starting chips"),
    HouseAccount.TABLE: _("Play, less any open stake"),
    HouseAccount.DAILY: _("Daily bonuses"),
    HouseAccount.RESCUE: _("Rescues"),
    HouseAccount.ESCROW: _("Duels and tournaments"),
    HouseAccount.SHOP: _("Shop"),
    HouseAccount.ADMIN: _("Admins"),
    HouseAccount.IMPORT: _("Imports"),
    HouseAccount.SEASON: _("New seasons"),
    HouseAccount.DELETED: _("Gifts, with deleted members"),
}


def member_report_page(report: MemberReport, name: str) -> Page:
    """Show where a member's chips came from, and with whom they have exchanged the most."""
    member = report.restrictions.member
    held = _("No wallet") if report.chips is None else chips(report.chips)
    text = lines(
        layout("**{}**", member_name(member.id, name or member.name)),
        joined(" · ", [held, ngettext("{count} round", "{count} rounds", report.rounds)]),
        *_restriction_lines(report.restrictions),
        _("Left the server. Off the boards until they use the bot again.") if member.has_left else None,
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


def bar_page(name: str, until: int) -> Page:
    """Confirm that a member is barred, until a time or, with 0, until the bar is lifted."""
    text = lines(
        _("**{name}** is barred, but can finish an open hand.", name=name),
        _("Ends {when}.", when=when(until)) if until else _("It lasts until /moderate unbar."),
        _("They are off the boards, and keep their chips. An admin can use /casino take."),
    )
    return Page(text)


def unbarred_page(name: str) -> Page:
    return Page(_("**{name}** is no longer barred.", name=name))


def hidden_page(user_id: int, name: str, is_hidden: bool, *, is_self: bool) -> Page:
    """Confirm that a member is now hidden from the leaderboards, or no longer is."""
    shown = member_name(user_id, name)
    if not is_hidden:
        return Page(_("**{name}** is no longer hidden.", name=shown))
    hidden = _("**{name}** is off every board and podium, until /moderate unhide.", name=shown)
    return Page(sentences(hidden, _("Only another moderator can put you back.") if is_self else None))


def restricted_page(page: RestrictedPage) -> Page:
    """List the members who are barred or hidden, each with who did it and why."""
    entries = [
        lines(layout("**{}**", member_name(each.member.id, each.member.name)), *_restriction_lines(each))
        for each in page.members
    ]
    buttons = [
        Button(_("Previous"), controls.RESTRICTED.id(page.number - 1), is_disabled=not page.number),
        Button(_("Next"), controls.RESTRICTED.id(page.number + 1), is_disabled=not page.has_more),
    ]
    text = joined("\n\n", entries) if entries else _("Nobody is barred or hidden.")
    return Page(text, _("Barred or hidden"), buttons if page.number or page.has_more else [])


def _restriction_lines(restrictions: Restrictions) -> Iterator[Text]:
    member = restrictions.member
    if member.is_barred:
        barred = (
            _("Barred, ends {countdown}", countdown=countdown(member.barred_until))
            if member.barred_until
            else _("Barred")
        )
        yield joined(" · ", [barred, _who_and_why(restrictions.bar)])
    if member.is_hidden:
        yield joined(" · ", [_("Hidden"), _who_and_why(restrictions.hiding)])


def _who_and_why(line: LogLine | None) -> Text | None:
    if line is None:  # The member has deleted their data since.
        return None
    by = _("by {admin}", admin=member_name(line.entry.actor_id, line.actor))
    return joined(": ", [by, line.entry.reason or None])


def _origins(report: MemberReport) -> Iterator[tuple[Text, int]]:
    for account, label in _SOURCES.items():
        yield label, report.books.get(account, 0)
    yield _("Gifts, got less given"), report.gifts
    yield _("Other"), sum(net for account, net in report.books.items() if account not in _SOURCES)


def _row(who: Text, flow: Flow) -> Text:
    in_duels = _("{chips} in duels", chips=flow.duels) if flow.duels else None
    return joined(" · ", [who, layout("**{}**", flow.chips), in_duels])
