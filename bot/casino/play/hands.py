"""This module lets a member bet on a solo hand, and make moves there or at a table."""

from contextlib import suppress

from bot.casino import achievements
from bot.casino.achievements import Achievement
from bot.casino.amounts import read_chips
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits, wallets
from bot.casino.economy.wallets import BetRange
from bot.casino.play import dealing, fairness, tables
from bot.casino.play.views import BetOffer, MovedOn, RoundView, SoloHand, Table, Turn, can_only_bust, moves_of
from bot.casino.refusals import Refusal
from bot.store import ledger, rounds, stats
from bot.store.rounds import StoredRound
from bot.text.input_locale import InputLocale
from bot.text.messages import Message, _
from engine import Move

_NOT_YOURS = _("That is not your hand. Start your own with /blackjack.")
_NO_INSURANCE = _("These rules have no insurance.")
_NOT_IN_RULES = {
    Move.DOUBLE: _("These rules have no doubling."),
    Move.SPLIT: _("These rules have no splitting."),
    Move.SURRENDER: _("These rules have no surrender."),
    Move.INSURE: _NO_INSURANCE,
    Move.DECLINE: _NO_INSURANCE,
}


def bet(ctx: Context, who: Request, amount: str | int | None) -> SoloHand:
    """Deal the member a solo hand. With no amount, they repeat their last bet.

    An amount that is text was typed or confirmed. Any other is refused with `LargeBet` if it is most of the wallet.
    """
    if stored := rounds.open_round(ctx, who.user_id):
        raise MovedOn(_game(ctx, who, stored), _not_taken(amount, who.input_locale(ctx.settings)))
    member, chips = wallets.enter(ctx, who.user_id, who.name)
    # A contest's hands count towards the server's limit for the day.
    at_home = wallets.enter(ctx.home, who.user_id, who.name)[0]
    stake = limits.allowed_bet(ctx, who, member, chips, member.last_bet if amount is None else amount)
    limits.check_confirmed(amount, stake, chips)
    stored = rounds.create(ctx, fairness.shoe_to_deal(ctx, who, member))
    dealing.take_seat(ctx, stored, member, stake)
    member.last_round_id = stored.id
    at_home.rounds_today += 1
    dealing.deal(ctx, stored)
    return _after_step(ctx, who, stored, chips + stored.played.seats[0].net)


def take_offer(ctx: Context, who: Request, offer: BetOffer, amount: str | int | None) -> SoloHand:
    """Bet by a button, however old. With no amount, repeat the bet of the round that it stands under."""
    check_own(who, offer)
    member = ctx.members.get(who.user_id)
    if offer.page_id:
        if offer.page_id <= member.last_offer_id:
            raise Refusal(_("That button was out of date, so it took no bet. Tap again, or use /blackjack."))
        member.last_offer_id = offer.page_id
        return bet(ctx, who, amount)
    stored = _own_round(ctx, who, offer.round_id)
    if not rounds.follow(ctx, stored):
        raise MovedOn(_game(ctx, who, _own_round(ctx, who, member.last_round_id)))
    try:
        return bet(ctx, who, amount or stored.seats[0].bet)
    except MovedOn:  # Showing the open hand here would overwrite this result.
        raise Refusal(_("You have a hand open, so this took no bet. Finish that one first.")) from None


def check_own(who: Request, offer: BetOffer) -> None:
    """Refuse a bet button that was shown to another member."""
    if offer.user_id != who.user_id:
        raise Refusal(_NOT_YOURS)


@only_reads
def home(ctx: Context, who: Request) -> tuple[BetRange, bool]:
    """Return what the member can bet, and whether they have a hand open."""
    return wallets.bet_range(ctx, who), rounds.open_round(ctx, who.user_id) is not None


@only_reads
def show(ctx: Context, who: Request) -> SoloHand | Table:
    """Return the member's open hand, or the table at which they have a seat."""
    return _game(ctx, who, _open_round(ctx, who))


def play(ctx: Context, who: Request, move: Move, turn: Turn | None = None) -> SoloHand | Table:
    """Make a move in the member's open round. A button passes the turn that it was drawn for."""
    stored, seat = decision(ctx, who, turn)
    if turn and stored.table_id:
        check_shared_tap(stored, seat, move)
    was_insuring = stored.played.seats[seat].is_offered_insurance
    chips = make_move(ctx, stored, seat, move)
    if stored.table_id:
        return tables.moved(ctx, stored, was_insuring)
    return _after_step(ctx, who, stored, chips)


