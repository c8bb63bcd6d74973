"""What members do in a shared table's lobby. Their moves are those of any hand."""

from bot.casino.context import Context, Request
from bot.casino.economy import limits, wallets
from bot.casino.play import dealing, fairness, table_states
from bot.casino.play.scenes import Stale, Table
from bot.casino.refusals import Refusal
from bot.store import rounds, shoes, tables
from bot.store.rounds import StoredRound
from bot.store.tables import StoredTable
from bot.text.messages import _, ngettext
from engine.rules import MAX_SEATS

MOST_IN_A_CHANNEL = 5
"""Discord lets a bot edit about one message a second in a channel, and its tables take turns."""

_FIRST_BET = 10


def open_table(ctx: Context, who: Request, amount: str | None) -> Table:
    settings = ctx.settings
    member, chips = wallets.enter(ctx, who.user_id, who.name)
    _check_free(ctx, who)
    usual = max(settings.min_bet, min(member.last_bet or _FIRST_BET, settings.max_bet, chips))
    bet = limits.allowed_bet(ctx, who, member, chips, amount or usual)
    _close_abandoned(ctx, member.id)
    if sum(table.channel_id == who.channels[0] for table in tables.still_open(ctx)) >= MOST_IN_A_CHANNEL:
        raise Refusal(
            _("This channel has its {most} tables. Join one, or open yours in another channel.", most=MOST_IN_A_CHANNEL)
        )
    shoe = shoes.create(ctx, ctx.new_seed(), settings.rules)
    table = StoredTable(None, ctx.guild_id, who.channels[0], member.id, bet, shoe.id)
    tables.save(ctx, table)
    lobby = rounds.create(ctx, shoe, table.id)
    table.round_id = lobby.id
    dealing.take_seat(ctx, lobby, member, bet)  # With no word: this request came before the commitment.
    return table_states.restart_clock(ctx, table, lobby)


def join(ctx: Context, who: Request, table_id: int, round_id: int, amount: str | None = None, word: str = "") -> Table:
    """With no amount, a member repeats their bet of the round before, and a newcomer bets the table's."""
    table, lobby = _lobby(ctx, table_id, round_id)
    if lobby.seat_of(who.user_id) is not None:
        raise Refusal(_("You have a seat already. To change your bet, leave and join again."))
    _check_free(ctx, who)
    _check_room(lobby)
    member, chips = wallets.enter(ctx, who.user_id, who.name)
    before = rounds.load(ctx, table.last_round_id)
    usual = next((seat.bet for seat in (before.seats if before else ()) if seat.user_id == member.id), table.bet)
    bet = limits.allowed_bet(ctx, who, member, chips, amount or usual)
    dealing.take_seat(ctx, lobby, member, bet, fairness.read_seed(word) if word.strip() else str(who.id))
    if len(lobby.seats) == 1:
        return table_states.restart_clock(ctx, table, lobby)
    return table_states.changed(ctx, table, lobby)


def leave(ctx: Context, who: Request, table_id: int, round_id: int) -> Table:
    table, lobby = _lobby(ctx, table_id, round_id)
    seat = lobby.seat_of(who.user_id)
    if seat is None:
        raise Refusal(_("You have no seat at this table, and no stake on it."))
    return table_states.unseat(ctx, table, lobby, [lobby.seats[seat]])


def deal_now(ctx: Context, who: Request, table_id: int, round_id: int) -> Table:
    table, lobby = _lobby(ctx, table_id, round_id)
    if not lobby.seats:
        raise Refusal(_("Nobody has a seat yet. Join first."))
    if who.user_id != lobby.seats[lobby.seat_of(table.opener_id) or 0].user_id:
        raise Refusal(_("Only the table's opener deals early, or without them the first seat. Wait for the countdown."))
    return table_states.deal(ctx, table, lobby)


def _lobby(ctx: Context, table_id: int, round_id: int) -> tuple[StoredTable, StoredRound]:
    table = table_states.stored_table(ctx, table_id)
    lobby = rounds.load(ctx, table.round_id)
    if lobby is None or lobby.id != round_id or lobby.is_dealt:
        raise Stale(table_states.describe(ctx, table))
    return table, lobby


def _close_abandoned(ctx: Context, opener_id: int) -> None:
    """So that one member cannot fill a channel with empty tables."""
    for table in tables.still_open(ctx):
        if table.opener_id == opener_id and (lobby := rounds.load(ctx, table.round_id)) and not lobby.seats:
            table_states.close(ctx, table, lobby)


def _check_free(ctx: Context, who: Request) -> None:
    if rounds.open_round(ctx, who.user_id):
        raise Refusal(_("You have a hand open. Finish it first; /hand shows it."))


def _check_room(lobby: StoredRound) -> None:
    rules = lobby.shoe.rules
    if len(lobby.seats) < rules.max_seats:
        return
    if rules.max_seats == MAX_SEATS:
        raise Refusal(_("This table is full at {seats} seats. Open another with /table.", seats=MAX_SEATS))
    raise Refusal(
        ngettext(
            "This table is full at {seats} seats, since more could use up a shoe of {count} deck. "
            "Open another with /table.",
            "This table is full at {seats} seats, since more could use up a shoe of {count} decks. "
            "Open another with /table.",
            rules.decks,
            seats=rules.max_seats,
        )
    )
