"""Servers and their channels."""

import json
import time

from .members import Member
from .refusals import Refusal, missing_access, missing_permissions, rate_limited, unknown_channel
from .roles import Role
from .wire import APPLICATION_ID, BOT_USER, LONG_AGO, ORDINARY, Permission, snowflake

EDITS_PER_WINDOW = 5
TEXT, VOICE, CATEGORY, STAGE, FORUM, MEDIA = 0, 2, 4, 13, 15, 16
OBFUSCATED = 1 << 17


class Guild:
    def __init__(self, discord, guild_id, name):
        self.discord, self.id, self.name = discord, guild_id, name
        self.has_app = self.has_bot = self.available = True
        self.locale, self.features = "en-US", []
        self.roles = {}
        Role(self, "@everyone", ORDINARY, 0, id=guild_id)
        self.bot_role = Role(self, "Blackjack", ORDINARY, 50, managed=True)
        self.admin_role_id = Role(self, "Admin", Permission.ADMINISTRATOR, 100).id
        self.channel = Channel(self, "general")
        self.channels = [self.channel]
        self.members, self.gone = {}, set()

    def member(self, name, admin=False, bot=False, id=None):
        """Pass another member's `id` for one person on two servers."""
        member = Member(self, id or snowflake(), name, admin, bot)
        self.members[member.id] = member
        return member

    # The places of places.py answer these six otherwise.

    @property
    def reaches_app(self):
        return self.has_app and self.available

    def offers(self, command, member):
        return 0 in (command.get("integration_types") or [0])

    def forces_private(self, member):
        return False

    def check_follow_up(self, count):
        pass

    def check_edit(self, message):
        pass

    def as_sent_from_here(self, interaction, member, message):
        return interaction

    def add_channel(self, name="channel", kind=TEXT, hidden=False, category=None):
        channel = Channel(self, name, kind=kind, permissions=Permission(0) if hidden else None)
        channel.category = category
        return self._add(channel, "CHANNEL_CREATE")

    def add_role(self, name, permissions=0, position=1):
        role = Role(self, name, permissions, position)
        self.announce("GUILD_ROLE_CREATE", {"guild_id": str(self.id), "role": role.payload()})
        return role

    def add_thread(self, parent, name="thread"):
        return self._add(Channel(self, name, parent), "THREAD_CREATE")

    async def become_community(self, locale):
        """Only such a server has a locale of its own."""
        self.locale, self.features = locale, ["COMMUNITY"]
        self.announce("GUILD_UPDATE", self.payload())
        await self.discord.gateway.flush()

    async def remove_bot(self):
        self.announce("GUILD_DELETE", {"id": str(self.id)})
        self.has_app = self.has_bot = False
        self.discord.commands.pop(self.id, None)
        await self.discord.gateway.flush()

    async def add_bot(self):
        self.has_app = self.has_bot = True
        self.announce("GUILD_CREATE", self.payload())
        await self.discord.gateway.flush()

    async def outage(self):
        self.available = False
        self.announce("GUILD_DELETE", {"id": str(self.id), "unavailable": True})
        await self.discord.gateway.flush()

    async def recover(self):
        self.available = True
        self.announce("GUILD_CREATE", self.payload() | {"unavailable": False})
        await self.discord.gateway.flush()

    def announce(self, event, payload):
        if self.has_bot:
            self.discord.gateway.dispatch(self.id, event, json.dumps(payload))

    def payload(self):
        standing = [channel for channel in self.channels if not channel.deleted]
        return {
            "id": str(self.id),
            "name": self.name,
            "member_count": 1,
            "preferred_locale": self.locale,
            "features": self.features,
            "roles": [role.payload() for role in self.roles.values()],
            "members": [{"user": BOT_USER, "roles": [str(self.bot_role.id)], "flags": 0, "joined_at": LONG_AGO}],
            "channels": [channel.gateway_payload() for channel in standing if not channel.parent],
            "threads": [channel.payload() for channel in standing if channel.parent],
        }

    def summary(self):
        rights = self.roles[self.id].permissions | self.bot_role.permissions
        about = {"id": str(self.id), "name": self.name, "icon": None, "banner": None, "owner": False, "features": []}
        return about | {"permissions": str(rights)}

    def _add(self, channel, event):
        self.channels.append(channel)
        self.announce(event, channel.gateway_payload())
        return channel


