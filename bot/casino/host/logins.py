"""Gives the processes of one database their turns to log in, since Discord takes one login in five seconds."""

from bot.casino import days
from bot.casino.context import Context
from bot.store import clock as clock_store

TURN_SECONDS = 6.0
"""This is the time between two logins. It has a second to spare, for a process that is late for its turn."""

_LONGEST_QUEUE = 10 * days.MINUTE


def take_turn(ctx: Context, now: float) -> float:
    """Reserve the next turn to log in, and return its time. `now` is the time, finer than the transaction's."""
    last = clock_store.last_login(ctx)
    is_from_wrong_clock = last > now + _LONGEST_QUEUE
    turn = max(now, (now if is_from_wrong_clock else last) + TURN_SECONDS)
    clock_store.save_login(ctx, turn)
    return turn
