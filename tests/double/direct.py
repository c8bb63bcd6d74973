"""Direct messages from the bot, and the team that may own its application."""

from collections import defaultdict

from . import limits
from .refusals import Refusal
from .wire import BOT_USER, LONG_AGO, snowflake, user_payload

OWNER_ID, TEAM_ID = 1, 2


class DirectMessages:
    def __init__(self):
        self.received = defaultdict(list)  # {a user's id: the texts}
        self.closed = set()  # The users who take no DM from the bot. Opening the channel still works.
        self.team_owner_id = None  # Set it to give the application to a team.
        self.recipients = {}  # {a channel's id: its user's}
        self._by_nonce = {}

    @property
    def to_owner(self):
        return self.received[self.team_owner_id or OWNER_ID]

    def ownership(self):
        """Return the application's fields. A team's has a user that stands for the team, and that nobody reads."""
        if not self.team_owner_id:
            return {"owner": user_payload(OWNER_ID, "Host"), "team": None}
        members = [
            {"membership_state": 2, "team_id": str(TEAM_ID), "role": "admin", "user": user_payload(user_id, "Dev")}
            for user_id in (self.team_owner_id + 1, self.team_owner_id)
        ]
        team = {"id": str(TEAM_ID), "name": "Team", "icon": None, "owner_user_id": str(self.team_owner_id)}
        return {"owner": user_payload(TEAM_ID, f"team{TEAM_ID}"), "team": team | {"members": members}}

    def open(self, user_id):
        channel_id = next((each for each, user in self.recipients.items() if user == user_id), None) or snowflake()
        self.recipients[channel_id] = user_id
        return {"id": str(channel_id), "type": 1, "recipients": [user_payload(user_id, "Host")]}

    def post(self, channel_id, body):
        user_id = self.recipients[channel_id]
        if user_id in self.closed or user_id == TEAM_ID:
            raise Refusal(403, 50007, "Cannot send messages to this user")
        limits.require(body.get("content"), "the message is empty")
        if body.get("enforce_nonce") and body["nonce"] in self._by_nonce:
            return self._by_nonce[body["nonce"]]
        self.received[user_id].append(body["content"])
        message = self._by_nonce[body.get("nonce")] = {
            **{"id": str(snowflake()), "channel_id": str(channel_id), "type": 0, "author": BOT_USER},
            **{"content": body["content"], "timestamp": LONG_AGO, "edited_timestamp": None},
            **dict.fromkeys(("attachments", "embeds", "mentions", "mention_roles"), ()),
            **dict.fromkeys(("pinned", "tts", "mention_everyone"), False),
        }
        return message

    def forget_nonces(self):
        """Do what Discord does after a few minutes."""
        self._by_nonce.clear()
