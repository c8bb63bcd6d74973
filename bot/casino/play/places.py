"""The number that a member keeps at a table from round to round."""

from bot.casino.context import Context
from bot.store import rounds
from bot.store.rounds import NO_PLACE, Place, StoredRound


def choose(ctx: Context, lobby: StoredRound, last: StoredRound | None, user_id: int) -> Place:
    """Their own if it is free. A newcomer takes that of someone from the last round only if there is no other."""
    assert lobby.table_id
    taken = {seat.place for seat in lobby.seats}
    kept = {seat.place for seat in last.seats} if last else set()
    free = [number for number in range(1, lobby.shoe.rules.max_seats + 1) if number not in taken]
    number, net = rounds.last_place(ctx, lobby.table_id, user_id) or NO_PLACE
    return Place(number if number in free else min(free, key=kept.__contains__), net)
