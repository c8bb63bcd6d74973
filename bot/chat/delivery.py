"""Turns a page into a Discord message in its reader's language, and sends it.

A message whose picture or file cannot go with it is sent as text.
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
from typing import TypeVar

import aiohttp
import discord

from bot.casino.settings import Settings
from bot.chat.pages.page import Field, Form, Menu, Page
from bot.picture import Picture
from bot.text.language import Language, code_of
from bot.text.messages import _

log = logging.getLogger(__name__)

UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
"""The errors of a request that failed. discord.py does not wrap that of a dropped connection."""
CLOSED_THREAD = (50083, 160005)
"""Discord's codes for an archived thread and a locked one."""

_T = TypeVar("_T")
_ROW_LENGTH = 5
_PHONE_ROW_LENGTH = 3  # A longer row wraps on a phone, and the next still starts a line of its own.
_FILE_REFUSALS = (403, 413)
_NO_FILE = Field(
    _("No file"),
    _("The file could not be attached. Try another channel, or ask an admin to allow the bot Attach Files."),
)
_TOKEN_SECONDS = 14 * 60  # Discord allows 15 minutes.
_DRAWING_THREAD = ThreadPoolExecutor(1, "pictures")  # Its own, so that no picture waits behind the solver or a backup.

_Item = discord.ui.Item[discord.ui.View]


class NoPictureReason(StrEnum):
    """Says, for the host's log, why a message goes without its picture. Members just get the text."""

    SETTING = "its admins turned them off. /casino settings turns `pictures` on."
    REFUSAL = "Discord refused one. An admin can allow the bot Attach Files in that channel."
    CROWD = "the bot is very busy. They come back by themselves."


def will_pass(error: discord.HTTPException) -> bool:
    """Return whether the same request may work later."""
    return error.status >= 500 or error.status in (401, 429)


def no_picture_reason(settings: Settings, *, is_crowded: bool = False) -> NoPictureReason | None:
    """Return what is known beforehand to rule a picture out. Only trying tells whether Discord will take one."""
    if not settings.pictures:
        return NoPictureReason.SETTING
    return NoPictureReason.CROWD if is_crowded else None


@cache
def log_once(casino_id: int, no_picture: NoPictureReason) -> None:
    """Log why a casino gets no pictures, the first time that it has that reason."""
    log.info("Server %d gets text in place of pictures: %s", casino_id, no_picture)


def _try_to_draw(draw: Callable[[Language], Picture], language: Language) -> Picture | None:
    try:
        return draw(language)
    except Exception:
        log.exception("A picture could not be drawn, so its message goes as text.")
        return None


@dataclass(frozen=True, slots=True)
class RenderedMessage:
    """Holds a page and its drawn picture, ready for any of discord.py's ways to send or edit a message."""

    page: Page
    language: Language
    casino_id: int
    picture: Picture | None

    @property
    def has_file(self) -> bool:
        return bool(self.picture or self.page.document)

    async def deliver(self, send: Callable[..., Awaitable[_T]], *, is_edit: bool) -> _T:
        """Call `send` with the message, and again without the file if Discord refuses that."""
        embed, view = _embed(self.page, self.language), _view(self.page, self.language)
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
                log_once(self.casino_id, NoPictureReason.REFUSAL)
        return await send(content=content, embed=embed, view=view, **{files: []})

    def _file(self) -> discord.File | None:
        """Return the picture or the document as a new file, since discord.py can send each only once."""
        if self.picture:
            return discord.File(io.BytesIO(self.picture.data), self.picture.filename, description=self.picture.alt)
        document = self.page.document
        return discord.File(io.BytesIO(document.data), document.name) if document else None


async def render(
    page: Page, language: Language, casino_id: int, no_picture: NoPictureReason | None = None
) -> RenderedMessage:
    """Return the page ready to send. Its picture is drawn unless there is a reason not to."""
    picture = None
    if page.picture and no_picture:
        log_once(casino_id, no_picture)
    elif page.picture:
        draw = partial(_try_to_draw, page.picture, language)
        loop = asyncio.get_running_loop()
        picture = draw() if page.is_quick_to_draw else await loop.run_in_executor(_DRAWING_THREAD, draw)
    return RenderedMessage(page, language, casino_id, picture)


