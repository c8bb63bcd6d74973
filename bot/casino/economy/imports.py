"""Balances moving in from another bot.

They are first handed in, piece by piece, which changes no wallet. Only `start` makes them count, and from then on a job
sets them all. So a crash at any point leaves all or nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.casino import days
from bot.casino.context import Context
from bot.casino.economy import limits
from bot.casino.jobs import start_job
from bot.casino.refusals import Refusal
from bot.store import guilds, imports, jobs, ledger, log
from bot.store.jobs import Job, Kind
from bot.store.ledger import Book
from bot.store.log import Deed, Entry
from bot.store.transaction import Tx
from bot.text.messages import _

HANDED_IN_AT_ONCE = 2000

_PATIENCE = 10 * days.MINUTE


@dataclass(frozen=True, slots=True)
class Preview:
    opened: int
    changed: int
    unchanged: int
    gain: int
    """By how much the chips in circulation rise."""
    had_wallets: bool


def preview(tx: Tx, balances: Mapping[int, int]) -> Preview:
    changed = unchanged = held = 0
    for user_id, chips in ledger.wallets(tx):
        if user_id in balances:
            held += chips
            unchanged += chips == balances[user_id]
            changed += chips != balances[user_id]
    opened = len(balances) - changed - unchanged
    return Preview(opened, changed, unchanged, sum(balances.values()) - held, ledger.count_wallets(tx) > 0)


def begin(ctx: Context) -> int:
    """The import's id. If nothing more is heard of it, what was handed in is discarded."""
    return jobs.add(ctx, Kind.ABANDONED_IMPORT, {}, closes=False, due_at=ctx.now + _PATIENCE).id


def hand_in(ctx: Context, import_id: int, balances: Sequence[tuple[int, int]]) -> None:
    watchdog = _watchdog(ctx, import_id)
    watchdog.due_at = ctx.now + _PATIENCE
    jobs.save(ctx, watchdog)
    imports.add(ctx, import_id, balances)


def start(ctx: Context, import_id: int, count: int, chips: int) -> None:
    """Wallets are set, so a second run changes nothing. Other members, and stakes on the table, are left alone."""
    jobs.delete(ctx, _watchdog(ctx, import_id))
    limits.check_books_hold(ctx, chips)
    if ctx.guild is None:
        guilds.add(ctx)
    entry_id = log.add(ctx, Entry(ctx.now, log.HOST, Deed.IMPORT, amount=count))
    start_job(ctx, Kind.IMPORT, set_balances, import_id=import_id, entry_id=entry_id)


def set_balances(ctx: Context, job: Job) -> Iterator[None]:
    while balances := imports.take_some(ctx, job.state["import_id"]):
        ledger.set_wallets(ctx, balances, Book.IMPORT, job.state["entry_id"])
        yield


def discard_balances(ctx: Context, job: Job) -> Iterator[None]:
    job.state["has_begun"] = True
    while imports.take_some(ctx, job.id):
        yield


def _watchdog(ctx: Context, import_id: int) -> Job:
    job = jobs.load(ctx, import_id)
    if job is None or job.state:
        raise Refusal(_("The import paused for too long, so nothing was imported. Run it again."))
    return job
