"""This module decides when the bot gives a role and when it takes one back, for the champion and the shop alike.

Whatever changes who is due a role stores that, and queues a job. The job compares what is due with what the member has
at Discord, so it is safe to repeat or to run late. The bot takes back only what it gave.
"""

from collections.abc import Iterator
from enum import Enum, auto

from bot.casino import days
from bot.casino.context import Context, only_reads
from bot.model import FOR_GOOD, HouseAccount, Purchase, PurchaseState, RoleHolder
from bot.store import given_roles as given_roles_store
from bot.store import jobs, ledger
from bot.store import shop as shop_store
from bot.store.jobs import Job, JobKind


class RoleChange(Enum):
    GIVE = auto()
    KEEP = auto()
    TAKE = auto()
    NONE = auto()


def queue(ctx: Context, holder: RoleHolder) -> None:
    """Queue the job that gives the member the role or takes it back, whichever is due when it runs."""
    jobs.add(ctx, JobKind.SYNC_ROLE, holder._asdict(), closes=False, due_at=0)


def purchases_changed(ctx: Context, holder: RoleHolder) -> None:
    """Work out again how long the member has paid for the role, and queue what follows from that."""
    _update_paid_time(ctx, holder)
    queue(ctx, holder)


def paid_until(purchases: list[Purchase], role_id: int) -> int:
    """Return when the time that a member bought of a role ends. A renewal begins where the time before it ends."""
    until = 0
    for each in purchases:
        if each.item == role_id and each.is_paid:
            until = min(FOR_GOOD, max(until, each.at) + (each.seconds or FOR_GOOD))
    return until


def take_ended(ctx: Context, job: Job) -> Iterator[None]:
    """Run the job that queues taking back each role whose time is up. It names nobody, so a renewal outlasts it."""
    queue_ended(ctx)
    yield from ()  # A job of a single step is a generator too.


def queue_ended(ctx: Context) -> None:
    """Queue taking back every role that is no longer due, including any that Discord refused to take before."""
    for given in given_roles_store.ended(ctx):
        queue(ctx, given.holder)


def give_back(ctx: Context, user_id: int, joined_at: int) -> None:
    """Queue giving a member their roles again if they have joined anew, since Discord drops those of one who leaves."""
    member = ctx.members.get(user_id)
    if member.has_rejoined(joined_at):
        member.joined_at = joined_at
        for given in given_roles_store.of_member(ctx, user_id):
            queue(ctx, given.holder)


@only_reads
def holder_of_job(ctx: Context, job_id: int) -> RoleHolder | None:
    """Return the member and the role that a job is about, or None for a job of another kind."""
    job = jobs.load(ctx, job_id)
    return RoleHolder(job.state["user_id"], job.state["role_id"]) if job and job.kind is JobKind.SYNC_ROLE else None


def decide(ctx: Context, job_id: int, holder: RoleHolder, has_role: bool, joined_at: int) -> RoleChange:
    """Return what to ask of Discord for a member who is on the server.

    A role is stored as given before it is, so that no crash leaves it with someone for good.
    """
    given, job = given_roles_store.load(ctx, holder), jobs.load(ctx, job_id)
    is_ours = given.is_given or bool(job and job.state.get("was_given"))
    if has_role and not is_ours:
        _refund_undelivered(ctx, holder)
        given_roles_store.delete(ctx, holder)
        return RoleChange.NONE
    if not given.is_due(ctx.now):
        return RoleChange.TAKE if has_role else RoleChange.NONE
    given.is_given, ctx.members.get(holder.user_id).joined_at = True, joined_at
    given_roles_store.save(ctx, given)
    return RoleChange.KEEP if has_role else RoleChange.GIVE


def note_held(ctx: Context, holder: RoleHolder) -> None:
    """Note that the member has the role, which completes their purchases of it."""
    for purchase in _undelivered(ctx, holder):
        shop_store.set_state(ctx, purchase.id, PurchaseState.PAID)


def note_taken(ctx: Context, holder: RoleHolder) -> None:
    """Forget a role that was taken back, unless the member has bought or won it again in the meantime."""
    if not given_roles_store.load(ctx, holder).is_due(ctx.now):
        note_not_held(ctx, holder)


def note_not_held(ctx: Context, holder: RoleHolder) -> None:
    """Note that the member lacks the role, and cannot be given it now. What they have just paid goes back to them."""
    _refund_undelivered(ctx, holder)
    given = given_roles_store.load(ctx, holder)
    given.is_given = False
    if given.is_due(ctx.now):
        given_roles_store.save(ctx, given)
    else:
        given_roles_store.delete(ctx, holder)


def note_refused(ctx: Context, holder: RoleHolder) -> None:
    """Note that the bot can do nothing about a role that the member may have. Taking it back is tried each day."""
    _refund_undelivered(ctx, holder)
    given = given_roles_store.load(ctx, holder)
    if given.is_given and not given.is_due(ctx.now):
        _look_for_ended(ctx, (ctx.now // days.DAY + 1) * days.DAY)
    elif not given.is_due(ctx.now):
        given_roles_store.delete(ctx, holder)


def refund_all_undelivered(ctx: Context) -> None:
    """Call off the purchases that still wait for Discord, so that no chips of one season come back in the next."""
    for purchase in shop_store.undelivered(ctx):
        assert isinstance(purchase.item, int)
        _refund_undelivered(ctx, holder := RoleHolder(purchase.user_id, purchase.item))
        queue(ctx, holder)


def erase_member(ctx: Context, user_id: int) -> None:
    """Forget the member's roles, and queue taking them back, since no record of them will be left."""
    for given in given_roles_store.of_member(ctx, user_id):
        given_roles_store.delete(ctx, given.holder)
        if given.is_given:
            take_unrecorded(ctx, given.holder)


def take_unrecorded(ctx: Context, holder: RoleHolder) -> None:
    """Queue taking back a role that the bot gave, and no longer has a row for."""
    jobs.add(ctx, JobKind.SYNC_ROLE, holder._asdict() | {"was_given": 1}, closes=False, due_at=0)


def _undelivered(ctx: Context, holder: RoleHolder) -> list[Purchase]:
    purchases = shop_store.purchases_of(ctx, holder.user_id)
    return [each for each in purchases if each.item == holder.role_id and each.state is PurchaseState.WAITING]


def _refund_undelivered(ctx: Context, holder: RoleHolder) -> None:
    for purchase in _undelivered(ctx, holder):
        ledger.transfer(ctx, purchase.price, HouseAccount.SHOP, holder.user_id)
        shop_store.set_state(ctx, purchase.id, PurchaseState.FAILED)
        _update_paid_time(ctx, holder)


def _update_paid_time(ctx: Context, holder: RoleHolder) -> None:
    given = given_roles_store.load(ctx, holder)
    given.paid_until = paid_until(shop_store.purchases_of(ctx, holder.user_id), holder.role_id)
    given_roles_store.save(ctx, given)
    if ctx.now < given.paid_until < FOR_GOOD:
        _look_for_ended(ctx, given.paid_until)


def _look_for_ended(ctx: Context, due_at: int) -> None:
    if not jobs.is_set_for(ctx, JobKind.END_ROLES, due_at):
        jobs.add(ctx, JobKind.END_ROLES, {}, closes=False, due_at=due_at)
