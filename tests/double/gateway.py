"""The gateway: sessions that identify, receive their shard's events, and resume."""

import asyncio
import contextlib
import json
import math
import time
from collections import deque

from aiohttp import WSMsgType, web

from .wire import APPLICATION_ID, BOT_USER, snowflake

HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 1, 2, 6, 9, 10, 11
HEARTBEAT_MILLISECONDS = 41250
ACK_SECONDS = 0.05
"""A network's delay. discord.py notes the time after it has sent, and pairs a quicker answer with the beat before."""
RESUMABLE_SECONDS = 30


class Link:
    """One websocket. What is queued leaves in order: text is sent, bytes are a ping, and a number closes."""

    def __init__(self, socket):
        self.socket, self.session = socket, None
        self._outbox = asyncio.Queue()
        self.send = self._outbox.put_nowait

    async def write(self):
        with contextlib.suppress(ConnectionError):
            while not isinstance(item := await self._outbox.get(), int):
                await (self.socket.send_str(item) if isinstance(item, str) else self.socket.ping(item))
            await self.socket.close(code=item)


class Session:
    def __init__(self, shard, shards, memory):
        self.id, self.shard, self.shards = str(snowflake()), shard, shards
        self.link, self.ends = None, math.inf
        self.sent = self.read = 0
        self.backlog = deque(maxlen=memory)
        self.claimed = False

    def serves(self, guild_id):
        return (guild_id >> 22) % self.shards == self.shard

    def attach(self, link):
        self.detach()
        self.link, link.session, self.ends = link, self, math.inf

    def detach(self):
        if self.link:
            self.link.session = self.link = None
            self.ends = time.monotonic() + RESUMABLE_SECONDS

    def dispatch(self, event, data):
        self.sent += 1
        self.backlog.append((self.sent, event, data))
        if self.link:
            self.transmit(self.sent, event, data)

    def transmit(self, number, event, data):
        self.link.send(f'{{"op":0,"s":{number},"t":"{event}","d":{data}}}')

    def probe(self):
        """The client answers a ping only after it has read every frame before it."""
        self.link.send(str(self.sent).encode())


