"""Provides `audit` and `backup`, which are both safe while the bot runs."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.casino.host import audit, backups
from bot.casino.snapshot import reading
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption
from bot.cli.files import expanded
from engine import BlackjackError

app = typer.Typer()


@app.command("audit")
def audit_database(db: DatabaseOption = DEFAULT_DATABASE) -> None:
    """Check the file, the ledger and every round's replay.

    Each difference is printed, and any makes the exit 1.

    \b
    Example:
      blackjack audit
    """
    rounds, findings = run_audit(db)
    for finding in findings:
        typer.echo(finding)
    if findings:
        raise BlackjackError(f"The audit found {len(findings):,} difference(s). Keep this file, and restore a backup.")
    typer.echo(f"All is well: the file is sound, the ledger balances, and {rounds:,} round(s) replay as paid.")


@app.command()
def backup(
    target: Annotated[Path | None, typer.Argument(help="A new file or a folder; by default beside the others.")] = None,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Copy the database, also while the bot runs.

    \b
    Example:
      blackjack backup before-the-move.db
    """
    target = target and expanded(target)
    if target is None or target.is_dir():
        target = (target or backups.backup_folder(db)) / f"manual-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.db"
    if target.exists():
        raise BlackjackError(f"{target} exists, and was left as it is. Choose another name.")
    backups.copy(db, target)
    typer.echo(f"Backed up to {target}")


def run_audit(db: Path) -> tuple[int, list[str]]:
    """The number of rounds, and each difference."""
    from bot.cli.console import progress_bar

    with reading(db) as tx:
        rounds = audit.count_rounds(tx)
        with progress_bar("Auditing", rounds) as advance:
            return rounds, list(audit.findings(tx, lambda: advance(1)))
