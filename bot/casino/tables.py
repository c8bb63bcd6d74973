"""What members do at a shared table. Its open round is the lobby until it is dealt.

open → join, leave → deal → moves → the result, and a new lobby on the same shoe → … → closed
"""

from bot.casino import dealing, fair, limits, wallets
from bot.casino.house import Request, Visit
from bot.casino.refusals import Refusal
from bot.casino.scenes import Scene, Stale, Table, players_of
from bot.store import members, rounds, shoes, tables
from bot.store.rounds import StoredRound, StoredSeat
from bot.store.tables import StoredTable
from engine import Round, replay
from engine.round import insurance_is_open
from engine.rules import MAX_SEATS

COUNTDOWN_SECONDS = 30
MOVE_SECONDS = 60
GRACE_SECONDS = 15
"""What is left at least after any move."""
IDLE_SECONDS = 300
MOST_IN_A_CHANNEL = 5
"""Discord lets a bot edit about one message a second in a channel, and its tables take turns."""

_FIRST_BET = 10


def open_table(visit: Visit, who: Request, amount: str | None) -> Table:
    settings = visit.settings
    member, chips = wallets.enter(visit, who.user_id, who.name)
    _check_free(visit, who)
    usual = max(settings.min_bet, min(member.last_bet or _FIRST_BET, settings.max_bet, chips))
    bet = limits.allowed_bet(visit, who, member, chips, amount or usual)
    _close_abandoned(visit, member.id)
    if sum(table.channel_id == who.channels[0] for table in tables.still_open(visit)) >= MOST_IN_A_CHANNEL:
        raise Refusal(f"This channel has its {MOST_IN_A_CHANNEL} tables. Join one, or open yours in another channel.")
    shoe = shoes.create(visit, visit.new_seed(), settings.rules)
    table = StoredTable(None, visit.guild_id, who.channels[0], member.id, bet, shoe.id)
    tables.save(visit, table)
    lobby = rounds.create(visit, shoe, table.id)
    table.round_id = lobby.id
    dealing.take_seat(visit, lobby, member, bet)  # With no word: this request came before the commitment.
    members.save(visit, member)
    return restart_clock(visit, table, lobby)


def join(visit: Visit, who: Request, table_id: int, round_id: int, amount: str | None = None, word: str = "") -> Table:
    """With no amount, a member repeats their bet of the round before, and a newcomer bets the table's."""
    table, lobby = _lobby(visit, table_id, round_id)
    if lobby.seat_of(who.user_id) is not None:
        raise Refusal("You have a seat already. To change your bet, leave and join again.")
    _check_free(visit, who)
    _check_room(lobby)
    member, chips = wallets.enter(visit, who.user_id, who.name)
    before = rounds.load(visit, table.last_round_id)
    usual = next((seat.bet for seat in (before.seats if before else ()) if seat.user_id == member.id), table.bet)
    bet = limits.allowed_bet(visit, who, member, chips, amount or usual)
    dealing.take_seat(visit, lobby, member, bet, fair.read_seed(word) if word.strip() else str(who.id))
    members.save(visit, member)
    return restart_clock(visit, table, lobby) if len(lobby.seats) == 1 else changed(visit, table)


def leave(visit: Visit, who: Request, table_id: int, round_id: int) -> Table:
    table, lobby = _lobby(visit, table_id, round_id)
    seat = lobby.seat_of(who.user_id)
    if seat is None:
        raise Refusal("You have no seat at this table, and no stake on it.")
    return unseat(visit, table, lobby, [lobby.seats[seat]])


def deal_now(visit: Visit, who: Request, table_id: int, round_id: int) -> Table:
    table, lobby = _lobby(visit, table_id, round_id)
    if not lobby.seats:
        raise Refusal("Nobody has a seat yet. Join first.")
    if who.user_id != lobby.seats[lobby.seat_of(table.opener_id) or 0].user_id:
        raise Refusal("Only the table's opener deals early, or without them the first seat. Wait for the countdown.")
    return deal(visit, table, lobby)


def deal(visit: Visit, table: StoredTable, lobby: StoredRound) -> Table:
    for seat in list(lobby.seats):
        if lobby.shoe.is_restored or not _admit(visit, seat):
            dealing.refund(visit, lobby, seat)
    if not lobby.seats:
        return next_lobby(visit, table, lobby)
    if lobby.shoe.position == 0:
        # Each part came after the commitment: Discord gives a message its id once it has the text.
        parts = [str(table.message_id or ""), *(seat.word for seat in lobby.seats)]
        shoes.prepare(visit, lobby.shoe, " ".join(filter(None, parts)), lobby.shoe.rules)
    dealing.deal(visit, lobby)
    return stepped(visit, table, lobby)


def moved(visit: Visit, stored: StoredRound, before: Round, after: Round) -> Table:
    table = stored_table(visit, stored.table_id)
    is_insurance_over = insurance_is_open(before.seats) and not insurance_is_open(after.seats)
    if after.is_over or is_insurance_over:
        return stepped(visit, table, stored)
    table.deadline = max(table.deadline, visit.now + GRACE_SECONDS)
    table.owed_seconds = max(table.owed_seconds, GRACE_SECONDS)
    return changed(visit, table)


