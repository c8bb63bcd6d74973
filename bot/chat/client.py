"""Defines the Discord client, which ties the commands, the controls and the background work to one database."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import discord
from discord import app_commands

from bot.casino.dispatcher import Dispatcher
from bot.casino.host import presence
from bot.casino.host.health import Trouble
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.chat import routing, slash
from bot.chat.background import chores, ended_drops
from bot.chat.background.announcer import Announcer
from bot.chat.background.message_updater import MessageUpdater
from bot.chat.commands.catalogue import COMMANDS
from bot.chat.commands.privacy import show_privacy
from bot.chat.connecting import PROBE_SECONDS, Connector, RequestMonitor, proxy_options
from bot.chat.delivery import UNDELIVERED
from bot.chat.reply import Reply
from bot.chat.services import Services
from bot.chat.shards import SupervisedClient
from bot.chat.sync import sweep_servers, sync
from bot.model import SHARD_SHIFT
from bot.text.messages import _

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)

SYNC_SECONDS = 5.0
"""A start waits this long for Discord to take the commands. Buttons and the old commands work without that."""

_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_FINISH_SECONDS = 5


class Links(NamedTuple):
    """Holds the links that add the bot to a server, and to a member's account if the commands allow for that."""

    invite: str
    user_install: str | None


def install_link(application_id: int) -> str:
    """Return the link with which a member installs an app for themselves."""
    return discord.utils.oauth_url(application_id, scopes=["applications.commands"]) + "&integration_type=1"


class Bot(SupervisedClient):
    def __init__(self, casino: CasinoRunner, only_guild_id: int | None = None) -> None:
        """Build the client. With `only_guild_id`, the commands appear on that server alone, but /privacy in DMs too."""
        monitor = RequestMonitor(casino.troubles)
        super().__init__(
            casino,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            connector=Connector(),
            **proxy_options(),
            http_trace=monitor.trace,
        )
        message_updater = MessageUpdater(self, casino, monitor, self._is_reachable)
        self.services = Services(casino, Dispatcher(casino), message_updater, monitor)
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in slash.build(COMMANDS, self.services):
            self.tree.add_command(command, guild=discord.Object(only_guild_id) if only_guild_id else None)
        if only_guild_id:  # What members have stored elsewhere must stay within their reach.
            (in_dms,) = slash.build([show_privacy], self.services)
            in_dms.allowed_contexts = app_commands.AppCommandContext(guild=False, dm_channel=True)
            self.tree.add_command(in_dms)
        self.tree.error(self._on_command_error)
        self.announcer = Announcer(self, casino)
        self._only_guild_id = only_guild_id
        self._has_tried_sync = asyncio.Event()
        self._background: list[asyncio.Task[None]] = []

    @property
    def links(self) -> Links:
        invite = discord.utils.oauth_url(self._id, permissions=PERMISSIONS)
        return Links(invite, install_link(self._id) if self.tree.allowed_installs.user else None)

    @property
    def _id(self) -> int:
        assert self.application_id
        return self.application_id

    def fit_commands(self, application: discord.AppInfo) -> None:
        """Offer the commands wherever both the host's settings and the application's allow."""
        slash.offer(self.tree, application, anywhere=self.services.casino.defaults.anywhere and not self._only_guild_id)

    async def setup_hook(self) -> None:
        assert self.application
        self.fit_commands(self.application)
        services, casino = self.services, self.services.casino
        loops = (
            services.message_updater.run(),
            chores.repeat(partial(services.monitor.probe, self), PROBE_SECONDS),
            chores.beat(casino, lambda: (len(self.live_shards), len(self.wanted_shards)), self.shards_changed),
            chores.repeat(services.dispatcher.run_due, chores.JOB_SECONDS),
            chores.repeat(self.announcer.post_waiting, chores.JOB_SECONDS),
            chores.repeat(partial(ended_drops.close_messages, self, casino), chores.JOB_SECONDS),
            chores.repeat(self._check_commands, chores.TIDY_SECONDS),
            chores.repeat(partial(chores.grade, casino, services.traffic), chores.GRADE_SECONDS),
            chores.repeat(partial(chores.tidy, self, casino), chores.TIDY_SECONDS),
            chores.repeat(partial(chores.find_removed_apps, self, casino), chores.TIDY_SECONDS, chores.SETTLE_SECONDS),
            chores.repeat(partial(chores.check_logins, self, casino), chores.TIDY_SECONDS, chores.SETTLE_SECONDS),
            chores.repeat(partial(chores.back_up, casino), chores.TIDY_SECONDS),
            chores.repeat(partial(chores.write_journal, casino), chores.JOB_SECONDS),
            chores.repeat(casino.database.checkpoint_wal, chores.CHECKPOINT_SECONDS, chores.CHECKPOINT_SECONDS),
        )
        self._background = list(map(asyncio.create_task, loops))
        try:
            async with asyncio.timeout(SYNC_SECONDS):
                await self._has_tried_sync.wait()
        except TimeoutError:
            log.warning("Discord has not taken the commands yet. The bot starts, and they will follow.")

    async def close(self) -> None:
        """Stop the background work, let the answers that are under way go out, and disconnect."""
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        await self.announcer.close()
        self.services.traffic.is_closing = True
        for _attempt in range(100 * _FINISH_SECONDS):
            if self.services.traffic.total and not self.is_closed():
                await asyncio.sleep(0.01)
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _CONTROLS:
            async with Reply(interaction, self.services) as reply:
                await routing.route(reply)
        elif "guild_id" in (interaction.data or ()) and interaction.guild_id != self._only_guild_id:
            with suppress(*UNDELIVERED):  # A command of that server alone, left from another DISCORD_GUILD_ID.
                await self._sync(interaction.guild_id)

    async def on_ready(self) -> None:
        log.info("Ready as %s, on %d server(s) and %d shard(s).", self.user, len(self.guilds), len(self.shards))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info("Added to server %d.", guild.id)
        await self.services.casino.run(presence.joined, guild.id, self._id)
        if guild.id == self._only_guild_id:
            with suppress(*UNDELIVERED):  # A chore tries again.
                await self._sync(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Removed from server %d.", guild.id)
        await self.services.casino.run(presence.removed, guild.id, self._id)

    async def _on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Tell the member of an error that came before a command's own `Reply` existed."""
        if interaction.type is discord.InteractionType.autocomplete:
            return
        async with Reply(interaction, self.services):
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal(_("That command has changed. Restart Discord, or see /help."))
            if isinstance(error, app_commands.TransformerError):
                raise Refusal(_("An option of that command could not be read. Pick it from Discord's list."))
            raise error

    async def _sync(self, guild_id: int | None) -> None:
        troubles = self.services.casino.troubles
        if await sync(self.tree, guild_id, troubles) and guild_id == self._only_guild_id:
            troubles.clear(Trouble.COMMANDS_REFUSED)

    async def _check_commands(self) -> None:
        try:
            if self._has_tried_sync.is_set():  # The host may have ticked or unticked an install since.
                self.fit_commands(await self.application_info())
            if self.services.casino.shards.is_main:
                for scope in dict.fromkeys((self._only_guild_id, None)):
                    await self._sync(scope)
        finally:
            self._has_tried_sync.set()
        await sweep_servers(self, self._sync)

    def _is_reachable(self, guild_id: int | None) -> bool:
        if guild_id is None:  # Discord sends what happens outside servers to the first shard.
            return 0 in self.live_shards
        guild = self.get_guild(guild_id)
        return (guild_id >> SHARD_SHIFT) % (self.shard_count or 1) in self.live_shards and not (
            guild and guild.unavailable
        )
