"""Lets moderators see where a member's chips came from, hide a member, and list who is barred or hidden."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.casino import contest_casino
from bot.casino.admin import log
from bot.casino.context import Context, Request, only_reads
from bot.casino.news import champion_role
from bot.casino.refusals import Refusal
from bot.model import AdminAction, Flow, HouseAccount, LogLine
from bot.store import ledger, members, stats
from bot.store import log as log_store
from bot.store.members import Member
from bot.store.transaction import Tx
from bot.text.messages import _

_SHOWN = 5


class NamedFlow(NamedTuple):
    flow: Flow
    source_name: str
    target_name: str


class Restrictions(NamedTuple):
    """Holds a member with the entries of the log that barred them and hid them, if they still are."""

    member: Member
    bar: LogLine | None
    hiding: LogLine | None


class RestrictedPage(NamedTuple):
    number: int
    members: list[Restrictions]
    has_more: bool


@dataclass(frozen=True, slots=True)
class MemberReport:
    restrictions: Restrictions
    chips: int | None
    """This is the sum of `books` and `gifts`, or None if they have no wallet."""
    rounds: int
    books: dict[HouseAccount, int]
    gifts: int
    """These are the chips received in gifts, less those given."""
    got: list[NamedFlow]
    gave: list[NamedFlow]


def of_member(tx: Tx, user_id: int) -> MemberReport:
    """Return a report on one member. It reads all of their ledger, so it needs a snapshot."""
    nets = ledger.net_by_account(tx, user_id)
    return MemberReport(
        _restrictions(tx, members.load(tx, user_id)),
        ledger.balance(tx, user_id),
        stats.load(tx, user_id).rounds,
        {account: nets[account] for account in HouseAccount if nets.get(account)},
        sum(net for account, net in nets.items() if account > 0),
        _named(tx, ledger.largest_flows(tx, _SHOWN, target=user_id)),
        _named(tx, ledger.largest_flows(tx, _SHOWN, source=user_id)),
    )


def largest_flows(tx: Tx) -> list[NamedFlow]:
    """Return the largest flows of chips between members. It reads the whole ledger, so it needs a snapshot."""
    return _named(tx, ledger.largest_flows(tx, _SHOWN))


@only_reads
def restricted(ctx: Context, who: Request, page: int) -> RestrictedPage:
    """Return a page of the members who are barred or hidden."""
    found = members.restricted(ctx, _SHOWN + 1, page * _SHOWN)
    return RestrictedPage(page, [_restrictions(ctx, member) for member in found[:_SHOWN]], len(found) > _SHOWN)


def _restrictions(tx: Tx, member: Member) -> Restrictions:
    return Restrictions(
        member,
        log_store.last_about(tx, member.id, AdminAction.BAR) if member.is_barred else None,
        log_store.last_about(tx, member.id, AdminAction.HIDE) if member.is_hidden else None,
    )


def _named(tx: Tx, found: list[Flow]) -> list[NamedFlow]:
    return [NamedFlow(flow, members.load(tx, flow.source).name, members.load(tx, flow.target).name) for flow in found]


def set_hidden(ctx: Context, who: Request, user_id: int, name: str, is_hidden: bool, reason: str) -> str:
    """Hide a member from the leaderboards or put them back, and return their name.

    An empty `name` means that the id was typed, and then it must be one that is known here.
    """
    if not (name or members.exists(ctx, user_id) or ledger.balance(ctx, user_id) is not None):
        raise Refusal(_("Nobody with that id has used this casino. Check the id, or pick the member."))
    member = ctx.members.get(user_id)
    if member.is_hidden == is_hidden:
        raise Refusal(
            _("That member is hidden already.")
            if is_hidden
            else _("That member is not hidden. /moderate member shows what else keeps them off the boards.")
        )
    if user_id == who.user_id and not is_hidden:
        raise Refusal(_("You cannot put yourself back on the boards. Ask another moderator."))
    member.is_hidden = is_hidden
    ctx.members.keep_name(user_id, name)
    log.log_action(ctx, who, AdminAction.HIDE if is_hidden else AdminAction.UNHIDE, user_id, reason)
    champion_role.review(ctx)
    contest_casino.queue_post_update(ctx)
    return name or member.name
