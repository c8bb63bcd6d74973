"""Provides `import` and `export`, which move balances between bots."""

import asyncio
import csv
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from bot.casino.decoding import MEGABYTE
from bot.casino.dispatcher import Dispatcher
from bot.casino.economy import exports, imports
from bot.casino.importing.balances import MOST_MEMBERS, BadRows, BalanceFile, read_balances
from bot.casino.importing.columns import ColumnChoices, UnclearColumns
from bot.casino.members import download
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption, read_guild, read_member
from bot.cli.files import read_bytes
from bot.model import OWN_CASINO_ID
from bot.text.language import ENGLISH
from engine import BlackjackError

app = typer.Typer()

GuildOption = Annotated[str, typer.Option(envvar="DISCORD_GUILD_ID", metavar="ID", help="The server's id.")]

_LARGEST_IMPORT = 256 * MEGABYTE


@app.command("import")
def import_balances(
    file: Annotated[
        Path, typer.Argument(help="CSV or JSON Lines up to 256 MB, or JSON up to 32 MB; - is standard input.")
    ],
    guild: GuildOption,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Round fractions down; bring debts and giants into range.")
    ] = False,
    member_column: Annotated[str, typer.Option(metavar="NAME", help="The column of members' ids.")] = "",
    chips_column: Annotated[str, typer.Option(metavar="NAME", help="The column of chips, or several: cash+bank.")] = "",
    server_column: Annotated[str, typer.Option(metavar="NAME", help="The column of servers' ids, or none.")] = "",
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Set balances from another bot's export.

    All are set or none, and a second run changes nothing.

    \b
    Example:
      blackjack import balances.csv --guild 1234567890123456789 --dry-run
    """
    guild_id = read_guild(guild, "--guild")
    found = _read(file, guild_id, ColumnChoices(member_column, chips_column, server_column), fix)
    balances = found.balances
    for note in found.notes:
        typer.echo(ENGLISH.plain(note))
    if not dry_run:
        outcome = asyncio.run(_import(db, guild_id, found))
    elif db.exists():
        with reading(db, guild_id) as tx:
            outcome = imports.preview(tx, found)
    else:
        outcome = imports.ImportPreview(balances, len(balances), 0, 0, sum(balances.values()), had_wallets=False)
    typer.echo(
        f"{'Would set' if dry_run else 'Set'} {len(balances):,} balance(s) in {db}: {outcome.opened:,} new, "
        f"{outcome.changed:,} changed, {outcome.unchanged:,} the same. Chips in circulation: {outcome.gain:+,}."
    )
    if not outcome.had_wallets:
        typer.echo(f"Server {guild_id} had no wallets here. If its members have played, check the id.", err=True)
    typer.echo("Chips are for play. Do not import a currency that was ever sold, or can be cashed in.", err=True)


@app.command()
def export(
    guild: GuildOption,
    ledger: Annotated[bool, typer.Option("--ledger", help="Every transfer, in place of the balances.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="JSON in place of CSV.")] = False,
    member: Annotated[str | None, typer.Option(metavar="ID", help="All that is stored of one member, as JSON.")] = None,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Print a server's balances, its ledger, or one member's data.

    A balance is `chips` in the wallet, and `staked` on a table or in a contest. With --guild anywhere, they are
    those of DMs and of servers that lack the bot.

    \b
    Example:
      blackjack export --guild 1234567890123456789 > balances.csv
    """
    guild_id = OWN_CASINO_ID if guild == "anywhere" else read_guild(guild, "--guild")
    if member is not None:
        if ledger:
            raise BlackjackError("Give --member or --ledger, not both. A member's data has their part of the ledger.")
        _export_member(db, guild_id, member)
        return
    with reading(db, guild_id) as tx:
        columns, rows = exports.export_ledger(tx) if ledger else exports.export_balances(tx)
        if as_json:
            _print_json(dict(zip(columns, row, strict=True)) for row in rows)
        else:
            # No cell holds a member's text or a sign, so a spreadsheet finds nothing to run.
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(columns)
            writer.writerows(rows)


def _export_member(db: Path, guild_id: int, member: str) -> None:
    user_id = read_member(member, "--member")
    with reading(db, guild_id) as tx:
        if not download.is_known(tx, user_id):
            raise BlackjackError(f"Nothing is stored of member {user_id} on server {guild_id}. Check both ids.")
        # As bytes: a redirect on Windows is not UTF-8, and would spoil names.
        sys.stdout.buffer.writelines(piece.encode() for piece in download.member_json(tx, user_id))


def _read(file: Path, guild_id: int, choices: ColumnChoices, fix: bool) -> BalanceFile:
    """Return the balances in the file, or refuse it with the flags that would help."""
    try:
        return read_balances(
            str(file), read_bytes(file, _LARGEST_IMPORT), guild_id, choices, fix=fix, most=MOST_MEMBERS
        )
    except UnclearColumns as unclear:
        way_out = "Choose with --member-column, --chips-column or --server-column. Join columns of chips with +."
        raise BlackjackError(f"{unclear} {way_out}") from None
    except BadRows as bad:
        typer.echo(ENGLISH.plain(bad.listing()), err=True)
        offer = " --fix rounds fractions down, and brings debts and giants into range." if bad.fixable else ""
        raise BlackjackError(f"{bad}{offer}") from None


async def _import(db: Path, guild_id: int, found: BalanceFile) -> imports.ImportPreview:
    """Set the balances, and return what changed. They are stored in pieces, so that a running bot gets its turns."""
    async with CasinoRunner(db, Settings()) as casino:
        dispatcher = Dispatcher(casino)
        await dispatcher.finish(guild_id)  # Such as an import that was killed.
        with reading(db, guild_id) as tx:
            outcome = imports.preview(tx, found)
        if outcome.opened or outcome.changed:
            import_id, balances = await casino.run(imports.begin, guild_id), outcome.balances
            for some in imports.pieces(balances):
                await dispatcher.take_turn(imports.stage, guild_id, import_id, some, found.names)
            await dispatcher.finish(guild_id)
            await casino.run(imports.start, guild_id, import_id, len(balances), sum(balances.values()))
            await dispatcher.finish(guild_id)
        return outcome


def _print_json(rows: Iterable[object]) -> None:
    """Print a list a row at a time, since a ledger can outgrow memory."""
    print("[", end="")
    for number, row in enumerate(rows):
        print("," if number else "", json.dumps(row), sep="\n  ", end="")
    print("\n]")
