"""A server's roles, and who holds them."""

from .refusals import Refusal, missing_permissions
from .wire import Permission, snowflake

MANAGE_ROLES = 1 << 28


class Role:
    """`permissions` is Discord's number. A higher `position` outranks a lower."""

    def __init__(self, guild, name, permissions=0, position=1, managed=False, id=None):
        self.guild, self.name, self.id = guild, name, id or snowflake()
        self.permissions, self.position, self.managed = int(permissions), position, managed
        self.mention = f"<@&{self.id}>"
        self.mentionable = False
        self.holder_ids = set()
        guild.roles[self.id] = self

    async def edit(self, **changes):
        vars(self).update(changes)
        self.guild.announce("GUILD_ROLE_UPDATE", {"guild_id": str(self.guild.id), "role": self.payload()})
        await self.guild.discord.gateway.flush()

    async def delete(self):
        del self.guild.roles[self.id]
        self.guild.announce("GUILD_ROLE_DELETE", {"guild_id": str(self.guild.id), "role_id": str(self.id)})
        await self.guild.discord.gateway.flush()

    def payload(self):
        about = {"id": str(self.id), "name": self.name, "permissions": str(self.permissions)}
        return about | {"position": self.position, "managed": self.managed, "mentionable": self.mentionable}


def role_to_move(guild, role_id):
    """A bot needs Manage Roles, and even as an administrator moves only the roles below its highest."""
    role, own = guild.roles.get(role_id), guild.bot_role
    if role is None:
        raise Refusal(404, 10011, "Unknown Role")
    if role.managed or role.position >= own.position or not own.permissions & (MANAGE_ROLES | Permission.ADMINISTRATOR):
        raise missing_permissions()
    return role
