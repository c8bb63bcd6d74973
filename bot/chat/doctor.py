"""Checks the bot's setup at Discord, for `blackjack doctor`. It changes nothing, and opens no gateway session."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack
from typing import Any

import aiohttp
import discord

from bot.casino.host.doctor import Finding, Verdict, note, ok, problem
from bot.casino.runner import CasinoRunner
from bot.chat import internals, slash, sync
from bot.chat.background import alerter
from bot.chat.client import PERMISSIONS, Bot, install_link
from bot.chat.connecting import logged_in, login_delay
from bot.chat.delivery import UNDELIVERED
from engine.text import quote

PATIENCE_SECONDS = 20.0
"""The doctor waits this long for each answer."""

_GUILDS_PER_PAGE = 200
_SERVERS_SHOWN = 20
_FAILURES = (*UNDELIVERED, discord.DiscordException)
_LABELS = {"read_messages": "View Channel", "send_messages_in_threads": "Send Messages in Threads"}


async def check_discord(
    casino: CasinoRunner, token: str, guild_id: int | None, with_champions: Collection[int], send_dm: bool
) -> AsyncIterator[Finding]:
    """Yield what is found of the token, the application, its commands, its logins and its servers.

    `with_champions` has the servers with a champion's role, where the bot also needs Manage Roles. The casino is never
    opened: a `Bot` only needs one to declare its commands.
    """
    async with AsyncExitStack() as stack:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                client = await stack.enter_async_context(logged_in(token))
        except _FAILURES as error:
            yield _failed_login(error)
            yield note("Discord", "The application, its commands, logins and servers were not checked.")
            return
        assert client.application
        yield ok("Certificates", "Discord answers, and this machine trusts it.")
        yield ok("Token", f"Discord accepts it, for {quote(client.application.name)} ({client.application.id}).")
        for finding in _check_application(client.application):
            yield finding
        bot = await stack.enter_async_context(Bot(casino, guild_id))  # Never logged in, which would sync.
        bot.fit_commands(client.application)
        if casino.defaults.anywhere:
            yield _check_anywhere(client.application, guild_id)
        questions = {
            "Commands": _check_commands(client, bot.tree, guild_id),
            "Logins": _check_logins(client),
            "Servers": _check_servers(client, guild_id, with_champions),
        }
        if send_dm:
            questions["Alerts"] = _send_test_dm(client)
        for subject, findings in questions.items():
            try:
                async for finding in findings:
                    yield finding
            except _FAILURES as error:
                yield problem(subject, f"Discord did not tell ({_reason(error)}). Try again in a few minutes.")


async def _send_test_dm(client: discord.Client) -> AsyncIterator[Finding]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await alerter.send_to_host(client, "This is a test from `blackjack doctor`. Any trouble will be told here.")
    except discord.HTTPException as error:
        if not alerter.is_refusal(error):
            raise
        yield problem("Alerts", f"Discord refuses a DM to the application's owner. {alerter.HOW_TO_ALLOW}")
    else:
        yield ok("Alerts", "A test was sent by DM to the owner of the application, or of its team.")


def _failed_login(error: Exception) -> Finding:
    if isinstance(error, discord.LoginFailure):
        return problem("Token", "Discord refuses it. Reset it under Bot in the Developer Portal, and use the new one.")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return problem("Proxy", f"It turned the bot away (HTTP {error.status}). Check the login in HTTPS_PROXY.")
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return problem("Proxy", f"Cannot reach it ({_reason(error)}). Check the host and the port in HTTPS_PROXY.")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return problem(
            "Certificates",
            f"This machine does not trust the one that it was shown ({error.certificate_error}). Check its date, "
            "update its certificates (ca-certificates on Linux), and exempt the bot from any antivirus or proxy "
            "that inspects HTTPS.",
        )
    if isinstance(error, discord.HTTPException):
        return problem(
            "Network",
            f"The login was turned away ({_reason(error)}). See discordstatus.com, and try later. "
            "With 403 or 429, this machine's address may be blocked: ask your provider.",
        )
    return problem("Network", f"Cannot reach Discord ({_reason(error)}). Check the connection, DNS and the firewall.")


def _reason(error: BaseException) -> str:
    """Return why a request failed. Its body is left out, since that can name this machine's address."""
    if isinstance(error, discord.GatewayNotFound) and error.__cause__:
        error = error.__cause__
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}"
    if isinstance(error, TimeoutError):
        return f"no answer in {PATIENCE_SECONDS:g} s"
    return getattr(error, "strerror", None) or type(error).__name__


def _check_application(app: discord.AppInfo) -> list[Finding]:
    found = []
    if app.guild_integration_config is None and app.user_integration_config:
        found.append(problem("Install", "Guild Install is off. Tick it under Installation in the Developer Portal."))
    if app.bot_require_code_grant:
        text = "Requires OAuth2 Code Grant is on, so no invite works. Turn it off under Bot in the Developer Portal."
        found.append(problem("Install", text))
    if app.bot_public:  # Only a public one can have an install link.
        found += _check_install_link(app)
        text = "Public Bot is on, so anyone may invite it. To stop that, set Installation, Install Link to None, "
        found.append(note("Install", f"{text}then turn it off under Bot."))
    if app.interactions_endpoint_url:  # Any part of the address may be a secret.
        endpoint = problem(
            "Interactions",
            "An Interactions Endpoint URL is set, so commands go there and never reach the bot. "
            "Clear it under General Information in the Developer Portal.",
        )
    else:
        endpoint = ok("Interactions", "No endpoint URL takes them from the bot.")
    return [*(found or [ok("Install", "Only you can invite the bot, and nothing stands in the way.")]), endpoint]


