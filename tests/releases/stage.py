"""Sets a frozen release's servers up again on the double, with this checkout's bot on a copy of its database."""

import asyncio
import itertools
import json
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from unittest import mock

from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat.background import chores, message_updater
from bot.chat.client import Bot
from bot.chat.connecting import DiscordClock
from tests.double import Channel, Double, Message
from tests.double.messages import Origin
from tests.double.roles import MANAGE_ROLES, Role
from tests.double.wire import Kind
from tests.harness import HOUR, Clock, sql

RELEASES = sorted(folder.parent for folder in Path(__file__).parent.glob("*/database.sqlite"))
CLUB, QUIET, FRESH = 900_000_000_000_000_001, 900_000_000_000_000_002, 900_000_000_000_000_003
CHANNELS = {CLUB: 800_000_000_000_000_001, QUIET: 800_000_000_000_000_002, FRESH: 800_000_000_000_000_003}
CHAMPION, PATRON = 700_000_000_000_000_001, 700_000_000_000_000_002
DEFAULTS = Settings()
NAMES = ("Boss", "Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim")
LATER_NAMES = ("Lea", "Max", "Ned", "Oda", "Pia", "Ray", "Sue", "Uwe", "Vic")
IDS = {name: 100_000_000_000_000_001 + number for number, name in enumerate(NAMES + LATER_NAMES)}


def frozen(release, name):
    """Return one of a release's JSON files. What it did not freeze itself is in the addenda beside it."""
    file = release / name if (release / name).exists() else release.with_name(f"{release.name}-addenda") / name
    return json.loads(file.read_text("utf-8"))


def cards(text):
    return re.findall(r"\w+[♠♥♦♣]", text)


def button(message, part):
    """Return the first button that can be pressed and has `part` in its id."""
    return next((each for each in message.buttons if part in each.custom_id and not each.disabled), None)


class Stage:
    """Holds a bot, its database and clock, and the three servers on which releases are played."""

    def __init__(self, discord, bot, path, clock):
        self.discord, self.bot, self.path, self.clock = discord, bot, path, clock
        self.guilds = {guild_id: discord.guild(id=guild_id) for guild_id in CHANNELS}
        for guild_id, guild in self.guilds.items():
            guild.channel.id = CHANNELS[guild_id]
            discord.channels[guild.channel.id] = guild.channel
            guild.bot_role.permissions |= MANAGE_ROLES
            Role(guild, "Champion", id=CHAMPION)
            Role(guild, "Patron", id=PATRON)

    def is_idle(self):
        return not self.bot.services.traffic.total

    def member(self, name, guild_id=CLUB):
        return self.guilds[guild_id].member(name, admin=name == "Boss", id=IDS[name])

    def channel(self, channel_id):
        """Return a server's first channel, or make a further one in the club."""
        if channel_id not in self.discord.channels:
            channel = Channel(self.guilds[CLUB], "side")
            channel.id = channel_id
            self.discord.channels[channel_id] = channel
            channel.guild.channels.append(channel)
        return self.discord.channels[channel_id]

    def put_back(self, saved, asked_id):
        """Return a message that the release left, as the answer to command `asked_id`, before any repainting."""
        channel = self.channel(saved.get("channel", CHANNELS[CLUB]))
        blank = Message(channel, self.member(saved["member"], channel.guild.id) if saved["private"] else None)
        message = channel.by_id.get(saved["id"], blank)
        message.id = saved["id"]
        message.origin = Origin(asked_id, Kind.COMMAND, self.member(saved["member"], channel.guild.id))
        message.write({"components": saved["components"]}, {})
        return message.snapshot()


@asynccontextmanager
async def staged(path, now, first_id, defaults=DEFAULTS):
    """Give a stage, and a block in which its bot is connected.

    Seeds and interactions' ids follow from `first_id`, so the same actions deal the same cards.
    """
    clock, seeds = Clock(), (f"seed-{first_id}-{number}" for number in itertools.count())
    clock.now = now
    async with Double(validate=False) as discord, CasinoRunner(path, defaults, clock, seeds.__next__) as casino:
        discord.edit_window = 0.05
        with (
            discord.point_here(),
            mock.patch("tests.double.interactions.snowflake", itertools.count(first_id).__next__),
            mock.patch.object(DiscordClock, "age_of", return_value=0),  # Those ids do not tell the time.
        ):
            bot = Bot(casino)
            yield Stage(discord, bot, path, clock), _connected(discord, bot)


@asynccontextmanager
async def _connected(discord, bot):
    running = asyncio.create_task(bot.start(discord.token))
    try:
        await discord.connected()
        yield
    finally:
        await bot.close()
        await running


@asynccontextmanager
async def resumed(release, path, defaults=DEFAULTS):
    """Give the stage as the release left it, and its messages by name. Whatever is at `path` is the database."""
    saved, first_id = frozen(release, "messages.json"), 2 * 10**18
    async with staged(path, saved["now"], first_id, defaults) as (stage, connected):
        messages = {name: stage.put_back(message, first_id - 1) for name, message in saved["messages"].items()}
        async with connected:
            yield stage, messages


async def split_the_pair(release, path):
    """Split the hand that the release left open, on a copy of its database. Return the transfers and the answer."""
    shutil.copy(release / "database.sqlite", path)
    # Or what the bot does unasked could be taken for the answer's work.
    with mock.patch.object(message_updater, "TICK_SECONDS", HOUR), mock.patch.object(chores, "JOB_SECONDS", HOUR):
        async with resumed(release, path) as (stage, messages):
            ((before,),) = sql(path, "SELECT max(id) FROM transfers")
            answer = await stage.member("Eve").click(messages["pair"], button(messages["pair"], ":split"))
            moved = sql(path, "SELECT source, target, amount FROM transfers WHERE id > ?", before)
    assert not stage.discord.violations
    return {"moved": sorted(map(list, moved)), "text": answer.text}
