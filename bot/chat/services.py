"""What lasts as long as the bot, and every handler may use."""

from dataclasses import dataclass, field

from bot.casino.dispatcher import Dispatcher
from bot.casino.runner import Casino
from bot.chat.background.croupier import Croupier
from bot.chat.connecting import RequestMonitor
from bot.chat.download import Downloads
from bot.chat.membership import Glances
from bot.chat.open_hands import OpenHands
from bot.chat.traffic import Traffic


@dataclass(frozen=True)
class Services:
    casino: Casino
    dispatcher: Dispatcher
    croupier: Croupier
    monitor: RequestMonitor
    open_hands: OpenHands = field(default_factory=OpenHands)
    traffic: Traffic = field(default_factory=Traffic)
    downloads: Downloads = field(default_factory=Downloads)
    glances: Glances = field(default_factory=Glances)
