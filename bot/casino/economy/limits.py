"""Who may bet, where, and how much. These guard new bets only, so none can trap an open hand.

When the daily bonus is due, and how much it is.
"""

from typing import NamedTuple

from bot.casino import clock, days
from bot.casino.amounts import CEILING, read_amount
from bot.casino.context import Context, Request
from bot.casino.days import DAY
from bot.casino.refusals import Refusal
from bot.store import claims, ledger
from bot.store.members import Member
from bot.text.formats import channel, when
from bot.text.messages import Message, _, either, ngettext

_MOST_IN_BOOKS = 2**62


LONGEST_STREAK = 7
"""Each day of a streak up to this one adds a tenth of the bonus."""


class BetOutOfReach(Refusal):
    """Another amount would do, or the bonus would help."""


def allowed_bet(ctx: Context, who: Request, member: Member, chips: int, amount: str | int | None) -> int:
    """The bet that a member typed or a button holds; with neither, their last one."""
    settings = ctx.settings
    ctx.check_takes_bet(who.user_id)
    check_channel(ctx.home, who)
    check_may_play(ctx.home, ctx.home.members.get(who.user_id))
    if chips < settings.min_bet:
        raise BetOutOfReach(_too_few_for_any_bet(ctx, member, chips))
    if chips >= CEILING:
        raise Refusal(
            _("Your wallet has reached the ceiling of {most} chips. Ask an admin for a new season.", most=CEILING)
        )
    most = min(chips, settings.max_bet)
    bet = (
        read_amount(amount, chips, most, who.spelling(settings))
        if isinstance(amount, str)
        else amount or member.last_bet
    )
    if bet is None:
        raise BetOutOfReach(
            ngettext(
                "You have {count} chip. Choose your bet, from {least} to {most}.",
                "You have {count} chips. Choose your bet, from {least} to {most}.",
                chips,
                least=settings.min_bet,
                most=most,
            )
        )
    if bet > chips:
        raise BetOutOfReach(
            ngettext(
                "You have {count} chip, too few for a bet of {bet}. Bet {most} or less.",
                "You have {count} chips, too few for a bet of {bet}. Bet {most} or less.",
                chips,
                bet=bet,
                most=most,
            )
        )
    check_size(ctx, bet)
    return bet


def check_channel(ctx: Context, who: Request) -> None:
    # Play inside a tournament is private, so it disturbs no channel and goes on wherever it was entered.
    if not (who.contest_id or ctx.settings.allows(who.channels)):
        channels = either(map(channel, ctx.settings.channels))
        raise Refusal(_("Blackjack is not played in this channel. Go to {channels}.", channels=channels))


def check_may_play(ctx: Context, member: Member) -> None:
    check_not_barred(member)
    if ctx.now < member.break_until:
        raise Refusal(_("You are on a break from betting. It ends {when}.", when=when(member.break_until)))
    if 0 < ctx.settings.rounds_per_day <= member.rounds_today:
        raise Refusal(
            ngettext(
                "You have played the {count} round that a day allows here. Play again {when}.",
                "You have played the {count} rounds that a day allows here. Play again {when}.",
                ctx.settings.rounds_per_day,
                when=when(member.day_ends),
            )
        )


def check_size(ctx: Context, bet: int) -> None:
    least, most = ctx.settings.min_bet, ctx.settings.max_bet
    if bet < least and most == CEILING:
        raise BetOutOfReach(_("A bet of {bet} is too small here. Bet {least} or more.", bet=bet, least=least))
    if not least <= bet <= most:
        raise BetOutOfReach(
            _("A bet of {bet} is outside the limits here. Bet from {least} to {most}.", bet=bet, least=least, most=most)
        )


def check_not_barred(member: Member) -> None:
    if member.is_barred:
        raise Refusal(_("You are barred from this server's casino. Its admins can lift that."))


def check_account_age(ctx: Context, user_id: int) -> None:
    """Keeps spare accounts that were just made from moving chips."""
    least = ctx.settings.min_account_age
    made_at = claims.made_at(user_id)
    if least and ctx.now < made_at + least * DAY:
        raise Refusal(
            ngettext(
                "Gifts, drops and stakes here are for Discord accounts at least {count} day old. Try again {when}.",
                "Gifts, drops and stakes here are for Discord accounts at least {count} days old. Try again {when}.",
                least,
                when=when(made_at + least * DAY),
            )
        )


def check_ceiling(chips: int) -> None:
    if chips > CEILING:
        raise Refusal(_("That would take the wallet past the ceiling of {most} chips, so nothing moved.", most=CEILING))


def _too_few_for_any_bet(ctx: Context, member: Member, chips: int) -> Message:
    way_out = _("Ask an admin for more.")
    if bonus := next_bonus(ctx, member):
        way_out = _("Your daily bonus is ready: /daily.")
        if bonus.due_at:
            way_out = _("Your next bonus is due {when}.", when=when(bonus.due_at))
    if not chips:
        return _("You have no chips. {way_out}", way_out=way_out)
    return ngettext(
        "You have {count} chip, and the smallest bet is {least}. {way_out}",
        "You have {count} chips, and the smallest bet is {least}. {way_out}",
        chips,
        least=ctx.settings.min_bet,
        way_out=way_out,
    )


def check_books_hold(ctx: Context, chips: int) -> None:
    """Before a job hands out this many. It cannot be refused half way, so it must not overflow a book."""
    if sum(map(abs, ledger.books(ctx).values())) + chips > _MOST_IN_BOOKS:
        raise Refusal(_("That is more chips than a server's books can hold, so nothing changed. Use smaller amounts."))


class NextBonus(NamedTuple):
    amount: int
    streak: int
    """The days in a row that it would make."""
    due_at: int | None
    """None if it can be claimed now."""


def next_bonus(ctx: Context, member: Member) -> NextBonus | None:
    """None on a server that gives none."""
    base, zone = ctx.settings.daily_bonus, ctx.settings.time_zone
    if not base:
        return None
    # The day must be over both in the zone of the last claim and in today's, or a change of zone would pay twice.
    due = max(member.daily_due, days.next_midnight(member.daily_at, zone))
    if clock.is_impossible(ctx.now, member.daily_at):
        due = 0
    streak = member.daily_streak + 1 if ctx.now < days.next_midnight(due, zone) else 1
    return NextBonus(base + base * (min(streak, LONGEST_STREAK) - 1) // 10, streak, due if ctx.now < due else None)
