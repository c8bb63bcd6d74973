"""What a member sees: messages and modals."""

import asyncio
import copy
import re
from typing import NamedTuple

from . import limits
from .refusals import ClientRefusal, Refusal, unknown_channel, unknown_message
from .wire import BOT_USER, EPHEMERAL, LOADING, LONG_AGO, Component, Kind, snowflake, user_payload


class Button(NamedTuple):
    label: str
    custom_id: str | None
    disabled: bool


class Choice(NamedTuple):
    """An option of a select, or a suggestion of autocomplete."""

    label: str
    value: str | int


class File(NamedTuple):
    name: str
    data: bytes
    description: str | None
    id: int

    def payload(self):
        url = f"attachment://{self.name}"
        about = {"id": str(self.id), "filename": self.name, "description": self.description}
        return about | {"size": len(self.data), "url": url, "proxy_url": url}


class Origin(NamedTuple):
    """The interaction that a message answered. No edit changes it, whoever clicked."""

    id: int
    kind: Kind
    member: object

    def payload(self):
        user, owners = user_payload(self.member.id, self.member.name), {"0": str(self.member.guild.id)}
        return {"id": str(self.id), "type": self.kind, "user": user, "authorizing_integration_owners": owners}


class Message:
    """A message as it stands now. `embeds` and `components` are the JSON that the bot sent."""

    def __init__(self, channel, viewer=None, loading=False, origin=None):
        self.id, self.channel, self.loading = snowflake(), channel, loading
        self.origin = origin  # None for one that was posted with the bot token.
        self.viewer = viewer  # The one member who sees a private message.
        self.content, self.embeds, self.components, self.files = "", [], [], []
        self.pings = set()  # Members' ids, "everyone", "here", and "&ID" for a role.
        self.edits, self.deleted = 0, False
        self._original = None
        self._changed, self._watchers = asyncio.Event(), []

    def __repr__(self):
        return f"<{'private' if self.private else 'public'} message {self.text!r} {self.labels}>"

    @property
    def private(self):
        return self.viewer is not None

    @property
    def live(self):
        """The message itself, also from a snapshot."""
        return self._original or self

    @property
    def text(self):
        parts = [self.content]
        for embed in self.embeds:
            parts += [embed.get("author", {}).get("name"), embed.get("title"), embed.get("description")]
            parts += [field[part] for field in embed.get("fields") or () for part in ("name", "value")]
            parts.append(embed.get("footer", {}).get("text"))
        return "\n".join(filter(None, parts)).replace("\u00a0", " ")  # As it reads.

    @property
    def buttons(self):
        found = self.items(Component.BUTTON)
        return [Button(item.get("label") or "", item.get("custom_id"), bool(item.get("disabled"))) for item in found]

    @property
    def labels(self):
        return [button.label for button in self.buttons]

    @property
    def options(self):
        return [Choice(one["label"], one["value"]) for menu in self.items(Component.SELECT) for one in menu["options"]]

    def items(self, kind):
        return [item for row in self.components for item in row["components"] if item["type"] == kind]

    def snapshot(self):
        """A copy that later edits leave alone, as on a client that lags. It can still be clicked."""
        frozen = copy.copy(self)
        frozen._original = self.live
        return frozen

    def grow_older(self, seconds):
        """Move the interaction that it answered into the past, by Discord's clock."""
        self.origin = self.origin._replace(id=self.origin.id - (seconds * 1000 << 22))

    def delete(self):
        self.live.deleted = True
        self.channel.discord.forget(self.live)
        self._changed.set()

    async def until(self, predicate, within=None):
        """Wait until `predicate(message)` holds, and return the message."""
        async with self.channel.discord.waiting(lambda: f"{self.live} to change", within):
            while not predicate(self.live):
                self._changed.clear()
                await self._changed.wait()
        return self.live

    def check_exists(self):
        if self.channel.deleted:
            raise unknown_channel()
        if self.deleted:
            raise unknown_message()

    def write(self, body, uploads, default_mentions=("users",)):
        """Take what the body names and keep the rest. A refusal changes nothing."""
        self.check_exists()
        if self.channel.locked and not self.private:
            raise Refusal(403, 160005, "Thread is locked")
        content = body.get("content", self.content) or ""
        embeds = body.get("embeds", self.embeds) or []
        components = body.get("components", self.components) or []
        files = self._files_after(body.get("attachments"), uploads)
        if not (content.strip() or embeds or components or files):
            raise Refusal(400, 50006, "Cannot send an empty message", mistake=True)
        self.content, self.embeds, self.components, self.files = content, embeds, components, files
        if "content" in body:
            self.pings = pings(content, body.get("allowed_mentions") or {"parse": default_mentions})
        self.loading = False
        self.channel.discord.remember(self)
        self._changed.set()

    def edit(self, body, uploads, default_mentions=("users",)):
        self.write(body, uploads, default_mentions)
        self.edits += 1
        while self._watchers:
            self._watchers.pop()()

    def after_next_edit(self, notify, since):
        """Whoever clicked sees the message change, whichever token changed it."""
        if self.edits > since:
            notify()
        else:
            self._watchers.append(notify)

    def _files_after(self, attachments, uploads):
        listed = {int(item["id"]): item for item in attachments or ()}
        known = {*uploads, *(file.id for file in self.files)}
        limits.require(known.issuperset(listed), "an attachment names no file")
        files = [file for file in self.files if attachments is None or file.id in listed]
        for index, (name, data) in uploads.items():
            about = listed.get(index, {})
            files.append(File(about.get("filename") or name, data, about.get("description"), snowflake()))
        return files

    def payload(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": 20,
            "author": BOT_USER,
            "timestamp": LONG_AGO,
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": [file.payload() for file in self.files],
            "flags": EPHEMERAL * self.private | LOADING * self.loading,
            **({"interaction_metadata": self.origin.payload()} if self.origin else {}),
        }


