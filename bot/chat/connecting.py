"""Makes the connections to Discord, limits how long a request may take, and notices when none is answered.

The answers also tell Discord's time, by which an interaction runs out. The host's clock may be wrong by days.
"""

import asyncio
import logging
import os
import ssl
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote, urlsplit

import aiohttp
import certifi
import discord
from aiohttp.connector import Connection

from bot.casino.host.health import Trouble, Troubles
from bot.chat import decoding, internals

log = logging.getLogger(__name__)

CONNECTIONS = 200
"""This many connections may be open at once. More only slow a crowd down, since each new one costs a TLS handshake."""
ANSWER_SECONDS = 10.0
"""A request may wait this long for a connection, and then for its answer."""
SILENCE_SECONDS = 2.0
"""After this long with requests but no answer, a command acts only once Discord has accepted its deferral."""
PROBE_SECONDS = 10.0
"""A silent Discord is asked again this often."""

_SLOWEST_BYTES_A_SECOND = 100_000
_DOWNLOAD_SECONDS = 100
_DRIFT = 1e-4
"""The host's clock is taken to run this much faster than Discord's, so that the estimate errs on the early side."""
_LARGEST_CORRECTION = 1.5
"""An id that is further ahead than this shows that the machine's clocks stood still, as when it was suspended."""
_NO_ANSWERS = (
    "Discord does not answer the bot's requests, so members cannot play. The bot goes on by itself once it does. "
    "Check this machine's network, and discordstatus.com."
)

internals.silence_voice_warnings()
decoding.install()


class Connector(aiohttp.TCPConnector):
    """Fails any request that is not answered in time. discord.py sets no timeout, and has no option for one."""

    def __init__(self) -> None:
        super().__init__(limit=CONNECTIONS, ssl=_tls_context(os.environ.get("SSL_CERT_FILE")))

    async def connect(
        self,
        req: aiohttp.ClientRequest,
        traces: list[Any],
        timeout: aiohttp.ClientTimeout,  # noqa: ASYNC109 - aiohttp chose it.
    ) -> Connection:
        async with asyncio.timeout(ANSWER_SECONDS):
            connection = await super().connect(req, traces, timeout)
        timer = asyncio.get_running_loop().call_later(_seconds_for(req), _give_up, connection)
        connection.add_callback(timer.cancel)
        return connection


