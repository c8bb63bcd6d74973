"""Provides `doctor`, which lists all that is wrong for a host, and `health`, which gives a supervisor one verdict."""

import asyncio
import logging
import platform
import re
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Annotated

import typer

from bot.casino.host.doctor import Finding, Verdict, check_machine, note, ok, problem, servers_with_champions
from bot.casino.host.health import trouble
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings, read_id, read_switch
from bot.cli import environment, libraries
from bot.cli.environment import DEFAULT_DATABASE, DatabaseOption, Setting
from bot.cli.files import expanded
from bot.version import VERSION
from engine import BlackjackError

app = typer.Typer()

_DEFAULTS = {
    "BLACKJACK_DB": str(environment.DEFAULT_DATABASE),
    "BLACKJACK_RULES": Settings().text("rules"),
    "BLACKJACK_STARTING_CHIPS": Settings().text("starting_chips"),
    "BLACKJACK_ANYWHERE": "on",
}
_WHEN_UNSET = {
    "DISCORD_GUILD_ID": "the commands show on every server",
    "BLACKJACK_BACKUPS": "backups go beside the database",
    "BLACKJACK_SHARDS": "this process has every server",
    "HTTPS_PROXY": "the bot connects directly",
}
# A token can land in another setting, by a slip or a lost line end.
_TOKEN = re.compile(r"[\w-]{20,}\.[\w-]{5,}\.[\w-]{25,}", re.ASCII)
_PERHAPS_SECRET = re.compile(r"[\w-]{24,}", re.ASCII)


@app.command()
def doctor(
    db: Annotated[str, typer.Option(metavar="FILE", help="As for run.")] = "",
    rules: Annotated[str, typer.Option("--rules", metavar="RULES", help="As for run.")] = "",
    shards: Annotated[str, typer.Option(metavar="0-3/8", help="As for run.")] = "",
    starting_chips: Annotated[str, typer.Option(help="As for run.")] = "",
    guild: Annotated[str, typer.Option(metavar="ID", help="As for run.")] = "",
    anywhere: Annotated[str, typer.Option(metavar="on|off", help="As for run.")] = "",
    dm: Annotated[bool, typer.Option("--dm", help="Send a test of the alerts that come by DM.")] = False,
) -> None:
    """Check the settings, the database and Discord.

    Each problem comes with its remedy, and makes the exit 1. It changes nothing and prints no secret. Run it in the
    folder where you start the bot, with the same flags.

    \b
    Example:
      blackjack doctor
    """
    flags = {
        "BLACKJACK_DB": Setting(db, "--db"),
        "BLACKJACK_SHARDS": Setting(shards, "--shards"),
        "BLACKJACK_RULES": Setting(rules, "--rules"),
        "BLACKJACK_STARTING_CHIPS": Setting(starting_chips, "--starting-chips"),
        "DISCORD_GUILD_ID": Setting(guild, "--guild"),
        "BLACKJACK_ANYWHERE": Setting(anywhere, "--anywhere"),
    }
    typer.echo(f"blackjack {VERSION} on {platform.platform(terse=True)}")
    logging.disable()  # The libraries' warnings would only repeat the findings, with no care for secrets.
    try:
        counts = asyncio.run(_report({name: flag for name, flag in flags.items() if flag.value}, dm))
    finally:
        logging.disable(logging.NOTSET)
    problems = counts[Verdict.PROBLEM]
    typer.echo(f"Found {problems:,} problem(s)." if problems else "Found no problem.")
    raise typer.Exit(1 if problems else 0)


async def _report(flags: dict[str, Setting], send_dm: bool) -> Counter[Verdict]:
    """Print each finding, with any token hidden, and return how many there are of each verdict."""
    counts = Counter[Verdict]()
    async for verdict, subject, text in _findings(flags, send_dm):
        counts[verdict] += 1
        typer.echo(f"{verdict:8}{subject}: {' '.join(_TOKEN.sub('[token]', text).splitlines())}")
    return counts


