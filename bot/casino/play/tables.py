"""This module runs a shared table: what members do in its lobby, and what happens when its time runs out.

A table's open round is its lobby until it is dealt. Moves are those of any hand, and are in `hands`. The states are:

empty lobby ⇄ lobby with bets → in play → the next empty lobby, on the same shoe → … → closed
"""

from bot.casino.context import Context, Request
from bot.casino.economy import limits, wallets
from bot.casino.play import dealing, fairness
from bot.casino.play.views import MovedOn, RoundView, Table, players_of
from bot.casino.refusals import Refusal
from bot.store import live_messages, rounds, shoes, tables
from bot.store.live_messages import LiveMessage
from bot.store.rounds import NO_PLACE, StoredRound, StoredSeat, TableSeat
from bot.store.tables import StoredTable
from bot.text.messages import _

COUNTDOWN_SECONDS = 30
MOVE_SECONDS = 60
GRACE_SECONDS = 15
"""At least this long is left after any move, and at most this long once only one player is waited for."""
IDLE_SECONDS = 300


MOST_IN_A_CHANNEL = 5
"""Discord lets a bot edit about one message a second in a channel, and its tables take turns."""


class TableHasRoom(Refusal):
    """This refuses a new table because `table`, in the same channel, has a free seat for the member's `bet`."""

    def __init__(self, table: Table, bet: int) -> None:
        super().__init__(_("A table in this channel has room."))
        self.table, self.bet = table, bet


class TableClosed(Refusal):
    """This refuses a click on a table that is no longer stored. `last` is the round that was clicked, if it is."""

    def __init__(self, last: RoundView | None = None) -> None:
        super().__init__(_("That table is closed. Open another with /table."))
        self.last = last


def open_table(ctx: Context, who: Request, amount: str | int | None, *, is_insisting: bool = False) -> Table:
    """Open a table and seat the member. Unless they insist, point them to one in the channel that has room."""
    settings = ctx.settings
    member, chips = wallets.enter(ctx, who.user_id, who.name)
    _check_free(ctx, who)
    bet = limits.allowed_bet(ctx, who, member, chips, amount)
    if not is_insisting and (with_room := _table_with_room(ctx, who.channels[0])):
        raise TableHasRoom(with_room, bet)
    _close_abandoned(ctx, member.id)
    check_channel_has_room(ctx, who.channels[0])
    limits.check_confirmed(amount, bet, chips)
    shoe = shoes.create(ctx, ctx.new_seed(), settings.rules)
    message = live_messages.add(ctx, who.guild_id, who.channels[0])
    table = StoredTable(message, member.id, bet, shoe.id, language=who.shared_language)
    lobby = rounds.create(ctx, shoe, table.id)
    table.round_id = lobby.id
    # The opener has no part in the player seed, since they asked before the commitment was shown.
    dealing.take_seat(ctx, lobby, member, bet, place=TableSeat(1, None))
    return _restart_clock(ctx, table, lobby)


def join(
    ctx: Context, who: Request, table_id: int, round_id: int, amount: str | int | None = None, seed_part: str = ""
) -> Table:
    """Seat the member in a table's lobby. With no amount, they bet what the table was opened with."""
    table, lobby = _lobby(ctx, table_id, round_id)
    if lobby.seat_of(who.user_id) is not None:
        raise Refusal(_("You have a seat already. To change your bet, leave and join again."))
    _check_free(ctx, who)
    if len(lobby.seats) >= lobby.shoe.rules.max_seats:  # Only one that filled under the first release has not dealt.
        raise Refusal(_("This table is full. Open another with /table."))
    member, chips = wallets.enter(ctx, who.user_id, who.name)
    before = rounds.load(ctx, table.last_round_id)
    bet = limits.allowed_bet(ctx, who, member, chips, table.bet if amount is None else amount)
    limits.check_confirmed(amount, bet, chips)
    seed_part = fairness.read_seed(seed_part) if seed_part.strip() else str(who.id)
    dealing.take_seat(ctx, lobby, member, bet, seed_part, _choose_place(ctx, lobby, before, member.id))
    return _after_join(ctx, table, lobby, before)


