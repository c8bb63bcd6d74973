"""A stand-in for Discord on the loopback interface. A real bot connects to it through real discord.py.

    async with Double() as discord:
        ann = discord.guild().member("Ann")
        async with BotProcess(discord, cwd=folder):
            hand = await ann.slash("bet", amount="100")
            await ann.click(hand, "Hit")
        assert not discord.violations

It follows Discord's documentation, and has never been compared with the service itself.
"""

from .guilds import Channel, Guild
from .interactions import Interaction
from .members import Member
from .messages import Message, Modal
from .process import BotProcess
from .refusals import ClientRefusal, Refusal
from .server import Double
from .wire import Permission

__all__ = [
    "BotProcess",
    "Channel",
    "ClientRefusal",
    "Double",
    "Guild",
    "Interaction",
    "Member",
    "Message",
    "Modal",
    "Permission",
    "Refusal",
]
