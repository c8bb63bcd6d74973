"""Following chips: where a member's came from, and what passes between members. Both need a snapshot."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.store import flows, ledger, members, tallies
from bot.store.flows import Flow
from bot.store.ledger import Book
from bot.store.members import Member
from bot.store.transaction import Tx

__all__ = ["Book", "Flow"]

_SHOWN = 5


class NamedFlow(NamedTuple):
    flow: Flow
    source_name: str
    target_name: str


@dataclass(frozen=True, slots=True)
class Trace:
    member: Member
    chips: int | None
    """None with no wallet. Else the sum of `books` and `gifts`."""
    rounds: int
    books: dict[Book, int]
    gifts: int
    """Those received, less those given."""
    got: list[NamedFlow]
    gave: list[NamedFlow]


def of_member(tx: Tx, user_id: int) -> Trace:
    nets = flows.net_by_account(tx, user_id)
    return Trace(
        members.load(tx, user_id),
        ledger.balance(tx, user_id),
        tallies.load(tx, user_id).rounds,
        {book: nets[book] for book in Book if nets.get(book)},
        sum(net for account, net in nets.items() if account > 0),
        _named(tx, flows.largest(tx, _SHOWN, target=user_id)),
        _named(tx, flows.largest(tx, _SHOWN, source=user_id)),
    )


def largest_flows(tx: Tx) -> list[NamedFlow]:
    return _named(tx, flows.largest(tx, _SHOWN))


def _named(tx: Tx, found: list[Flow]) -> list[NamedFlow]:
    return [NamedFlow(flow, members.load(tx, flow.source).name, members.load(tx, flow.target).name) for flow in found]