class Gateway:
    def __init__(self, discord):
        self._discord = discord
        self._sessions, self._links = {}, set()
        self._changed = asyncio.Event()
        self._down_until = 0.0
        self.fates = []
        self._identified_at = -math.inf
        self.servers_a_shard = 2500
        self.refuses_sessions = False  # Then each identify is counted, and answered with Invalid Session.

    def dispatch(self, guild_id, event, data):
        """Send JSON text to every session on the server's shard, and return how many are connected."""
        now, reached = time.monotonic(), 0
        for session in list(self._sessions.values()):
            if now > session.ends:
                del self._sessions[session.id]
            elif session.serves(guild_id):
                session.dispatch(event, data)
                reached += session.link is not None
        return reached

    async def flush(self):
        """Wait until each connected session has read all that it was sent."""
        goals = {session: (session.link, session.sent) for session in self._connected()}
        for session in goals:
            session.probe()
        async with self._discord.waiting(lambda: "the bot to read its events"):
            await self._until(lambda: all(s.link is not link or s.read >= sent for s, (link, sent) in goals.items()))

    async def claim_new_bot(self, shards=None):
        for session in (await self._until(lambda: self._new_bot(shards))).values():
            session.claimed = True

    def claim_all(self):
        for session in self._sessions.values():
            session.claimed = True

    def drop(self, resumable, downtime=0.0):
        self._down_until = time.monotonic() + downtime
        for link in self._links:
            link.send(4000 if resumable else 4009)
        for session in self._connected():
            session.detach()
        if not resumable:
            self._sessions.clear()
        self._changed.set()

    def invalidate(self, shard=None):
        """End the sessions of one shard, or of all, with an Invalid Session that allows no resume."""
        for session in self._connected():
            if shard in (None, session.shard):
                session.link.send(json.dumps({"op": INVALID_SESSION, "d": False}))
                session.detach()
                del self._sessions[session.id]
        self._changed.set()

    async def serve(self, request):
        if (ban := self._discord.faults.ban_page()) is not None:
            return ban
        if (downtime := self._down_until - time.monotonic()) > 0:
            await asyncio.sleep(downtime)
        fate = self.fates.pop(0) if self.fates else None
        if isinstance(fate, int):
            return web.Response(status=fate)
        socket = web.WebSocketResponse(autoping=False, compress=False, timeout=0.5)
        await socket.prepare(request)
        if fate == "silent":
            await socket.close(code=4000)
            return socket
        link = Link(socket)
        self._links.add(link)
        writer = asyncio.create_task(link.write())
        link.send(json.dumps({"op": HELLO, "d": {"heartbeat_interval": HEARTBEAT_MILLISECONDS}}))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self._receive(link, json.loads(frame.data))
                elif frame.type is WSMsgType.PONG and link.session:
                    link.session.read = int(frame.data)
                    self._changed.set()
        finally:
            if session := link.session:
                session.detach()
                if socket.close_code in (1000, 1001):
                    del self._sessions[session.id]
            self._links.discard(link)
            self._changed.set()
            link.send(1000)
            await writer
        return socket

    def _receive(self, link, frame):
        if frame["op"] == HEARTBEAT:
            asyncio.get_running_loop().call_later(ACK_SECONDS, link.send, json.dumps({"op": HEARTBEAT_ACK}))
        elif frame["op"] in (IDENTIFY, RESUME) and frame["d"]["token"] != self._discord.token:
            link.send(4004)
        elif frame["op"] == IDENTIFY:
            self._identify(link, *frame["d"].get("shard", (0, 1)))
        elif frame["op"] == RESUME:
            self._resume(link, self._sessions.get(frame["d"]["session_id"]), frame["d"]["seq"] or 0)

    def _identify(self, link, shard, shards):
        self._discord.identifies += 1
        self._discord.logins_left -= 1
        if self.refuses_sessions:
            link.send(json.dumps({"op": INVALID_SESSION, "d": False}))
            return
        if (now := time.monotonic()) - self._identified_at < self._discord.login_window:
            self._discord.violations.append(f"Shard {shard} identified too soon after another.")
            link.send(json.dumps({"op": INVALID_SESSION, "d": False}))
            return
        self._identified_at = now
        session = Session(shard, shards, self._discord.memory)
        guilds = [guild for guild in self._discord.guilds if guild.has_bot and session.serves(guild.id)]
        if len(guilds) > self.servers_a_shard:
            link.send(4011)
            return
        self._sessions[session.id] = session
        session.attach(link)
        ready = {
            "v": 10,
            "user": BOT_USER,
            "application": {"id": str(APPLICATION_ID), "flags": 0},
            "session_id": session.id,
            "resume_gateway_url": self._discord.gateway_url,
            "shard": [shard, shards],
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
        }
        session.dispatch("READY", json.dumps(ready))
        for guild in guilds:
            if guild.available:
                session.dispatch("GUILD_CREATE", json.dumps(guild.payload() | {"unavailable": False}))
        session.probe()

    def _resume(self, link, session, last_read):
        if session is None or session.sent - last_read > len(session.backlog):
            link.send(json.dumps({"op": INVALID_SESSION, "d": False}))
            return
        self._discord.resumes += 1
        session.attach(link)
        for number, event, data in session.backlog:
            if number > last_read:
                session.transmit(number, event, data)
        session.dispatch("RESUMED", "{}")
        session.probe()

    def _connected(self):
        return [session for session in self._sessions.values() if session.link]

    def _new_bot(self, shards):
        """An unclaimed session for each of these shards, or for every shard, once each has read its servers."""
        ready = {session.shard: session for session in self._connected() if session.read and not session.claimed}
        if shards:
            return {shard: ready[shard] for shard in shards} if ready.keys() >= set(shards) else None
        return ready if all(session.shards == len(ready) for session in ready.values()) else None

    async def _until(self, condition):
        while not (result := condition()):
            self._changed.clear()
            await self._changed.wait()
        return result
