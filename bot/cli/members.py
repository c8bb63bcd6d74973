"""Provides `bar`, with which the host moderates the bot's own casino, since that has no admins."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.casino.admin import bars
from bot.casino.context import Context, Request
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption, read_member
from bot.model import HOST, OWN_CASINO_ID
from engine import BlackjackError

app = typer.Typer()


@app.command()
def bar(
    member: Annotated[str, typer.Argument(help="The member's id.")],
    lift: Annotated[bool, typer.Option("--lift", help="Let them play again.")] = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Bar a member from betting in DMs and on servers that lack the bot.

    It holds at once, also while the bot runs. On a server that has the bot, its admins use /moderate bar.

    \b
    Example:
      blackjack bar 1234567890123456789
    """
    user_id = read_member(member, "The member")
    if not db.is_file():
        raise BlackjackError(f"There is no database at {db}. Run this in the bot's folder, or name it with --db.")
    asyncio.run(_save(db, user_id, is_barred=not lift))
    typer.echo(f"Member {user_id} {'may play again' if lift else 'is barred'} in DMs and on servers that lack the bot.")


async def _save(db: Path, user_id: int, *, is_barred: bool) -> None:
    def set_barred(ctx: Context) -> None:
        ctx.ensure_stored()
        bars.set_barred(ctx, Request(0, OWN_CASINO_ID, HOST), user_id, is_barred, "")

    async with CasinoRunner(db, Settings()) as casino:
        await casino.run(set_barred, OWN_CASINO_ID)
