"""What /casino shows of one member, and of the flows between members."""

from collections.abc import Iterator

from bot.casino.admin.members import Flow, HouseAccount, MemberReport, NamedFlow
from bot.chat.pages.page import Field, Page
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


def trace_page(trace: MemberReport, name: str) -> Page:
    member = trace.member
    held = _("No wallet") if trace.chips is None else chips(trace.chips)
    text = lines(
        layout("**{}**", member_name(member.id, name or member.name)),
        joined(" · ", [held, ngettext("{count} round", "{count} rounds", trace.rounds)]),
        *_states(trace),
    )
    page = Page(text, footer=_("Id: {id}", id=raw(str(member.id))))
    if origins := [layout("{}: **{}**", label, signed(net)) for label, net in _origins(trace) if net]:
        page.fields.append(Field(_("Where their chips came from"), lines(*origins)))
    if trace.got:
        rows = (_row(member_name(flow.source, source), flow) for flow, source, _target in trace.got)
        page.fields.append(Field(_("Got most from"), lines(*rows)))
    if trace.gave:
        rows = (_row(member_name(flow.target, target), flow) for flow, _source, target in trace.gave)
        page.fields.append(Field(_("Gave most to"), lines(*rows)))
    return page


def flow_fields(flows: list[NamedFlow]) -> list[Field]:
    rows = [
        _row(layout("{} → {}", member_name(flow.source, source), member_name(flow.target, target)), flow)
        for flow, source, target in flows
    ]
    return [Field(_("Largest flows between members"), lines(*rows))] if rows else []


def hidden_page(user_id: int, name: str, is_hidden: bool) -> Page:
    shown = member_name(user_id, name)
    if is_hidden:
        return Page(_("**{name}** is off every board and podium, until /casino unhide.", name=shown))
    return Page(_("**{name}** is no longer hidden.", name=shown))


def _states(trace: MemberReport) -> Iterator[Text]:
    if trace.member.is_barred:
        yield _("Barred, and so off the boards.")
    if trace.member.is_hidden:
        yield _("Hidden from the boards by an admin.")
    if trace.member.has_left:
        yield _("Left the server. Off the boards until they use the bot again.")


def _origins(trace: MemberReport) -> Iterator[tuple[Text, int]]:
    for book, label in _SOURCES.items():
        yield label, trace.books.get(book, 0)
    yield _("Gifts, got less given"), trace.gifts
    yield _("Other"), sum(net for book, net in trace.books.items() if book not in _SOURCES)


def _row(who: Text, flow: Flow) -> Text:
    in_duels = _("{chips} in duels", chips=flow.duels) if flow.duels else None
    return joined(" · ", [who, layout("**{}**", flow.chips), in_duels])