def proxy_options() -> dict[str, Any]:
    """Return a client's options for the proxy in HTTPS_PROXY. The password is kept apart, so that no error shows it."""
    if not (address := os.environ.get("HTTPS_PROXY")):
        return {}
    parts = urlsplit(address)
    login = (
        aiohttp.BasicAuth(unquote(parts.username), unquote(parts.password or ""), "utf-8") if parts.username else None
    )
    return {"proxy": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", "proxy_auth": login}


def _seconds_for(request: aiohttp.ClientRequest) -> float:
    """Return the time allowed for a request, which is longer if a file goes up or comes down."""
    if "attachments/" in request.url.path:
        return _DOWNLOAD_SECONDS
    return ANSWER_SECONDS + int(request.headers.get("Content-Length", 0)) / _SLOWEST_BYTES_A_SECOND


def _give_up(connection: Connection) -> None:
    """Fail whoever waits for an answer on the connection. On the gateway's open socket nobody does."""
    if (protocol := connection.protocol) is not None:
        protocol.set_exception(aiohttp.ServerTimeoutError("no answer in time"))


@cache
def _tls_context(extra_certificates: str | None) -> ssl.SSLContext:
    """Return a context that trusts the system's certificates. It is built once, since that blocks for 30 ms."""
    if sys.platform == "darwin":  # Python cannot list the Keychain, and python.org's build has no list of its own.
        import truststore

        context: ssl.SSLContext = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if extra_certificates:
            context.load_verify_locations(extra_certificates)
    else:
        context = ssl.create_default_context()  # It reads SSL_CERT_FILE itself.
        context.load_verify_locations(certifi.where())  # A new Windows or a slim container may lack Discord's root.
    return context


class DiscordClock:
    """Remembers the latest time that Discord has shown, and counts the seconds since.

    Each answer's Date header gives that time to within a second, and each interaction's id gives it more finely. Both
    are a little old when they arrive, so the estimate is never ahead, and a fresh interaction never looks late.
    """

    def __init__(self) -> None:
        self._set(0.0)  # Until Discord has answered, every age is in doubt.

    def now(self) -> float:
        """Return the seconds since 1970. The wall clock counts too, since the monotonic one stops in a suspend."""
        elapsed = max(time.monotonic() - self._monotonic, time.time() - self._wall)
        return self._shown + elapsed * (1 - _DRIFT)

    def note_answer(self, date: float, round_trip: float) -> None:
        """Correct the estimate if it disagrees with the Date of an answer, which is rounded down to a second."""
        if not date <= self.now() <= date + 1 + round_trip:
            self._set(date)

    def age_of(self, interaction_id: int) -> float | None:
        """Return the seconds since Discord made the interaction, or None if they are in doubt."""
        made_at = discord.utils.snowflake_time(interaction_id).timestamp()
        age = self.now() - made_at
        if age < -_LARGEST_CORRECTION:
            return None
        if age < 0:
            self._set(made_at)
        return max(age, 0.0)

    def _set(self, shown: float) -> None:
        self._shown, self._monotonic, self._wall = shown, time.monotonic(), time.time()


class RequestMonitor:
    """Sees the end of every request, and so knows Discord's time and whether Discord answers."""

    def __init__(self, troubles: Troubles) -> None:
        self.clock = DiscordClock()
        self.is_answering = True
        self.answered_at = 0.0
        """This is the time of the latest answer of any kind, on the monotonic clock."""
        self._waiting_since: float | None = None
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._on_start)
        self.trace.on_request_end.append(self._on_answer)
        self.trace.on_request_exception.append(self._on_failure)
        self._troubles = troubles

    def age_of(self, interaction_id: int) -> float | None:
        """Return an interaction's age, or None if it is in doubt, or if Discord may not take an answer now."""
        is_silent = self._waiting_since is not None and time.monotonic() - self._waiting_since > SILENCE_SECONDS
        return None if is_silent else self.clock.age_of(interaction_id)

    async def probe(self, client: discord.Client) -> None:
        """Ask Discord something while it is silent, or an idle bot would never learn that it is back."""
        if not self.is_answering:
            await client.application_info()

    async def _on_start(self, _session: object, request: SimpleNamespace, _details: object) -> None:
        request.began_at = time.monotonic()
        self._waiting_since = self._waiting_since or request.began_at

    async def _on_answer(
        self, _session: object, request: SimpleNamespace, ended: aiohttp.TraceRequestEndParams
    ) -> None:
        self.answered_at, self._waiting_since = time.monotonic(), None
        if date := ended.response.headers.get("Date"):
            self.clock.note_answer(_read_date(date), self.answered_at - request.began_at)
        if not self.is_answering:
            self.is_answering = True
            self._troubles.clear(Trouble.NO_ANSWERS)
            log.info("Discord answers again.")

    async def _on_failure(
        self, _session: object, request: SimpleNamespace, failed: aiohttp.TraceRequestExceptionParams
    ) -> None:
        is_unreachable = isinstance(failed.exception, TimeoutError | aiohttp.ClientConnectorError)
        if is_unreachable and self.is_answering and self.answered_at < request.began_at:
            self.is_answering = False
            self._troubles.report(Trouble.NO_ANSWERS, _NO_ANSWERS)
            log.warning(_NO_ANSWERS)


@lru_cache(maxsize=1)
def _read_date(header: str) -> float:
    return parsedate_to_datetime(header).timestamp()


@asynccontextmanager
async def logged_in(token: str) -> AsyncIterator[discord.Client]:
    """Give a client for HTTP requests alone. It opens no gateway session, and so uses none of the day's logins."""
    intents = discord.Intents(guilds=True)  # They go unused, but discord.py logs a warning without this one.
    async with discord.Client(intents=intents, connector=Connector(), **proxy_options()) as client:
        await client.login(token)
        yield client


def login_delay(limits: discord.SessionStartLimits, shards: int) -> float:
    """Return the seconds to wait before logging in.

    Discord resets a token that uses up its day's logins. Once half are used, the rest are spread out to last.
    """
    if limits.remaining > limits.total / 2:
        return 0
    return limits.reset_after / 1000 / max(1, limits.remaining // (4 * shards))
