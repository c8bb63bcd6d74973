"""The host's settings: from flags, then the environment, then `.env` in the working folder."""

import io
import os
import re
from pathlib import Path
from typing import Annotated

import dotenv
import typer

from bot.casino.settings import Settings, read_id
from bot.cli.files import MEGABYTE, read_text
from engine import BlackjackError
from engine.text import quote

NAMES = ("DISCORD_TOKEN", "DISCORD_GUILD_ID", "BLACKJACK_DB", "BLACKJACK_RULES", "BLACKJACK_STARTING_CHIPS")
FILE = Path(".env")
DEFAULT_DATABASE = Path("blackjack.db")

DatabaseOption = Annotated[Path, typer.Option("--db", envvar="BLACKJACK_DB", metavar="FILE", help="The database.")]
RulesOption = Annotated[
    str, typer.Option("--rules", metavar="RULES", envvar="BLACKJACK_RULES", help="A rule set, as in vegas,decks=2.")
]


def load() -> None:
    """Fill in from `.env` what the environment leaves empty."""
    text = read_text(FILE, MEGABYTE) if FILE.is_file() else ""
    saved = {name.upper(): value for name, value in dotenv.dotenv_values(stream=io.StringIO(text)).items()}
    for name in NAMES:
        if value := os.environ.pop(name, "").strip() or (saved.get(name) or "").strip():
            os.environ[name] = value.replace("\0", "")


def token() -> str:
    return os.environ.get("DISCORD_TOKEN", "")


def read_token(text: str) -> str:
    """No message quotes it."""
    cleaned = text.strip().strip("\"'").removeprefix("Bot ")
    if not re.fullmatch(r"[\w-]+\.[\w-]+\.[\w-]+", cleaned, re.ASCII):
        raise BlackjackError("DISCORD_TOKEN is not a bot's token: copy it from Bot in the Developer Portal, whole.")
    return cleaned


def save_token(text: str) -> None:
    """Into `.env`, which keeps its other lines and is then readable by its owner alone."""
    lines = read_text(FILE, MEGABYTE).splitlines() if FILE.exists() else []
    kept = [line for line in lines if not re.match(r"\s*(export\s+)?DISCORD_TOKEN\s*=", line, re.IGNORECASE)]
    draft = FILE.with_name(".env.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        draft.write_text("\n".join([*kept, f"DISCORD_TOKEN={text}", ""]), "utf-8")
        draft.replace(FILE)
    except OSError as error:
        raise BlackjackError(f"Cannot write .env ({error.strerror}). Set DISCORD_TOKEN in the environment.") from None


def read_guild(text: str, source: str) -> int:
    if guild_id := read_id(text.strip()):
        return guild_id
    raise BlackjackError(
        f"{source} is {quote(text)}, not a server's id: use Copy Server ID in Discord's Developer Mode."
    )


def defaults(rules: str, starting_chips: str) -> Settings:
    settings = Settings()
    for name, text in (("rules", rules), ("starting_chips", starting_chips)):
        try:
            settings = settings.changed(name, text)
        except BlackjackError as error:
            raise BlackjackError(f"BLACKJACK_{name.upper()} (or --{name.replace('_', '-')}): {error}") from None
    return settings
