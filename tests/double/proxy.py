"""An HTTP proxy on the loopback interface. It tunnels to the double, and nowhere else."""

import asyncio
import base64
from contextlib import suppress


class Proxy:
    def __init__(self, discord, login):
        self._discord, self._login = discord, base64.b64encode(login.encode())
        self._writers = []
        self.ports = set()  # Those that its connections to the double come from.

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._tunnel, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._writers:
            writer.close()
        await asyncio.sleep(0.01)

    async def _tunnel(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(f"CONNECT {self._discord.address} ".encode()) or b"Basic " + self._login not in head:
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection(*self._discord.address.split(":"))
        self._writers += [writer, far_writer]
        self.ports.add(far_writer.get_extra_info("sockname")[1])
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))


async def _pipe(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(2**16):
            writer.write(data)
    writer.close()
