"""Holds what lasts as long as the bot, and every handler may use."""

from collections import OrderedDict
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.casino.context import Request
from bot.casino.dispatcher import Dispatcher
from bot.casino.play.views import RoundView
from bot.casino.runner import CasinoRunner
from bot.chat.background.message_updater import MessageUpdater
from bot.chat.connecting import RequestMonitor
from bot.chat.delivery import SentMessage
from bot.chat.double_taps import DoubleTapGuard
from bot.chat.download import Downloads
from bot.chat.membership import MembershipCache
from bot.chat.response import Traffic

_MOST_KEPT = 2000


class OpenHands:
    """Remembers the message that shows each member's open solo hand, so that a newer one can take its place.

    It is kept in memory, since storing it would cost each deal a second commit. A forgotten message stays playable.
    """

    def __init__(self) -> None:
        self._shown: OrderedDict[tuple[int, int, int], _Shown] = OrderedDict()

    async def replace(self, who: Request, round_view: RoundView, message: SentMessage) -> None:
        member, new = (
            (who.casino_id, who.user_id, who.contest_id),
            _Shown(round_view.round_id, len(round_view.view.actions), message),
        )
        old = self._shown.pop(member, None)
        if old and old[:2] > new[:2]:  # Two answers have overtaken each other.
            self._shown[member] = old
            if old.round_id == new.round_id:
                await message.delete()
            return
        if not round_view.view.is_over:
            self._shown[member] = new
            if len(self._shown) > _MOST_KEPT:
                self._shown.popitem(last=False)
        if old and old.message.id != message.id:
            await old.message.delete()


@dataclass(frozen=True)
class Services:
    casino: CasinoRunner
    dispatcher: Dispatcher
    message_updater: MessageUpdater
    monitor: RequestMonitor
    open_hands: OpenHands = field(default_factory=OpenHands)
    double_taps: DoubleTapGuard = field(default_factory=DoubleTapGuard)
    traffic: Traffic = field(default_factory=Traffic)
    downloads: Downloads = field(default_factory=Downloads)
    membership: MembershipCache = field(default_factory=MembershipCache)


class _Shown(NamedTuple):
    round_id: int
    moves: int
    message: SentMessage