def pings(content, allowed):
    if "@" not in content:
        return set()
    parse = allowed.get("parse") or ()

    def named(kind, pattern):
        listed = set(map(str, allowed.get(kind) or ()))
        return [found for found in re.findall(pattern, content) if kind in parse or found in listed]

    users, roles = named("users", r"<@!?(\d+)>"), named("roles", r"<@&(\d+)>")
    return {*map(int, users), *(f"&{role}" for role in roles), *named("everyone", r"@(everyone|here)")}


class Modal:
    """A form, and the message whose button opened it, if one did."""

    def __init__(self, data, channel, message):
        self.title, self.custom_id, self.components = data["title"], data["custom_id"], data["components"]
        self.channel, self.message = channel, message
        self.inputs = [holder.get("component") or holder["components"][0] for holder in self.components]
        self.labels = [
            holder.get("label") or field["label"] for holder, field in zip(self.components, self.inputs, strict=True)
        ]

    def __repr__(self):
        return f"<modal {self.title!r} {self.labels}>"

    def filled(self, values):
        """The components of a submission. Inputs past the last value keep what they show."""
        if len(values) > len(self.inputs):
            raise ClientRefusal(f"{self} has no room for {len(values)} values")
        components = []
        for index, (holder, field) in enumerate(zip(self.components, self.inputs, strict=True)):
            value = values[index] if index < len(values) else field.get("value") or ""
            fits = (field.get("min_length") or 1) <= len(value) <= (field.get("max_length") or 4000)
            if not fits and (value or field.get("required", True)):
                raise ClientRefusal(f"{self.labels[index]!r} does not take {len(value)} characters")
            answer = {"type": Component.TEXT_INPUT, "custom_id": field["custom_id"], "value": value}
            inside = {"component": answer} if holder["type"] == Component.LABEL else {"components": [answer]}
            components.append({"type": holder["type"], **inside})
        return components
