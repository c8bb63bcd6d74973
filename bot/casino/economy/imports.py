"""Sets wallets to the balances from another bot.

The balances are first staged, piece by piece, which changes no wallet. Only `start` makes them count, and from then on
a job sets them all. So a crash at any point leaves all or nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.casino import confirmations, days, staff_log
from bot.casino.context import Context, Request
from bot.casino.economy import limits
from bot.casino.importing.balances import BalanceFile, RoundedIds
from bot.casino.importing.columns import MOST_ROUNDED_BY, rounded_forms
from bot.casino.jobs import start_job
from bot.casino.refusals import Refusal
from bot.model import HOST, AdminAction, HouseAccount, LogEntry
from bot.store import casinos, imports, jobs, ledger
from bot.store.jobs import Job, JobKind
from bot.store.transaction import Tx
from bot.text.messages import _

HANDED_IN_AT_ONCE = 2000

_ABANDONED_AFTER = 10 * days.MINUTE


@dataclass(frozen=True, slots=True)
class ImportPreview:
    """Says what an import would change."""

    balances: Mapping[int, int]
    """These are the wallets as they would be set."""
    opened: int
    changed: int
    unchanged: int
    gain: int
    """The chips in circulation rise by this many."""
    had_wallets: bool


def preview(tx: Tx, file: BalanceFile) -> ImportPreview:
    """Return what importing the file would change, or refuse if it has a member of this server under a rounded id.

    Chips that the file counts as staked, and that are at stake here too, stay out of the wallet. Otherwise a server
    that imported its own export would have them twice.
    """
    _check_not_rounded(tx, file)
    balances = file.balances
    if file.staked:
        in_play = ledger.staked_by_member(tx)
        balances = balances | {
            user_id: balances[user_id] - min(staked, in_play[user_id]) for user_id, staked in file.staked.items()
        }
    changed = unchanged = held = 0
    for user_id, chips in ledger.wallets(tx):
        if user_id in balances:
            held += chips
            unchanged += chips == balances[user_id]
            changed += chips != balances[user_id]
    opened = len(balances) - changed - unchanged
    return ImportPreview(
        balances, opened, changed, unchanged, sum(balances.values()) - held, ledger.count_wallets(tx) > 0
    )


def begin(ctx: Context) -> int:
    """Begin an import and return its id. If nothing more is heard of it, what was staged is discarded."""
    return jobs.add(ctx, JobKind.ABANDONED_IMPORT, {}, closes=False, due_at=ctx.now + _ABANDONED_AFTER).id


def pieces(balances: Mapping[int, int]) -> Iterator[list[tuple[int, int]]]:
    """Yield the balances in pieces that are small enough to stage."""
    members = sorted(balances)
    for first in range(0, len(members), HANDED_IN_AT_ONCE):
        yield [(user_id, balances[user_id]) for user_id in members[first : first + HANDED_IN_AT_ONCE]]


def stage(
    ctx: Context, import_id: int, balances: Sequence[tuple[int, int]], names: Mapping[int, str] | None = None
) -> None:
    """Store one piece of an import's balances, and put off the time at which it counts as abandoned."""
    watchdog = _watchdog(ctx, import_id)
    watchdog.due_at = ctx.now + _ABANDONED_AFTER
    jobs.save(ctx, watchdog)
    imports.add(ctx, import_id, balances, names or {})


def start(ctx: Context, import_id: int, count: int, chips: int, admin_id: int = HOST) -> None:
    """Start the job that sets the wallets. Other members, and stakes on the table, are left alone."""
    jobs.delete(ctx, _watchdog(ctx, import_id))
    limits.check_books_hold(ctx, chips)
    if ctx.casino is None:
        casinos.add(ctx)
    entry_id = staff_log.log_entry(ctx, LogEntry(ctx.now, admin_id, AdminAction.IMPORT, amount=count))
    start_job(ctx, JobKind.IMPORT, set_balances, import_id=import_id, entry_id=entry_id)


def begin_upload(ctx: Context, who: Request) -> int:
    """Begin an import for an admin in Discord, and return its id."""
    return begin(ctx)


def propose(ctx: Context, who: Request, import_id: int, count: int, chips: int) -> int:
    """Ask the admin to confirm what was staged. It waits in the database, so that works after a restart."""
    limits.check_books_hold(ctx, chips)
    return confirmations.propose(ctx, who, "import", import_id=import_id, count=count, chips=chips)


def confirm(ctx: Context, who: Request, confirmation_id: int) -> int:
    """Start the import that the admin confirmed, and return how many balances it sets."""
    staged = confirmations.take(ctx, who, "import", confirmation_id)
    ctx.members.keep_name(who.user_id, who.name)
    start(ctx, **staged, admin_id=who.user_id)
    return int(staged["count"])


def set_balances(ctx: Context, job: Job) -> Iterator[None]:
    """Take the steps of the job, each of which sets a batch of wallets."""
    while rows := imports.take_some(ctx, job.state["import_id"]):
        balances = [(user_id, chips) for user_id, chips, _name in rows]
        ledger.set_wallets(ctx, balances, HouseAccount.IMPORT, job.state["entry_id"])
        for user_id, _chips, name in rows:
            # A name from Discord is newer, and one that its member deleted stays deleted.
            if name and not (member := ctx.members.get(user_id)).name and member.tombstone_since is None:
                member.name = name
        yield


def discard_balances(ctx: Context, job: Job) -> Iterator[None]:
    """Take the steps of the job that deletes the staged balances of an abandoned import."""
    job.state["has_begun"] = True
    while imports.take_some(ctx, job.id):
        yield


def _check_not_rounded(tx: Tx, file: BalanceFile) -> None:
    """Refuse an id that is what a wallet's id rounds to, where the file lacks the wallet's own."""
    for doubtful in file.doubtful_ids:
        near = [user_id for user_id, _chips in ledger.wallets(tx, doubtful - MOST_ROUNDED_BY, 1)]
        if near and near[0] not in file.balances and str(doubtful) in rounded_forms(near[0]):
            raise RoundedIds(doubtful)


def _watchdog(ctx: Context, import_id: int) -> Job:
    job = jobs.load(ctx, import_id)
    if job is None or job.state:
        raise Refusal(_("The import paused for too long, so nothing was imported. Run it again."))
    return job
