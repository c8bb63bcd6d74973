"""Provides `run`, which starts the Discord bot."""

import asyncio
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from bot.casino.runner import CasinoRunner
from bot.cli import environment, libraries
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption, RulesOption
from bot.cli.logs import start_logging
from bot.errors import Unusable
from engine import BlackjackError

if TYPE_CHECKING:
    from bot.chat.client import Links

app = typer.Typer()

NEEDS_HOST = 78
"""This is the exit code for an error that no restart can mend. It is EX_CONFIG of sysexits.h."""


class NeedsHost(Exception):
    """The bot cannot run until the host has done what the message says."""


@contextmanager
def stopping_for_good() -> Iterator[None]:
    """Raise `NeedsHost` for a bad setting, a refused token or a database that is unfit for play."""
    try:
        yield
    except (BlackjackError, Unusable) as error:
        raise NeedsHost(str(error)) from None


@app.command()
def run(
    db: DatabaseOption = DEFAULT_DATABASE,
    rules: RulesOption = "classic",
    starting_chips: Annotated[
        str, typer.Option(envvar="BLACKJACK_STARTING_CHIPS", help="What a new wallet holds.")
    ] = "1000",
    shards: Annotated[
        str, typer.Option(envvar="BLACKJACK_SHARDS", metavar="0-3/8", help="Run only these of Discord's shards.")
    ] = "",
    guild: Annotated[
        str | None, typer.Option(envvar="DISCORD_GUILD_ID", metavar="ID", help="Show the commands on this server only.")
    ] = None,
    anywhere: Annotated[
        str, typer.Option(envvar="BLACKJACK_ANYWHERE", metavar="on|off", help="Play in DMs and on other servers too.")
    ] = "on",
) -> None:
    """Run the Discord bot.

    The token comes from DISCORD_TOKEN or .env; without one, a terminal asks for it. The rules and the starting chips
    are defaults, which each server's admins can change.

    \b
    Example:
      blackjack run --rules vegas,reshuffle_at=always
    """
    with stopping_for_good():
        if failure := libraries.failure():
            raise BlackjackError(failure)
        from bot.chat.serving import serve
        from bot.cli.token_guide import ask_for_token

        given_shards = environment.read_shards(shards, "BLACKJACK_SHARDS (or --shards)")
        for name, meant in environment.unknown_names(environment.settings_file()):
            typer.echo(f"WARNING {environment.describe_unknown(name, meant)}", err=True)
        guild_id = environment.read_guild(guild, "DISCORD_GUILD_ID (or --guild)") if guild else None
        plays_anywhere = environment.read_anywhere(anywhere) and not guild_id
        defaults = replace(environment.defaults(rules, starting_chips), anywhere=plays_anywhere)
        casino = CasinoRunner(db.absolute(), defaults, shards=given_shards)
        environment.use_proxy(os.environ.get("HTTPS_PROXY", ""))
        token = environment.token() if environment.has_token() else ask_for_token()
        start_logging(token)

        # By default the collector walks every command in flight, again and again, and finds next to nothing.
        gc.freeze()
        gc.set_threshold(20_000)
        # While a thread reads an upload, each query of a command waits this long for its turn: by default, 5 ms.
        sys.setswitchinterval(0.0005)
        asyncio.run(serve(casino, token, guild_id, _show_links))


def _show_links(links: "Links") -> None:
    typer.echo(f"Invite the bot to a server: {links.invite}\nThere, type /casino setup")
    if links.user_install:
        typer.echo(f"Or add it to your account, to play in any chat: {links.user_install}")
