"""Provides the `blackjack` command. Each family of subcommands has a file of its own."""

import io
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from bot.cli import balances, database, doctor, environment, lab, libraries, members, play, records, restore, run
from bot.errors import StoreError
from bot.version import VERSION
from engine import BlackjackError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for family in (run, play, records, lab, database, balances, members, restore, doctor):
    app.add_typer(family.app)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the release.")] = False
) -> None:
    """A blackjack bot for Discord, a game for the terminal, and a lab for the odds.

    With no command it runs the bot if a token is set, and else the game.
    """
    if version:
        typer.echo(f"blackjack {VERSION}")
        raise typer.Exit
    if context.invoked_subcommand != "doctor":  # It reads the settings itself, and goes on if it cannot.
        with run.stopping_for_good() if context.invoked_subcommand == "run" else nullcontext():
            environment.load()
    if context.invoked_subcommand:
        return
    if environment.has_token():
        app(["run"], prog_name="blackjack")
    typer.echo(
        "No DISCORD_TOKEN is set, so this is the game in the terminal.\n"
        "To play in Discord, make an application at https://discord.com/developers/applications,\n"
        "then start `blackjack run`, which asks for its token and gives you the invite link.\n",
        err=True,
    )
    app(["play"], prog_name="blackjack")


def main() -> None:
    """Run the command line, and turn each expected error into one line and an exit status."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):  # A console or a pipe may not be UTF-8.
            stream.reconfigure(errors="replace", newline=None)
    try:
        sys.exit(app(prog_name="blackjack", standalone_mode=False))
    except (BlackjackError, StoreError) as error:
        sys.exit(str(error))
    except run.NeedsHost as error:
        typer.echo(str(error), err=True)
        sys.exit(run.NEEDS_HOST)
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        message, context = error.format_message().rstrip("."), getattr(error, "ctx", None)
        is_help_itself = "\n" in message
        way_out = f". See `{context.command_path if context else 'blackjack'} --help`."
        typer.echo(message if is_help_itself else message.rstrip("?") + way_out, err=True)
        sys.exit(2)
    except (ImportError, RuntimeError):
        if failure := libraries.failure():
            sys.exit(failure)
        raise
