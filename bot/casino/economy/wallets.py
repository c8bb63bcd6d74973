"""This module opens and shows members' wallets, pays the daily bonus and rescues, and passes on gifts."""

import math
from dataclasses import dataclass

from bot.casino import clock, days
from bot.casino.amounts import read_amount
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits, rescues
from bot.casino.economy.limits import NextBonus, next_bonus
from bot.casino.refusals import Refusal
from bot.model import HouseAccount
from bot.store import ledger, rounds
from bot.store.members import Member
from bot.text import game
from bot.text.formats import when
from bot.text.messages import _, ngettext


@dataclass(frozen=True, slots=True)
class Wallet:
    """A wallet is a member's chips, and apart from them those that are staked on an open hand."""

    chips: int
    staked: int
    is_opened: bool
    """If false, `chips` is what the wallet will start with."""


@dataclass(frozen=True, slots=True)
class BetRange:
    """A bet range says what a member can bet. If `most` is below `least`, they can bet nothing."""

    chips: int
    least: int
    most: int
    last_bet: int | None
    bonus: NextBonus | None
    rescue: int = 0
    """A rescue would give them this many chips now."""
    disabled_commands: frozenset[str] = frozenset()
    """These are not offered to a member who can bet nothing."""

    def round_bets(self) -> list[int]:
        """Return up to three round bets, near a hundredth, a twentieth and a tenth of the wallet."""
        largest = max(10, min(self.chips / 10, self.most))
        bets = {max(_nearest_round(largest / part), self.least) for part in (10, 2, 1)}
        return sorted(bet for bet in bets if bet <= self.most)


@dataclass(frozen=True, slots=True)
class Bonus:
    """A bonus is a daily bonus that was just paid."""

    amount: int
    streak: int
    bet_range: BetRange
    """This is the range after the bonus was paid, so its own `bonus` is tomorrow's."""

    @property
    def chips(self) -> int:
        return self.bet_range.chips


@dataclass(frozen=True, slots=True)
class Rescue:
    """A rescue is what was just given to a member who could not afford any bet."""

    amount: int
    bet_range: BetRange


@dataclass(frozen=True, slots=True)
class Gift:
    amount: int
    chips: int
    """The giver has this many left."""


def enter(ctx: Context, user_id: int, name: str) -> tuple[Member, int]:
    """Return a member and their chips, opening their wallet and starting their new day if need be."""
    member = ctx.members.get(user_id)
    chips = ledger.balance(ctx, user_id)
    if chips is None:
        chips = _starting_chips(ctx, member)
        ledger.open_account(ctx, user_id)
        ledger.transfer(ctx, chips, HouseAccount.STARTING, user_id)
    member.name, member.tombstone_since = name or member.name, None
    if not clock.is_pending(ctx.now, member.day_ends):
        # A contest's winnings can pass a day's gifts. What is over counts against the days that follow.
        days_over = (ctx.now - member.day_ends) // days.DAY + 1
        carried = member.gifts_today - days_over * ctx.settings.gifts if days_over > 0 and ctx.settings.gifts else 0
        member.day_ends = days.next_midnight(ctx.now, ctx.settings.time_zone)
        member.rounds_today, member.gifts_today = 0, max(0, carried)
    return member, chips


@only_reads
def look(ctx: Context, who: Request, user_id: int) -> Wallet:
    """Return a member's wallet, without opening one."""
    chips = ledger.balance(ctx, user_id)
    staked = 0
    if stored := rounds.open_round(ctx, user_id):
        seat = stored.seat_of(user_id)
        assert seat is not None
        staked = stored.played.seats[seat].staked if stored.is_dealt else stored.seats[seat].bet
    shown = _starting_chips(ctx, ctx.members.get(user_id)) if chips is None else chips
    return Wallet(shown, staked, chips is not None)


