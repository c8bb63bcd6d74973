"""One interaction, from its delivery to the end of its token."""

import asyncio
import json
import time
from functools import partial

from . import limits
from .messages import Choice, Message, Modal, Origin
from .refusals import Refusal, invalid, unknown_message
from .wire import APPLICATION_ID, EPHEMERAL, Callback, Kind, snowflake

TOKEN_SECONDS = 15 * 60
NEW = {Callback.MESSAGE, Callback.THINKING}
IN_PLACE = {Callback.SILENT, Callback.UPDATE}
FITTING = {
    Kind.COMMAND: {*NEW, Callback.MODAL},
    Kind.COMPONENT: {*NEW, *IN_PLACE, Callback.MODAL},
    Kind.AUTOCOMPLETE: {Callback.CHOICES},
    Kind.SUBMIT: NEW | IN_PLACE,
}


class Interaction:
    def __init__(self, member, channel, kind, data, message=None):
        self.id = snowflake()
        self.token = f"token-{self.id}"
        self.member, self.channel, self.kind = member, channel, kind
        self.callback_type = None  # 4 to 9, once acknowledged.
        self.latency = None  # Seconds from the member's act to the first response, less the double's delay.
        self.messages = []  # All that it made or edited.
        self.expired = False
        self._discord = channel.discord
        self._clicked = message and message.live
        self._edits_before = message and message.live.edits
        self._original = self._answer = None
        self._acknowledged, self._answered = asyncio.Event(), asyncio.Event()
        self._deliveries = self._callbacks = self._follow_ups = 0
        self._about = data.get("name") or data["custom_id"]
        self._event = json.dumps(channel.guild.as_sent_from_here(self._payload(data, message), member, message))
        self._began = time.perf_counter()

    def __repr__(self):
        return f"<{self.kind.name.lower()} {self._about!r} by {self.member.name}, callback {self.callback_type}>"

    async def answer(self, within=None):
        """Wait for the first thing that the member sees: a message, a modal, or choices. None if it is a deletion."""
        async with self._discord.waiting(lambda: f"an answer to {self}", within):
            await self._answered.wait()
        return self._answer

    async def acknowledged(self, within=None):
        """Wait for the first response, even a silent one, and return its type."""
        async with self._discord.waiting(lambda: f"a response to {self}", within):
            await self._acknowledged.wait()
        return self.callback_type

    async def redeliver(self):
        """Send the same event again, and wait until the bot has read it."""
        self.deliver()
        await self._discord.gateway.flush()

    def deliver(self):
        reached = self._discord.gateway.dispatch(self.channel.guild.id, "INTERACTION_CREATE", self._event)
        self._deliveries += max(reached, 1)

    def excuse_second_response(self):
        """While a response is held up on its way, a bot is right to send another."""
        self._deliveries += 1

    def call_back(self, callback, data, uploads):
        """Apply the first response, and return Discord's reply to it."""
        self._check_first(callback)
        if callback == Callback.CHOICES:
            limits.check_choices(data["choices"])
            self._show([Choice(choice["name"], choice["value"]) for choice in data["choices"]])
        elif callback == Callback.MODAL:
            limits.check_modal(data)
            self._show(Modal(data, self.channel, self._clicked))
        elif callback == Callback.THINKING:
            placeholder = self._blank(data, loading=True)
            placeholder.check_exists()
            self._discord.remember(placeholder)
            self.messages.append(placeholder)
            self._original = placeholder
        elif callback == Callback.SILENT:
            self._original = self._clicked
            self._clicked.after_next_edit(partial(self._show, self._clicked), since=self._edits_before)
        elif callback == Callback.UPDATE:
            self._original = self.edit(self._clicked, data, uploads)
        else:
            self._original = self._post(data, uploads)
        self.callback_type, self.latency = callback, time.perf_counter() - self._began - self._discord.delay
        self._callbacks += 1
        self._acknowledged.set()
        return self._receipt()

    def check_token(self):
        if self.callback_type is None:
            raise Refusal(404, 10015, "Unknown Webhook")
        if self.expired or time.perf_counter() - self._began > TOKEN_SECONDS:
            raise Refusal(401, 50027, "Invalid Webhook Token")

    def follow_up(self, body, uploads):
        if self._original and self._original.loading and not self._original.deleted:
            raise invalid("filling a deferral with a follow-up is deprecated: edit @original")
        self._follow_ups += 1
        self.channel.guild.check_follow_up(self._follow_ups)
        return self._post(body, uploads)

    def find(self, message_id):
        """One of the messages that this token may touch."""
        own = (message for message in (self._original, *self.messages) if message and str(message.id) == message_id)
        message = self._original if message_id == "@original" else next(own, None)
        if message is None:
            raise unknown_message()
        message.check_exists()
        return message

    def edit(self, message, body, uploads):
        limits.check_message(body, uploads)
        self.channel.guild.check_edit(message)
        message.edit(body, uploads)
        return self._touched(message)

    def delete(self, message):
        message.delete()
        self._show(None)

    def _check_first(self, callback):
        if self.callback_type is not None:
            self._callbacks += 1
            # A bot that was sent the event twice is right to try twice.
            mistake = self._callbacks > self._deliveries
            raise Refusal(400, 40060, "Interaction has already been acknowledged.", mistake=mistake)
        if self.expired or time.perf_counter() - self._began > self._discord.deadline:
            raise Refusal(404, 10062, "Unknown interaction")
        fits = callback in FITTING[self.kind] and (self._clicked or callback not in IN_PLACE)
        limits.require(fits, f"callback type {callback} does not fit this {self.kind.name.lower()}")

    def _blank(self, body, loading=False):
        is_private = (body.get("flags") or 0) & EPHEMERAL or self.channel.guild.forces_private(self.member)
        viewer = self.member if is_private else None
        return Message(self.channel, viewer, loading, Origin(self.id, self.kind, self.member))

    def _post(self, body, uploads):
        limits.check_message(body, uploads)
        message = self._blank(body)
        message.write(body, uploads)
        return self._touched(message)

    def _touched(self, message):
        if message not in self.messages:
            self.messages.append(message)
        self._show(message)
        return message

    def _show(self, answer):
        if not self._answered.is_set():
            self._answer = answer
            self._answered.set()

    def _receipt(self):
        about, resource = {"id": str(self.id), "type": self.kind}, {"type": self.callback_type}
        if message := self._original:
            about["response_message_id"] = str(message.id)
            about["response_message_loading"] = message.loading
            about["response_message_ephemeral"] = message.private
            if self.callback_type != Callback.SILENT:
                resource["message"] = message.payload()
        return {"interaction": about, "resource": resource}

    def _payload(self, data, message):
        guild = self.channel.guild
        guild_id = str(guild.id)
        return {
            "id": str(self.id),
            "application_id": str(APPLICATION_ID),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": data,
            "guild_id": guild_id,
            "channel_id": str(self.channel.id),
            "channel": self.channel.payload(),
            "member": self.member.payload(),
            "app_permissions": str(self.channel.permissions.value),
            "attachment_size_limit": limits.UPLOAD_BYTES,
            "authorizing_integration_owners": {"0": guild_id},
            "context": 0,
            "locale": self.member.locale,
            "guild_locale": guild.locale,
            "guild": {"id": guild_id, "locale": guild.locale, "features": guild.features},
            **({"message": message.payload()} if message else {}),
        }
