"""Places that lack the app, where a member can still use it: DMs, group DMs and other servers."""

from .guilds import Guild
from .refusals import Refusal

GUILD_INSTALL, USER_INSTALL = 0, 1
SERVER, BOT_DM, PRIVATE_CHANNEL = 0, 1, 2
FOLLOW_UPS = 5


class Place(Guild):
    """A server with neither the app nor its bot user. The bot's token can do nothing here."""

    context = SERVER

    def __init__(self, discord, place_id):
        super().__init__(discord, place_id, "Elsewhere")
        self.has_app = self.has_bot = False
        self.installers = set()
        """The ids of the members who have installed the app for themselves."""
        self.muted = set()
        """The ids of the members who lack Use External Apps, and whose answers are therefore all private."""
        self.automod_blocks = False
        """Whether AutoMod refuses every edit of a public message."""
        self.tells_channel = True

    def guest(self, person, *, has_installed=True, admin=False):
        """Return a member here, given a name, or a member of another place who is the same person."""
        member = self.member(getattr(person, "name", person), admin, id=getattr(person, "id", None))
        if has_installed:
            self.installers.add(member.id)
        return member

    @property
    def reaches_app(self):
        return True  # Anyone may press a button. `offers` guards the commands.

    def offers(self, command, member):
        is_asked_for = self.context in (command.get("contexts") or ())
        return is_asked_for and bool(self._installs_of(member).keys() & set(command.get("integration_types") or ()))

    def forces_private(self, member):
        return member.id in self.muted

    def check_follow_up(self, count):
        if count > FOLLOW_UPS:
            raise Refusal(400, 40094, "This interaction has hit the maximum number of follow up messages", mistake=True)

    def check_edit(self, message):
        if self.automod_blocks and not message.private:
            raise Refusal(400, 200000, "Message was blocked by automatic moderation")

    def as_sent_from_here(self, interaction, member, message):
        installer = message.origin.member if message and message.origin else member
        owners = {str(install): owner for install, owner in self._installs_of(installer).items()}
        interaction = interaction | {"authorizing_integration_owners": owners, "context": self.context}
        if not self.tells_channel:
            del interaction["channel"]
        return interaction

    def _installs_of(self, member):
        return {USER_INSTALL: str(member.id)} if member.id in self.installers else {}


class GroupDM(Place):
    """A chat outside every server. Its events come on the first shard."""

    context, channel_type = PRIVATE_CHANNEL, 3

    def __init__(self, discord):
        super().__init__(discord, 0)

    def as_sent_from_here(self, interaction, member, message):
        interaction = interaction | {"channel": {"id": interaction["channel_id"], "type": self.channel_type}}
        interaction = super().as_sent_from_here(interaction, member, message)
        interaction["user"] = interaction.pop("member")["user"]
        interaction["data"].get("resolved", {}).pop("members", None)
        return {key: value for key, value in interaction.items() if not key.startswith("guild")}


class BotDM(GroupDM):
    """A member's DM with the bot. Sharing a server with the bot's user does in place of an install."""

    context, channel_type = BOT_DM, 1

    def _installs_of(self, member):
        shares_a_server = any(guild.has_bot and member.id in guild.members for guild in self.discord.guilds)
        return super()._installs_of(member) | ({GUILD_INSTALL: "0"} if shares_a_server else {})
