"""`run`: the bot."""

import asyncio
import gc
import logging
import re
import sys
from typing import Annotated

import typer

from bot.casino.runner import Casino
from bot.cli import environment
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption, RulesOption
from engine import BlackjackError

app = typer.Typer()

_GUIDE = """\
The bot needs a token from Discord. This takes about a minute:
  1. Open https://discord.com/developers/applications and press New Application.
  2. Under Bot, press Reset Token, and copy it. Leave the privileged intents off.
  3. Paste it here. It will not show, and is saved to .env for you alone to read.
"""
_INTERACTION_TOKEN = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")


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
    casino = Casino(db.expanduser(), environment.defaults(rules, starting_chips))
    guild_id = environment.read_guild(guild, "DISCORD_GUILD_ID (or --guild)") if guild else None
    token = environment.read_token(environment.token()) if environment.token() else _ask_for_token()
    _start_logging(token)

    from bot.chat.serving import serve

    # By default the collector walks every command in flight, again and again, and finds next to nothing.
    gc.freeze()
    gc.set_threshold(20_000)
    asyncio.run(serve(casino, token, guild_id, lambda link: typer.echo(f"Invite the bot to a server: {link}")))


class SecretsHidden(logging.Formatter):
    """Keeps the bot's token and each interaction's out of every line, tracebacks included."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return _INTERACTION_TOKEN.sub(r"\1[token]", super().format(record).replace(self._token, "[token]"))


def _start_logging(token: str) -> None:
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None  # The documented way to skip looking up each line's caller.
    handler = logging.StreamHandler()
    handler.setFormatter(SecretsHidden(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)


def _ask_for_token() -> str:
    if not sys.stdin.isatty():
        raise BlackjackError(
            "No DISCORD_TOKEN is set: put it in .env, or start `blackjack run` on a terminal for help."
        )
    typer.echo(_GUIDE, err=True)
    while True:
        try:
            token = environment.read_token(typer.prompt("Token", hide_input=True, err=True))
        except BlackjackError as error:
            typer.echo(error, err=True)
        else:
            environment.save_token(token)
            return token
