"""Answers one interaction: in time, once, and also when something goes wrong."""

import logging
import re
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import discord

from bot.casino import achievements
from bot.casino.admin import settings
from bot.casino.context import READERS, Context, Request
from bot.casino.refusals import Refusal
from bot.casino.runner import Overdue
from bot.casino.settings import OPTIONAL_COMMANDS, SERVER_COMMANDS, Settings
from bot.chat import controls
from bot.chat.delivery import (
    UNDELIVERED,
    RenderedMessage,
    SentMessage,
    language_to_share,
    modal,
    no_picture_reason,
    render,
)
from bot.chat.errors import LOCKED_THREAD, Expired, explain
from bot.chat.membership import joined_at, name_of
from bot.chat.pages.achievements import earned_lines
from bot.chat.pages.page import Form, Page, in_contest
from bot.chat.response import FirstResponse
from bot.chat.services import Services
from bot.errors import Closed, StoreError
from bot.model import OWN_CASINO_ID
from bot.text.language import Language, code_of, language
from bot.text.messages import Text, _, layout, lines
from bot.text.names import first_visible

log = logging.getLogger(__name__)

_P = ParamSpec("_P")
_T = TypeVar("_T")
_UNKNOWN = Settings()
_CONTROL_NAME = re.compile(rf"^(?:{controls.IN_CONTEST}:\d+:)?([^:]*)")


def request_of(interaction: discord.Interaction) -> Request:
    """Return who asks, and of which casino: the server's if it has the app, and else the bot's own."""
    user, parent_id = interaction.user, getattr(interaction.channel, "parent_id", None)
    in_category = interaction.channel.parent if isinstance(interaction.channel, discord.Thread) else interaction.channel
    channels = tuple(filter(None, (interaction.channel_id, parent_id, getattr(in_category, "category_id", None))))
    server_id = interaction.guild_id if interaction.is_guild_integration() else None
    return Request(
        interaction.id,
        server_id or OWN_CASINO_ID,
        user.id,
        # In the bot's own casino, one server's nickname would show in the member's other chats.
        name_of(user) if server_id else first_visible(user.global_name, user.name),
        channels or (interaction.id,),  # A chat that Discord does not name is taken to be like no other.
        language=code_of(interaction.locale),
        shared_language=language_to_share(interaction),
        guild_id=interaction.guild_id,
        joined_at=joined_at(user),
    )