def leave(ctx: Context, who: Request, table_id: int, round_id: int) -> Table:
    """Give up the member's seat before the deal, and return their bet."""
    table, lobby = _lobby(ctx, table_id, round_id)
    seat = lobby.seat_of(who.user_id)
    if seat is None:
        raise Refusal(_("You have no seat at this table, and no stake on it."))
    return _unseat(ctx, table, lobby, [lobby.seats[seat]])


def deal_now(ctx: Context, who: Request, table_id: int, round_id: int) -> Table:
    """Deal without waiting for the countdown. Only the opener may, or without them the first seat."""
    table, lobby = _lobby(ctx, table_id, round_id)
    if not lobby.seats:
        raise Refusal(_("Nobody has a seat yet. Join first."))
    if who.user_id != lobby.seats[lobby.seat_of(table.opener_id) or 0].user_id:
        raise Refusal(_("Only the table's opener deals early, or without them the first seat. Wait for the countdown."))
    return _deal(ctx, table, lobby)


def look(ctx: Context, table_id: int) -> Table:
    """Return the table as it stands."""
    return _describe(ctx, _load(ctx, table_id))


def table_of_round(ctx: Context, stored: StoredRound) -> Table:
    """Return the table at which a round is or was played. If it is gone, refuse with that round's result."""
    if table := tables.load(ctx, stored.table_id):
        return _describe(ctx, table)
    raise TableClosed(RoundView.of(stored))


def moved(ctx: Context, stored: StoredRound, was_insuring: bool) -> Table:
    """Update the table and its deadline after a seat has moved."""
    table = _load(ctx, stored.table_id)
    is_insurance_over = was_insuring and not any(seat.is_offered_insurance for seat in stored.played.seats)
    if stored.played.is_over or is_insurance_over:
        return _after_step(ctx, table, stored)
    table.message.allow_at_least(ctx.now, GRACE_SECONDS)
    if len(stored.seats) > 1 and len(stored.seats_to_move) == 1:
        table.message.allow_at_most(ctx.now, GRACE_SECONDS)
    return _save(ctx, table, stored)


def expire(ctx: Context, message: LiveMessage) -> None:
    """Act on the table's deadline: make the silent seats stay, deal to a lobby, or close an empty one."""
    table = _load(ctx, message.id)
    stored = _open_round(ctx, table)
    if stored.is_dealt:
        # Seats that answered the insurance offer have had no chance to move, so only the silent ones stay.
        dealing.force(ctx, stored, stored.seats_to_move)
        _after_step(ctx, table, stored)
    elif stored.seats:
        _deal(ctx, table, stored)
    else:
        _close(ctx, table, stored)


def renew(ctx: Context, message: LiveMessage) -> None:
    """Give the players fresh time after the bot was away. A lobby restored from a backup returns its bets."""
    table = _load(ctx, message.id)
    stored = _open_round(ctx, table)
    if stored.is_dealt or (stored.seats and not stored.shoe.is_restored):
        _restart_clock(ctx, table, stored)
    else:
        _unseat(ctx, table, stored, list(stored.seats))


def lose(ctx: Context, message: LiveMessage) -> None:
    """Handle the loss of the table's message. Bets go back; a dealt round goes on by commands, and is the last."""
    table = _load(ctx, message.id)
    stored = _open_round(ctx, table)
    if stored.is_dealt:
        _restart_clock(ctx, table, stored)
    else:
        _unseat(ctx, table, stored, list(stored.seats))


def refresh_shoes(ctx: Context) -> None:
    """After a change of rules, give each empty table its new shoe."""
    for table in tables.still_open(ctx):
        stored = rounds.load(ctx, table.round_id)
        if stored and not stored.seats and fairness.is_outdated(ctx, stored.shoe):
            _next_lobby(ctx, table, stored)


def clear(ctx: Context, stored: StoredRound, user_id: int | None = None) -> None:
    """End one member's part in an open round, or everyone's: a bet not yet dealt goes back, and a hand stays."""
    seats = [index for index, seat in enumerate(stored.seats) if user_id in (None, seat.user_id)]
    table = tables.load(ctx, stored.table_id)
    if table and not stored.is_dealt:
        _unseat(ctx, table, stored, [stored.seats[index] for index in seats])
        return
    dealing.force(ctx, stored, seats)
    if table:
        _after_step(ctx, table, stored)


