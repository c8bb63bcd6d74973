"""Provides `audit` and `backup`, which are both safe while the bot runs."""

import asyncio
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.casino.dispatcher import Dispatcher
from bot.casino.host import audit, backups
from bot.casino.host.audit import Settlement
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption
from bot.cli.files import expanded
from bot.cli.terminal import has_keyboard
from engine import BlackjackError

app = typer.Typer()


@app.command("audit")
def audit_database(
    settle: Annotated[
        bool, typer.Option("--settle", help="Settle differences by entries in the ledger. It shows them, and asks.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="With --settle, do not ask.")] = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Check the file, the ledger and every round's replay.

    Each difference is printed, and any makes the exit 1.

    \b
    Example:
      blackjack audit
    """
    if yes and not settle:
        raise BlackjackError("--yes goes with --settle. An audit alone asks nothing, and changes nothing.")
    rounds, findings = _print_audit(db)
    if any(map(audit.is_damage, findings)):
        raise BlackjackError("The file is damaged. Stop the bot, and run `blackjack restore`.")
    if findings and not settle:
        raise BlackjackError(
            f"The audit found {len(findings):,} difference(s). `blackjack audit --settle` shows how to settle them."
        )
    if findings and _settle(db, yes):
        rounds, findings = _print_audit(db)
    if findings:
        raise BlackjackError(
            f"No entry in the ledger can settle {len(findings):,} difference(s), since they are not in the balances. "
            "Take back the change that made them, or stop the bot and run `blackjack restore`."
        )
    typer.echo(f"All is well: the file is sound, the ledger balances, and {rounds:,} round(s) replay as paid.")


@app.command()
def backup(
    target: Annotated[
        str | None, typer.Argument(help="A new file, or a folder that exists; by default beside the others.")
    ] = None,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Copy the database, also while the bot runs.

    \b
    Example:
      blackjack backup before-the-move.db
    """
    path = _backup_path(target, db)
    if path.exists():
        raise BlackjackError(f"{path} exists, and was left as it is. Choose another name.")
    backups.copy(db, path)
    typer.echo(f"Backed up to {path}")


def confirm(question: str, yes: bool) -> None:
    """Go on only if the host agrees, or gave --yes."""
    if yes:
        return
    if not has_keyboard():
        raise BlackjackError("Nothing was changed, since there is no terminal to ask on. Add --yes to go ahead.")
    if not typer.confirm(question):
        raise BlackjackError("Nothing was changed.")


def run_audit(db: Path) -> tuple[int, list[str]]:
    """Audit the database behind a progress bar, and return the number of rounds and each difference."""
    from bot.cli.console import progress_bar

    with reading(db) as tx:
        rounds = audit.count_rounds(tx)
        with progress_bar("Auditing", rounds) as advance:
            return rounds, list(audit.findings(tx, lambda: advance(1)))


def _print_audit(db: Path) -> tuple[int, list[str]]:
    rounds, findings = run_audit(db)
    for finding in findings:
        typer.echo(finding)
    return rounds, findings


def _settle(db: Path, yes: bool) -> bool:
    """Show the settlement, ask, and make it. Return False if there is none."""
    with reading(db) as tx:
        settlements = audit.plan_all(tx)
    if not settlements:
        return False
    typer.echo("Settling changes no member's chips. It will do this:")
    for settlement in settlements:
        for step in settlement.steps():
            typer.echo(f"  {step}")
    confirm("Settle it?", yes)
    asyncio.run(_make_settlements(db, settlements))
    typer.echo("Settled. To reverse what the host gave or took, an admin can use /casino undo.")
    return True


async def _make_settlements(db: Path, settlements: list[Settlement]) -> None:
    async with CasinoRunner(db, Settings()) as casino:
        dispatcher = Dispatcher(casino)
        for settlement in settlements:
            await dispatcher.finish(settlement.casino_id)
            await dispatcher.take_turn(audit.settle, settlement.casino_id, settlement)


def _backup_path(typed: str | None, db: Path) -> Path:
    """Return the file to write. It takes text, since a `Path` drops the slash that marks a folder."""
    name = f"manual-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.db"
    if typed is None:
        return backups.backup_folder(db) / name
    if not typed.strip():
        raise BlackjackError("The backup's name is empty. Give a file or a folder, or leave it out.")
    target = expanded(Path(typed))
    is_folder = os.path.isdir(target) or typed.endswith(("/", "/.", os.sep))  # noqa: PTH112 - It never raises.
    folder = target if is_folder else target.parent
    if not os.path.isdir(folder) and folder.absolute() != backups.backup_folder(db.absolute()):  # noqa: PTH112
        raise BlackjackError(f"There is no folder {folder}, so no backup was made. Connect its disk, or make it first.")
    return folder / name if is_folder else target
