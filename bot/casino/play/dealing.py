"""This module takes a round through its steps and moves its chips, alike for a solo hand, a table and a duel."""

from collections.abc import Collection

from bot.casino import achievements, days
from bot.casino.context import Context
from bot.casino.refusals import Refusal
from bot.model import HouseAccount
from bot.store import ledger, rounds, shoes, stats
from bot.store.members import Member
from bot.store.rounds import NO_PLACE, MoveFlag, StoredRound, StoredSeat, TableSeat
from bot.text.game import MOVES
from bot.text.messages import ngettext
from engine import Move, Result


def take_seat(
    ctx: Context, stored: StoredRound, member: Member, bet: int, seed_part: str = "", place: TableSeat = NO_PLACE
) -> None:
    """Seat a member in a round, and move their bet from their wallet to the table."""
    rounds.add_seat(ctx, stored, member.id, member.name, bet, seed_part, place)
    ledger.transfer(ctx, bet, member.id, HouseAccount.TABLE, stored.id)
    member.last_bet, member.is_broke_by_choice = bet, False


def refund(ctx: Context, stored: StoredRound, seat: StoredSeat) -> None:
    """Give back the bet of a seat that has not been dealt to, and remove the seat."""
    assert seat.user_id
    assert not stored.is_dealt
    ledger.transfer(ctx, seat.bet, HouseAccount.TABLE, seat.user_id, stored.id)
    rounds.remove_seat(ctx, stored, seat)


def deal(ctx: Context, stored: StoredRound) -> None:
    """Deal a round from where its shoe stands, and settle it if it ends at once."""
    is_stored_as_dealt, stored.position = stored.is_dealt, stored.shoe.position
    if stored.played.is_over or not is_stored_as_dealt:
        _save(ctx, stored)


def move(ctx: Context, stored: StoredRound, seat: int, chosen: Move) -> int:
    """Make a seat's move, take any further stake for it, and return the chips that its member has left."""
    before, mine = stored.played, stored.seats[seat]
    assert mine.user_id
    chips, cost = ledger.balance(ctx, mine.user_id) or 0, before.seats[seat].cost
    flags = [MoveFlag.HINTED] if mine.is_hinted else []
    if any(cost(legal) > chips for legal in before.legal_moves(seat)):
        flags.append(MoveFlag.SHORT)
    if is_last_stake(before.legal_moves(seat), mine.bet, chips):
        flags.append(MoveFlag.LAST_STAKE)
    stored.play(seat, chosen, flags)
    if cost(chosen) > chips:
        raise Refusal(
            ngettext(
                "To {move} takes {count} more chip, and you have {chips}. Choose another move.",
                "To {move} takes {count} more chips, and you have {chips}. Choose another move.",
                cost(chosen),
                move=MOVES[chosen].name,
                chips=chips,
            )
        )
    ledger.transfer(ctx, cost(chosen), mine.user_id, HouseAccount.TABLE, stored.id)
    rounds.set_hinted(ctx, mine, False)
    force(ctx, stored, ())
    return chips - cost(chosen) + stored.played.seats[seat].paid


def is_last_stake(legal: Collection[Move], bet: int, chips: int) -> bool:
    """Say whether the member can afford a split, but no further stake after it."""
    return Move.SPLIT in legal and bet <= chips < 2 * bet


def force(ctx: Context, stored: StoredRound, seats: Collection[int]) -> None:
    """Make these seats decline insurance and stay, as far as the round lets them move, and save the round."""
    # So does a member who deleted their data while insurance was open, and still has a stay to make.
    silent = [index for index, seat in enumerate(stored.seats) if index in seats or seat.user_id is None]
    while waiting := [seat for seat in silent if stored.played.legal_moves(seat)]:
        is_offered_insurance = stored.played.seats[waiting[0]].is_offered_insurance
        stored.play(waiting[0], Move.DECLINE if is_offered_insurance else Move.STAY, [MoveFlag.FORCED])
    _save(ctx, stored)


def _save(ctx: Context, stored: StoredRound) -> None:
    if stored.played.is_over:
        _settle(ctx, stored)
    rounds.save(ctx, stored)


def _settle(ctx: Context, stored: StoredRound) -> None:
    assert stored.ended_at is None
    stored.ended_at = ctx.now
    over, week = stored.played, days.week(ctx.now, ctx.settings.time_zone)
    ledger.transfer(ctx, sum(seat.net for seat in over.seats), HouseAccount.PLAY, HouseAccount.TABLE, stored.id)
    for mine, seat in zip(stored.seats, over.seats, strict=True):
        ledger.transfer(ctx, seat.paid, HouseAccount.TABLE, mine.user_id or HouseAccount.DELETED, stored.id)
        rounds.close_seat(ctx, mine, seat.net)
        if mine.user_id:
            stats.add_round(ctx, mine.user_id, week, seat.net, seat.hands[0].result is Result.BLACKJACK)
            ctx.count_round(mine.user_id, seat.net)
            for achievement in achievements.earned_by(seat):
                achievements.award(ctx, mine.user_id, achievement)
    shoes.advance(ctx, stored.shoe, over.shoe.position)
