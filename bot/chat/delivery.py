"""Turning a page into a request in a language, and falling back to text when its file cannot go with it.

Drawing off the event loop.

Why a message goes without its picture. Members just get text, so the log tells the host.

A message that an interaction made or edited, and what its token can still do to it.

What Discord tells of a member's language and a server's.
"""

import asyncio
import io
import logging
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, partial
from typing import Any, TypeVar

import aiohttp
import discord

from bot.casino.settings import Settings
from bot.chat.pages.page import Field, Form, Menu, Page
from bot.picture import Picture
from bot.text.language import Language, code_of
from bot.text.messages import _

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
"""discord.py raises a dropped connection as it is."""
CLOSED_THREAD = (50083, 160005)
"""Discord's codes for an archived thread and a locked one."""

_T = TypeVar("_T")
_ROW, _BUTTON, _MENU, _MEMBER_MENU, _CHANNEL_MENU = 1, 2, 3, 5, 8
_ROW_LENGTH = 5
_PHONE_ROW_LENGTH = 3  # A longer row wraps on a phone, and the next still starts a line of its own.
_FILE_REFUSALS = (403, 413)
_NO_FILE = Field(
    _("No file"),
    _("The file could not be attached. Try another channel, or ask an admin to allow the bot Attach Files."),
)

_Order = Callable[[], Picture]


class Artist:
    """Pictures that are ordered together are drawn together: one by one, the two threads would fight for the GIL."""

    def __init__(self) -> None:
        self._orders: list[_Order] = []
        self._batch: asyncio.Task[list[Picture | None]] | None = None

    async def draw(self, order: _Order) -> Picture | None:
        """None if it failed."""
        self._batch = self._batch or asyncio.create_task(self._draw_batch())
        place = len(self._orders)
        self._orders.append(order)
        return (await asyncio.shield(self._batch))[place]

    async def _draw_batch(self) -> list[Picture | None]:
        orders, self._orders, self._batch = self._orders, [], None
        return await asyncio.get_running_loop().run_in_executor(_THREAD, lambda: list(map(_attempt, orders)))


_ARTIST = Artist()


log = logging.getLogger(__name__)

_THREAD = ThreadPoolExecutor(1, "artist")  # Its own, so that no picture waits behind the solver or a backup.


_TOKEN_SECONDS = 14 * 60


@dataclass(frozen=True, slots=True)
class RenderedMessage:
    """A page that is ready to go, by any of discord.py's ways to send or edit a message."""

    page: Page
    language: Language
    guild_id: int
    picture: Picture | None

    @property
    def has_file(self) -> bool:
        return bool(self.picture or self.page.document)

    async def deliver(self, send: Callable[..., Awaitable[_T]], *, is_edit: bool) -> _T:
        embed, view = _embed(self.page, self.language), _Controls(self.page, self.language)
        content = self.language.markdown(self.page.content) if self.page.content else None
        if (self.page.pings or self.page.pings_role) and not is_edit:
            users = [discord.Object(user_id) for user_id in self.page.pings]
            roles = [discord.Object(self.page.pings_role)] if self.page.pings_role else []
            send = partial(send, allowed_mentions=discord.AllowedMentions(users=users, roles=roles))
        files = "attachments" if is_edit else "files"  # Left out of an edit, the old picture would stay.
        if file := self._file():
            if self.picture and not self.page.leads_with_picture:
                embed.set_image(url=f"attachment://{file.filename}")
            try:
                return await send(content=content, embed=embed, view=view, **{files: [file]})
            except discord.HTTPException as error:
                if error.status not in _FILE_REFUSALS or error.code in CLOSED_THREAD:
                    raise
            embed.set_image(url=None)
            if self.page.document:
                _add_field(embed, _NO_FILE, self.language)
            else:
                log_once(self.guild_id, NoPictureReason.REFUSAL)
        return await send(content=content, embed=embed, view=view, **{files: []})

    def _file(self) -> discord.File | None:
        """A new one each time, since one serves a single send."""
        if self.picture:
            return discord.File(io.BytesIO(self.picture.data), self.picture.filename, description=self.picture.alt)
        document = self.page.document
        return discord.File(io.BytesIO(document.data), document.name) if document else None


class NoPictureReason(StrEnum):
    SETTING = "its admins turned them off. /casino settings turns `pictures` on."
    REFUSAL = "Discord refused one. An admin can allow the bot Attach Files in that channel."
    CROWD = "the bot is very busy. They come back by themselves."


async def render(
    page: Page, language: Language, guild_id: int, no_picture: NoPictureReason | None = None
) -> RenderedMessage:
    if page.picture and no_picture:
        log_once(guild_id, no_picture)
    picture = await _ARTIST.draw(partial(page.picture, language)) if page.picture and not no_picture else None
    return RenderedMessage(page, language, guild_id, picture)


def modal(form: Form, language: Language) -> discord.ui.Modal:
    built = discord.ui.Modal(title=language.plain(form.title), custom_id=form.id)
    for label, longest, example, is_required in form.inputs:
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            placeholder=language.plain(example) if example else None, max_length=longest, required=is_required
        )
        built.add_item(discord.ui.Label(text=language.plain(label), component=box))
    built.stop()  # Or discord.py would keep it for ever.
    return built