def stepped(visit: Visit, table: StoredTable, stored: StoredRound) -> Table:
    """Go on from a round that has begun a new stage, or ended."""
    if stored.ended_at is None:
        return restart_clock(visit, table, stored)
    table.last_round_id = stored.id
    return next_lobby(visit, table, stored)


def unseat(visit: Visit, table: StoredTable, lobby: StoredRound, seats: list[StoredSeat]) -> Table:
    for seat in seats:
        dealing.refund(visit, lobby, seat)
    return changed(visit, table) if lobby.seats else next_lobby(visit, table, lobby)


def next_lobby(visit: Visit, table: StoredTable, before: StoredRound) -> Table:
    """Follow a finished round or an empty lobby. Only here does the shoe change: no bet precedes its commitment."""
    if table.is_lost:
        return close(visit, table, before)
    lobby, shoe = before, before.shoe
    if shoe.is_retired or fair.is_outdated(visit, shoe):
        _put_away(visit, before)
        lobby = rounds.create(visit, shoes.create(visit, visit.new_seed(), visit.settings.rules), table.id)
    elif before.is_dealt:
        lobby = rounds.create(visit, shoe, table.id)
    table.round_id, table.shoe_id = lobby.id, lobby.shoe.id
    table.bet = max(visit.settings.min_bet, min(table.bet, visit.settings.max_bet))
    return restart_clock(visit, table, lobby)


def close(visit: Visit, table: StoredTable, last: StoredRound) -> Table:
    """After a finished round or an empty lobby."""
    _put_away(visit, last)
    table.round_id = None
    return changed(visit, table)


def restart_clock(visit: Visit, table: StoredTable, stored: StoredRound) -> Table:
    seconds = MOVE_SECONDS if stored.is_dealt else COUNTDOWN_SECONDS if stored.seats else IDLE_SECONDS
    table.deadline, table.owed_seconds = visit.now + seconds, seconds
    return changed(visit, table)


def changed(visit: Visit, table: StoredTable) -> Table:
    table.version += 1
    tables.save(visit, table)
    return describe(visit, table)


def look(visit: Visit, table_id: int) -> Table:
    return describe(visit, stored_table(visit, table_id))


def stored_table(visit: Visit, table_id: int | None) -> StoredTable:
    if table := tables.load(visit, table_id):
        return table
    raise Refusal("That table is closed. Open another with /table.")


def describe(visit: Visit, table: StoredTable) -> Table:
    current = rounds.load(visit, table.round_id)
    shoe = current.shoe if current else shoes.load(visit, table.shoe_id)
    assert table.id
    assert shoe
    scene = _scene(current)
    last = None if scene else _scene(rounds.load(visit, table.last_round_id))
    revealed = None if current else shoes.reveal(visit, shoe.id)
    return Table(
        table.id,
        table.version,
        table.bet,
        shoe.rules,
        shoe.commitment,
        table.deadline,
        table.round_id,
        players_of(current) if current else (),
        scene,
        last,
        revealed.server if revealed else None,
    )


def _scene(stored: StoredRound | None) -> Scene | None:
    return Scene.of(stored, replay(stored.record())) if stored and stored.is_dealt else None


def _lobby(visit: Visit, table_id: int, round_id: int) -> tuple[StoredTable, StoredRound]:
    table = stored_table(visit, table_id)
    lobby = rounds.load(visit, table.round_id)
    if lobby is None or lobby.id != round_id or lobby.is_dealt:
        raise Stale(describe(visit, table))
    return table, lobby


def _close_abandoned(visit: Visit, opener_id: int) -> None:
    """So that one member cannot fill a channel with empty tables."""
    for table in tables.still_open(visit):
        if table.opener_id == opener_id and (lobby := rounds.load(visit, table.round_id)) and not lobby.seats:
            close(visit, table, lobby)


def _put_away(visit: Visit, last: StoredRound) -> None:
    if not last.is_dealt:
        assert not last.seats
        rounds.delete(visit, last)
    shoes.retire(visit, last.shoe)


def _admit(visit: Visit, seat: StoredSeat) -> bool:
    """Count a seat's round, unless a limit has come to forbid it since the member joined."""
    assert seat.user_id
    member, _ = wallets.enter(visit, seat.user_id, seat.name)
    try:
        limits.check_may_play(visit, member)
        limits.check_size(visit, seat.bet)
    except Refusal:
        return False
    member.rounds_today += 1
    members.save(visit, member)
    return True


def _check_free(visit: Visit, who: Request) -> None:
    if rounds.open_round(visit, who.user_id):
        raise Refusal("You have a hand open. Finish it first; /hand shows it.")


def _check_room(lobby: StoredRound) -> None:
    rules = lobby.shoe.rules
    if len(lobby.seats) >= rules.max_seats:
        why = f", since more could use up a shoe of {rules.decks} deck(s)" if rules.max_seats < MAX_SEATS else ""
        raise Refusal(f"This table is full at {rules.max_seats} seats{why}. Open another with /table.")