def _check_anywhere(app: discord.AppInfo, guild_id: int | None) -> Finding:
    if guild_id:
        return note("Anywhere", "DISCORD_GUILD_ID keeps the commands on one server. Empty it to play in DMs too.")
    if app.user_integration_config is None:
        return note(
            "Anywhere",
            "Outside its servers, members can play only in their DM with the bot. For other chats, tick User Install "
            "under Installation in the Developer Portal, and restart the bot.",
        )
    who = "Anyone" if app.bot_public else "With Public Bot off, probably only you"
    return ok("Anywhere", f"{who} can add the app to an account, to play in any chat: {install_link(app.id)}")


def _check_install_link(app: discord.AppInfo) -> list[Finding]:
    if app.custom_install_url:
        return [note("Install", "The install link is your own. See that it asks for the `bot` scope.")]
    config = app.guild_integration_config
    defaults = (config and config.oauth2_install_params) or app.install_params
    if not defaults or "bot" in defaults.scopes:
        return []
    text = "The install link lacks the `bot` scope, so it adds the commands without the bot. Under Installation, "
    return [problem("Install", f"{text}set Install Link to None, or add `bot` to the scopes of Guild Install.")]


async def _check_commands(client: discord.Client, tree: sync.Tree, guild_id: int | None) -> AsyncIterator[Finding]:
    for scope in dict.fromkeys((guild_id, None)):
        where, ours = sync.describe(scope), sync.by_name(slash.payloads(tree, scope))
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                theirs = await sync.fetch_registered(client, scope)
        except (discord.Forbidden, discord.NotFound):
            if scope is None:
                raise
            yield problem("Commands", f"Discord allows none in {where}. Invite the bot, or correct DISCORD_GUILD_ID.")
            continue
        if ours and not theirs:
            yield note("Commands", f"Discord holds none yet for {where}. The bot sends them when it starts.")
        elif theirs != ours:
            names = ", ".join(f"/{name}" for name in sorted(theirs | ours) if theirs.get(name) != ours.get(name))
            yield problem(
                "Commands",
                f"Discord's for {where} differ from the bot's: {names}. Start the bot again. "
                "If this comes back, another program is using the same token.",
            )
        elif ours:
            yield ok("Commands", f"Discord holds all {len(ours)} for {where}, as the bot has them.")


async def _check_logins(client: discord.Client) -> AsyncIterator[Finding]:
    async with asyncio.timeout(PATIENCE_SECONDS):
        limits, shards = await internals.fetch_logins(client)
    text = f"{limits.remaining:,} of today's {limits.total:,} are left."
    if delay := login_delay(limits, shards):
        yield problem("Logins", f"{text} Each start now waits {delay:,.0f} s. See in the log why it keeps restarting.")
    else:
        yield ok("Logins", text)


async def _check_servers(
    client: discord.Client, guild_id: int | None, with_champions: Collection[int]
) -> AsyncIterator[Finding]:
    assert client.application_id
    found = {
        int(guild["id"]): _check_server(guild, int(guild["id"]) in with_champions)
        async for guild in _fetch_all_guilds(client)
    }
    invite = discord.utils.oauth_url(client.application_id, permissions=PERMISSIONS)
    if guild_id and guild_id not in found:
        yield problem("Servers", f"The bot is not in {guild_id}. Correct DISCORD_GUILD_ID, or invite it: {invite}")
    elif not found:
        yield note("Servers", f"The bot is in none yet. Invite it: {invite}")
    worst_first = sorted(found.values(), key=lambda finding: finding.verdict is Verdict.OK)
    for finding in worst_first[:_SERVERS_SHOWN]:
        yield finding
    if rest := Counter(finding.verdict for finding in worst_first[_SERVERS_SHOWN:]):
        lacking = rest[Verdict.PROBLEM]
        yield (problem if lacking else ok)("Servers", f"{rest.total():,} more, of which {lacking:,} lack a permission.")
    if found:
        yield note("Channels", "A channel can override these permissions. `/casino setup` checks its own channel.")


async def _fetch_all_guilds(client: discord.Client) -> AsyncIterator[Any]:
    """Yield each of the bot's servers as Discord's JSON, which has the bot's permissions there."""
    after = None
    while True:
        async with asyncio.timeout(PATIENCE_SECONDS):
            page = await internals.fetch_guilds(client, _GUILDS_PER_PAGE, after)
        for guild in page:
            yield guild
        if len(page) < _GUILDS_PER_PAGE:
            return
        after = page[-1]["id"]


def _check_server(guild: Any, has_champion: bool) -> Finding:
    granted = discord.Permissions(int(guild["permissions"]))
    needed = PERMISSIONS | discord.Permissions(manage_roles=has_champion)
    who = f"{quote(guild['name'])} ({guild['id']})"
    if granted.administrator or needed <= granted:
        return ok("Server", f"{who} gives the bot all that it needs.")
    missing = [name for name, is_missing in needed & ~granted if is_missing]
    names = ", ".join(_LABELS.get(name, name.replace("_", " ").title()) for name in missing)
    return problem("Server", f"{who} does not give the bot {names}. Allow that in Server Settings, Roles.")
