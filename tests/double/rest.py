"""The REST routes that the bot uses. A handler's name is the route's name in faults and refusals."""

import asyncio
import json
import time
from collections import deque

from aiohttp import web

from . import limits, schema
from .messages import Message
from .refusals import Refusal, globally_limited, invalid, missing_access, unknown_channel, unknown_message
from .roles import role_to_move
from .wire import APPLICATION_ID, BOT_USER, respond, snowflake, split_multipart

REQUESTS_A_SECOND = 50
GUILDS_A_PAGE = 200
WEBHOOK = f"/webhooks/{APPLICATION_ID}/{{token}}"
ROUTES = [
    ("callback", "POST", "/interactions/{interaction_id}/{token}/callback"),
    ("followup", "POST", WEBHOOK),
    ("edit", "PATCH", WEBHOOK + "/messages/{message_id}"),
    ("fetch", "GET", WEBHOOK + "/messages/{message_id}"),
    ("delete", "DELETE", WEBHOOK + "/messages/{message_id}"),
    ("channel_edit", "PATCH", "/channels/{channel_id}/messages/{message_id}"),
    ("channel_post", "POST", "/channels/{channel_id}/messages"),
    ("channel_delete", "DELETE", "/channels/{channel_id}/messages/{message_id}"),
    ("member", "GET", "/guilds/{guild_id}/members/{user_id}"),
    ("give_role", "PUT", "/guilds/{guild_id}/members/{user_id}/roles/{role_id}"),
    ("take_role", "DELETE", "/guilds/{guild_id}/members/{user_id}/roles/{role_id}"),
    ("open_dm", "POST", "/users/@me/channels"),
    ("login", "GET", "/users/@me"),
    ("guilds", "GET", "/users/@me/guilds"),
    ("user", "GET", r"/users/{user_id:\d+}"),
    ("application", "GET", "/oauth2/applications/@me"),
    ("gateway", "GET", "/gateway/bot"),
    ("sync", "PUT", f"/applications/{APPLICATION_ID}/commands"),
    ("sync", "PUT", f"/applications/{APPLICATION_ID}/guilds/{{guild_id}}/commands"),
    ("commands", "GET", f"/applications/{APPLICATION_ID}/commands"),
    ("commands", "GET", f"/applications/{APPLICATION_ID}/guilds/{{guild_id}}/commands"),
    ("unknown", "*", "/{path:.*}"),
]


def as_discord_keeps(command, with_localizations):
    """It adds fields of its own, leaves out what is false, writes permissions as text, and translates if asked."""

    def trimmed(option):
        kept = {key: value for key, value in option.items() if value is not False and value != []}
        kept = {key: value for key, value in kept.items() if with_localizations or not key.endswith("_localizations")}
        return kept | {key: list(map(trimmed, kept[key])) for key in ("options", "choices") if key in kept}

    permissions = command.get("default_member_permissions")
    kept = trimmed(command) | {"version": "1", "default_member_permissions": permissions and str(permissions)}
    if "guild_id" in kept:
        kept = {key: value for key, value in kept.items() if key not in ("contexts", "integration_types")}
    return kept


