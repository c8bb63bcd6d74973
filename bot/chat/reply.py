"""Answering one interaction: in time, once, and also when something goes wrong. This is the one error handler."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar, cast

import discord

from bot.casino import AlreadyClaimed, Request, Settings, StoreError, Visit
from bot.chat import traffic
from bot.chat.delivery import UNDELIVERED, deliver, draw
from bot.chat.pages import Page, text
from engine import BlackjackError

if TYPE_CHECKING:
    from bot.chat.client import Bot

log = logging.getLogger(__name__)

DEFER_SECONDS = 1.5
"""Discord allows three, of which the way here and back takes some."""
UPLOAD_SECONDS = 0.5
"""How much longer a file that is on its way gets."""

_P = ParamSpec("_P")
_T = TypeVar("_T")
_DEFAULTS = Settings()
_ANSWERED_ALREADY, _TOO_LATE = 40060, 10062


class Reply:
    """Use it with `async with`. A refusal or a crash inside becomes a private message."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.bot = cast("Bot", interaction.client)
        self.settings = _DEFAULTS
        """The server's, once `ask` has run."""
        user, channel = interaction.user, interaction.channel
        channels = filter(None, (interaction.channel_id, getattr(channel, "parent_id", None)))
        self.who = Request(interaction.id, interaction.guild_id or 0, user.id, user.display_name, tuple(channels))
        self._began = time.perf_counter()
        self._is_admitted = self._is_answered = self._is_thinking = False
        self._deferral: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        self._timer = asyncio.get_running_loop().call_later(DEFER_SECONDS, self._start_deferring)
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        try:
            outcome = await self._explain(error) if isinstance(error, Exception) else "done"
            await self._stop_deferring()
        finally:
            self._timer.cancel()
            if self._is_admitted:
                self.bot.traffic.leave(self.who.user_id)
        milliseconds = (time.perf_counter() - self._began) * 1000
        log.info("%s on server %d: %s in %.0f ms", self._name, self.who.guild_id, outcome, milliseconds)
        return isinstance(error, Exception)

    def admit(self) -> None:
        if not self._is_admitted:
            if not self.who.guild_id:
                raise BlackjackError("Blackjack is played on a server. Use the command there.")
            self.bot.traffic.enter(self.who.user_id)
            self._is_admitted = True

    async def ask(
        self, use_case: Callable[Concatenate[Visit, Request, _P], _T], /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Have the casino act for the member. It does so for one delivery of an interaction, and ignores any other."""
        self.admit()
        answer = await self.bot.casino.answer(use_case, self.who, *args, **kwargs)
        self.who, self.settings = answer.who, answer.settings
        return answer.result()

    async def send(self, page: Page, *, private: bool = True) -> int | None:
        """A new message, and its id. Outside the server's allowed channels, every one is private."""
        private = private or not self.settings.allows(self.who.channels)
        picture = await draw(page, with_picture=self._shows_pictures)
        send = partial(deliver, page, picture, is_edit=False)
        await self._stop_deferring()
        if not self._is_answered:
            async with self._responding(is_upload=bool(picture or page.document)):
                return (await send(partial(self.interaction.response.send_message, ephemeral=private))).message_id
            if not self.interaction.response.is_done():  # The upload had arrived after all.
                return (await self.interaction.original_response()).id
        if self._is_thinking and not private:  # The placeholder is private, and the first follow-up would fill it.
            await self.interaction.edit_original_response(content="That took a moment. Here it is.")
        self._is_thinking = False
        return (await send(partial(self.interaction.followup.send, ephemeral=private, wait=True))).id

    async def show(self, page: Page, *, private: bool = True) -> None:
        """In place of the message that was clicked; after a slash command, as a new one."""
        if self.interaction.message is None:
            await self.send(page, private=private)
            return
        picture = await draw(page, with_picture=self._shows_pictures)
        await self._stop_deferring()
        if not self._is_answered:
            async with self._responding(is_upload=bool(picture or page.document)):
                await deliver(page, picture, self.interaction.response.edit_message, is_edit=True)
                return
        await deliver(page, picture, self.interaction.edit_original_response, is_edit=True)

    async def whisper(self, content: str) -> None:
        await self._stop_deferring()
        if self._is_answered:
            await self.interaction.followup.send(content, ephemeral=True)
        else:
            await self.interaction.response.send_message(content, ephemeral=True)
        self._is_answered, self._is_thinking = True, False

    async def acknowledge(self) -> None:
        """Answer a click and change nothing."""
        await self._stop_deferring()
        if not self._is_answered:
            await self.interaction.response.defer()
            self._is_answered = True

    async def open_form(self, title: str, action: str, *inputs: discord.ui.TextInput[discord.ui.Modal]) -> None:
        """Its handler gets the inputs' values after the arguments of `action`."""
        form = discord.ui.Modal(title=title, custom_id=action)
        for field in inputs:
            form.add_item(field)
        form.stop()
        await self._stop_deferring()
        await self.interaction.response.send_modal(form)

    @property
    def _shows_pictures(self) -> bool:
        is_allowed = self.settings.pictures and self.interaction.app_permissions.attach_files
        return is_allowed and self.bot.traffic.total <= traffic.CROWD

    @property
    def _name(self) -> str:
        data = cast(dict[str, str], self.interaction.data)
        return f"/{data['name']}" if "name" in data else f"[{data['custom_id'].partition(':')[0]}]"

    @asynccontextmanager
    async def _responding(self, *, is_upload: bool) -> AsyncIterator[None]:
        """Around the first response. An upload that is too slow is given up for a deferral, and the caller goes on."""
        time_left = self._began + DEFER_SECONDS + UPLOAD_SECONDS - time.perf_counter()
        try:
            async with asyncio.timeout(time_left if is_upload and time_left > 0 else None) as limit:
                yield
            self._is_answered = True
        except TimeoutError:
            if not limit.expired():
                raise
            try:
                await self._defer()
            except discord.HTTPException as error:
                if error.code != _ANSWERED_ALREADY:
                    raise
                self._is_answered = True

    def _start_deferring(self) -> None:
        self._deferral = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        await self.interaction.response.defer(ephemeral=True)  # After a public one, a refusal would be public too.
        self._is_answered, self._is_thinking = True, self.interaction.message is None

    async def _stop_deferring(self) -> None:
        self._timer.cancel()
        if self._deferral:
            with suppress(*UNDELIVERED):
                await self._deferral

    async def _explain(self, error: Exception) -> str:
        """Tell the member what went wrong, and return a few words for the log."""
        if isinstance(error, AlreadyClaimed):
            return "a repeat, ignored"
        if isinstance(error, BlackjackError):
            message, outcome = text.refusal(error), "refused"
        elif isinstance(error, UNDELIVERED) and getattr(error, "status", None) not in (400, 403):
            message = (
                "Discord did not take the answer, but nothing is lost. /hand shows an open hand, /history the last."
            )
            outcome = f"not delivered ({type(error).__name__} {getattr(error, 'code', '')})"
        elif getattr(error, "code", None) == _ANSWERED_ALREADY:
            return "answered already"
        else:
            error_id = secrets.token_hex(4)
            log.error("Error %s in %s", error_id, self._name, exc_info=error)
            what = "The database could not be written" if isinstance(error, StoreError) else "Something went wrong"
            message = f"{what}. No chip is lost: see /hand and /chips. If it goes on, give the host error `{error_id}`."
            outcome = f"error {error_id}"
        if getattr(error, "code", None) != _TOO_LATE:
            with suppress(*UNDELIVERED):
                await self.whisper(message)
        return outcome
