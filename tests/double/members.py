"""A member at Discord's client. Each act returns what they then see, or with `wait=False` its Interaction."""

from datetime import UTC, datetime

from .interactions import Interaction
from .refusals import ClientRefusal
from .slash import command_data
from .wire import LONG_AGO, ORDINARY, Component, Kind, user_payload

EVERY_PERMISSION = (1 << 53) - 1


class Member:
    def __init__(self, guild, member_id, name, admin, bot):
        self.guild, self.id, self.name, self.admin, self.bot = guild, member_id, name, admin, bot
        self.locale, self.joined_at = "en-US", LONG_AGO
        self.delegated = set()
        """The commands that the server has handed to them under Integrations."""
        self.mention = f"<@{member_id}>"

    def __repr__(self):
        return f"<member {self.name}>"

    @property
    def permissions(self):
        return EVERY_PERMISSION if self.admin else ORDINARY.value

    def rejoin(self):
        """Leave the server and join it again, which drops every role. Only a privileged intent would tell the bot."""
        self.guild.gone.discard(self.id)
        self.joined_at = datetime.now(UTC).isoformat()
        for role in self.guild.roles.values():
            role.holder_ids.discard(self.id)

    async def slash(self, command, /, *, channel=None, channel_option=None, wait=True, **options):
        """Type a command in `channel`. An option that is itself named channel is given as `channel_option`."""
        options |= {"channel": channel_option} if channel_option else {}
        return await self._send(Kind.COMMAND, command_data(self, command, options), channel, None, wait)

    async def autocomplete(self, command, /, *, focused, channel=None, wait=True, **options):
        data = command_data(self, command, {focused: ""} | options, focused)
        return await self._send(Kind.AUTOCOMPLETE, data, channel, None, wait)

    async def click(self, message, label, *, force=False, wait=True):
        """Press a button, or the one with this label, or the only one that begins so. `force` ignores all obstacles."""
        buttons = message.buttons
        found = [one for one in buttons if label in (one, one.label)] or [
            one for one in buttons if one.label.startswith(label)
        ]
        if len(found) != 1 or not found[0].custom_id:
            raise ClientRefusal(f"{label!r} does not name one button of {message}")
        data = {"component_type": Component.BUTTON, "custom_id": found[0].custom_id}
        return await self._use(message, data, found[0].disabled, force, wait)

    async def select(self, message, value, *, force=False, wait=True):
        for menu in message.items(Component.SELECT):
            if any(option["value"] == value for option in menu["options"]):
                data = {"component_type": Component.SELECT, "custom_id": menu["custom_id"], "values": [value]}
                return await self._use(message, data, menu.get("disabled"), force, wait)
        raise ClientRefusal(f"{value!r} is not among {message.options}")

    async def pick(self, message, member, *, wait=True):
        """From a menu of the server's members."""
        (menu,) = message.items(Component.USER_SELECT)
        about = member.payload()
        resolved = {"users": {str(member.id): about.pop("user")}, "members": {str(member.id): about}}
        data = {"component_type": Component.USER_SELECT, "custom_id": menu["custom_id"], "values": [str(member.id)]}
        return await self._use(message, data | {"resolved": resolved}, menu.get("disabled"), False, wait)

    async def pick_channels(self, message, nth, *channels, force=False, wait=True):
        """From the message's nth menu of channels, counted from 0."""
        menu = message.items(Component.CHANNEL_SELECT)[nth]
        resolved = {str(each.id): each.payload() | {"permissions": str(self.permissions)} for each in channels}
        if not menu.get("min_values", 1) <= len(channels) <= menu.get("max_values", 1):
            raise ClientRefusal(f"{menu['placeholder']!r} does not take {len(channels)} channels")
        if (kinds := menu.get("channel_types")) and any(each["type"] not in kinds for each in resolved.values()):
            raise ClientRefusal(f"{menu['placeholder']!r} does not list that kind of channel")
        data = {"component_type": Component.CHANNEL_SELECT, "custom_id": menu["custom_id"], "values": list(resolved)}
        return await self._use(message, data | {"resolved": {"channels": resolved}}, menu.get("disabled"), force, wait)

    async def submit(self, modal, *values, wait=True):
        data = {"custom_id": modal.custom_id, "components": modal.filled(values)}
        return await self._send(Kind.SUBMIT, data, modal.channel, modal.message, wait)

    def payload(self):
        return {
            "user": user_payload(self.id, self.name, self.bot),
            "roles": [
                str(role.id)
                for role in self.guild.roles.values()
                if self.id in role.holder_ids or (self.admin and role.id == self.guild.admin_role_id)
            ],
            "permissions": str(self.permissions),
            "joined_at": self.joined_at,
            "flags": 0,
        }

    async def _use(self, message, data, disabled, force, wait):
        if not force:
            if disabled:
                raise ClientRefusal(f"{data['custom_id']!r} is disabled")
            if message.deleted or (message.private and message.viewer.id != self.id):
                raise ClientRefusal(f"{self.name} cannot see {message}")
        return await self._send(Kind.COMPONENT, data, message.channel, message, wait)

    async def _send(self, kind, data, channel, message, wait):
        channel = channel or self.guild.channel
        if channel.deleted or channel.guild is not self.guild:
            raise ClientRefusal(f"{self.name} cannot see #{channel.name}")
        if not self.guild.reaches_app:
            raise ClientRefusal("the server is down, or the bot has left it")
        interaction = Interaction(self, channel, kind, data, message)
        self.guild.discord.begin(interaction)
        return await interaction.answer() if wait else interaction