def _embed(page: Page, language: Language) -> discord.Embed:
    embed = discord.Embed(
        title=language.markdown(page.title) if page.title else None,
        description=language.markdown(page.text) if page.text else None,
        colour=page.colour,
    )
    if page.author:
        embed.set_author(name=language.plain(page.author))
    for each in page.fields:
        _add_field(embed, each, language)
    if page.footer:
        embed.set_footer(text=language.plain(page.footer))
    return embed


def _add_field(embed: discord.Embed, field: Field, language: Language) -> None:
    embed.add_field(name=language.markdown(field.name), value=language.markdown(field.value), inline=field.is_inline)


class _Controls(discord.ui.View):
    """A page's controls, written straight as Discord's JSON: items would only be built to be turned into it.

    `to_components` is not public, which is why requirements.txt pins discord.py.
    """

    def __init__(self, page: Page, language: Language) -> None:
        super().__init__(timeout=None)
        self._page, self._say = page, language.plain
        self.stop()  # Or discord.py would keep it for ever. Clicks are routed by their ids alone.

    def to_components(self) -> list[dict[str, Any]]:
        say = self._say
        buttons: list[dict[str, Any]] = [
            {"type": _BUTTON, "label": say(label), "custom_id": control_id, "style": style, "disabled": is_disabled}
            for label, control_id, style, is_disabled, _leaves_contest in self._page.buttons
        ]
        length = _ROW_LENGTH if len(buttons) <= _ROW_LENGTH else _PHONE_ROW_LENGTH
        rows = [buttons[start : start + length] for start in range(0, len(buttons), length)]
        rows = [*map(self._menu_row, self._page.menus), *rows, self._menu_row(self._page.menu)]
        return [{"type": _ROW, "components": row} for row in rows if row]

    def _menu_row(self, menu: Menu | None) -> list[dict[str, Any]]:
        if menu is None:
            return []
        about = {"custom_id": menu.id, "placeholder": self._say(menu.prompt)}
        if menu.channels:
            return [{"type": _CHANNEL_MENU, **about, "channel_types": list(menu.channels), "max_values": menu.most}]
        if menu.options is None:
            return [{"type": _MEMBER_MENU, **about}]
        options = [{"label": self._say(label), "value": value} for value, label in menu.options.items()]
        if menu.notes:
            options = [option | {"description": self._say(menu.notes[option["value"]])} for option in options]
        return [{"type": _MENU, **about, "options": options}] if options else []


def _attempt(order: _Order) -> Picture | None:
    try:
        return order()
    except Exception:
        log.exception("A picture could not be drawn, so its message goes as text.")
        return None


def no_picture_reason(settings: Settings, *, is_crowded: bool = False) -> NoPictureReason | None:
    """Return what is known beforehand to rule a picture out. Only trying tells whether Discord will take one."""
    if not settings.pictures:
        return NoPictureReason.SETTING
    return NoPictureReason.CROWD if is_crowded else None


@cache
def log_once(guild_id: int, no_picture: NoPictureReason) -> None:
    log.info("Server %d gets text in place of pictures: %s", guild_id, no_picture)


@dataclass(slots=True)
class SentMessage:
    interaction: discord.Interaction
    id: int
    is_private: bool
    is_follow_up: bool = False
    _token_ends: float = field(default_factory=lambda: time.monotonic() + _TOKEN_SECONDS)

    @property
    def has_token(self) -> bool:
        """A token holds whatever the bot may do in the channel, and is outside the rate limits."""
        return time.monotonic() < self._token_ends

    @property
    def edit(self) -> Callable[..., Awaitable[object]]:
        if self.is_follow_up:
            return partial(self.interaction.followup.edit_message, self.id)
        return self.interaction.edit_original_response

    async def delete(self) -> None:
        """As far as Discord allows: once the token has ended, only a public one, in a channel that the bot can see."""
        interaction = self.interaction
        with suppress(*UNDELIVERED):
            if self.has_token and self.is_follow_up:
                await interaction.followup.delete_message(self.id)
            elif self.has_token:
                await interaction.delete_original_response()
            elif not self.is_private and interaction.channel_id and interaction.app_permissions.view_channel:
                await (
                    interaction.client.get_partial_messageable(interaction.channel_id)
                    .get_partial_message(self.id)
                    .delete()
                )


def own_language(guild: discord.Guild | None) -> str:
    """The server's, or nothing if it has none."""
    return _chosen(guild.preferred_locale, guild.features) if guild else ""


def language_to_share(interaction: discord.Interaction) -> str:
    """For a shared message that this interaction opens: the server's own, or else the member's."""
    features = interaction.guild.features if interaction.guild else ()
    return _chosen(interaction.guild_locale, features) or code_of(interaction.locale)


def _chosen(locale: discord.Locale | None, features: Collection[str]) -> str:
    """Only a Community server chooses its locale. All others are said to be en-US."""
    is_chosen = "COMMUNITY" in features or locale not in (None, discord.Locale.american_english)
    return code_of(locale) if is_chosen else ""