def check_channel_has_room(ctx: Context, channel_id: int) -> None:
    if live_messages.count_open(ctx, channel_id) >= MOST_IN_A_CHANNEL:
        raise Refusal(
            _("This channel has its {most} tables. Join one, or open yours in another channel.", most=MOST_IN_A_CHANNEL)
        )


def _after_join(ctx: Context, table: StoredTable, lobby: StoredRound, last: StoredRound | None) -> Table:
    """Go on after a member has joined: deal at once if the table is full, or all from the last round are back."""
    awaited = {seat.user_id for seat in last.seats} - {seat.user_id for seat in lobby.seats} - {None} if last else None
    if len(lobby.seats) == lobby.shoe.rules.max_seats or awaited == set():
        return _deal(ctx, table, lobby)
    if len(lobby.seats) == 1:
        return _restart_clock(ctx, table, lobby)
    if awaited and len(awaited) == 1:
        table.message.allow_at_most(ctx.now, GRACE_SECONDS)
    return _save(ctx, table, lobby)


def _deal(ctx: Context, table: StoredTable, lobby: StoredRound) -> Table:
    """Deal the lobby's round, after returning the bets that a limit has come to forbid."""
    for seat in list(lobby.seats):
        if lobby.shoe.is_restored or not _admit(ctx, seat):
            dealing.refund(ctx, lobby, seat)
    if not lobby.seats:
        return _next_lobby(ctx, table, lobby)
    fairness.seed_shared_shoe(ctx, lobby.shoe, table.message.message_id, [seat.seed_part for seat in lobby.seats])
    dealing.deal(ctx, lobby)
    return _after_step(ctx, table, lobby)


def _after_step(ctx: Context, table: StoredTable, stored: StoredRound) -> Table:
    """Go on from a round that has begun a new stage, or ended."""
    if stored.ended_at is None:
        return _restart_clock(ctx, table, stored)
    if stored.position == 0:
        fairness.ration_table_shoe(ctx, stored, rounds.load(ctx, table.last_round_id))
    table.last_round_id = stored.id
    return _next_lobby(ctx, table, stored)


def _unseat(ctx: Context, table: StoredTable, lobby: StoredRound, seats: list[StoredSeat]) -> Table:
    """Remove these seats from the lobby, and return their bets."""
    for seat in seats:
        dealing.refund(ctx, lobby, seat)
    return _save(ctx, table, lobby) if lobby.seats else _next_lobby(ctx, table, lobby)


def _next_lobby(ctx: Context, table: StoredTable, before: StoredRound) -> Table:
    """Open the lobby that follows a finished round or an empty lobby.

    The shoe changes only here, so that no bet comes before its commitment.
    """
    if table.message.is_lost:
        return _close(ctx, table, before)
    lobby, shoe = before, before.shoe
    if shoe.is_retired or fairness.is_outdated(ctx, shoe):
        _put_away(ctx, before)
        lobby = rounds.create(ctx, shoes.create(ctx, ctx.new_seed(), ctx.settings.rules), table.id)
    elif before.is_dealt:
        lobby = rounds.create(ctx, shoe, table.id)
    table.round_id, table.shoe_id = lobby.id, lobby.shoe.id
    table.bet = max(ctx.settings.min_bet, min(table.bet, ctx.settings.max_bet))
    return _restart_clock(ctx, table, lobby, before)


def _close(ctx: Context, table: StoredTable, last: StoredRound) -> Table:
    """Close the table after `last`, which is a finished round or an empty lobby."""
    _put_away(ctx, last)
    table.round_id = None
    table.message.close()
    return _save(ctx, table, last)


def _restart_clock(ctx: Context, table: StoredTable, current: StoredRound, *loaded: StoredRound) -> Table:
    seconds = MOVE_SECONDS if current.is_dealt else _lobby_seconds(current)
    table.message.allow(ctx.now, seconds)
    return _save(ctx, table, current, *loaded)


def _save(ctx: Context, table: StoredTable, *loaded: StoredRound) -> Table:
    """Save the table so that its message is edited, and return it as it stands."""
    tables.save_change(ctx, table)
    return _describe(ctx, table, *loaded)


