"""Wallets: looking into one, the daily bonus, and gifts."""

from dataclasses import dataclass

from bot.casino import clock, days, limits
from bot.casino.amounts import read_amount
from bot.casino.house import Request, Visit, only_reads
from bot.casino.refusals import NotYet, Refusal
from bot.store import ledger, members, rounds
from bot.store.ledger import Book
from bot.store.members import Member
from engine import replay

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


def enter(visit: Visit, user_id: int, name: str) -> tuple[Member, int]:
    """A member and their chips, from a wallet that is opened if need be. The caller saves the member."""
    member = members.load(visit, user_id)
    chips = ledger.balance(visit, user_id)
    if chips is None:
        chips = _starting_chips(visit, member)
        ledger.open_account(visit, user_id)
        ledger.transfer(visit, chips, Book.STARTING, user_id)
    member.name, member.erased_at = name or member.name, None
    if member.daily_at > visit.now + clock.LEEWAY:
        member.daily_at = member.daily_due = 0
    if not visit.now < member.day_ends < visit.now + clock.LEEWAY:
        member.day_ends = days.next_midnight(visit.now, visit.settings.time_zone)
        member.rounds_today = member.gifts_today = 0
    return member, chips


@only_reads
def look(visit: Visit, who: Request, user_id: int) -> Wallet:
    chips = ledger.balance(visit, user_id)
    staked = 0
    if stored := rounds.open_round(visit, user_id):
        seat = stored.seat_of(user_id)
        assert seat is not None
        staked = replay(stored.record()).seats[seat].staked if stored.is_dealt else stored.seats[seat].bet
    shown = _starting_chips(visit, members.load(visit, user_id)) if chips is None else chips
    return Wallet(shown, staked, chips is not None)


def claim_daily(visit: Visit, who: Request) -> Bonus:
    base, zone = visit.settings.daily_bonus, visit.settings.time_zone
    if not base:
        raise Refusal("This server gives no daily bonus. Its admins can grant chips.")
    member, chips = enter(visit, who.user_id, who.name)
    limits.check_not_barred(member)
    # The day must be over both in the zone of the last claim and in today's, or a change of zone would pay twice.
    due = max(member.daily_due, days.next_midnight(member.daily_at, zone))
    if visit.now < due:
        raise NotYet("You have had today's bonus. The next is due", due)
    streak = member.daily_streak + 1 if visit.now < days.next_midnight(due, zone) else 1
    amount = base + base * (min(streak, LONGEST_STREAK) - 1) // 10
    limits.check_ceiling(chips + amount)
    ledger.transfer(visit, amount, Book.DAILY, member.id)
    member.daily_at, member.daily_due, member.daily_streak = visit.now, days.next_midnight(visit.now, zone), streak
    members.save(visit, member)
    return Bonus(amount, streak, chips + amount, member.daily_due)


def give(visit: Visit, who: Request, user_id: int, name: str, amount_text: str) -> Gift:
    if not visit.settings.gifts:
        raise Refusal("Gifts are turned off on this server. Its admins can grant chips.")
    if user_id == who.user_id:
        raise Refusal("You cannot give chips to yourself. Pick another member.")
    giver, chips = enter(visit, who.user_id, who.name)
    recipient, their_chips = enter(visit, user_id, name)
    limits.check_not_barred(giver)
    if recipient.is_barred:
        raise Refusal("That member cannot receive gifts. Pick another.")
    room = visit.settings.gifts - recipient.gifts_today
    if room <= 0:
        raise NotYet("That member has had all the gifts that a day allows. Try again", recipient.day_ends)
    amount = read_amount(amount_text, chips, min(chips, room))
    if amount > chips:
        raise Refusal(f"You have {chips:,} chips, not counting any on the table. Give that many or fewer.")
    if amount > room:
        raise Refusal(f"That member can receive {room:,} more chips today. Give that many or fewer.")
    limits.check_ceiling(their_chips + amount)
    ledger.transfer(visit, amount, giver.id, recipient.id)
    recipient.gifts_today += amount
    members.save(visit, giver)
    members.save(visit, recipient)
    return Gift(amount, chips - amount)


def _starting_chips(visit: Visit, member: Member) -> int:
    return visit.settings.starting_chips if member.erased_at is None else 0
