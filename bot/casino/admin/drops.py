"""Runs drops: chips from the house that each member, or each with a role, can take once."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.casino import confirmations, days
from bot.casino.admin import chips, log
from bot.casino.amounts import read_chips
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits, wallets
from bot.casino.refusals import Refusal
from bot.casino.times import read_time
from bot.model import NOBODY, AdminAction, Drop, HouseAccount
from bot.store import drops as drops_store
from bot.store import ledger
from bot.store.drops import DropMessage
from bot.text.formats import role
from bot.text.messages import _

_MOST_DAYS = 30
_CLOSED_AT_ONCE = 5


class DropEnded(Refusal):
    """Refuses a drop that is over, so that its message can be made to say so."""


@dataclass(frozen=True, slots=True)
class DropPrompt:
    """Describes a drop that the admin must confirm, since it is large or its end was typed."""

    confirmation_id: int
    amount: int
    ends_at: int
    in_circulation: int | None
    """This counts all the server's chips, if the drop is large beside them."""


def offer(
    ctx: Context, who: Request, amount: str, role_id: int | None, end: str | None, reason: str, channel_id: int = 0
) -> Drop | DropPrompt:
    """Begin a drop for a channel, by default this one, or return a prompt if it is large or has a typed end."""
    input_locale = who.input_locale(ctx.settings)
    each = read_chips(amount, input_locale=input_locale)
    seconds = read_time(ctx, who, end) - ctx.now if end else days.DAY
    if not each:
        raise Refusal(_("That would drop no chips. Choose 1 or more."))
    if not 0 < seconds <= _MOST_DAYS * days.DAY:
        raise Refusal(_("A drop lasts from a minute to {most} days. Choose an end within that.", most=_MOST_DAYS))
    if role_id is not None and role_id == who.guild_id:  # The role @everyone, which no member's list of roles has.
        role_id = None
    takers = 1 if role_id else max(1, ledger.count_wallets(ctx))
    is_large = chips.is_large_gain(ctx, each * takers)
    if is_large or end:
        confirmation_id = confirmations.propose(
            ctx,
            who,
            "drop",
            amount=each,
            role_id=role_id,
            seconds=seconds,
            reason=log.tidy_reason(reason),
            channel_id=channel_id,
            ends_at=ctx.now + seconds if end else None,
        )
        return DropPrompt(confirmation_id, each, ctx.now + seconds, chips.in_circulation(ctx) if is_large else None)
    return _begin(ctx, who, each, role_id, seconds, reason, channel_id)


def confirm(ctx: Context, who: Request, confirmation_id: int) -> Drop:
    """Begin the drop that the admin has confirmed. A typed end stays the time that they were shown."""
    details = confirmations.take(ctx, who, "drop", confirmation_id)
    if ends_at := details.pop("ends_at", None):
        if ends_at <= ctx.now:
            raise Refusal(_("That end has passed. Run the command again with a later one."))
        details["seconds"] = ends_at - ctx.now
    return _begin(ctx, who, **details)


def take(ctx: Context, who: Request, drop_id: int, role_ids: Collection[int]) -> tuple[int, int]:
    """Give the member the drop's chips, and return how many they got and how many they have now."""
    drop = drops_store.load(ctx, drop_id)
    if drop is None or ctx.now >= drop.ends_at:
        raise DropEnded(_("That drop has ended. /daily may have chips for you."))
    member, held = wallets.enter(ctx, who.user_id, who.name)
    if ledger.has_moved(ctx, drop.entry_id, member.id):
        raise Refusal(_("You have had this drop. Each member can take it once."))
    if member.last_deletion_at >= drop.began_at:  # The ledger no longer says whether they took it.
        raise Refusal(_("You deleted your data after this drop began, so you cannot take it. You can take the next."))
    if drop.role_id and drop.role_id not in role_ids:
        raise Refusal(_("This drop is only for members with the role {role}.", role=role(drop.role_id)))
    limits.check_not_barred(member)
    limits.check_account_age(ctx, member.id)
    limits.check_ceiling(held + drop.amount)
    limits.check_books_hold(ctx, drop.amount)
    ledger.transfer(ctx, drop.amount, HouseAccount.ADMIN, member.id, entry_id=drop.entry_id)
    return drop.amount, held + drop.amount


def _begin(
    ctx: Context, who: Request, amount: int, role_id: int | None, seconds: int, reason: str, channel_id: int
) -> Drop:
    drops_store.forget_ended(ctx)
    entry_id = log.log_action(
        ctx, who, AdminAction.DROP, NOBODY, reason, amount, value=str(role_id) if role_id else None
    )
    drop = Drop(who.id, entry_id, amount, role_id, ctx.now, ctx.now + seconds, channel_id or who.channels[0])
    drops_store.add(ctx, drop)
    return drop


def note_posted(ctx: Context, drop_id: int, message_id: int, language: str) -> None:
    """Store the drop's message and its language, so that it can be edited when the drop ends."""
    drops_store.save_message(ctx, drop_id, message_id, language)


def withdraw(ctx: Context, drop: Drop) -> None:
    """End a drop whose message could not be posted."""
    drops_store.end(ctx, drop.entry_id)


@only_reads
def outdated_messages(ctx: Context) -> list[DropMessage]:
    """Return a few messages, of any server, that still offer a drop which has ended."""
    return drops_store.outdated_messages(ctx, _CLOSED_AT_ONCE)


def note_closed(ctx: Context, drop_id: int) -> None:
    """Note that an ended drop's message needs no more edits."""
    drops_store.save_message(ctx, drop_id, None)
