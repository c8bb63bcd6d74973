"""Playing a hand: betting alone, and moving alone or at a table."""

from bot.casino import dealing, fair, limits, tables, wallets
from bot.casino.house import Request, Visit, only_reads
from bot.casino.refusals import Refusal
from bot.casino.scenes import Scene, Solo, Stale, Table, Turn
from bot.store import ledger, members, rounds
from bot.store.rounds import StoredRound
from engine import Move, Round, replay


class HandOpen(Stale):
    def __str__(self) -> str:
        return "You have a hand open, so no new bet was taken. Finish this one first."


def bet(visit: Visit, who: Request, amount: str | int | None) -> Solo:
    if stored := rounds.open_round(visit, who.user_id):
        raise HandOpen(_game(visit, who, stored))
    member, chips = wallets.enter(visit, who.user_id, who.name)
    stake = limits.allowed_bet(visit, who, member, chips, amount)
    stored = rounds.create(visit, fair.shoe_to_deal(visit, who, member))
    dealing.take_seat(visit, stored, member, stake)
    member.last_round_id = stored.id
    member.rounds_today += 1
    members.save(visit, member)
    return _solo(visit, who, stored, dealing.deal(visit, stored))


def bet_again(visit: Visit, who: Request, round_id: int) -> Solo:
    """Repeat the bet of a member's latest round. Once they have played on, the button is spent."""
    stored = _own_round(visit, who, round_id)
    latest = members.load(visit, who.user_id).last_round_id
    if latest != round_id:
        raise Stale(_game(visit, who, _own_round(visit, who, latest)))
    if rounds.open_round(visit, who.user_id):
        raise Refusal("You have a seat at a table. Finish there first; /hand shows it.")
    return bet(visit, who, stored.seats[0].bet)


@only_reads
def show(visit: Visit, who: Request) -> Solo | Table:
    return _game(visit, who, _open_round(visit, who))


def play(visit: Visit, who: Request, move: Move, turn: Turn | None = None) -> Solo | Table:
    """Make a move in the member's open round. A button passes the turn that it was drawn for."""
    stored, before, seat = decision(visit, who, turn)
    if before.seats[seat].is_offered_insurance and move not in (Move.INSURE, Move.DECLINE):
        raise Refusal("The dealer shows an ace and offers insurance. First insure or decline.")
    after = dealing.move(visit, stored, before, seat, move)
    return tables.moved(visit, stored, before, after) if stored.table_id else _solo(visit, who, stored, after)


def decision(visit: Visit, who: Request, turn: Turn | None) -> tuple[StoredRound, Round, int]:
    """The round and the seat in which a member has a move to make."""
    stored = _own_round(visit, who, turn.round_id) if turn else _open_round(visit, who)
    seat = stored.seat_of(who.user_id)
    assert seat is not None
    if not stored.is_dealt:
        raise Refusal("Your table has not dealt yet. Wait for the countdown, or for its opener to press Deal.")
    if turn and (stored.ended_at is not None or turn.moves[seat] != [made.seat for made in stored.moves].count(seat)):
        raise Stale(_game(visit, who, stored))
    now = replay(stored.record())
    if not now.legal_moves(seat):
        raise Refusal("You have no move to make now. Wait for the other seats.")
    return stored, now, seat


def _open_round(visit: Visit, who: Request) -> StoredRound:
    if stored := rounds.open_round(visit, who.user_id):
        return stored
    raise Refusal("You have no hand open. Start one with /bet.")


def _own_round(visit: Visit, who: Request, round_id: int | None) -> StoredRound:
    stored = rounds.load(visit, round_id)
    if stored is None:
        raise Refusal("That hand is no longer stored, so the button did nothing. /hand shows an open one; /bet deals.")
    if stored.seat_of(who.user_id) is None:
        if stored.table_id:
            raise Refusal("You have no seat in this round. Join the next one, or play alone with /bet.")
        raise Refusal("That is not your hand. Start your own with /bet.")
    return stored


def _game(visit: Visit, who: Request, stored: StoredRound) -> Solo | Table:
    if stored.table_id:
        return tables.look(visit, stored.table_id)
    return _solo(visit, who, stored, replay(stored.record()))


def _solo(visit: Visit, who: Request, stored: StoredRound, played: Round) -> Solo:
    return Solo(Scene.of(stored, played), ledger.balance(visit, who.user_id) or 0)
