"""Following chips: where a member's came from, and what passes between members. Both need a snapshot.

An admin takes a member off the boards, or puts them back.
"""

from dataclasses import dataclass
from typing import NamedTuple

from bot.casino.admin import log
from bot.casino.context import Context, Request
from bot.casino.refusals import Refusal
from bot.model import AdminAction, Flow, HouseAccount
from bot.store import ledger, members, stats
from bot.store.members import Member
from bot.store.transaction import Tx
from bot.text.messages import _

_SHOWN = 5


class NamedFlow(NamedTuple):
    flow: Flow
    source_name: str
    target_name: str


@dataclass(frozen=True, slots=True)
class MemberReport:
    member: Member
    chips: int | None
    """None with no wallet. Else the sum of `books` and `gifts`."""
    rounds: int
    books: dict[HouseAccount, int]
    gifts: int
    """Those received, less those given."""
    got: list[NamedFlow]
    gave: list[NamedFlow]


def of_member(tx: Tx, user_id: int) -> MemberReport:
    nets = ledger.net_by_account(tx, user_id)
    return MemberReport(
        members.load(tx, user_id),
        ledger.balance(tx, user_id),
        stats.load(tx, user_id).rounds,
        {book: nets[book] for book in HouseAccount if nets.get(book)},
        sum(net for account, net in nets.items() if account > 0),
        _named(tx, ledger.largest(tx, _SHOWN, target=user_id)),
        _named(tx, ledger.largest(tx, _SHOWN, source=user_id)),
    )


def largest_flows(tx: Tx) -> list[NamedFlow]:
    return _named(tx, ledger.largest(tx, _SHOWN))


def _named(tx: Tx, found: list[Flow]) -> list[NamedFlow]:
    return [NamedFlow(flow, members.load(tx, flow.source).name, members.load(tx, flow.target).name) for flow in found]


def set_hidden(ctx: Context, who: Request, user_id: int, name: str, is_hidden: bool, reason: str) -> str:
    """Returns their name. With none given, the id was typed, and must be one that is known here."""
    if not (name or members.exists(ctx, user_id) or ledger.balance(ctx, user_id) is not None):
        raise Refusal(_("Nobody with that id has used this casino. Check the id, or pick the member."))
    member = ctx.members.get(user_id)
    if member.is_hidden == is_hidden:
        raise Refusal(
            _("That member is hidden already.")
            if is_hidden
            else _("That member is not hidden. /casino member shows what else keeps them off the boards.")
        )
    member.is_hidden = is_hidden
    ctx.members.keep_name(user_id, name)
    log.log_action(ctx, who, AdminAction.HIDE if is_hidden else AdminAction.UNHIDE, user_id, reason)
    return name or member.name
