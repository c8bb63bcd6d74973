"""Guides a host through making a token, on the bot's first start in a terminal."""

import asyncio

import discord
import typer

from bot.chat.connecting import logged_in
from bot.chat.delivery import UNDELIVERED
from bot.cli import environment
from bot.cli.terminal import has_keyboard
from engine import BlackjackError

_STEPS = """\
The bot needs a token from Discord. This takes about two minutes:
  1. Open https://discord.com/developers/applications, press New Application, and name it.
  2. Under Installation, set Install Link to None, and save.
  3. Under Bot, turn Public Bot off, and save. Now only you can invite it. Leave the three intents off.
  4. On the same page, press Reset Token, then Copy.
  5. Paste it here, and press Enter. Nothing shows as you paste; on Windows, paste with a right click.
  6. Open the invite link that follows, choose your server, and there type /casino setup
"""


def ask_for_token() -> str:
    """Ask for a token until Discord accepts one, and then save it in `.env` and return it."""
    if not has_keyboard():
        raise BlackjackError(
            f"No DISCORD_TOKEN is set: put it in {environment.FILE.absolute()}, "
            "or start `blackjack run` on a terminal for help."
            f"{environment.misnamed_token(environment.settings_file())}"
        )
    typer.echo(_STEPS, err=True)
    if hint := environment.misnamed_token(environment.settings_file()):
        typer.echo(hint.strip(), err=True)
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
