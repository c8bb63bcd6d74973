"""Wallets: looking into one, the daily bonus, and gifts."""

from dataclasses import dataclass

from bot.casino import clock, days
from bot.casino.amounts import read_amount
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits
from bot.casino.refusals import Refusal
from bot.store import ledger, rounds
from bot.store.ledger import Book
from bot.store.members import Member
from bot.text.mentions import when
from bot.text.messages import _, ngettext

LONGEST_STREAK = 7
"""Each day of a streak up to this one adds a tenth of the bonus."""


@dataclass(frozen=True, slots=True)
class Wallet:
    chips: int
    staked: int
    is_opened: bool
    """If not, `chips` is what it will start with."""


@dataclass(frozen=True, slots=True)
class Bonus:
    amount: int
    streak: int
    chips: int
    next_at: int


@dataclass(frozen=True, slots=True)
class Gift:
    amount: int
    chips: int
    """What the giver has left."""


def enter(ctx: Context, user_id: int, name: str) -> tuple[Member, int]:
    """A member and their chips, from a wallet that is opened if need be."""
    member = ctx.members.get(user_id)
    chips = ledger.balance(ctx, user_id)
    if chips is None:
        chips = _starting_chips(ctx, member)
        ledger.open_account(ctx, user_id)
        ledger.transfer(ctx, chips, Book.STARTING, user_id)
    member.name, member.erased_at = name or member.name, None
    if member.daily_at > ctx.now + clock.LEEWAY:
        member.daily_at = member.daily_due = 0
    if not ctx.now < member.day_ends < ctx.now + clock.LEEWAY:
        member.day_ends = days.next_midnight(ctx.now, ctx.settings.time_zone)
        member.rounds_today = member.gifts_today = 0
    return member, chips


@only_reads
def look(ctx: Context, who: Request, user_id: int) -> Wallet:
    chips = ledger.balance(ctx, user_id)
    staked = 0
    if stored := rounds.open_round(ctx, user_id):
        seat = stored.seat_of(user_id)
        assert seat is not None
        staked = stored.played.seats[seat].staked if stored.is_dealt else stored.seats[seat].bet
    shown = _starting_chips(ctx, ctx.members.get(user_id)) if chips is None else chips
    return Wallet(shown, staked, chips is not None)


def claim_daily(ctx: Context, who: Request) -> Bonus:
    base, zone = ctx.settings.daily_bonus, ctx.settings.time_zone
    if not base:
        raise Refusal(_("This server gives no daily bonus. Its admins can grant chips."))
    member, chips = enter(ctx, who.user_id, who.name)
    limits.check_not_barred(member)
    # The day must be over both in the zone of the last claim and in today's, or a change of zone would pay twice.
    due = max(member.daily_due, days.next_midnight(member.daily_at, zone))
    if ctx.now < due:
        raise Refusal(_("You have had today's bonus. The next is due {when}.", when=when(due)))
    streak = member.daily_streak + 1 if ctx.now < days.next_midnight(due, zone) else 1
    amount = base + base * (min(streak, LONGEST_STREAK) - 1) // 10
    limits.check_ceiling(chips + amount)
    ledger.transfer(ctx, amount, Book.DAILY, member.id)
    member.daily_at, member.daily_due, member.daily_streak = ctx.now, days.next_midnight(ctx.now, zone), streak
    return Bonus(amount, streak, chips + amount, member.daily_due)


def give(ctx: Context, who: Request, user_id: int, name: str, amount_text: str) -> Gift:
    if not ctx.settings.gifts:
        raise Refusal(_("Gifts are turned off on this server. Its admins can grant chips."))
    if user_id == who.user_id:
        raise Refusal(_("You cannot give chips to yourself. Pick another member."))
    giver, chips = enter(ctx, who.user_id, who.name)
    recipient, their_chips = enter(ctx, user_id, name)
    limits.check_not_barred(giver)
    if recipient.is_barred:
        raise Refusal(_("That member cannot receive gifts. Pick another."))
    room = ctx.settings.gifts - recipient.gifts_today
    if room <= 0:
        tomorrow = when(recipient.day_ends)
        raise Refusal(_("That member has had all the gifts that a day allows. Try again {when}.", when=tomorrow))
    amount = read_amount(amount_text, chips, min(chips, room))
    if amount > chips:
        raise Refusal(
            ngettext(
                "You have {count} chip, not counting any on the table. Give that many or fewer.",
                "You have {count} chips, not counting any on the table. Give that many or fewer.",
                chips,
            )
        )
    if amount > room:
        raise Refusal(
            ngettext(
                "That member can receive {count} more chip today. Give that many or fewer.",
                "That member can receive {count} more chips today. Give that many or fewer.",
                room,
            )
        )
    limits.check_ceiling(their_chips + amount)
    ledger.transfer(ctx, amount, giver.id, recipient.id)
    recipient.gifts_today += amount
    return Gift(amount, chips - amount)


def _starting_chips(ctx: Context, member: Member) -> int:
    return ctx.settings.starting_chips if member.erased_at is None else 0