def _describe(ctx: Context, table: StoredTable, *loaded: StoredRound) -> Table:
    """Return the table for a front end. Rounds that are `loaded` already are not read and dealt again."""

    def round_of(round_id: int | None) -> StoredRound | None:
        known = next((stored for stored in loaded if stored.id == round_id), None)
        return known or (rounds.load(ctx, round_id) if round_id else None)

    current = round_of(table.round_id)
    in_play = current if current and current.is_dealt else None
    last = None if in_play else round_of(table.last_round_id)
    shoe = current.shoe if current else shoes.load(ctx, table.shoe_id)
    assert shoe
    return Table(
        id=table.id,
        casino_id=table.message.casino_id,
        guild_id=table.message.guild_id,
        version=table.message.version,
        bet=table.bet,
        rules=shoe.rules,
        commitment=shoe.commitment,
        is_new_shoe=shoe.position == 0 and not in_play,
        is_shuffled_early=bool(current and last and _was_rationed(ctx, last)),
        channel_id=table.message.channel_id,
        message_id=table.message.message_id,
        deadline=table.message.deadline,
        round_id=table.round_id,
        players=players_of(current) if current else (),
        round_view=RoundView.of(in_play) if in_play else None,
        last=RoundView.of(last) if last else None,
        language=table.language,
    )


def _load(ctx: Context, table_id: int | None) -> StoredTable:
    if table := tables.load(ctx, table_id):
        return table
    raise TableClosed


def _choose_place(ctx: Context, lobby: StoredRound, last: StoredRound | None, user_id: int) -> TableSeat:
    """Pick a member's seat number: their old one if free, else preferably one that nobody had last round."""
    assert lobby.table_id
    taken = {seat.place for seat in lobby.seats}
    kept = {seat.place for seat in last.seats} if last else set()
    free = [number for number in range(1, lobby.shoe.rules.max_seats + 1) if number not in taken]
    number, net = rounds.last_place(ctx, lobby.table_id, user_id) or NO_PLACE
    return TableSeat(number if number in free else min(free, key=kept.__contains__), net)


def _was_rationed(ctx: Context, last: StoredRound) -> bool:
    """Say whether the last round's shoe was put away after that one round, to keep it from being counted."""
    shoe = last.shoe
    return last.position == 0 and shoe.is_retired and not (shoe.is_at_cut or fairness.is_outdated(ctx, shoe))


def _lobby_seconds(lobby: StoredRound) -> int:
    return COUNTDOWN_SECONDS if lobby.seats else IDLE_SECONDS


def _put_away(ctx: Context, last: StoredRound) -> None:
    if not last.is_dealt:
        assert not last.seats
        rounds.delete(ctx, last)
    shoes.retire(ctx, last.shoe)


def _admit(ctx: Context, seat: StoredSeat) -> bool:
    """Count a seat's round, unless a limit has come to forbid it since the member joined."""
    assert seat.user_id
    member, _chips = wallets.enter(ctx, seat.user_id, seat.name)
    try:
        limits.check_may_play(ctx, member)
        limits.check_size(ctx, seat.bet)
    except Refusal:
        return False
    member.rounds_today += 1
    return True


def _lobby(ctx: Context, table_id: int, round_id: int) -> tuple[StoredTable, StoredRound]:
    table = _load(ctx, table_id)
    lobby = rounds.load(ctx, table.round_id)
    if lobby is None or lobby.id != round_id or lobby.is_dealt:
        raise MovedOn(_describe(ctx, table))
    return table, lobby


def _table_with_room(ctx: Context, channel_id: int) -> Table | None:
    """Return a table in the channel that has a free seat, preferring one that takes bets now."""
    here = (table for table in tables.open_in(ctx, channel_id) if not table.message.is_lost)
    described = (_describe(ctx, table) for table in here)
    with_room = (table for table in described if len(table.players) < table.rules.max_seats)
    return min(with_room, key=lambda table: table.round_view is not None, default=None)


def _close_abandoned(ctx: Context, opener_id: int) -> None:
    """Close the member's empty tables, so that nobody can fill a channel with them."""
    for table in tables.opened_by(ctx, opener_id):
        if table.message.is_open and (lobby := rounds.load(ctx, table.round_id)) and not lobby.seats:
            _close(ctx, table, lobby)


def _check_free(ctx: Context, who: Request) -> None:
    if rounds.open_round(ctx, who.user_id):
        raise Refusal(_("You have a hand open. Finish it first; /hand shows it."))


def _open_round(ctx: Context, table: StoredTable) -> StoredRound:
    stored = rounds.load(ctx, table.round_id)
    assert stored
    return stored
