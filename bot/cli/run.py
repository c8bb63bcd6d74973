"""`run`: the bot.

A first start on a terminal: making a token, and saving it once Discord has accepted it.
"""

import asyncio
import gc
from typing import Annotated

import discord
import typer

from bot.casino.runner import Casino
from bot.chat.connecting import logged_in
from bot.chat.delivery import UNDELIVERED
from bot.cli import environment
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption, RulesOption
from bot.cli.logs import start_logging
from bot.cli.terminal import has_keyboard
from engine import BlackjackError

app = typer.Typer()


_STEPS = """\
The bot needs a token from Discord. This takes about two minutes:
  1. Open https://discord.com/developers/applications, press New Application, and name it.
  2. Under Installation, set Install Link to None, and save.
  3. Under Bot, turn Public Bot off, and save. Now only you can invite it. Leave the three intents off.
  4. On the same page, press Reset Token, then Copy.
  5. Paste it here, and press Enter. Nothing shows as you paste; on Windows, paste with a right click.
  6. Open the invite link that follows, choose your server, and there type /casino setup
"""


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

    casino = Casino(db.absolute(), environment.defaults(rules, starting_chips))
    guild_id = environment.read_guild(guild, "DISCORD_GUILD_ID (or --guild)") if guild else None
    token = environment.read_token(environment.token()) if environment.token() else ask_for_token()
    start_logging(token)

    # By default the collector walks every command in flight, again and again, and finds next to nothing.
    gc.freeze()
    gc.set_threshold(20_000)
    asyncio.run(serve(casino, token, guild_id, _show_invite))


def _show_invite(link: str) -> None:
    typer.echo(f"Invite the bot to a server: {link}\nThere, type /casino setup")


def ask_for_token() -> str:
    if not has_keyboard():
        raise BlackjackError(
            f"No DISCORD_TOKEN is set: put it in {environment.FILE.absolute()}, "
            "or start `blackjack run` on a terminal for help."
        )
    typer.echo(_STEPS, err=True)
    while True:
        try:
            token = environment.read_token(typer.prompt("Token", hide_input=True, err=True))
            name = asyncio.run(_name_of_bot(token))
        except BlackjackError as error:
            typer.echo(error, err=True)
        else:
            environment.save_token(token)
            typer.echo(f"That is the token of {name}. It is saved in {environment.FILE.absolute()}", err=True)
            return token


async def _name_of_bot(token: str) -> str:
    try:
        async with logged_in(token) as client:
            return str(client.user)
    except discord.LoginFailure:
        raise BlackjackError("Discord refused that token. Press Reset Token again, and paste the new one.") from None
    except UNDELIVERED as error:
        raise BlackjackError(
            f"Cannot reach Discord to check it ({error}), so nothing is saved. Check the network, and paste it again."
        ) from None
