"""The terminal front end: the `blackjack` command, with a file to each family of subcommands."""

import sys

import typer

from bot.cli import records
from engine import BlackjackError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(records.app)


def main() -> None:
    try:
        app(prog_name="blackjack")
    except BlackjackError as error:
        sys.exit(str(error))
