"""What happens to a table with nobody asking: its clock runs out, or its message is shown or lost."""

from typing import NamedTuple

from bot.casino.context import Context, only_reads
from bot.casino.play import dealing, fairness, table_states
from bot.casino.play.scenes import Table
from bot.casino.settings import Settings
from bot.store import rounds, tables
from bot.store.rounds import StoredRound
from bot.store.tables import StoredTable

LATE_SECONDS = 15
"""A deadline missed by more than this was missed by the bot, not by the players."""

_UNNOTICED_SECONDS = 2


class Watch(NamedTuple):
    """What the one who tends the tables must know of each."""

    table_id: int
    guild_id: int
    channel_id: int
    message_id: int | None
    is_due: bool
    is_behind: bool
    """Whether its message shows an older state."""


@only_reads
def watch(ctx: Context) -> list[Watch]:
    """The most urgent first, since the tables of a channel take turns to be painted."""
    found = sorted(tables.everywhere(ctx), key=lambda table: (not _is_due(ctx, table), table.round_id is None))
    return [
        Watch(
            table.id or 0,
            table.guild_id,
            table.channel_id,
            None if table.is_lost else table.message_id,
            _is_due(ctx, table),
            table.shown != table.version,
        )
        for table in found
    ]


@only_reads
def peek(ctx: Context, table_id: int) -> tuple[Table | None, Settings]:
    table = tables.load(ctx, table_id)
    return table_states.describe(ctx, table) if table else None, ctx.settings


def fire(ctx: Context, table_id: int) -> None:
    """Act on a deadline. That sets the next one, so a second caller finds nothing due."""
    table, stored = _open_table(ctx, table_id)
    if not (table and stored and _is_due(ctx, table)):
        return
    if table.message_id is None and not table.is_lost:  # The reply that should have shown it failed.
        lose(ctx, table_id)
    elif abs(ctx.now - table.deadline) > LATE_SECONDS or ctx.is_closed:
        table_states.restart_clock(ctx, table, stored)
    elif table.owed_seconds and not table.is_lost:  # Its players have yet to see what their time is for.
        return
    elif stored.is_dealt:
        now = stored.played
        # Seats that answered the insurance offer have had no chance to move, so only the silent ones stay.
        dealing.force(ctx, stored, [seat for seat in range(len(now.seats)) if now.legal_moves(seat)])
        table_states.stepped(ctx, table, stored)
    elif stored.seats:
        table_states.deal(ctx, table, stored)
    else:
        table_states.close(ctx, table, stored)


def renew(ctx: Context, table_id: int) -> None:
    """Give fresh time after the bot was away."""
    table, stored = _open_table(ctx, table_id)
    if table and stored:
        if stored.is_dealt or (stored.seats and not stored.shoe.is_restored):
            table_states.restart_clock(ctx, table, stored)
        else:
            table_states.unseat(ctx, table, stored, list(stored.seats))


def refresh_shoes(ctx: Context) -> None:
    """After a change of rules, give each empty table its new shoe."""
    for table in tables.still_open(ctx):
        stored = rounds.load(ctx, table.round_id)
        if stored and not stored.seats and fairness.is_outdated(ctx, stored.shoe):
            table_states.next_lobby(ctx, table, stored)


def shown(ctx: Context, table_id: int, version: int, message_id: int | None = None) -> None:
    """Note what a table's message shows. It may be older than what was noted before, and then it is painted again."""
    if table := tables.load(ctx, table_id):
        table.shown = version
        if version == table.version:
            _start_clock(ctx, table)
        if message_id:  # From an interaction, whose token can edit it again.
            table.message_id, table.is_lost = table.message_id or message_id, False
        tables.save(ctx, table)
        table_states.forget_if_done(ctx, table)


def lose(ctx: Context, table_id: int) -> None:
    """The message is out of reach. Bets go back; a dealt round goes on by slash commands, and is the last."""
    table, stored = _open_table(ctx, table_id)
    if table:
        table.is_lost = True
        if stored and not stored.is_dealt:
            table_states.unseat(ctx, table, stored, list(stored.seats))
        elif stored:
            table_states.restart_clock(ctx, table, stored)
        else:
            table_states.forget_if_done(ctx, table)


def clear(ctx: Context, stored: StoredRound, user_id: int | None = None) -> None:
    """End one member's part in an open round, or everyone's: a bet not yet dealt goes back, and a hand stays."""
    seats = [index for index, seat in enumerate(stored.seats) if user_id in (None, seat.user_id)]
    table = tables.load(ctx, stored.table_id)
    if table and not stored.is_dealt:
        table_states.unseat(ctx, table, stored, [stored.seats[index] for index in seats])
        return
    dealing.force(ctx, stored, seats)
    if table:
        table_states.stepped(ctx, table, stored)


def _start_clock(ctx: Context, table: StoredTable) -> None:
    """Time counts from when the cards show. If they were late, the message is painted again with the new deadline."""
    deadline, table.owed_seconds = ctx.now + table.owed_seconds, 0
    if deadline > max(ctx.now, table.deadline + _UNNOTICED_SECONDS):
        table.deadline = deadline
        table.version += 1


def _open_table(ctx: Context, table_id: int) -> tuple[StoredTable | None, StoredRound | None]:
    table = tables.load(ctx, table_id)
    return table, rounds.load(ctx, table.round_id) if table else None


def _is_due(ctx: Context, table: StoredTable) -> bool:
    """Also when the clock was set back, which would leave the deadline too far off."""
    is_far_off = table.deadline - ctx.now > table_states.IDLE_SECONDS + LATE_SECONDS
    return table.round_id is not None and (ctx.now >= table.deadline or is_far_off)
