"""`health`: one line and an exit status, for a supervisor."""

import time

import typer

from bot.casino.host.health import trouble
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption
from engine import BlackjackError

app = typer.Typer()


@app.command()
def health(db: DatabaseOption = DEFAULT_DATABASE) -> None:
    """Say whether members can play and their data is safe.

    The exit is 0 if so. Otherwise it is 1, with the cause. It needs no token and no network.

    \b
    Example:
      blackjack health
    """
    if found := trouble(db.absolute(), time.time()):
        raise BlackjackError(found)
    typer.echo("The bot is connected to Discord, and can write to its database.")
