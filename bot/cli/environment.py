"""The host's settings: from flags, then the environment, then `.env` in the working folder."""

import io
import os
import re
from pathlib import Path
from typing import Annotated, NamedTuple

import dotenv
import typer
from dotenv.parser import parse_stream

from bot.casino.settings import Settings, read_id
from bot.cli.files import MEGABYTE, expanded, read_text
from engine import BlackjackError
from engine.text import quote

NAMES = ("DISCORD_TOKEN", "DISCORD_GUILD_ID", "BLACKJACK_DB", "BLACKJACK_RULES", "BLACKJACK_STARTING_CHIPS")
FILE = Path(".env")
DEFAULT_DATABASE = Path("blackjack.db")

DatabaseOption = Annotated[
    Path, typer.Option("--db", envvar="BLACKJACK_DB", metavar="FILE", help="The database.", callback=expanded)
]
RulesOption = Annotated[
    str, typer.Option("--rules", metavar="RULES", envvar="BLACKJACK_RULES", help="A rule set, as in vegas,decks=2.")
]

_QUOTED_LINE = re.compile(
    r"""^([^=#\n]+=[ \t]*)(["'])((?:(?!\2).)*)(?=\2[ \t]*(?:#.*)?$)""",  # The name, the quote, and what is quoted.
    re.MULTILINE,
)


class Setting(NamedTuple):
    value: str
    source: str


def load() -> None:
    """Leave each setting in the environment, where the commands' options look for it."""
    found = settings(saved_text())
    for name in NAMES:
        os.environ.pop(name, None)
    os.environ.update({name: setting.value for name, setting in found.items()})


def saved_text() -> str:
    return read_text(FILE, MEGABYTE) if FILE.is_file() else ""


def settings(text: str) -> dict[str, Setting]:
    """Those that are set. The text of `.env` fills in what the environment leaves empty."""
    saved, found = _parse(text), {}
    for name in NAMES:
        if value := _unquoted(os.environ.get(name, "").strip()):
            overrides = f", which overrides {FILE.absolute()}" if saved.get(name) not in (None, "", value) else ""
            found[name] = Setting(value, f"the environment{overrides}")
        elif value := saved.get(name, ""):
            found[name] = Setting(value, str(FILE.absolute()))
    return found


def unreadable_lines(text: str) -> list[int]:
    """The numbers of those that `settings` passes over."""
    broken = (each.original for each in parse_stream(_escaped(text)) if each.error)
    # The parser counts from the blank lines before.
    return [line + string.removesuffix(string.lstrip()).count("\n") for string, line in broken]


def _unquoted(value: str) -> str:
    """`docker run --env-file` and Windows's `set` leave the quotes in."""
    line = f"VALUE={value}"
    return _parse(line).get("VALUE", value) if _QUOTED_LINE.match(line) else value


def _parse(text: str) -> dict[str, str]:
    values = dotenv.dotenv_values(stream=_escaped(text))
    return {name.upper(): (value or "").replace("\0", "").strip() for name, value in values.items()}


def _escaped(text: str) -> io.StringIO:
    """dotenv takes a backslash in quotes for an escape. Unless all are doubled already, they are a Windows path's."""

    def escape(match: re.Match[str]) -> str:
        name, mark, value = match.groups()
        return name + mark + (value.replace("\\", "\\\\") if "\\" in value.replace("\\\\", "") else value)

    return io.StringIO(_QUOTED_LINE.sub(escape, text))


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