async def _findings(flags: dict[str, Setting], send_dm: bool) -> AsyncIterator[Finding]:
    yield ok("Python", f"{platform.python_version()}, at {sys.executable}")
    if broken_library := libraries.failure():
        yield problem("Libraries", broken_library)
    file = environment.settings_file(Path(flags["BLACKJACK_DB"].value).parent if "BLACKJACK_DB" in flags else Path())
    readable: Path | None = file
    try:
        text = environment.saved_text(file)
    except BlackjackError as error:
        text, readable = "", None
        yield problem(".env", f"{error} It is {file.absolute()}, and the bot will not start until then.")
    for finding in _check_file(file.absolute(), text):
        yield finding
    for name, meant in environment.unknown_names(readable):
        yield note("Settings", environment.describe_unknown(name, meant))
    defaults = {name: Setting(_DEFAULTS.get(name, ""), "the default") for name in environment.NAMES}
    settings = defaults | environment.settings(readable) | flags
    token, token_finding = _check_token(settings.pop("DISCORD_TOKEN"), settings.pop("DISCORD_TOKEN_FILE"), readable)
    checked = {name: _check_setting(name, setting) for name, setting in settings.items()}
    for finding in (token_finding, *checked.values()):
        yield finding

    is_path = checked["BLACKJACK_DB"].verdict is Verdict.OK
    path = _full_path(settings["BLACKJACK_DB"].value) if is_path else environment.DEFAULT_DATABASE
    try:
        environment.choose_backup_folder(path, settings["BLACKJACK_BACKUPS"].value)
    except BlackjackError as error:
        yield problem("Backups", str(error))
    for finding in check_machine(path) if is_path else ():
        yield finding

    if not token:
        yield note("Discord", "Without a token, nothing was asked of it, and certificates were not checked.")
        return
    if broken_library or checked["HTTPS_PROXY"].verdict is not Verdict.OK:
        yield note("Discord", "Nothing was asked of it. Mend the problems above first.")
        return
    from bot.chat.doctor import check_discord  # Late: discord.py is slow to load.

    environment.use_proxy(settings["HTTPS_PROXY"].value)
    guild_id = read_id(settings["DISCORD_GUILD_ID"].value.strip())
    champions = servers_with_champions(path) if is_path else set()
    is_off = checked["BLACKJACK_ANYWHERE"].verdict is Verdict.OK and not read_switch(
        settings["BLACKJACK_ANYWHERE"].value
    )
    async for finding in check_discord(
        CasinoRunner(path, Settings(anywhere=not is_off)), token, guild_id, champions, send_dm
    ):
        yield finding


def _check_file(file: Path, text: str) -> Iterator[Finding]:
    """Yield what is wrong with the file of settings. No line is quoted, since any may hold a secret."""
    for line in environment.unreadable_lines(text):
        yield problem(".env", f'Line {line} of {file} is ignored. Write it as NAME=value or NAME="value".')
    if file.is_dir():
        yield note(".env", f"{file} is a folder, so no setting is read from it.")
    elif not file.exists():
        misnamed = file.with_name(".env.txt").exists()
        yield note(".env", f"There is no {file}.{' Rename .env.txt to .env.' if misnamed else ''}")
    if file != environment.SERVICE_FILE and environment.SERVICE_FILE.exists():
        folder = environment.SERVICE_FOLDER
        yield note("systemd", f"To check the service and {environment.SERVICE_FILE}, run this as root in {folder}.")


def _check_token(text: Setting, token_file: Setting, file: Path | None) -> tuple[str | None, Finding]:
    """Return the token if there is a good one, and the line that reports on it."""
    if not text.value and not token_file.value:
        advice = f"Start `blackjack run` on a terminal for help, or put it in .env.{environment.misnamed_token(file)}"
        return None, problem("DISCORD_TOKEN", f"It is not set. {advice}")
    name, source = ("DISCORD_TOKEN_FILE", token_file.source) if token_file.value else ("DISCORD_TOKEN", text.source)
    try:
        return environment.find_token(text.value, token_file.value), ok(name, f"set, from {source}")
    except BlackjackError as error:
        return None, problem(name, f"From {source}. {str(error).removeprefix(f'{name}: ')}")


def _check_setting(name: str, setting: Setting) -> Finding:
    value, source = setting
    if not value:
        return ok(name, f"not set, so {_WHEN_UNSET[name]}")
    try:
        _read(name, value)
    except BlackjackError as error:
        if name != "HTTPS_PROXY" and _PERHAPS_SECRET.search(value):
            return problem(name, f"From {source}. It cannot be read, and may be a secret, so is not shown. Correct it.")
        return problem(name, f"From {source}. {error}")
    return ok(name, f"{value.rpartition('@')[2] if name == 'HTTPS_PROXY' else value}, from {source}")


def _read(name: str, value: str) -> object:
    """Read a setting as `run` would, and raise the same error if it is bad."""
    match name:
        case "HTTPS_PROXY":
            return environment.read_proxy(value)
        case "BLACKJACK_SHARDS":
            return environment.read_shards(value, "It")
        case "DISCORD_GUILD_ID":
            return environment.read_guild(value, "It")
        case "BLACKJACK_ANYWHERE":
            return read_switch(value)
        case "BLACKJACK_DB" | "BLACKJACK_BACKUPS":
            return _full_path(value)
    return Settings().changed(name.removeprefix("BLACKJACK_").lower(), value)


def _full_path(text: str) -> Path:
    return expanded(Path(text)).absolute()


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
