"""Reverses an entry of the admin log. Each wallet moves back by what the entry moved it, so later play is kept."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.casino import confirmations
from bot.casino.admin import log
from bot.casino.admin.log import LogPage
from bot.casino.amounts import CEILING
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits
from bot.casino.jobs import start_job
from bot.casino.news import announcements
from bot.casino.refusals import Refusal
from bot.model import AdminAction, HouseAccount, LogLine
from bot.store import boards, drops, ledger, members, shop
from bot.store import log as log_store
from bot.store.jobs import Job, JobKind
from bot.store.ledger import WalletChange
from bot.store.transaction import BATCH, Tx
from bot.text.messages import _

_HOUSE_ACCOUNTS = {
    **dict.fromkeys((AdminAction.GRANT, AdminAction.TAKE, AdminAction.SET, AdminAction.DROP), HouseAccount.ADMIN),
    AdminAction.IMPORT: HouseAccount.IMPORT,
    AdminAction.SEASON: HouseAccount.SEASON,
}
_NAMED = 5


class UndoShortfall(NamedTuple):
    """Says how many of one member's chips an undo cannot move back."""

    chips: int
    user_id: int
    name: str = ""


@dataclass(slots=True)
class UndoSummary:
    """Sums up what an undo would do, or did."""

    line: LogLine
    wallets: int = 0
    taken: int = 0
    given: int = 0
    not_taken: int = 0
    not_given: int = 0
    largest_misses: list[UndoShortfall] = field(default_factory=list)
    was_spent_in_shop: bool = False
    """If true, one of those members has bought something since the entry, which a refund would bring within reach."""


@only_reads
def choices(ctx: Context, who: Request, page: int) -> LogPage:
    """Return a page of the entries that moved chips and are not undone."""
    return log.read(ctx, who, page, tuple(_HOUSE_ACCOUNTS), skips_undone=True)


def preview(tx: Tx, entry_id: int) -> UndoSummary:
    """Return what undoing the entry would do. It reads every wallet that the entry moved, so it needs a snapshot."""
    line = _undoable(tx, entry_id)
    summary = _sum_up(tx, line, _reversal_of)
    if not summary.wallets and line.entry.action not in (AdminAction.DROP, AdminAction.SEASON):
        if not (summary.not_taken or summary.not_given):
            raise Refusal(_("That entry moved no chips, so there is nothing to undo."))
        raise Refusal(
            _(
                "None of those chips can be moved back now: their wallets are empty, full or deleted, or were set "
                "since. Undo a later set or import first, or use /casino set."
            )
        )
    return summary


def propose(ctx: Context, who: Request, entry_id: int) -> int:
    """Return the id that confirms undoing the entry."""
    return confirmations.propose(ctx, who, "undo", entry_id=entry_id)


def start(ctx: Context, who: Request, confirmation_id: int) -> int:
    """Start the job that moves the chips back, and return the id of the entry that is undone."""
    line = _undoable(ctx, confirmations.take(ctx, who, "undo", confirmation_id)["entry_id"])
    entry = line.entry
    limits.check_books_hold(ctx, 0)
    undo_id = log.log_action(ctx, who, AdminAction.UNDO, entry.subject_id, value=entry.action, undoes=line.id)
    if entry.action is AdminAction.DROP:
        drops.end(ctx, line.id)
    if entry.action is AdminAction.SEASON:
        boards.remove_last_winners(ctx, entry.at)
        announcements.season_undone(ctx, line)
    start_job(
        ctx,
        JobKind.UNDO,
        move_back,
        entry_id=line.id,
        undo_id=undo_id,
        book=_HOUSE_ACCOUNTS[entry.action],
        last_transfer=0,
    )
    return line.id


def move_back(ctx: Context, job: Job) -> Iterator[None]:
    """Take the steps of the job, each of which moves a batch of wallets back."""
    state, book = job.state, HouseAccount(job.state["book"])
    while effects := list(ledger.effects(ctx, state["entry_id"], book, state["last_transfer"], BATCH)):
        moved = 0
        for effect in effects:
            change = _reversal_of(effect)
            ledger.transfer(ctx, change, book, effect.wallet, entry_id=state["undo_id"])
            moved += abs(change)
            if book is HouseAccount.IMPORT and change and effect.balance == -change:
                ledger.close_if_unused(ctx, effect.wallet)  # Or its owner would never get their starting chips.
        log_store.count_undone(ctx, state["undo_id"], moved, sum(abs(effect.gain) for effect in effects) - moved)
        state["last_transfer"] = effects[-1].id
        if len(effects) == BATCH:  # So a small undo never closes its server.
            yield


def outcome(tx: Tx, entry_id: int) -> UndoSummary:
    """Return what undoing the entry did. Like the preview, it needs a snapshot."""
    line = log_store.load(tx, entry_id)
    assert line
    return _sum_up(tx, line, lambda effect: effect.undone)


def _undoable(tx: Tx, entry_id: int) -> LogLine:
    line = log_store.load(tx, entry_id)
    if line is None or line.is_undone or line.entry.action not in _HOUSE_ACCOUNTS:
        raise Refusal(_("That entry is undone already, or is gone. /casino undo lists the others."))
    if log_store.has_season_after(tx, entry_id):
        raise Refusal(_("A new season has reset every wallet since that entry. Undo the season first."))
    if line.transfers_unknown:
        raise Refusal(
            _(
                "That entry is from the bot's first version, and the ledger does not show for certain which chips it "
                "moved. Use /casino grant, take or set instead."
            )
        )
    return line


def _reversal_of(effect: WalletChange) -> int:
    """Return what undoing gains the wallet. One that was set since no longer holds what the entry did to it."""
    if effect.balance is None or effect.is_set_since:
        return 0
    return max(-effect.balance, min(-effect.gain, max(0, CEILING - effect.balance)))


def _sum_up(tx: Tx, line: LogLine, change_of: Callable[[WalletChange], int]) -> UndoSummary:
    total = UndoSummary(line)
    largest: list[UndoShortfall] = []
    for effect in ledger.effects(tx, line.id, _HOUSE_ACCOUNTS[line.entry.action]):
        change = change_of(effect)
        missed = abs(effect.gain + change)
        total.wallets += bool(change)
        if effect.gain > 0:
            total.taken -= change
            total.not_taken += missed
        else:
            total.given += change
            total.not_given += missed
        if missed and effect.wallet > 0:
            (heapq.heappush if len(largest) < _NAMED else heapq.heappushpop)(
                largest, UndoShortfall(missed, effect.wallet)
            )
    for miss in sorted(largest, reverse=True):
        total.largest_misses.append(miss._replace(name=members.load(tx, miss.user_id).name))
        purchases = shop.purchases_of(tx, miss.user_id) if total.not_taken else ()
        total.was_spent_in_shop |= any(each.is_paid and each.at >= line.entry.at for each in purchases)
    return total
