"""Answering one interaction: in time, once, and also when something goes wrong."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import discord

from bot.casino import achievements
from bot.casino.admin import configuring
from bot.casino.context import Context, Request
from bot.casino.refusals import Refusal
from bot.casino.runner import Closed, StoreError
from bot.casino.settings import Settings
from bot.chat import controls, traffic
from bot.chat.delivery import UNDELIVERED, Parcel, modal, pack
from bot.chat.errors import ANSWERED_ALREADY, explain
from bot.chat.locales import language_to_share
from bot.chat.obstacles import Obstacle, obstacle_to_pictures
from bot.chat.pages.achievements import earned_lines
from bot.chat.pages.page import Form, Page, in_contest
from bot.chat.sent import Sent
from bot.chat.services import Services
from bot.text.language import Language
from bot.text.languages import code_of, language
from bot.text.messages import Text, _, lines

log = logging.getLogger(__name__)

DEFER_SECONDS = 1.5
"""Discord allows three, of which the way here and back takes some."""
UPLOAD_SECONDS = 0.5
"""How much longer a file that is on its way gets."""

_P = ParamSpec("_P")
_T = TypeVar("_T")
_UNKNOWN = Settings()
_CONTROL_NAME = re.compile(rf"^(?:{controls.IN_CONTEST}:\d+:)?([^:]*)")


def request_of(interaction: discord.Interaction) -> Request:
    user, parent_id = interaction.user, getattr(interaction.channel, "parent_id", None)
    channels = tuple(filter(None, (interaction.channel_id, parent_id)))
    return Request(
        interaction.id,
        interaction.guild_id or 0,
        user.id,
        user.display_name,
        channels,
        language=code_of(interaction.locale),
        shared_language=language_to_share(interaction),
    )


class Reply:
    """A handler runs inside its `async with`, where a refusal or a crash becomes a private message."""

    def __init__(self, interaction: discord.Interaction, services: Services) -> None:
        self.interaction, self.services = interaction, services
        self.settings = _UNKNOWN
        """The server's, once `ask` has run."""
        self.who = request_of(interaction)
        self._earned = achievements.NONE
        self.is_shown = False
        """Whether the clicked message has been given its new page."""
        self._began = time.perf_counter()
        self._is_admitted = self._is_answered = self._is_thinking = False
        self._deferral: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        self._timer = asyncio.get_running_loop().call_later(DEFER_SECONDS, self._start_deferring)
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        told, outcome = explain(error, self._name) if isinstance(error, Exception) else (None, "done")
        try:
            await self._stop_deferring()
            if told or self._earned:
                with suppress(*UNDELIVERED):
                    await self.whisper(lines(told, self._take_earned()))
        finally:
            if self._is_admitted:
                self.services.traffic.leave(self.who.user_id)
        milliseconds = (time.perf_counter() - self._began) * 1000
        log.info("%s on server %d: %s in %.0f ms", self._name, self.who.guild_id, outcome, milliseconds)
        if isinstance(error, Closed):  # A long read has a connection of its own, and may be the first to meet damage.
            await self.services.casino.database.close_casino(error)
        return isinstance(error, Exception)

    @property
    def public_message(self) -> discord.Message | None:
        """The one that was clicked, unless it is private."""
        message = self.interaction.message
        return message if message and not message.flags.ephemeral else None

    @property
    def clicked(self) -> Sent:
        assert self.interaction.message
        return Sent(self.interaction, self.interaction.message.id, self.interaction.message.flags.ephemeral)

    def picked_member(self, user_id: int) -> tuple[str, bool]:
        """From a menu of members: their name, and whether they are a bot."""
        resolved = cast(dict[str, Any], self.interaction.data)["resolved"]
        user, member = resolved["users"][str(user_id)], resolved.get("members", {}).get(str(user_id), {})
        return member.get("nick") or user.get("global_name") or user["username"], bool(user.get("bot"))

    def enter_contest(self, contest_id: int) -> None:
        """From here on, what is asked and every control that is shown act on that contest's purse."""
        self.who = replace(self.who, contest_id=contest_id)

    async def ask(
        self, use_case: Callable[Concatenate[Context, Request, _P], _T], /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Have the casino act for the member. It does so for one delivery of an interaction, and ignores any other."""
        if not self.who.guild_id:
            raise Refusal(_("Blackjack is played on a server. Use the command there."))
        if not self._is_admitted:
            self.services.traffic.enter(self.who.user_id)
            self._is_admitted = True
        answer = await self.services.casino.answer(use_case, self.who, *args, **kwargs)
        self.who, self.settings = answer.who, answer.settings
        self._earned |= answer.earned
        return answer.result()

    async def without_leavers(
        self, board: Callable[[], Awaitable[_T]], ids: Callable[[_T], Iterable[int | None]]
    ) -> _T:
        return await self.services.glances.read(self.interaction, self.services.casino, board, ids)

    async def language(self) -> Language:
        """The member's. If nothing was asked of the casino, it is asked now whether the server forces another."""
        if self.settings is _UNKNOWN and self.who.guild_id and self.services.traffic.total <= traffic.CROWD:
            with suppress(StoreError):
                self.settings = await self.services.casino.run(configuring.current, self.who.guild_id, self.who)
        return language(self.settings.language_for_member(self.who.language))

    async def finish_job(self) -> None:
        """Wait for the long work that `ask` began."""
        await self.services.dispatcher.finish(self.who.guild_id)

    async def send(self, page: Page, *, private: bool = True) -> Sent:
        """A new message. Outside the server's allowed channels, every one is private."""
        interaction, private = self.interaction, private or not self.settings.allows(self.who.channels)
        parcel = await self._pack(page, private)
        if not self._is_answered:
            async with self._responding(parcel):
                respond = partial(interaction.response.send_message, ephemeral=private)
                return Sent(interaction, (await parcel.deliver(respond, is_edit=False)).message_id or 0, private)
            if not interaction.response.is_done():  # The deferral was refused, since the upload had arrived after all.
                return Sent(interaction, (await interaction.original_response()).id, private)
        if self._is_thinking and not private:  # The placeholder is private, and the first follow-up would fill it.
            excuse = (await self.language()).markdown(_("That took a moment. Here it is."))
            await interaction.edit_original_response(content=excuse)
        self._is_thinking = False
        follow_up = partial(interaction.followup.send, ephemeral=private, wait=True)
        return Sent(interaction, (await parcel.deliver(follow_up, is_edit=False)).id, private, is_follow_up=True)

    async def show(self, page: Page, *, private: bool = True) -> Sent:
        """In place of the message that was clicked; after a slash command, as a new one."""
        if self.interaction.message is None:
            return await self.send(page, private=private)
        parcel, self.is_shown = await self._pack(page, not self.public_message), True
        if not self._is_answered:
            async with self._responding(parcel):
                await parcel.deliver(self.interaction.response.edit_message, is_edit=True)
                return self.clicked
        await parcel.deliver(self.interaction.edit_original_response, is_edit=True)
        return self.clicked

    async def whisper(self, text: Text) -> None:
        """A private line with no embed."""
        said = (await self.language()).markdown(text)
        await self._stop_deferring()
        if self._is_answered:
            await self.interaction.followup.send(said, ephemeral=True)
        else:
            await self.interaction.response.send_message(said, ephemeral=True)
        self._is_answered, self._is_thinking = True, False

    async def acknowledge(self) -> None:
        """Answer a click and change nothing."""
        await self._stop_deferring()
        if not self._is_answered:
            await self._defer()

    async def open_form(self, form: Form) -> None:
        if self.who.contest_id:
            form = form._replace(id=controls.in_contest(self.who.contest_id, form.id))
        built = modal(form, await self.language())
        await self._stop_deferring()
        await self.interaction.response.send_modal(built)

    @property
    def _name(self) -> str:
        data = cast(dict[str, str], self.interaction.data)
        return f"/{data['name']}" if "name" in data else f"[{_CONTROL_NAME.findall(data['custom_id'])[0]}]"

    def _take_earned(self) -> Text | None:
        earned, self._earned = self._earned, achievements.NONE
        return earned_lines(self.who.name, earned) if earned else None

    async def _pack(self, page: Page, is_private: bool) -> Parcel:
        """The deferral's timer runs on while the picture is drawn."""
        if self._earned:
            page.text = lines(page.text, self._take_earned())
        if contest_id := self.who.contest_id:
            page.buttons = in_contest(contest_id, page.buttons)
            page.menu = page.menu and page.menu._replace(id=controls.in_contest(contest_id, page.menu.id))
        spoken = await self.language()  # Also for a shared page, since it makes sure of the settings.
        if not (is_private or page.is_personal):
            spoken = language(self.settings.language_for_all(page.opened_in or self.who.shared_language))
        crowd = Obstacle.CROWD if self.services.traffic.total > traffic.CROWD else None
        obstacle = obstacle_to_pictures(self.settings, self.interaction) or crowd
        parcel = await pack(page, spoken, self.who.guild_id, obstacle)
        await self._stop_deferring()
        return parcel

    @asynccontextmanager
    async def _responding(self, parcel: Parcel) -> AsyncIterator[None]:
        """Around the first response. An upload that is too slow is given up for a deferral, and the caller goes on."""
        time_left = self._began + DEFER_SECONDS + UPLOAD_SECONDS - time.perf_counter()
        try:
            async with asyncio.timeout(time_left if parcel.has_file and time_left > 0 else None) as limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            try:
                await self._defer()
            except discord.HTTPException as error:
                if error.code != ANSWERED_ALREADY:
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
            deferral, self._deferral = self._deferral, None
            try:
                await deferral
            except UNDELIVERED as error:  # Its first try, or another process's, may have been taken.
                if getattr(error, "code", None) == ANSWERED_ALREADY:
                    self._is_answered, self._is_thinking = True, self.interaction.message is None
