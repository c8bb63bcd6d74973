"""The message and the clock that a shared table and a duel each have, as the croupier needs them."""

from typing import NamedTuple

from bot.casino.contests import duels
from bot.casino.contests.duels import Duel
from bot.casino.context import Context, only_reads
from bot.casino.play import tables
from bot.casino.play.views import Table
from bot.casino.settings import Settings
from bot.store import tables as tables_store
from bot.store.tables import StoredTable

LATE_SECONDS = 15
"""A deadline missed by more than this was missed by the bot, not by the players."""

UNKNOWN_VERSION = -1
"""What a message shows after an edit that got no answer."""

_UNNOTICED_SECONDS = 2


class LiveMessageStatus(NamedTuple):
    """What the croupier must know of each."""

    table_id: int
    guild_id: int
    channel_id: int
    message_id: int | None
    is_due: bool
    is_behind: bool
    """Whether its message shows an older state."""


@only_reads
def watch(ctx: Context) -> list[LiveMessageStatus]:
    """The most urgent first, since the tables of a channel take turns to be painted."""
    found = sorted(tables_store.everywhere(ctx), key=lambda table: (not _is_due(ctx, table), table.round_id is None))
    return [
        LiveMessageStatus(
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
def peek(ctx: Context, table_id: int) -> tuple[Table | Duel | None, Settings]:
    if table := tables_store.load(ctx, table_id):
        return duels.look(ctx, table) if table.contest_id else tables.describe(ctx, table), ctx.settings
    return None, ctx.settings


def fire(ctx: Context, table_id: int) -> None:
    """Act on a deadline. That sets the next one, so a second caller finds nothing due."""
    table = tables_store.load(ctx, table_id)
    if not (table and _is_due(ctx, table)):
        return
    if table.message_id is None and not table.is_lost:  # The reply that should have shown it failed.
        lose(ctx, table_id)
    elif abs(ctx.now - table.deadline) > LATE_SECONDS or ctx.is_closed:
        renew(ctx, table_id)
    elif table.is_lost or not table.owed_seconds:  # Or its players have yet to see what their time is for.
        (duels.expire if table.contest_id else tables.expire)(ctx, table)


def fire_unseen(ctx: Context, table_id: int) -> None:
    """Act on a deadline although Discord holds up the message's edits. A click still shows its player the game."""
    if (table := tables_store.load(ctx, table_id)) and _is_due(ctx, table):
        _start_clock(ctx, table)
        tables_store.save(ctx, table)
        fire(ctx, table_id)


def renew(ctx: Context, table_id: int) -> None:
    """Give fresh time after the bot was away."""
    if (table := tables_store.load(ctx, table_id)) and table.round_id is not None:
        (duels.renew if table.contest_id else tables.renew)(ctx, table)


def shown(ctx: Context, table_id: int, version: int, message_id: int | None = None) -> None:
    """Note what a message shows. It may be older than what was noted before, and then it is painted again."""
    if table := tables_store.load(ctx, table_id):
        table.shown = version
        if version == table.version:
            _start_clock(ctx, table)
        if message_id:  # From an interaction, whose token can edit it again.
            table.message_id, table.is_lost = table.message_id or message_id, False
        tables_store.save(ctx, table)
        tables.forget_if_done(ctx, table)


def lose(ctx: Context, table_id: int) -> None:
    """The message is out of reach."""
    if table := tables_store.load(ctx, table_id):
        table.is_lost = True
        if table.round_id is None:
            tables.forget_if_done(ctx, table)
        else:
            (duels.lose if table.contest_id else tables.lose)(ctx, table)


def _start_clock(ctx: Context, table: StoredTable) -> None:
    """Time counts from when the cards show. If they were late, the message is painted again with the new deadline."""
    deadline, table.owed_seconds = ctx.now + table.owed_seconds, 0
    if deadline > max(ctx.now, table.deadline + _UNNOTICED_SECONDS):
        table.deadline = deadline
        table.version += 1


def _is_due(ctx: Context, table: StoredTable) -> bool:
    """Also when the clock was set back, which would leave the deadline too far off."""
    is_far_off = table.deadline - ctx.now > tables.IDLE_SECONDS + LATE_SECONDS
    return table.round_id is not None and (ctx.now >= table.deadline or is_far_off)