class Reply:
    """Answers one interaction. A handler runs inside its `async with`, where any error becomes a private message."""

    def __init__(self, interaction: discord.Interaction, services: Services) -> None:
        self.interaction, self.services = interaction, services
        self.settings = _UNKNOWN
        """These are the casino's settings, once `ask` has run."""
        self.who = request_of(interaction)
        self._earned = achievements.NONE
        self.is_shown = False
        """This says whether the clicked message has been given its new page."""
        self._began = time.perf_counter()
        self._is_admitted = False
        age = services.monitor.age_of(interaction.id)
        self._response = FirstResponse(interaction, services.traffic.slots, age)

    async def __aenter__(self) -> Self:
        await self._response.begin()
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        told, outcome = explain(error, self._name) if isinstance(error, Exception) else (None, "done")
        try:
            with suppress(Expired, *UNDELIVERED):
                await self._response.hold()
                if told or self._earned:
                    await self.whisper(lines(told, self._take_earned()))
        finally:
            self._response.free_slot()
            if self._is_admitted:
                self.services.traffic.leave(self.who.user_id)
        milliseconds = (time.perf_counter() - self._began) * 1000
        log.info("%s on server %s: %s in %.0f ms", self._name, self.who.guild_id, outcome, milliseconds)
        if isinstance(error, Closed):  # A long read has a connection of its own, and may be the first to meet damage.
            await self.services.casino.database.close_casino(error)
        return isinstance(error, Exception)

    @property
    def is_in_own_casino(self) -> bool:
        return self.who.casino_id == OWN_CASINO_ID

    @property
    def public_message(self) -> discord.Message | None:
        """Return the message that was clicked, unless it is private."""
        message = self.interaction.message
        return message if message and not message.flags.ephemeral else None

    @property
    def clicked(self) -> SentMessage:
        assert self.interaction.message
        return SentMessage(self.interaction, self.interaction.message.id, self.interaction.message.flags.ephemeral)

    def picked_member(self, user_id: int) -> tuple[str, bool]:
        """Return the name of a member who was picked from a menu, and whether they are a bot."""
        resolved = cast(dict[str, Any], self.interaction.data)["resolved"]
        user, member = resolved["users"][str(user_id)], resolved.get("members", {}).get(str(user_id), {})
        return first_visible(member.get("nick"), user.get("global_name"), user["username"]), bool(user.get("bot"))

    def enter_contest(self, contest_id: int) -> None:
        """From here on, what is asked and every control that is shown act on that contest's casino."""
        self.who = replace(self.who, contest_id=contest_id)

    async def ask(
        self, use_case: Callable[Concatenate[Context, Request, _P], _T], /, *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """Have the casino act for the member, once for each interaction, and only if they will see the answer."""
        if self._response.has_expired:
            raise Expired
        if use_case not in READERS and self._is_in_locked_thread:
            raise Refusal(LOCKED_THREAD)
        if not self._is_admitted:
            self.services.traffic.enter(self.who.user_id)
            self._is_admitted = True
        who = replace(self.who, act_by=self._response.act_by)
        answer = await self.services.casino.answer(use_case, who, *args, **kwargs)
        if isinstance(answer.outcome, Overdue):
            await self._response.defer_before_acting()
            self.who = answer.who
            return await self.ask(use_case, *args, **kwargs)
        self.who, self.settings = answer.who, answer.settings
        self._earned |= answer.earned
        return answer.result()

    async def check_enabled(self, command: str) -> None:
        """Refuse a command that the host or this server's admins have turned off here. Most cost no query."""
        if self.is_in_own_casino and not self.services.casino.defaults.anywhere and command != "privacy":
            raise Refusal(_("Blackjack is played on a server. Use the command there."))
        if self.is_in_own_casino and command in SERVER_COMMANDS:
            raise Refusal(_("{command} works only on a server that has the bot.", command=layout("/{}", command)))
        if command in OPTIONAL_COMMANDS and not (await self.ask(settings.current)).allows_command(command):
            raise Refusal(
                _("This server has turned {command} off. /help shows what is on.", command=layout("/{}", command))
            )

    async def without_leavers(
        self, board: Callable[[], Awaitable[_T]], ids: Callable[[_T], Iterable[int | None]]
    ) -> _T:
        return await self.services.membership.read(self.interaction, self.services.casino, board, ids)

    async def language(self) -> Language:
        """Return the member's language, or the one that the server forces, loading its settings if need be."""
        if self.settings is _UNKNOWN and not self.services.traffic.is_crowded:
            with suppress(StoreError):
                self.settings = await self.services.casino.run(settings.current, self.who.casino_id, self.who)
        return language(self.settings.language_for_member(self.who.language))

    async def finish_job(self) -> None:
        """Wait for the long work that `ask` began."""
        await self.services.dispatcher.finish(self.who.casino_id)

    async def send(self, page: Page, *, private: bool = True) -> SentMessage:
        """Send a new message. It is private outside the server's allowed channels, and wherever Discord insists."""
        interaction, private = self.interaction, private or not self.settings.allows(self.who.channels)
        rendered = await self._pack(page, private)
        if not self._response.is_made:
            async with self._response.sending(has_file=rendered.has_file):
                respond = partial(interaction.response.send_message, ephemeral=private)
                made = await rendered.deliver(respond, is_edit=False)
                return SentMessage(interaction, made.message_id or 0, private or made.is_ephemeral())
            if not interaction.response.is_done():  # The deferral was refused, since the upload had arrived after all.
                self._response.note_made()
                original = await interaction.original_response()
                return SentMessage(interaction, original.id, original.flags.ephemeral)
        if self._response.is_thinking and private:
            message = await rendered.deliver(interaction.edit_original_response, is_edit=True)
            self._response.note_made()
            return SentMessage(interaction, message.id, private)
        if self._response.is_thinking:  # The placeholder is private, and cannot be made public.
            await self.whisper(_("That took a moment. Here it is."))
        follow_up = partial(interaction.followup.send, ephemeral=private, wait=True)
        sent = await rendered.deliver(follow_up, is_edit=False)
        return SentMessage(interaction, sent.id, sent.flags.ephemeral, is_follow_up=True)

    async def show(self, page: Page, *, private: bool = True) -> SentMessage:
        """Show the page in place of the message that was clicked, or after a slash command as a new message."""
        if self.interaction.message is None:
            return await self.send(page, private=private)
        rendered, self.is_shown = await self._pack(page, not self.public_message), True
        if not self._response.is_made:
            async with self._response.sending(has_file=rendered.has_file):
                await rendered.deliver(self.interaction.response.edit_message, is_edit=True)
                return self.clicked
        await rendered.deliver(self.interaction.edit_original_response, is_edit=True)
        return self.clicked

    async def whisper(self, text: Text) -> None:
        """Send a private line of text, with no embed."""
        said = (await self.language()).markdown(text)
        await self._response.hold()
        if self._response.is_thinking:
            await self.interaction.edit_original_response(content=said)
        elif self._response.is_made:
            await self.interaction.followup.send(said, ephemeral=True)
        else:
            await self.interaction.response.send_message(said, ephemeral=True)
        self._response.note_made()

    async def acknowledge(self) -> None:
        """Answer a click and change nothing."""
        await self._response.defer()

    async def open_form(self, form: Form) -> None:
        if self.who.contest_id:
            form = form._replace(id=controls.in_contest(self.who.contest_id, form.id))
        built = modal(form, await self.language())
        await self._response.hold()
        if self._response.is_made:  # A form can only be the first response.
            raise Refusal(_("The casino is very busy, so this did nothing. Try again in a moment."))
        await self.interaction.response.send_modal(built)
        self._response.note_made()

    @property
    def _is_in_locked_thread(self) -> bool:
        channel = self.interaction.channel
        is_locked = isinstance(channel, discord.Thread) and channel.locked
        return is_locked and not self.interaction.app_permissions.manage_threads

    @property
    def _name(self) -> str:
        data = cast(dict[str, str], self.interaction.data)
        return f"/{data['name']}" if "name" in data else f"[{_CONTROL_NAME.findall(data['custom_id'])[0]}]"

    def _take_earned(self) -> Text | None:
        earned, self._earned = self._earned, achievements.NONE
        return earned_lines(self.who.name, earned) if earned else None

    async def _pack(self, page: Page, is_private: bool) -> RenderedMessage:
        """Render the page in its reader's language, with any new achievements, and stop the deferral's timer."""
        if self._earned:
            page.text = lines(page.text, self._take_earned())
        if contest_id := self.who.contest_id:
            page.buttons = in_contest(contest_id, page.buttons)
            page.menu = page.menu and page.menu._replace(id=controls.in_contest(contest_id, page.menu.id))
        spoken = await self.language()  # Also for a shared page, since it makes sure of the settings.
        if not (is_private or page.is_personal):
            spoken = language(self.settings.language_for_all(page.opened_in or self.who.shared_language))
        no_picture = no_picture_reason(self.settings, is_crowded=self.services.traffic.is_crowded)
        rendered = await render(page, spoken, self.who.casino_id, no_picture)
        await self._response.hold()
        return rendered
