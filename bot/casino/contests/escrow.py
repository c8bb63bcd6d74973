"""This module holds a contest's stakes and prize from entry to end, and then pays them out."""

from bot.casino.context import Context
from bot.casino.economy import limits, rescues, wallets
from bot.casino.refusals import Refusal
from bot.model import Contest, ContestState, Entrant, HouseAccount
from bot.store import contests, ledger
from bot.store.members import Member
from bot.text.game import chips
from bot.text.messages import _


def check_allowed(ctx: Context) -> None:
    """Refuse if the server has turned contests off."""
    if not ctx.settings.contests:
        raise Refusal(_("Duels and tournaments are turned off on this server. Its admins can turn them on."))


def check_stakes_allowed(ctx: Context) -> None:
    """Refuse if chips may not pass between members in this casino."""
    if ctx.has_strangers:
        raise Refusal(_("Duels here are for honour. Play without a stake."))
    if not ctx.settings.gifts:
        raise Refusal(_("Gifts are off on this server, so chips cannot pass between members. Play without a stake."))


def check_can_enter(ctx: Context, user_id: int, name: str, stake: int) -> Member:
    """Return the member, or refuse if they may not play or cannot pay the stake."""
    member, held = wallets.enter(ctx, user_id, name)
    limits.check_may_play(ctx, member)
    if stake:
        limits.check_account_age(ctx, user_id)
    if stake > held:
        raise Refusal(_("The stake is {stake}, and you have {held}. /daily may help.", stake=chips(stake), held=held))
    return member


def check_not_large(ctx: Context, user_id: int, stake: int) -> None:
    """Refuse a stake of most of the member's chips with `LargeBet`, so that they can be asked first."""
    limits.check_confirmed(stake, stake, ledger.balance(ctx, user_id) or 0)


def take_stake(ctx: Context, contest: Contest, user_id: int) -> None:
    """Move a member's stake into the escrow, and count them as an entrant."""
    ledger.transfer(ctx, contest.stake, user_id, HouseAccount.ESCROW)
    if contest.stake:  # A stake that is lost on purpose is a gift.
        rescues.forfeit(ctx, user_id)
    contest.pot += contest.stake
    contest.entrants += 1


def pay(ctx: Context, contest: Contest, entry: Entrant) -> None:
    """Pay an entrant what they are owed.

    What comes from the others' stakes counts as a gift, or losing on purpose would be a way round the cap on gifts.
    """
    won = entry.from_house + entry.from_stakes
    if entry.user_id and ledger.balance(ctx, entry.user_id) is not None:
        ledger.transfer(ctx, won, HouseAccount.ESCROW, entry.user_id)
        # A tournament can end between two slices of its winner's deletion, which entering their wallet would undo.
        if entry.from_stakes > contest.stake and ctx.members.get(entry.user_id).tombstone_since is None:
            member, _held = wallets.enter(ctx, entry.user_id, "")
            member.gifts_today += entry.from_stakes - contest.stake
    else:
        ledger.transfer(ctx, won, HouseAccount.ESCROW, HouseAccount.DELETED)
    contest.pot -= won
    entry.is_owed = False
    contests.save_entry(ctx, entry)


def close(ctx: Context, contest: Contest) -> None:
    """Mark a contest as over, and return to the house whatever nobody was paid."""
    ledger.transfer(ctx, contest.pot, HouseAccount.ESCROW, HouseAccount.PRIZES)
    contest.pot, contest.state = 0, ContestState.OVER
    contests.save(ctx, contest)
