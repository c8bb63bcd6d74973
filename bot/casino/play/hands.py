"""Playing a hand: betting alone, and moving alone or at a table."""

from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits, wallets
from bot.casino.play import dealing, fairness, table_states
from bot.casino.play.scenes import Scene, Solo, Stale, Table, Turn
from bot.casino.refusals import Refusal
from bot.store import ledger, rounds
from bot.store.rounds import StoredRound
from bot.text.messages import _
from engine import Move


def bet(ctx: Context, who: Request, amount: str | int | None) -> Solo:
    if stored := rounds.open_round(ctx, who.user_id):
        why = _("You have a hand open, so no new bet was taken. Finish this one first.")
        raise Stale(_game(ctx, who, stored), why)
    member, chips = wallets.enter(ctx, who.user_id, who.name)
    stake = limits.allowed_bet(ctx, who, member, chips, amount)
    stored = rounds.create(ctx, fairness.shoe_to_deal(ctx, who, member))
    dealing.take_seat(ctx, stored, member, stake)
    member.last_round_id = stored.id
    member.rounds_today += 1
    dealing.deal(ctx, stored)
    return Solo(Scene.of(stored), chips + stored.played.seats[0].net)


def bet_again(ctx: Context, who: Request, round_id: int) -> Solo:
    """Repeat the bet of a member's latest round. Once they have played on, the button is spent."""
    stored = _own_round(ctx, who, round_id)
    latest = ctx.members.get(who.user_id).last_round_id
    if latest != round_id:
        raise Stale(_game(ctx, who, _own_round(ctx, who, latest)))
    try:
        return bet(ctx, who, stored.seats[0].bet)
    except Stale:
        raise Refusal(_("You have a seat at a table. Finish there first; /hand shows it.")) from None


@only_reads
def show(ctx: Context, who: Request) -> Solo | Table:
    return _game(ctx, who, _open_round(ctx, who))


def play(ctx: Context, who: Request, move: Move, turn: Turn | None = None) -> Solo | Table:
    """Make a move in the member's open round. A button passes the turn that it was drawn for."""
    stored, seat = decision(ctx, who, turn)
    was_insuring = stored.played.seats[seat].is_offered_insurance
    if was_insuring and move not in (Move.INSURE, Move.DECLINE):
        raise Refusal(_("The dealer shows an ace and offers insurance. First insure or decline."))
    chips = dealing.move(ctx, stored, seat, move)
    if stored.table_id:
        return table_states.moved(ctx, stored, was_insuring)
    return Solo(Scene.of(stored), chips)


def decision(ctx: Context, who: Request, turn: Turn | None) -> tuple[StoredRound, int]:
    """The round and the seat in which a member has a move to make."""
    stored = _own_round(ctx, who, turn.round_id) if turn else _open_round(ctx, who)
    seat = stored.seat_of(who.user_id)
    assert seat is not None
    if not stored.is_dealt:
        raise Refusal(_("Your table has not dealt yet. Wait for the countdown, or for its opener to press Deal."))
    if turn and _is_past(turn, stored, seat):
        raise Stale(_game(ctx, who, stored))
    if not stored.played.legal_moves(seat):
        raise Refusal(_("You have no move to make now. Wait for the other seats."))
    return stored, seat


def _is_past(turn: Turn, stored: StoredRound, seat: int) -> bool:
    return stored.ended_at is not None or turn.moves[seat] != sum(made.seat == seat for made in stored.moves)


def _open_round(ctx: Context, who: Request) -> StoredRound:
    if stored := rounds.open_round(ctx, who.user_id):
        return stored
    raise Refusal(_("You have no hand open. Start one with /bet."))


def _own_round(ctx: Context, who: Request, round_id: int | None) -> StoredRound:
    stored = rounds.load(ctx, round_id)
    if stored is None:
        raise Refusal(_("That hand is no longer stored, so the button did nothing. Use /hand or /bet."))
    if stored.seat_of(who.user_id) is None:
        if stored.table_id:
            raise Refusal(_("You have no seat in this round. Join the next one, or play alone with /bet."))
        raise Refusal(_("That is not your hand. Start your own with /bet."))
    return stored


def _game(ctx: Context, who: Request, stored: StoredRound) -> Solo | Table:
    if stored.table_id:
        return table_states.look(ctx, stored.table_id)
    return Solo(Scene.of(stored), ledger.balance(ctx, who.user_id) or 0)
