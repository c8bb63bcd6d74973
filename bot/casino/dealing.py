"""A round's steps and the chips that each one moves, alike for a solo hand and a shared table."""

from collections.abc import Collection

from bot.casino import days
from bot.casino.house import Visit
from bot.casino.refusals import Refusal
from bot.store import ledger, rounds, shoes, tallies
from bot.store.ledger import Book
from bot.store.members import Member
from bot.store.rounds import Mark, MarkedMove, StoredRound, StoredSeat
from engine import Move, Result, Round, act, replay


def take_seat(visit: Visit, stored: StoredRound, member: Member, bet: int, word: str = "") -> None:
    rounds.add_seat(visit, stored, member.id, member.name, bet, word)
    ledger.transfer(visit, bet, member.id, Book.TABLE, stored.id)
    member.last_bet = bet


def refund(visit: Visit, stored: StoredRound, seat: StoredSeat) -> None:
    assert seat.user_id
    assert not stored.is_dealt
    ledger.transfer(visit, seat.bet, Book.TABLE, seat.user_id, stored.id)
    rounds.remove_seat(visit, stored, seat)


def deal(visit: Visit, stored: StoredRound) -> Round:
    stored.position = stored.shoe.position
    return _keep(visit, stored, replay(stored.record()))


def move(visit: Visit, stored: StoredRound, before: Round, seat: int, chosen: Move) -> Round:
    after = act(before, chosen, seat)
    mine = stored.seats[seat]
    assert mine.user_id
    chips, cost = ledger.balance(visit, mine.user_id) or 0, before.seats[seat].cost
    if cost(chosen) > chips:
        raise Refusal(f"To {chosen} takes {cost(chosen):,} more chips, and you have {chips:,}. Choose another move.")
    ledger.transfer(visit, cost(chosen), mine.user_id, Book.TABLE, stored.id)
    is_short = any(cost(legal) > chips for legal in before.legal_moves(seat))
    stored.moves.append(MarkedMove(seat, chosen, (Mark.HINTED,) * mine.is_hinted + (Mark.SHORT,) * is_short))
    rounds.set_hinted(visit, mine, False)
    return _keep(visit, stored, _stand(stored, after, ()))


def force(visit: Visit, stored: StoredRound, seats: Collection[int]) -> Round:
    """These seats decline insurance and stay, as far as the round lets them move."""
    return _keep(visit, stored, _stand(stored, replay(stored.record()), seats))


def _stand(stored: StoredRound, now: Round, seats: Collection[int]) -> Round:
    # A member who deleted their data while insurance was open still has a stay to make.
    silent = [index for index, seat in enumerate(stored.seats) if index in seats or seat.user_id is None]
    while waiting := [seat for seat in silent if now.legal_moves(seat)]:
        seat = waiting[0]
        passive = Move.DECLINE if now.seats[seat].is_offered_insurance else Move.STAY
        now = act(now, passive, seat)
        stored.moves.append(MarkedMove(seat, passive, (Mark.FORCED,)))
    return now


def _keep(visit: Visit, stored: StoredRound, now: Round) -> Round:
    if now.is_over:
        _settle(visit, stored, now)
    rounds.save(visit, stored)
    return now


def _settle(visit: Visit, stored: StoredRound, over: Round) -> None:
    assert stored.ended_at is None
    stored.ended_at = visit.now
    week = days.week(visit.now, visit.settings.time_zone)
    ledger.transfer(visit, sum(seat.net for seat in over.seats), Book.PLAY, Book.TABLE, stored.id)
    for mine, seat in zip(stored.seats, over.seats, strict=True):
        ledger.transfer(visit, seat.paid, Book.TABLE, mine.user_id or Book.DELETED, stored.id)
        rounds.close_seat(visit, mine, seat.net)
        if mine.user_id:
            tallies.add_round(visit, mine.user_id, week, seat.net, seat.hands[0].result is Result.BLACKJACK)
    shoes.advance(visit, stored.shoe, over.shoe.position)
