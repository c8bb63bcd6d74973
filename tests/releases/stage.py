"""A frozen release's servers, set up again on the double, with the bot of this checkout on a copy of its database."""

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
from tests.double import Channel, Double, Message, Modal
from tests.double.messages import Origin
from tests.double.roles import MANAGE_ROLES, Role
from tests.double.wire import Component, Kind
from tests.harness import HOUR, Clock, eventually, sql

RELEASES = sorted(folder.parent for folder in Path(__file__).parent.glob("*/database.sqlite"))
CLUB, QUIET, FRESH = 900_000_000_000_000_001, 900_000_000_000_000_002, 900_000_000_000_000_003
CHANNELS = {CLUB: 800_000_000_000_000_001, QUIET: 800_000_000_000_000_002, FRESH: 800_000_000_000_000_003}
CHAMPION = 700_000_000_000_000_001
DEFAULTS = Settings()
NAMES = ("Boss", "Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim")
LATER_NAMES = ("Lea", "Max", "Ned", "Oda", "Pia", "Ray", "Sue", "Uwe")
IDS = {name: 100_000_000_000_000_001 + number for number, name in enumerate(NAMES + LATER_NAMES)}


def frozen(release, name):
    """What a release did not freeze itself is in the addenda beside it."""
    file = release / name if (release / name).exists() else release.with_name(f"{release.name}-addenda") / name
    return json.loads(file.read_text("utf-8"))


def cards(text):
    return re.findall(r"\w+[♠♥♦♣]", text)


def items(message):
    return [item for row in message.components for item in row["components"]]


class Stage:
    def __init__(self, discord, bot, path, clock):
        self.discord, self.bot, self.path, self.clock = discord, bot, path, clock
        self.guilds = {guild_id: discord.guild(id=guild_id) for guild_id in CHANNELS}
        for guild_id, guild in self.guilds.items():
            guild.channel.id = CHANNELS[guild_id]
            discord.channels[guild.channel.id] = guild.channel
            guild.bot_role.permissions |= MANAGE_ROLES
            Role(guild, "Champion", id=CHAMPION)

    def is_idle(self):
        return not self.bot.services.traffic.total

    def member(self, name, guild_id=CLUB):
        return self.guilds[guild_id].member(name, admin=name == "Boss", id=IDS[name])

    def channel(self, channel_id):
        """A server's first channel, or a further one of the club's."""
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

    async def use(self, press, message):
        """Press a button or pick from a menu, and fill in the form that it opens. Returns what came of it."""
        member = self.member(press["member"], message.channel.guild.id)
        ((before,),) = sql(self.path, "SELECT max(id) FROM transfers")
        asked = await self._touch(member, message, press)
        answer, form = await asked.answer(), None
        if isinstance(answer, Modal):
            form = answer.custom_id
            answer = await member.submit(answer, press.get("typed", "25"))
        await eventually(self.is_idle)
        await self.bot.services.dispatcher.run_due()
        moved = sql(self.path, "SELECT source, target, amount FROM transfers WHERE id > ?", before)
        texts = [answer.text, *(further.text for further in asked.messages[1:])]
        return {"form": form, "moved": sorted(map(list, moved)), "text": "\n".join(texts)}

    def _touch(self, member, message, press):
        if "id" not in press:  # The first release went by labels.
            if press["label"] in message.labels:
                return member.click(message, press["label"], wait=False)
            return member.select(message, dict(message.options)[press["label"]], wait=False)
        (item,) = (each for each in items(message) if each["custom_id"] == press["id"])
        match item["type"]:
            case Component.SELECT:
                return member.select(message, press["choice"], wait=False)
            case Component.USER_SELECT:
                return member.pick(message, self.member(press["choice"], member.guild.id), wait=False)
            case Component.CHANNEL_SELECT:
                nth = message.items(Component.CHANNEL_SELECT).index(item)
                return member.pick_channels(message, nth, message.channel, wait=False)
        return member.click(message, next(one for one in message.buttons if one.custom_id == press["id"]), wait=False)


@asynccontextmanager
async def staged(path, now, first_id, defaults=DEFAULTS):
    """Its seeds and its interactions' ids follow from `first_id`, so the same acts deal the same cards."""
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
    """The stage as the release left it, and its messages by name. Whatever is at `path` is the database."""
    saved, first_id = frozen(release, "messages.json"), 2 * 10**18
    async with staged(path, saved["now"], first_id, defaults) as (stage, connected):
        messages = {name: stage.put_back(message, first_id - 1) for name, message in saved["messages"].items()}
        async with connected:
            yield stage, messages


async def press_in_turn(release, path, presses):
    """What comes of each, on one bot and a new copy of the release's database."""
    shutil.copy(release / "database.sqlite", path)
    # Or what the bot does unasked could be taken for an answer.
    with mock.patch.object(message_updater, "TICK_SECONDS", HOUR), mock.patch.object(chores, "JOB_SECONDS", HOUR):
        async with resumed(release, path) as (stage, messages):
            outcomes = [await stage.use(press, messages[press["message"]]) for press in presses]
    assert not stage.discord.violations
    return outcomes
