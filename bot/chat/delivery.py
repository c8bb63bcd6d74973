"""Turning a page into a request, and falling back to text when its file cannot go with it."""

import io
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import aiohttp
import discord

from bot.chat.artist import Artist
from bot.chat.pages import Page
from bot.chat.picture import Picture

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
"""discord.py raises a dropped connection as it is."""

_T = TypeVar("_T")
_ROW, _BUTTON, _MENU = 1, 2, 3
_ROW_LENGTH = 5
_FILE_REFUSALS = (403, 413)
_NO_FILE = "The file could not be attached. Try another channel, or ask an admin to allow the bot Attach Files."
_ARTIST = Artist()


async def draw(page: Page, *, with_picture: bool) -> Picture | None:
    if page.picture and with_picture and not page.document:
        return await _ARTIST.draw(page.picture)
    return None


async def deliver(page: Page, picture: Picture | None, send: Callable[..., Awaitable[_T]], *, is_edit: bool) -> _T:
    """Call one of discord.py's ways to send or edit a message."""
    parts: dict[str, Any] = {"embed": page.embed, "view": _Controls(page)}
    # Left out of an edit, the old picture would stay.
    files = "attachments" if is_edit else "files"
    file = None
    if page.document:
        file = discord.File(io.BytesIO(page.document.data), page.document.name)
    elif picture:
        file = discord.File(io.BytesIO(picture.data), picture.filename, description=picture.alt)
        page.embed.set_image(url=f"attachment://{picture.filename}")
    if file:
        try:
            return await send(**parts, **{files: [file]})
        except discord.HTTPException as error:
            if error.status not in _FILE_REFUSALS:
                raise
        parts["embed"] = page.embed.copy().set_image(url=None)
        if page.document:
            parts["embed"].add_field(name="No file", value=_NO_FILE, inline=False)
    return await send(**parts, **{files: []})


class _Controls(discord.ui.View):
    """A page's controls, written straight as Discord's JSON: items would only be built to be turned into it."""

    def __init__(self, page: Page) -> None:
        super().__init__(timeout=None)
        self._page = page
        self.stop()  # Or discord.py would keep it for ever. Clicks are routed by their ids alone.

    def to_components(self) -> list[dict[str, Any]]:
        buttons: list[dict[str, Any]] = [
            {"type": _BUTTON, "label": label, "custom_id": action, "style": style.value, "disabled": is_disabled}
            for label, action, style, is_disabled in self._page.buttons
        ]
        rows = [buttons[start : start + _ROW_LENGTH] for start in range(0, len(buttons), _ROW_LENGTH)]
        if menu := self._page.menu:
            options = [{"label": label, "value": value} for value, label in menu.options.items()]
            rows.insert(0, [{"type": _MENU, "custom_id": menu.action, "placeholder": menu.prompt, "options": options}])
        return [{"type": _ROW, "components": row} for row in rows]
