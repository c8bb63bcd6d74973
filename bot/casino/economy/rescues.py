"""This module decides who may be rescued: given a few chips, once a day, because they cannot afford any bet.

A rescue is for bad luck. Whatever lets a member part with chips by choice calls `forfeit`, or it would be an income.
"""

from bot.casino import days
from bot.casino.context import Context
from bot.casino.economy import limits
from bot.casino.refusals import Refusal
from bot.store import ledger, rounds
from bot.store.members import Member
from bot.text.formats import when
from bot.text.messages import _


def allowed_amount(ctx: Context, member: Member, chips: int) -> int:
    """Return what a rescue would give a member who has these chips, or refuse and say why they get none."""
    settings = ctx.settings
    if not settings.rescue_chips or ctx.home is not ctx:  # A contest's stack is never topped up.
        raise Refusal(_("There are no rescues here. /blackjack shows what you can do."))
    if chips >= settings.min_bet:
        raise Refusal(_("You can afford a bet, so you need no rescue. Play with /blackjack."))
    limits.check_may_play(ctx, member)
    if rounds.open_round(ctx, member.id) or ledger.has_chips_in_escrow(ctx, member.id):
        raise Refusal(_("You still have chips in a hand or a contest. See how that ends first."))
    if (bonus := limits.next_bonus(ctx, member)) and not bonus.due_at:
        raise Refusal(_("Your daily bonus is ready: /daily."))
    if member.is_broke_by_choice:
        raise Refusal(_("A rescue is only for chips lost at blackjack. /blackjack shows what you can do."))
    if ctx.now < (due := limits.end_of_day(ctx, member.rescue_at, member.rescue_due)):
        raise Refusal(_("You have had a rescue today, or have given or spent chips. Try again {when}.", when=when(due)))
    return settings.rescue_chips


def offer(ctx: Context, member: Member, chips: int) -> int:
    """Return what a rescue would give a member who has these chips, or 0 if they get none."""
    try:
        return allowed_amount(ctx, member, chips)
    except Refusal:
        return 0


def use_up_today(ctx: Context, member: Member) -> None:
    """Allow the member no further rescue until their day is over."""
    due_already = limits.end_of_day(ctx, member.rescue_at, member.rescue_due)
    member.rescue_at = ctx.now
    member.rescue_due = max(due_already, days.next_midnight(ctx.now, ctx.settings.time_zone))


def forfeit(ctx: Context, user_id: int) -> None:
    """Record that a member has just given away or spent chips. Call it after the transfer.

    They get no rescue today. If it left them unable to bet, they get none until they have bet again.
    """
    member = ctx.members.get(user_id)
    use_up_today(ctx, member)
    member.is_broke_by_choice = (ledger.balance(ctx, user_id) or 0) < ctx.settings.min_bet
