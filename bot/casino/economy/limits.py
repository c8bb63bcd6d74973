"""This module decides who may bet, where and how much, and when the daily bonus is due.

The limits guard new bets only, so none can trap an open hand.
"""

from typing import NamedTuple

from bot.casino import clock, days
from bot.casino.amounts import CEILING, read_amount
from bot.casino.context import Context, Request
from bot.casino.days import DAY
from bot.casino.refusals import Refusal
from bot.store import claims, ledger
from bot.store.members import Member
from bot.text import game
from bot.text.formats import channel, when
from bot.text.messages import Message, _, either, ngettext

_MOST_IN_BOOKS = 2**62


LONGEST_STREAK = 7
"""Each day of a streak up to this one adds a tenth of the bonus."""


class BetOutOfReach(Refusal):
    """This refuses a bet where another amount would do, or the daily bonus would help."""


class LargeBet(Refusal):
    """This refuses a bet of most of a member's chips that they did not type, until they confirm it."""

    def __init__(self, bet: int, chips: int) -> None:
        super().__init__(_("Bet {bet} of your {chips}?", bet=bet, chips=game.chips(chips)))
        self.bet = bet


def is_large(bet: int, chips: int) -> bool:
    """Say whether a bet is more than half of a wallet."""
    return 2 * bet > chips


def check_confirmed(amount: str | int | None, bet: int, chips: int) -> None:
    """Refuse a large bet unless its `amount` is text, which means that the member typed or confirmed it."""
    if is_large(bet, chips) and not isinstance(amount, str):
        raise LargeBet(bet, chips)


def allowed_bet(ctx: Context, who: Request, member: Member, chips: int, amount: str | int | None) -> int:
    """Return the bet that was typed or tapped, unless a limit refuses it or there is no amount."""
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
    bet = read_amount(amount, chips, most, who.input_locale(settings)) if isinstance(amount, str) else amount
    if bet is None:
        raise BetOutOfReach(_choose_bet(chips, settings.min_bet, most))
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
    """Refuse a member who is barred, is on a break, or has played the day's rounds."""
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
    """Refuse a bet outside the casino's smallest and largest."""
    least, most = ctx.settings.min_bet, ctx.settings.max_bet
    if bet < least and most == CEILING:
        raise BetOutOfReach(_("A bet of {bet} is too small here. Bet {least} or more.", bet=bet, least=least))
    if not least <= bet <= most:
        raise BetOutOfReach(
            _("A bet of {bet} is outside the limits here. Bet from {least} to {most}.", bet=bet, least=least, most=most)
        )


def check_not_barred(member: Member) -> None:
    if member.barred_until:
        raise Refusal(
            _("You are barred from this server's casino. The bar ends {when}.", when=when(member.barred_until))
        )
    if member.is_barred:
        raise Refusal(_("You are barred from this casino. Whoever runs it can lift that."))


def check_account_age(ctx: Context, user_id: int) -> None:
    """Refuse a Discord account that is too new, so that spare accounts cannot move chips."""
    least = ctx.settings.min_account_age
    made_at = claims.made_at(user_id)
    if least and ctx.now < made_at + least * DAY:
        raise Refusal(
            ngettext(
                "Gifts, drops, stakes and prizes here are for Discord accounts at least {count} day old. "
                "Try again {when}.",
                "Gifts, drops, stakes and prizes here are for Discord accounts at least {count} days old. "
                "Try again {when}.",
                least,
                when=when(made_at + least * DAY),
            )
        )


def check_ceiling(chips: int) -> None:
    """Refuse a balance above the most that a wallet may hold."""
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
    """Refuse to hand out so many chips that an account could overflow. A job cannot be refused half way."""
    if sum(map(abs, ledger.books(ctx).values())) + chips > _MOST_IN_BOOKS:
        raise Refusal(_("That is more chips than a server's books can hold, so nothing changed. Use smaller amounts."))


class NextBonus(NamedTuple):
    """This is the daily bonus that a member will get next."""

    amount: int
    streak: int
    """Claiming it would make this many days in a row."""
    due_at: int | None
    """This is None if it can be claimed now."""


def end_of_day(ctx: Context, claimed_at: int, midnight_then: int) -> int:
    """Return when the day of a daily claim is over, given the midnight that was next when it was made."""
    if clock.is_impossible(ctx.now, claimed_at):
        return 0
    # The day must be over both in the zone of the claim and in today's, or a change of zone would pay twice.
    return max(midnight_then, days.next_midnight(claimed_at, ctx.settings.time_zone))


def next_bonus(ctx: Context, member: Member) -> NextBonus | None:
    """Return the member's next daily bonus, or None on a server that gives none."""
    base = ctx.settings.daily_bonus
    if not base:
        return None
    due = end_of_day(ctx, member.daily_at, member.daily_due)
    streak = member.daily_streak + 1 if member.daily_streak and not _missed_a_day(ctx, due) else 1
    return NextBonus(base + base * (min(streak, LONGEST_STREAK) - 1) // 10, streak, due if ctx.now < due else None)


def _choose_bet(chips: int, least: int, most: int) -> Message:
    """Return the request to choose a bet, for a member who has named none."""
    return ngettext(
        "You have {count} chip. Choose your bet, from {least} to {most}.",
        "You have {count} chips. Choose your bet, from {least} to {most}.",
        chips,
        least=least,
        most=most,
    )


def _missed_a_day(ctx: Context, due: int) -> bool:
    """Say whether a whole day has passed since the bonus was due. A day on which the bot was off does not count."""
    day_began = due
    while (day_ended := days.next_midnight(day_began, ctx.settings.time_zone)) <= ctx.now:
        if not clock.was_off(ctx, day_began, day_ended):
            return True
        day_began = day_ended
    return False
