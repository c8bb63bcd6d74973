"""Provides `run`, which starts the Discord bot."""

import asyncio
import gc
from typing import Annotated

import typer

from bot.casino.runner import CasinoRunner
from bot.cli import environment
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption, RulesOption
from bot.cli.logs import start_logging

app = typer.Typer()


@app.command()
def run(
    db: DatabaseOption = DEFAULT_DATABASE,
    rules: RulesOption = "classic",
    starting_chips: Annotated[
        str, typer.Option(envvar="BLACKJACK_STARTING_CHIPS", help="What a new wallet holds.")
    ] = "1000",
    guild: Annotated[
        str | None, typer.Option(envvar="DISCORD_GUILD_ID", metavar="ID", help="Show the commands on this server only.")
    ] = None,
) -> None:
    """Run the Discord bot.

    The token comes from DISCORD_TOKEN or .env; without one, a terminal asks for it. The rules and the starting chips
    are defaults, which each server's admins can change.

    \b
    Example:
      blackjack run --rules vegas,reshuffle_at=always
    """
    from bot.chat.serving import serve
    from bot.cli.token_guide import ask_for_token

    casino = CasinoRunner(db.absolute(), environment.defaults(rules, starting_chips))
    guild_id = environment.read_guild(guild, "DISCORD_GUILD_ID (or --guild)") if guild else None
    token = environment.read_token(environment.token()) if environment.token() else ask_for_token()
    start_logging(token)

    # By default the collector walks every command in flight, again and again, and finds next to nothing.
    gc.freeze()
    gc.set_threshold(20_000)
    asyncio.run(serve(casino, token, guild_id, _show_invite))


def _show_invite(link: str) -> None:
    typer.echo(f"Invite the bot to a server: {link}\nThere, type /casino setup")