def modal(form: Form, language: Language) -> discord.ui.Modal:
    """Return the form as a modal of Discord's."""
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


def _view(page: Page, language: Language) -> discord.ui.View:
    """Return the page's buttons and menus, in rows."""
    buttons: list[_Item] = [
        discord.ui.Button(
            label=language.plain(button.label),
            custom_id=button.id,
            style=discord.ButtonStyle(button.style),
            disabled=button.is_disabled,
        )
        for button in page.buttons
    ]
    length = _ROW_LENGTH if len(buttons) <= _ROW_LENGTH else _PHONE_ROW_LENGTH
    rows = [
        *(_menu_row(menu, language) for menu in page.menus),
        *(buttons[start : start + length] for start in range(0, len(buttons), length)),
        _menu_row(page.menu, language),
    ]
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(filter(None, rows)):
        for item in row:
            item.row = number
            view.add_item(item)
    view.stop()  # Or discord.py would keep it for ever. Clicks are routed by their ids alone.
    return view


def _menu_row(menu: Menu | None, language: Language) -> list[_Item]:
    """Return the row that holds a menu, which is empty if there is nothing to choose."""
    if menu is None:
        return []
    prompt = language.plain(menu.prompt)
    if menu.channels is not None:
        kinds = [discord.ChannelType(kind) for kind in menu.channels]
        return [
            discord.ui.ChannelSelect(custom_id=menu.id, placeholder=prompt, channel_types=kinds, max_values=menu.most)
        ]
    if menu.options is None:
        return [discord.ui.UserSelect(custom_id=menu.id, placeholder=prompt)]
    options = [
        discord.SelectOption(
            label=language.plain(label),
            value=value,
            description=language.plain(menu.notes[value]) if menu.notes else None,
        )
        for value, label in menu.options.items()
    ]
    return [discord.ui.Select(custom_id=menu.id, placeholder=prompt, options=options)] if options else []


@dataclass(slots=True)
class SentMessage:
    """Lets the bot edit or delete a message later, with the token of the interaction that made or edited it."""

    interaction: discord.Interaction
    id: int
    is_private: bool
    is_follow_up: bool = False
    _token_ends: float = field(default_factory=lambda: time.monotonic() + _TOKEN_SECONDS)

    @property
    def has_token(self) -> bool:
        """Return whether the token is still valid. It needs no permission, and is outside the bot's rate limits."""
        return time.monotonic() < self._token_ends

    @property
    def edit(self) -> Callable[..., Awaitable[object]]:
        """Return the function that edits the message with the token."""
        if self.is_follow_up:
            return partial(self.interaction.followup.edit_message, self.id)
        return self.interaction.edit_original_response

    async def delete(self) -> None:
        """Delete the message if Discord allows. Without the token, it must be public and in the bot's view."""
        interaction = self.interaction
        is_in_view = interaction.is_guild_integration() and interaction.app_permissions.view_channel
        with suppress(*UNDELIVERED):
            if self.has_token and self.is_follow_up:
                await interaction.followup.delete_message(self.id)
            elif self.has_token:
                await interaction.delete_original_response()
            elif not self.is_private and interaction.channel_id and is_in_view:
                await (
                    interaction.client.get_partial_messageable(interaction.channel_id)
                    .get_partial_message(self.id)
                    .delete()
                )


def own_language(guild: discord.Guild | None) -> str:
    """Return the code of the language that the server has chosen at Discord, or an empty string."""
    return _chosen_language(guild.preferred_locale, guild.features) if guild else ""


def language_to_share(interaction: discord.Interaction) -> str:
    """Return the language for a shared message that the interaction opens: the server's, or else the member's."""
    features = interaction.guild.features if interaction.guild else ()
    return _chosen_language(interaction.guild_locale, features) or code_of(interaction.locale)


def _chosen_language(locale: discord.Locale | None, features: Collection[str]) -> str:
    """Return the locale's language, unless it is only the en-US that Discord gives all but Community servers."""
    is_chosen = "COMMUNITY" in features or locale not in (None, discord.Locale.american_english)
    return code_of(locale) if is_chosen else ""
