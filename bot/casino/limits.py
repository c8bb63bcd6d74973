"""Who may bet, where, and how much. These guard new bets only, so none can trap an open hand."""

from bot.casino.amounts import CEILING, read_amount
from bot.casino.house import Request, Visit
from bot.casino.refusals import NotYet, Refusal, WrongChannel
from bot.store.members import Member


def allowed_bet(visit: Visit, who: Request, member: Member, chips: int, amount: str | int | None) -> int:
    """The bet that a member typed or a button holds; with neither, their last one."""
    settings = visit.settings
    if not settings.allows(who.channels):
        raise WrongChannel(settings.channels)
    check_may_play(visit, member)
    if chips < settings.min_bet:
        lack = (
            f"You have {chips:,} chips, and the smallest bet is {settings.min_bet:,}" if chips else "You have no chips"
        )
        way_out = "Claim a bonus with /daily." if settings.daily_bonus else "Ask an admin for more."
        raise Refusal(f"{lack}. {way_out}")
    if chips >= CEILING:
        raise Refusal(f"Your wallet has reached the ceiling of {CEILING:,} chips. Ask an admin for a new season.")
    most = min(chips, settings.max_bet)
    bet = read_amount(amount, chips, most) if isinstance(amount, str) else amount or member.last_bet
    if bet is None:
        raise Refusal(f"You have {chips:,} chips. Say how many to bet, from {settings.min_bet:,} to {most:,}.")
    if bet > chips:
        raise Refusal(f"You have {chips:,} chips, too few for a bet of {bet:,}. Bet {most:,} or less.")
    check_size(visit, bet)
    return bet


def check_may_play(visit: Visit, member: Member) -> None:
    check_not_barred(member)
    if visit.now < member.break_until:
        raise NotYet("You are on a break from betting. It ends", member.break_until)
    most = visit.settings.rounds_per_day
    if 0 < most <= member.rounds_today:
        raise NotYet(f"You have played the {most:,} round(s) that a day allows here. Play again", member.day_ends)


def check_size(visit: Visit, bet: int) -> None:
    least, most = visit.settings.min_bet, visit.settings.max_bet
    if not least <= bet <= most:
        raise Refusal(f"A bet of {bet:,} is outside the limits here. Bet from {least:,} to {most:,}.")


def check_not_barred(member: Member) -> None:
    if member.is_barred:
        raise Refusal("You are barred from this server's casino. Its admins can lift that.")


def check_ceiling(chips: int) -> None:
    if chips > CEILING:
        raise Refusal(f"That would take the wallet past the ceiling of {CEILING:,} chips, so nothing moved.")