def check_shared_tap(stored: StoredRound, seat: int, move: Move) -> None:
    """Refuse a tap on a shared Hit button by a seat that could only bust. The button is there for the other seats."""
    if move is Move.HIT and can_only_bust(stored.played.seats[seat]):
        raise Refusal(_("You have 21, so another card could only bust. Press Stay."))


def make_move(ctx: Context, stored: StoredRound, seat: int, move: Move) -> int:
    """Make a seat's move if the rules allow it, and return the chips that its member has left."""
    _check_has_move(stored, seat)
    if move not in moves_of(stored.shoe.rules):
        if ctx.has_strangers:  # It has no admins.
            raise Refusal(_NOT_IN_RULES[move])
        raise Refusal(_("{lack} An admin can change them with /casino settings.", lack=_NOT_IN_RULES[move]))
    if stored.played.seats[seat].is_offered_insurance and move not in (Move.INSURE, Move.DECLINE):
        raise Refusal(_("The dealer shows an ace and offers insurance. First insure or decline."))
    return dealing.move(ctx, stored, seat, move)


def decision(ctx: Context, who: Request, turn: Turn | None) -> tuple[StoredRound, int]:
    """Return the round and the seat in which the member has a move to make, or refuse if there is none."""
    stored = _own_round(ctx, who, turn.round_id) if turn else _open_round(ctx, who)
    seat = stored.seat_of(who.user_id)
    assert seat is not None
    if not stored.is_dealt:
        raise Refusal(_("Your table has not dealt yet. Wait for the countdown, or for its opener to press Deal."))
    if turn and is_past(turn, stored, seat):
        raise MovedOn(_game(ctx, who, stored))
    _check_has_move(stored, seat)
    return stored, seat


def is_past(turn: Turn, stored: StoredRound, seat: int) -> bool:
    """Say whether the seat has moved, or the round has ended, since a button was drawn for `turn`."""
    return stored.ended_at is not None or turn.moves[seat] != sum(made.seat == seat for made in stored.moves)


def _open_round(ctx: Context, who: Request) -> StoredRound:
    if stored := rounds.open_round(ctx, who.user_id):
        return stored
    raise Refusal(_("You have no hand open. Start one with /bet or /blackjack."))


def _own_round(ctx: Context, who: Request, round_id: int | None) -> StoredRound:
    stored = rounds.load(ctx, round_id)
    if stored is None:
        raise Refusal(_("That hand is no longer stored, so the button did nothing. Use /hand or /bet."))
    if stored.seat_of(who.user_id) is None:
        if stored.table_id:
            raise Refusal(_("You have no seat in this round. Join the next one, or play alone with /bet."))
        raise Refusal(_NOT_YOURS)
    return stored


def _game(ctx: Context, who: Request, stored: StoredRound) -> SoloHand | Table:
    if stored.table_id:
        return tables.table_of_round(ctx, stored)
    return _solo(ctx, who, stored, ledger.balance(ctx, who.user_id) or 0)


def _after_step(ctx: Context, who: Request, stored: StoredRound, chips: int) -> SoloHand:
    is_won = stored.played.is_over and stored.played.seats[0].net > 0
    streak = stats.streak(ctx, who.user_id) if is_won else 0
    if streak >= achievements.HOT_STREAK:
        achievements.award(ctx, who.user_id, Achievement.HOT_STREAK)
    return _solo(ctx, who, stored, chips, streak)


def _solo(ctx: Context, who: Request, stored: StoredRound, chips: int, streak: int = 0) -> SoloHand:
    is_over = stored.played.is_over
    may_bet = is_over and ctx.offers_next_bet(who.user_id)
    progress = ctx.progress(who.user_id, is_round_over=is_over)
    bet_range = wallets.bet_range_of(ctx, ctx.members.get(who.user_id), chips, stored.seats[0].bet) if may_bet else None
    looks = ctx.home.members.get(who.user_id).looks
    return SoloHand(RoundView.of(stored), chips, bet_range, streak, progress, looks)


def _not_taken(amount: str | int | None, input_locale: InputLocale) -> Message:
    with suppress(Refusal):
        chips = read_chips(str(amount), input_locale=input_locale)
        return _("Your new bet of {bet} was not taken. Finish this hand first.", bet=chips)
    return _("Your new bet was not taken. Finish this hand first.")


def _check_has_move(stored: StoredRound, seat: int) -> None:
    if not stored.played.legal_moves(seat):
        raise Refusal(_("You have no move to make now. Wait for the other seats."))
