"""The double itself: what it holds, and the levers that a test pulls."""

import asyncio
import os
import secrets
from collections import Counter, OrderedDict, deque
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from unittest import mock

from aiohttp import web

from . import certificates, schema
from .attachments import Attachments
from .child.double_redirect import ADDRESS_VARIABLE, redirects
from .direct import DirectMessages
from .faults import Faults
from .gateway import Gateway
from .guilds import Guild
from .limits import UPLOAD_BYTES
from .places import BotDM, GroupDM, Place
from .rest import Rest
from .wire import guild_ids

HERE = Path(__file__).resolve().parent
STARTUP_SECONDS = 60
NO_PROXY = {"HTTPS_PROXY": "", "https_proxy": ""}  # A proxy of this machine must never get the double's traffic.


class Double:
    """Serves Discord's API and gateway over HTTPS, holding each request for `delay` seconds before it is applied.

    It keeps the latest `memory` interactions, messages and events. `validate=False` skips the OpenAPI check.
    """

    def __init__(self, *, shards=1, validate=True, memory=10_000, delay=0.0):
        self.token = f"{secrets.token_hex(12)}.double.{secrets.token_hex(19)}"
        self.shards, self.memory, self.delay = shards, memory, delay
        self.validate = validate and bool(schema.SPEC)

        self.deadline = 3.0  # Seconds for a first response.
        self.is_answering = True  # A request that comes while this is off is never answered.
        self.edit_window = 5.0  # Seconds in which a channel takes five edits made with the bot token.
        self.has_global_limit = True  # Off where a test has shortened the bot's waits.
        self.login_window = 0.0  # Seconds in which one identify is taken. Discord's five would slow every test.
        self.retry_after = 0.01  # What an ordered 429 asks for.
        self.patience = 10.0  # Seconds that a test waits for the bot.
        self.logins_left = 1000  # Of the day's thousand. Each identify takes one.
        self.chaos = None  # A function from a route's name to a status to fail with, or None.
        self.no_accounts = set()  # Ids that belong to no user.
        self.portal = {  # The application's settings, by their names in the API.
            "bot_public": False,
            "bot_require_code_grant": False,
            "integration_types_config": {"0": {}},
            "interactions_endpoint_url": None,
        }

        self.commands = {}  # {a server's id, or None for global: {name: the command as synced}}
        self.syncs = self.identifies = self.resumes = 0
        self.requests = Counter()  # By route.
        self.refusals = deque(maxlen=1000)
        self.violations = []  # The refusals that were the bot's own mistake.

        self.guilds, self.channels = [], {}
        self.interactions, self._messages = OrderedDict(), OrderedDict()
        self.gateway, self.faults = Gateway(self), Faults(self)
        self.attachments = Attachments(self)
        self.dms = DirectMessages()
        self._guild_ids = guild_ids()

    async def __aenter__(self):
        app = web.Application(client_max_size=11 * UPLOAD_BYTES)
        app.add_routes([web.get("/ws", self.gateway.serve), self.attachments.route(), *Rest(self).routes()])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096, ssl_context=certificates.server_context()).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway_url = f"wss://{self.address}/ws"
        return self

    async def __aexit__(self, *_):
        self.gateway.drop(resumable=False)
        await self._runner.cleanup()

    @contextmanager
    def point_here(self):
        """Point this process's discord.py at the double. Close the bot before leaving."""
        with ExitStack() as patches:
            patches.enter_context(mock.patch.dict(os.environ, SSL_CERT_FILE=certificates.trusted_file(), **NO_PROXY))
            for owner, name, value in redirects(self.address):
                patches.enter_context(mock.patch.object(owner, name, value))
            yield

    def child_env(self, code=None):
        """Variables to add to a child's environment. Python's -I, -E and -S would ignore them."""
        folders = [str(HERE / "child"), str(Path(code or HERE.parents[1]).resolve()), os.environ.get("PYTHONPATH")]
        return {
            ADDRESS_VARIABLE: self.address,
            "PYTHONPATH": os.pathsep.join(filter(None, folders)),
            "SSL_CERT_FILE": certificates.trusted_file(),
            **NO_PROXY,
        }

    async def connected(self, within=STARTUP_SECONDS, shards=None):
        """Wait for a bot that no earlier call has seen to identify on `shards`, or all, and read its servers."""
        async with self.waiting(lambda: "a bot to connect", within):
            await self.gateway.claim_new_bot(shards)

    def guild(self, name="Casino", id=None, has_bot=True):
        """A new server with the app in it, and unless told otherwise its bot user. Servers go to the shards in turn."""
        guild = Guild(self, id or next(self._guild_ids), name)
        guild.has_bot = has_bot
        self.guilds.append(guild)
        guild.announce("GUILD_CREATE", guild.payload())
        return guild

    def other_server(self):
        """A new server that lacks the app."""
        return Place(self, next(self._guild_ids))

    def group_dm(self):
        return GroupDM(self)

    def bot_dm(self):
        return BotDM(self)

    def client_ports(self):
        """Return the ports that the open connections come from."""
        return {
            each.transport.get_extra_info("peername")[1] for each in self._runner.server.connections if each.transport
        }

    def fail_next(self, status, code=0, route=None, times=1):
        self.faults.failures.add(route, (status, code), times)

    def delay_next(self, seconds, route=None, times=1):
        self.faults.delays.add(route, seconds, times)

    async def drop_gateway(self, resumable=True, downtime=0.0):
        """Cut every connection. Returns before the bot is back, so what the test does next is missed."""
        self.gateway.drop(resumable, downtime)

    def fail_connections(self, *fates):
        """The next connections to the gateway get these: a status, or "silent" for a socket closed before HELLO."""
        self.gateway.fates += fates

    def expire_tokens(self):
        for interaction in self.interactions.values():
            interaction.expired = True

    def begin(self, interaction):
        self.interactions[interaction.token] = interaction
        if len(self.interactions) > self.memory:
            self.interactions.popitem(last=False)
        interaction.deliver()

    def remember(self, message):
        self._messages[message.id] = message.channel.by_id[message.id] = message
        self._messages.move_to_end(message.id)
        if len(self._messages) > self.memory:
            self.forget(next(iter(self._messages.values())))

    def forget(self, message):
        self._messages.pop(message.id, None)
        message.channel.by_id.pop(message.id, None)

    @asynccontextmanager
    async def waiting(self, describe, within=None):
        """Bound a wait, and say on a timeout what was awaited and what was refused lately."""
        try:
            async with asyncio.timeout(self.patience if within is None else within):
                yield
        except TimeoutError:
            raise TimeoutError(f"Waited in vain for {describe()}. Last refusals: {list(self.refusals)[-3:]}") from None