class Rest:
    def __init__(self, discord):
        self._discord = discord
        self._recent = deque()

    def routes(self):
        return [web.route(method, "/api/v10" + path, self._handler(name)) for name, method, path in ROUTES]

    def _handler(self, route):
        discord, apply = self._discord, getattr(self, route)

        async def handle(request):
            try:
                raw, uploads = await request.read(), {}
            except ConnectionError:  # The bot was killed in mid-request.
                return web.Response(status=400)
            discord.requests[route] += 1
            if not discord.is_answering:
                await asyncio.Event().wait()
            if (ban := discord.faults.ban_page()) is not None:
                return ban
            try:
                if "token" not in request.match_info:
                    self._count_globally()
                if seconds := discord.faults.delay(route) or discord.delay:
                    if route == "callback" and (waiting := discord.interactions.get(request.match_info["token"])):
                        waiting.excuse_second_response()
                    await asyncio.sleep(seconds)
                discord.faults.strike(route)
                if "token" not in request.match_info and request.headers.get("Authorization") != f"Bot {discord.token}":
                    raise Refusal(401, 0, "401: Unauthorized")
                # The raw header, because `request.content_type` runs a slow e-mail parser on each new boundary.
                if (content_type := request.headers.get("Content-Type", "")).startswith("multipart/form-data"):
                    raw, uploads = split_multipart(raw, content_type)
                try:
                    body = dict(request.query) if request.method == "GET" else json.loads(raw or "{}")
                    return apply(body, uploads, **request.match_info)
                except (KeyError, TypeError, ValueError, AttributeError) as error:
                    raise invalid(f"malformed: {error!r}") from error
            except Refusal as refusal:
                refusal.route = route
                discord.refusals.append(refusal)
                if refusal.mistake:
                    discord.violations.append(refusal)
                return respond(refusal.payload(), refusal.status, refusal.headers)

        return handle

    def callback(self, body, uploads, interaction_id, token):
        interaction = self._discord.interactions.get(token)
        if interaction is None or str(interaction.id) != interaction_id:
            raise Refusal(404, 10062, "Unknown interaction")
        self._validate(schema.CALLBACKS[body["type"]], body)
        return respond(interaction.call_back(body["type"], body.get("data") or {}, uploads))

    def followup(self, body, uploads, token):
        self._validate("IncomingWebhookRequestPartial", body)
        return respond(self._holder(token).follow_up(body, uploads).payload())

    def edit(self, body, uploads, token, message_id):
        self._validate("IncomingWebhookUpdateRequestPartial", body)
        interaction = self._holder(token)
        return respond(interaction.edit(interaction.find(message_id), body, uploads).payload())

    def fetch(self, body, uploads, token, message_id):
        return respond(self._holder(token).find(message_id).payload())

    def delete(self, body, uploads, token, message_id):
        interaction = self._holder(token)
        interaction.delete(interaction.find(message_id))
        return web.Response(status=204)

    def channel_edit(self, body, uploads, channel_id, message_id):
        self._validate("MessageEditRequestPartial", body)
        limits.check_message(body, uploads)
        channel = self._discord.channels.get(int(channel_id))
        if channel is None:
            raise unknown_channel()
        headers = channel.count_edit()
        try:
            channel.check_bot_may_edit(body)
            message = channel.by_id.get(int(message_id))
            if message is None or message.private:
                raise unknown_message()
            message.edit(body, uploads, default_mentions=("users", "roles", "everyone"))
        except Refusal as refusal:
            refusal.headers = headers  # A refused edit counts too.
            raise
        return respond(message.payload(), headers=headers)

    def channel_post(self, body, uploads, channel_id):
        """With `enforce_nonce`, a nonce of the last few minutes gives back the message that it made."""
        self._validate("MessageCreateRequest", body)
        limits.check_message(body, uploads)
        limits.sized("nonce", str(body.get("nonce") or ""), 25)
        if int(channel_id) in self._discord.dms.recipients:
            return respond(self._discord.dms.post(int(channel_id), body))
        channel = self._discord.channels.get(int(channel_id))
        if channel is None:
            raise unknown_channel()
        channel.check_bot_may_edit(body)
        message = channel.by_nonce.get(body.get("nonce")) if body.get("enforce_nonce") else None
        if message is None:
            message = channel.by_nonce[body.get("nonce")] = Message(channel)
            message.write(body, uploads, default_mentions=("users", "roles", "everyone"))
        return respond(message.payload())

    def channel_delete(self, body, uploads, channel_id, message_id):
        """A bot needs no Manage Messages for its own."""
        channel = self._discord.channels.get(int(channel_id))
        if channel is None:
            raise unknown_channel()
        channel.check_bot_may_see()
        message = channel.by_id.get(int(message_id))
        if message is None or message.private:
            raise unknown_message()
        message.delete()
        return web.Response(status=204)

    def member(self, body, uploads, guild_id, user_id):
        """It needs no intent. An id that a test stored without making its member is taken to be on the server."""
        guild = next((each for each in self._discord.guilds if each.id == int(guild_id) and each.has_bot), None)
        if guild is None:
            raise Refusal(404, 10004, "Unknown Guild")
        self._check_account(user_id)
        if int(user_id) in guild.gone:
            raise Refusal(404, 10007, "Unknown Member")
        member = guild.members.get(int(user_id)) or guild.member(user_id, id=int(user_id))
        return respond({key: value for key, value in member.payload().items() if key != "permissions"})

    def user(self, body, uploads, user_id):
        """Any id is taken to be an account's, unless a test has said that it is not."""
        self._check_account(user_id)
        return respond({"id": user_id, "username": f"user{user_id}", "discriminator": "0", "avatar": None})

    def give_role(self, body, uploads, guild_id, user_id, role_id):
        self._role(guild_id, role_id).holder_ids.add(int(user_id))
        return web.Response(status=204)

    def take_role(self, body, uploads, guild_id, user_id, role_id):
        self._role(guild_id, role_id).holder_ids.discard(int(user_id))
        return web.Response(status=204)

    def open_dm(self, body, uploads):
        self._validate("CreatePrivateChannelRequest", body)
        return respond(self._discord.dms.open(int(body["recipient_id"])))

    def login(self, body, uploads):
        return respond(BOT_USER)

    def application(self, body, uploads):
        about = {"id": str(APPLICATION_ID), "name": "Blackjack", "description": "", "icon": None, "verify_key": ""}
        return respond(about | self._discord.dms.ownership() | self._discord.portal)

    def guilds(self, query, uploads):
        """A page of the bot's servers, by id. Its permissions are its roles', with no channel's overwrites."""
        limit, after = int(query.get("limit", GUILDS_A_PAGE)), int(query.get("after", 0))
        if not 1 <= limit <= GUILDS_A_PAGE:
            raise invalid(f"limit is {limit}")
        later = [guild for guild in self._discord.guilds if guild.has_bot and guild.id > after]
        return respond([guild.summary() for guild in sorted(later, key=lambda guild: guild.id)[:limit]])

    def gateway(self, body, uploads):
        starts = {
            "total": 1000,
            "remaining": self._discord.logins_left,
            "reset_after": 86_400_000,
            "max_concurrency": 1,
        }
        return respond(
            {"url": self._discord.gateway_url, "shards": self._discord.shards, "session_start_limit": starts}
        )

    def sync(self, commands, uploads, guild_id=None):
        scope = self._scope(guild_id)
        if refusal := self._discord.faults.commands_refusal:
            raise Refusal(*refusal)
        limits.check_commands(commands)
        ticked = set(map(int, self._discord.portal["integration_types_config"]))
        for command in commands:
            if not (scope or ticked.issuperset(command.get("integration_types") or ())):
                raise invalid(f"/{command['name']} asks for an install that the application does not support")
            self._validate("ApplicationCommandUpdateRequest", command)
        owner = {"application_id": str(APPLICATION_ID)} | ({"guild_id": guild_id} if scope else {})
        stored = [{"type": 1, **command, **owner, "id": str(snowflake())} for command in commands]
        self._discord.commands[scope] = {command["name"]: command for command in stored}
        self._discord.syncs += 1
        return respond(stored)

    def commands(self, query, uploads, guild_id=None):
        held = self._discord.commands.get(self._scope(guild_id), {}).values()
        return respond([as_discord_keeps(each, query.get("with_localizations") == "true") for each in held])

    def unknown(self, body, uploads, path):
        raise Refusal(404, 0, f"The double has no such route: /{path}", mistake=True)

    def _check_account(self, user_id):
        if int(user_id) in self._discord.no_accounts:
            raise Refusal(404, 10013, "Unknown User")

    def _role(self, guild_id, role_id):
        for guild in self._discord.guilds:
            if guild.id == int(guild_id) and guild.has_bot:
                return role_to_move(guild, int(role_id))
        raise missing_access()

    def _scope(self, guild_id):
        if guild_id and not any(guild.id == int(guild_id) and guild.has_app for guild in self._discord.guilds):
            raise missing_access()
        return guild_id and int(guild_id)

    def _count_globally(self):
        """Requests with the bot's token share one limit. Those of an interaction are exempt."""
        self._discord.faults.check_global_limit()
        now = time.monotonic()
        while self._recent and self._recent[0] <= now - 1:
            self._recent.popleft()
        if len(self._recent) >= REQUESTS_A_SECOND and self._discord.has_global_limit:
            refusal = globally_limited(self._recent[0] + 1 - now)
            refusal.mistake = True
            raise refusal
        self._recent.append(now)

    def _holder(self, token):
        interaction = self._discord.interactions.get(token)
        if interaction is None:
            raise Refusal(404, 10015, "Unknown Webhook")
        interaction.check_token()
        return interaction

    def _validate(self, name, body):
        if self._discord.validate:
            schema.check(name, body)
