"""Provides `restore`, which puts a backup in the database's place."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.casino import restoring
from bot.casino.decoding import MEGABYTE
from bot.casino.host import backups
from bot.casino.restoring import CarryOver, Restore
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.cli.database import confirm, run_audit
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption
from bot.cli.files import expanded
from bot.cli.terminal import has_keyboard
from engine import BlackjackError

app = typer.Typer()

_FINDINGS_SHOWN = 20


@app.command()
def restore(
    file: Annotated[Path | None, typer.Argument(help="A backup's path or name; without it, they are listed.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    keep_version: Annotated[
        bool, typer.Option("--keep-version", help="Never upgrade the backup, so that its own release can run it.")
    ] = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Go back to a backup, with the bot stopped.

    It checks the backup, says what would be lost, and asks. Members' breaks and deletions stay, and the present
    file is kept for seven days.

    \b
    Example:
      blackjack restore daily-2026-10-04.db
    """
    db = db.absolute()
    backup = _find(expanded(file), db) if file else _choose(db, can_ask=not yes and has_keyboard())
    with restoring.begin(db, backup) as plan:
        is_clean = _show_audit(plan, backup)
        typer.echo(_describe_loss(plan, backup))
        _carry_over(plan, {*backups.folders(db), backup.parent}, keep_version)
        confirm("Restore it?", yes)
        aside = plan.path.with_name(f"{plan.path.stem}-before-restore-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.db")
        is_kept = plan.finish(aside)
    typer.echo(f"Restored {db}. You can start the bot.")
    if is_kept:
        typer.echo(f"The file that it replaced is kept for seven days, as {aside}")
    if not is_clean:
        typer.echo("Run `blackjack audit --settle` to settle the differences that its audit found.")


def _find(file: Path, db: Path) -> Path:
    """Return the backup that the host named. A bare name is looked for in the backups' folder too."""
    folder = backups.backup_folder(db)
    places = (file, *(each / file for each in backups.folders(db))) if file.parent == Path() else (file,)
    found = {place.resolve() for place in places if os.path.isfile(place)}  # noqa: PTH113 - It never raises.
    if len(found) > 1:
        where = " and ".join("here" if place == file else f"in {place.parent}" for place in places if place.exists())
        raise BlackjackError(f"There is a {file} both {where}. Give the full path of the one you mean.")
    if not found:
        raise BlackjackError(f"There is no file {file}. `blackjack restore` lists the backups in {folder}.")
    return found.pop()


def _choose(db: Path, can_ask: bool) -> Path:
    """List the backups, and return the one that the host picks."""
    folder, listed = backups.backup_folder(db), backups.newest_first(db)
    if not listed:
        raise BlackjackError(f"There are no backups in {folder}. Give --db, or the path of a backup kept elsewhere.")
    typer.echo(f"The backups in {' and '.join(sorted({str(each.path.parent) for each in listed}))}, newest first:")
    contents_of = {each.path: backups.summarize(each.path) for each in listed}
    width = max(len(each.path.name) for each in listed)
    for number, each in enumerate(listed, 1):
        contents = contents_of[each.path]
        about = f"{contents.wallets:,} wallet(s)" if contents else "cannot be read"
        size = f"{each.size / MEGABYTE:,.1f} MB"
        typer.echo(f"{number:3}  {each.path.name:{width}}  {_utc_time(each.made_at)}  {size}  {about}")
    # A file's own date is lost when it is copied, and the newest file may be of a bot that ran empty.
    played_until = {path: contents.last_transfer_at or 0 for path, contents in contents_of.items() if contents}
    best = next(filter(backups.is_sound, sorted(played_until, key=lambda path: -played_until[path])), None)
    if best is None:
        raise BlackjackError("None of them is sound. Give the path of a backup kept elsewhere.")
    typer.echo(f"The sound one with the latest play is {best.name}.")
    if not can_ask:
        raise BlackjackError(f"Nothing was changed. Name one, as in `blackjack restore {best.name}`.")
    choices = {key: each.path for number, each in enumerate(listed, 1) for key in (str(number), each.path.name)}
    while (typed := typer.prompt("Which one", default=str([*contents_of].index(best) + 1)).strip()) not in choices:
        typer.echo(f"Type a number from 1 to {len(listed)}, or press Ctrl-C to leave.")
    return choices[typed]


def _show_audit(plan: Restore, backup: Path) -> bool:
    """Print what the backup holds and what its audit finds, and return whether that is nothing."""
    rounds, findings = run_audit(plan.staged)
    contents = backups.summarize(plan.staged)
    last_at = contents.last_transfer_at if contents else None
    moved = f", and chips last moved on {_utc_time(last_at)}" if last_at else ""
    typer.echo(f"{backup} is sound. It has {rounds:,} round(s){moved}.")
    if findings:
        typer.echo(f"Its audit finds {len(findings):,} difference(s), which would be restored with it:")
        for finding in findings[:_FINDINGS_SHOWN]:
            typer.echo(f"  {finding}")
        if len(findings) > _FINDINGS_SHOWN:
            typer.echo("  `blackjack audit --db FILE` lists the rest.")
    return not findings


def _describe_loss(plan: Restore, backup: Path) -> str:
    if not plan.path.exists():
        return f"There is no database at {plan.path} now. The backup will be put there."
    if plan.path.samefile(backup):
        return "The bot will go on from this file as it is. Any later play is lost."
    if (loss := plan.loss()) is None:
        return (
            f"{plan.path} cannot be read whole, so what would be lost is not known: all that happened after the backup."
        )
    others = "What admins have changed since the backup, such as settings and bars, is undone."
    if not loss.rounds and not loss.transfers:
        return f"No round or move of chips would be lost. {others}"
    until = f", up to {_utc_time(loss.last_at)}" if loss.last_at else ""
    return (
        f"This would lose {loss.rounds:,} finished round(s) and {loss.transfers:,} move(s) of chips "
        f"on {loss.guilds:,} server(s){until}. {others}"
    )


def _carry_over(plan: Restore, folders: set[Path], keep_version: bool) -> None:
    """Carry breaks and deletions into the staged backup, and say what could be carried and what could not."""
    found = plan.find_carry_over(folders, time.time())
    needs_upgrade = not found.is_empty and plan.is_of_older_release
    if needs_upgrade and keep_version:
        typer.echo(f"--keep-version undoes {_describe_counts(found)} since the backup. Tell your members.")
    elif not found.is_empty:
        failed = plan.carry_over(found, CasinoRunner(plan.staged, Settings()))
        typer.echo(f"Carried over into the backup: {_describe_counts(found)}.")
        for guild_id, user_id in failed:
            typer.echo(
                f"But the deletion of {user_id} on server {guild_id} fails on the backup's differences, and is undone. "
                "Settle those, and ask the member to delete their data again."
            )
        if needs_upgrade:
            typer.echo("That upgrades it. To go back to an older release, restore with --keep-version instead.")
    if not found.is_complete:
        typer.echo(
            "Breaks and deletions come from the backups' folder, since the database may lack some. If you have only "
            "an earlier copy of that folder, later ones are undone, so tell your members."
        )
    for guild_id in found.doubtful_guilds:
        typer.echo(f"Server {guild_id} had removed the bot. Its data comes back, and is deleted within 30 days.")


def _describe_counts(found: CarryOver) -> str:
    counts = (
        (found.breaks, "break(s)"),
        (found.deletions, "deletion(s) by members"),
        (found.deleted_guilds, "deletion(s) of servers"),
    )
    return " and ".join(f"{len(each):,} {noun}" for each, noun in counts if each)


def _utc_time(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"
