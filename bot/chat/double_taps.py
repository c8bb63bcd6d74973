"""This module keeps the second half of a double tap from staking chips, or from playing a hand that it has just dealt.

A tap replaces its message's buttons, so a second tap lands on whichever button has come to lie under the finger. No
layout prevents that, since a phone wraps the rows and the message's height changes. So it is told by its time.
"""

from collections import OrderedDict
from typing import NamedTuple

import discord

from bot.casino.refusals import Refusal
from bot.chat import controls
from bot.text.messages import _

DOUBLE_TAP_SECONDS = 1.0
"""In this time a tap's answer can arrive, but hardly also be read and acted on."""

_MOVES = {controls.MOVE.name, controls.DUEL_MOVE.name}
_BETS = {
    controls.BET.name,
    controls.BET_AGAIN.name,
    controls.CONFIRM_BET.name,
    controls.JOIN.name,
    controls.CONFIRM_JOIN.name,
    controls.OPEN_TABLE.name,
    controls.OPEN_ANOTHER_TABLE.name,
    controls.CONFIRM_TABLE.name,
    controls.DUEL_BET.name,
}
_MOST_KEPT = 10_000


class _Tap(NamedTuple):
    interaction_id: int
    at: float
    """This is the time by Discord's clock, so that a delay on the way to the bot does not matter."""
    is_bet: bool


class DoubleTapGuard:
    """The guard remembers each member's last tap on a move, a bet, or the bonus that gives way to bets."""

    def __init__(self) -> None:
        self._last: OrderedDict[int, _Tap] = OrderedDict()

    def check(self, click: discord.Interaction, control_name: str) -> None:
        """Refuse a tap that follows the member's last one at once, if either of the two is a bet."""
        is_watched = control_name in _BETS or control_name in _MOVES or control_name == controls.DAILY.name
        if not is_watched or click.type is not discord.InteractionType.component:
            return
        tap, last = _Tap(click.id, click.created_at.timestamp(), control_name in _BETS), self._last.get(click.user.id)
        is_double = last and last.interaction_id != click.id and abs(tap.at - last.at) < DOUBLE_TAP_SECONDS
        if last and is_double and (tap.is_bet or last.is_bet):
            raise Refusal(_("That was a double tap, so only the first counted. Tap again if you meant it."))
        self._last[click.user.id] = tap
        self._last.move_to_end(click.user.id)
        if len(self._last) > _MOST_KEPT:
            self._last.popitem(last=False)
