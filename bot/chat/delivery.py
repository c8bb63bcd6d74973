"""Turning a page into a request, and falling back to text when its file cannot go with it."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import aiohttp
import discord

from bot.chat.pages import Page
from bot.chat.picture import Picture

log = logging.getLogger(__name__)

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
"""discord.py raises a dropped connection as it is."""

_T = TypeVar("_T")
_FILE_REFUSALS = (403, 413)
_NO_FILE = "The file could not be attached. Try another channel, or ask an admin to allow the bot Attach Files."
_ARTIST = ThreadPoolExecutor(1, "artist")  # Its own, so that no picture waits behind the solver or a backup.


async def deliver(page: Page, send: Callable[..., Awaitable[_T]], *, with_picture: bool, is_edit: bool) -> _T:
    """Call one of discord.py's ways to send or edit a message."""
    parts: dict[str, Any] = {"embed": page.embed, "view": _view(page)}
    # Left out of an edit, the old picture would stay.
    files = "attachments" if is_edit else "files"
    file = None
    if page.document:
        file = discord.File(io.BytesIO(page.document.data), page.document.name)
    elif with_picture and page.picture and (picture := await _draw(page.picture)):
        file = discord.File(io.BytesIO(picture.data), picture.filename, description=picture.alt)
        page.embed.set_image(url=f"attachment://{picture.filename}")
    if file:
        try:
            return await send(**parts, **{files: [file]})
        except discord.HTTPException as error:
            if error.status not in _FILE_REFUSALS:
                raise
            page.embed.set_image(url=None)
            if page.document:
                page.embed.add_field(name="No file", value=_NO_FILE, inline=False)
    return await send(**parts, **{files: []})


async def _draw(draw: Callable[[], Picture]) -> Picture | None:
    try:
        return await asyncio.get_running_loop().run_in_executor(_ARTIST, draw)
    except Exception:
        log.exception("A picture could not be drawn, so its message goes as text.")
        return None


def _view(page: Page) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    if menu := page.menu:
        options = [discord.SelectOption(label=label, value=value) for value, label in menu.options.items()]
        view.add_item(discord.ui.Select(custom_id=menu.action, placeholder=menu.placeholder, options=options))
    for label, action, style, is_disabled in page.buttons:
        view.add_item(discord.ui.Button(label=label, custom_id=action, style=style, disabled=is_disabled))
    view.stop()  # Or discord.py would keep it for ever. Clicks are routed by their ids alone.
    return view
