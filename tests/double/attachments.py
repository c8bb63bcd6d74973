"""Files that members attach to commands. An interaction carries only a size and a signed address."""

import secrets
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Upload:
    name: str
    data: bytes
    is_expired: bool = False
    id: int = field(default_factory=lambda: 10**18 + secrets.randbelow(10**18))


class Attachments:
    def __init__(self, discord):
        self.discord, self.by_signature, self.downloads = discord, {}, 0

    def route(self):
        return web.get("/cdn/ephemeral-attachments/{id}", self.serve)

    def add(self, upload):
        signature = secrets.token_hex(8)
        self.by_signature[signature] = upload
        url = f"https://{self.discord.address}/cdn/ephemeral-attachments/{upload.id}?hm={signature}"
        about = {"id": str(upload.id), "filename": upload.name, "size": len(upload.data), "ephemeral": True}
        return about | {"url": url, "proxy_url": url}

    async def serve(self, request):
        upload = self.by_signature.get(request.query.get("hm"))
        if upload is None or upload.is_expired:
            raise web.HTTPNotFound
        self.downloads += 1
        return web.Response(body=upload.data)
