"""This module runs the deadlines of live messages, and notes what each shows.

A live message is the public message of a table or a duel, and that game decides what a deadline does.
"""

from typing import NamedTuple

from bot.casino import clock
from bot.casino.contests import duels
from bot.casino.contests.duels import Duel
from bot.casino.context import Context, only_reads
from bot.casino.play import tables
from bot.casino.play.views import Table
from bot.casino.settings import Settings
from bot.model import OWN_CASINO_ID
from bot.store import live_messages as live_messages_store
from bot.store.live_messages import LiveMessage

LATE_SECONDS = 15
"""A deadline missed by more than this was missed by the bot, not by the players."""

UNKNOWN_VERSION = -1
"""A message is taken to show this version after an edit that got no answer."""

_UNNOTICED_SECONDS = 2


class LiveMessageStatus(NamedTuple):
    """A status is what the message updater must know of a live message."""

    id: int
    casino_id: int
    guild_id: int | None
    channel_id: int
    message_id: int | None
    is_open: bool
    is_due: bool
    is_behind: bool
    """If true, the message shows an older state of its game."""

    @property
    def needs_token(self) -> bool:
        """Say whether only an interaction's token can edit the message, since the bot's user is not in its chat."""
        return self.casino_id == OWN_CASINO_ID


@only_reads
def watch(ctx: Context) -> list[LiveMessageStatus]:
    """Return every live message, the most urgent first, since those of a channel take turns to be painted."""
    found = sorted(
        live_messages_store.everywhere(ctx), key=lambda message: (not _is_due(ctx, message), not message.is_open)
    )
    return [
        LiveMessageStatus(
            message.id,
            message.casino_id,
            message.guild_id,
            message.channel_id,
            None if message.is_lost else message.message_id,
            message.is_open,
            _is_due(ctx, message),
            message.shown != message.version,
        )
        for message in found
    ]


@only_reads
def peek(ctx: Context, live_id: int) -> tuple[Table | Duel | None, Settings]:
    """Return a live message's table or duel, or None if it is gone, with the casino's settings."""
    if message := live_messages_store.load(ctx, live_id):
        return duels.look(ctx, message) if message.contest_id else tables.look(ctx, message.id), ctx.settings
    return None, ctx.settings


@only_reads
def is_due(ctx: Context, live_id: int) -> bool:
    """Say whether a live message's deadline has passed."""
    message = live_messages_store.load(ctx, live_id)
    return message is not None and _is_due(ctx, message)


def fire(ctx: Context, live_id: int) -> None:
    """Act on a deadline. That sets the next one, so a second caller finds nothing due."""
    message = live_messages_store.load(ctx, live_id)
    if not (message and _is_due(ctx, message)):
        return
    if message.message_id is None and not message.is_lost:  # The reply that should have shown it failed.
        lose(ctx, live_id)
    elif not clock.is_near(ctx.now, message.deadline, LATE_SECONDS) or ctx.is_closed:
        renew(ctx, live_id)
    elif message.is_lost or not message.owed_seconds:  # Or its players have yet to see what their time is for.
        (duels.expire if message.contest_id else tables.expire)(ctx, message)


def fire_unseen(ctx: Context, live_id: int) -> None:
    """Act on a deadline although Discord holds up the message's edits. A click still shows its player the game."""
    if (message := live_messages_store.load(ctx, live_id)) and _is_due(ctx, message):
        _start_clock(ctx, message)
        live_messages_store.save(ctx, message)
        fire(ctx, live_id)


def renew(ctx: Context, live_id: int) -> None:
    """Give fresh time after the bot was away."""
    if (message := live_messages_store.load(ctx, live_id)) and message.is_open:
        (duels.renew if message.contest_id else tables.renew)(ctx, message)


def shown(ctx: Context, live_id: int, version: int, message_id: int | None = None) -> None:
    """Note what a message shows. It may be older than what was noted before, and then it is painted again."""
    if message := live_messages_store.load(ctx, live_id):
        message.shown = version
        if version == message.version:
            _start_clock(ctx, message)
        if message_id:  # From an interaction, whose token can edit it again.
            message.message_id, message.is_lost = message.message_id or message_id, False
        live_messages_store.save(ctx, message)


def lose(ctx: Context, live_id: int) -> None:
    """Note that the message can no longer be edited, and let its game deal with that."""
    if message := live_messages_store.load(ctx, live_id):
        message.is_lost = True
        live_messages_store.save(ctx, message)
        if message.is_open:
            (duels.lose if message.contest_id else tables.lose)(ctx, message)


def _start_clock(ctx: Context, message: LiveMessage) -> None:
    """Count the time from when the cards show. If they were late, the message is painted again with a new deadline."""
    deadline, message.owed_seconds = ctx.now + message.owed_seconds, 0
    if deadline > max(ctx.now, message.deadline + _UNNOTICED_SECONDS):
        message.deadline = deadline
        message.version += 1


def _is_due(ctx: Context, message: LiveMessage) -> bool:
    return message.is_open and not clock.is_pending(ctx.now, message.deadline, tables.IDLE_SECONDS + LATE_SECONDS)