class Channel:
    def __init__(self, guild, name, parent=None, kind=TEXT, permissions=None):
        self.guild, self.discord, self.name, self.parent = guild, guild.discord, name, parent
        self.id, self.kind, self.category = snowflake(), kind, None
        self.deleted = self.archived = self.locked = False
        self.by_id, self.by_nonce = {}, {}
        self._permissions, self._allowed = permissions, {}
        self._window_ends, self._edits = 0.0, 0
        self.discord.channels[self.id] = self

    @property
    def messages(self):
        """Oldest first, private ones included, deleted ones not."""
        return [self.by_id[message_id] for message_id in sorted(self.by_id)]

    @property
    def permissions(self):
        """The bot's rights here. A thread has its parent's until it is given its own."""
        if self._permissions is not None:
            return self._permissions
        return self.parent.permissions if self.parent else ORDINARY

    @permissions.setter
    def permissions(self, rights):
        self._permissions = Permission(getattr(rights, "value", rights))  # Also a number, or discord.py's Permissions.
        self._announce_change()

    def allow(self, role, rights):
        """An overwrite for a role, by Discord's number."""
        self._allowed[role.id] = rights
        self._announce_change()

    def allows(self, right):
        return right in self.permissions or Permission.ADMINISTRATOR in self.permissions

    def delete(self):
        for channel in self.guild.channels:
            if self in (channel, channel.parent):
                channel.deleted = True
                for message in channel.messages:
                    message.delete()
        self.guild.announce("THREAD_DELETE" if self.parent else "CHANNEL_DELETE", self.gateway_payload())

    async def lock(self):
        """Lock this thread, which then takes no new public message and no edit of one."""
        self.locked = True
        self.guild.announce("THREAD_UPDATE", self.payload())
        await self.discord.gateway.flush()

    def check_bot_may_see(self):
        if self.deleted:
            raise unknown_channel()
        if not (self.guild.has_bot and self.allows(Permission.VIEW_CHANNEL)):
            raise missing_access()

    def check_bot_may_edit(self, body):
        self.check_bot_may_see()
        if self.archived:
            raise Refusal(400, 50083, "Thread is archived")
        may_send = self.allows(Permission.SEND_MESSAGES_IN_THREADS if self.parent else Permission.SEND_MESSAGES)
        if not may_send or (body.get("embeds") and not self.allows(Permission.EMBED_LINKS)):
            raise missing_permissions()
        if body.get("attachments") and not self.allows(Permission.ATTACH_FILES):  # An interaction's answer is exempt.
            raise missing_permissions()

    def count_edit(self):
        """Count an edit made with the bot token, and return the headers that tell what is left."""
        now = time.monotonic()
        if now >= self._window_ends:
            self._window_ends, self._edits = now + self.discord.edit_window, 0
        self._edits += 1
        wait = round(self._window_ends - now + 0.001, 3)
        headers = {
            "X-RateLimit-Bucket": "message-edits",
            "X-RateLimit-Limit": str(EDITS_PER_WINDOW),
            "X-RateLimit-Remaining": str(max(EDITS_PER_WINDOW - self._edits, 0)),
            "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
            "X-RateLimit-Reset-After": str(wait),
        }
        if self._edits > EDITS_PER_WINDOW:
            raise rate_limited(wait, headers | {"X-RateLimit-Scope": "user"})
        return headers

    def gateway_payload(self):
        """Return the channel as events give it. If the bot cannot view it, only its id, type and place are true."""
        if self.parent or self.allows(Permission.VIEW_CHANNEL):
            return self.payload()
        everyone = {"id": str(self.guild.id), "type": 0, "allow": "0", "deny": str(Permission.VIEW_CHANNEL.value)}
        kept = ("id", "guild_id", "type", "position", "parent_id")
        true = {key: value for key, value in self.payload().items() if key in kept}
        return true | {"name": "___hidden___", "flags": OBFUSCATED, "permission_overwrites": [everyone]}

    def payload(self):
        """Return the true channel, as an interaction gives it."""
        about = {"id": str(self.id), "guild_id": str(self.guild.id), "name": self.name}
        if not self.parent:
            about |= {"bitrate": 64_000, "user_limit": 0} if self.kind in (VOICE, STAGE) else {}
            about |= {"parent_id": str(self.category.id)} if self.category else {}
            return about | {"type": self.kind, "position": 0, "permission_overwrites": self._overwrites()}
        return about | {
            "type": 11,
            "parent_id": str(self.parent.id),
            "owner_id": str(APPLICATION_ID),
            "message_count": 0,
            "member_count": 1,
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 60,
                "archive_timestamp": LONG_AGO,
            },
        }

    def _overwrites(self):
        """Type 0 is a role's, and 1 a member's."""
        found = [(role_id, 0, rights, 0) for role_id, rights in self._allowed.items()]
        if denied := ORDINARY.value & ~self.permissions.value:
            found.append((APPLICATION_ID, 1, 0, denied))
        return [{"id": str(of), "type": kind, "allow": str(yes), "deny": str(no)} for of, kind, yes, no in found]

    def _announce_change(self):
        if not (self.parent or self.deleted):
            self.guild.announce("CHANNEL_UPDATE", self.gateway_payload())