@only_reads
def bet_range(ctx: Context, who: Request) -> BetRange:
    """Return what the member who asks can bet."""
    member, chips = ctx.members.get(who.user_id), ledger.balance(ctx, who.user_id)
    return bet_range_of(ctx, member, _starting_chips(ctx, member) if chips is None else chips, member.last_bet)


def bet_range_of(ctx: Context, member: Member, chips: int, last_bet: int | None) -> BetRange:
    least, most = ctx.settings.min_bet, min(chips, ctx.settings.max_bet)
    bonus, rescue = next_bonus(ctx, member), rescues.offer(ctx, member, chips)
    return BetRange(chips, least, most, last_bet, bonus, rescue, ctx.settings.disabled_commands)


def claim_daily(ctx: Context, who: Request) -> Bonus:
    """Pay the member today's bonus, or refuse if it is not due."""
    member, chips = enter(ctx, who.user_id, who.name)
    bonus = next_bonus(ctx, member)
    if bonus is None:
        raise Refusal(_("This server gives no daily bonus. Its admins can grant chips."))
    limits.check_not_barred(member)
    if bonus.due_at:
        raise Refusal(
            _(
                "You have had today's bonus. The next, of {chips}, is due {when}.",
                chips=game.chips(bonus.amount),
                when=when(bonus.due_at),
            )
        )
    limits.check_ceiling(chips + bonus.amount)
    ledger.transfer(ctx, bonus.amount, HouseAccount.DAILY, member.id)
    member.daily_at, member.daily_streak = ctx.now, bonus.streak
    member.daily_due = days.next_midnight(ctx.now, ctx.settings.time_zone)
    return Bonus(bonus.amount, bonus.streak, bet_range_of(ctx, member, chips + bonus.amount, member.last_bet))


def claim_rescue(ctx: Context, who: Request) -> Rescue:
    """Give today's rescue to a member who cannot afford any bet, or refuse and say why."""
    member, chips = enter(ctx, who.user_id, who.name)
    amount = rescues.allowed_amount(ctx, member, chips)
    limits.check_ceiling(chips + amount)
    ledger.transfer(ctx, amount, HouseAccount.RESCUE, member.id)
    rescues.use_up_today(ctx, member)
    # The bet that ruined them is not offered again.
    return Rescue(amount, bet_range_of(ctx, member, chips + amount, last_bet=None))


def give(ctx: Context, who: Request, user_id: int, name: str, amount_text: str) -> Gift:
    """Move chips to another member's wallet, up to what they may still receive today."""
    if not ctx.settings.gifts:
        raise Refusal(_("Gifts are turned off on this server. Its admins can grant chips."))
    if user_id == who.user_id:
        raise Refusal(_("You cannot give chips to yourself. Pick another member."))
    giver, chips = enter(ctx, who.user_id, who.name)
    recipient, their_chips = enter(ctx, user_id, name)
    limits.check_not_barred(giver)
    for member in (giver, recipient):
        limits.check_account_age(ctx, member.id)
    if recipient.is_barred:
        raise Refusal(_("That member cannot receive gifts. Pick another."))
    room = ctx.settings.gifts - recipient.gifts_today
    if room <= 0:
        tomorrow = when(recipient.day_ends)
        raise Refusal(_("That member has had all the gifts that a day allows. Try again {when}.", when=tomorrow))
    amount = read_amount(amount_text, chips, min(chips, room), who.input_locale(ctx.settings))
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
    rescues.forfeit(ctx, giver.id)
    return Gift(amount, chips - amount)


def _starting_chips(ctx: Context, member: Member) -> int:
    return ctx.settings.starting_chips if member.tombstone_since is None else 0


def _nearest_round(chips: float) -> int:
    """Return the nearest of 1, 2, 5, 10, 20, 50 and so on, by ratio."""
    power = 10 ** (len(str(int(chips))) - 1)
    return min((int(step * power) for step in (1, 2, 5, 10)), key=lambda bet: abs(math.log(bet / chips)))
