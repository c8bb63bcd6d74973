"""Reads the host's settings. A flag comes first, then the environment, and then `.env` in the working folder."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import dotenv
import typer

from bot.casino.decoding import MEGABYTE
from bot.casino.settings import Settings, read_id
from bot.cli.files import expanded, read_text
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
    """Holds a setting's text, and says in words where it came from."""

    value: str
    source: str


def load() -> None:
    """Leave each setting in the environment, where the commands' options look for it."""
    found = settings(saved_text())
    for name in NAMES:
        os.environ.pop(name, None)
    os.environ.update({name: setting.value for name, setting in found.items()})


def saved_text() -> str:
    """Return the text of `.env`, which is empty if there is no such file."""
    return read_text(FILE, MEGABYTE) if FILE.is_file() else ""


def settings(text: str) -> dict[str, Setting]:
    """Return the settings that are set. The text of `.env` fills in what the environment leaves empty."""
    saved, found = _parse(text), {}
    for name in NAMES:
        if value := _unquoted(os.environ.get(name, "").strip()):
            overrides = f", which overrides {FILE.absolute()}" if saved.get(name) not in (None, "", value) else ""
            found[name] = Setting(value, f"the environment{overrides}")
        elif value := saved.get(name, ""):
            found[name] = Setting(value, str(FILE.absolute()))
    return found


def unreadable_lines(text: str) -> Iterator[int]:
    """Yield the numbers of the lines of `.env` that are neither a setting, a comment nor blank."""
    values = dotenv.dotenv_values(stream=_escaped(text), interpolate=False)
    value_ends_at = 0
    for number, line in enumerate(text.split("\n"), 1):
        if number <= value_ends_at or line.strip()[:1] in ("", "#") or _parse(line):
            continue
        name = line.partition("=")[0].strip().removeprefix("export ").strip()
        value_ends_at = number + (values.get(name) or "").count("\n")  # A value in quotes may take several lines.
        if value_ends_at == number:
            yield number


def _unquoted(value: str) -> str:
    """Return a variable's value without the quotes that `docker run --env-file` and Windows's `set` leave in."""
    line = f"VALUE={value}"
    return _parse(line).get("VALUE", value) if _QUOTED_LINE.match(line) else value


def _parse(text: str) -> dict[str, str]:
    values = dotenv.dotenv_values(stream=_escaped(text))
    return {name.upper(): (value or "").replace("\0", "").strip() for name, value in values.items()}


def _escaped(text: str) -> io.StringIO:
    """Double the backslashes of quoted Windows paths, which dotenv would take for escapes, unless they are already."""

    def escape(match: re.Match[str]) -> str:
        name, quote_mark, value = match.groups()
        return name + quote_mark + (value.replace("\\", "\\\\") if "\\" in value.replace("\\\\", "") else value)

    return io.StringIO(_QUOTED_LINE.sub(escape, text))


def token() -> str:
    """Return the bot's token as it was given, or an empty string. `load` must have run."""
    return os.environ.get("DISCORD_TOKEN", "")


def read_token(text: str) -> str:
    """Return the token in pasted text, or refuse the text without quoting it."""
    cleaned = text.strip().strip("\"'").removeprefix("Bot ")
    if not re.fullmatch(r"[\w-]+\.[\w-]+\.[\w-]+", cleaned, re.ASCII):
        raise BlackjackError("DISCORD_TOKEN is not a bot's token: copy it from Bot in the Developer Portal, whole.")
    return cleaned


def save_token(text: str) -> None:
    """Write the token into `.env`, which keeps its other lines and is then readable by its owner alone."""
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
    """Return the server's id in the text. A refusal names `source` as where the text came from."""
    if guild_id := read_id(text.strip()):
        return guild_id
    raise BlackjackError(
        f"{source} is {quote(text)}, not a server's id: use Copy Server ID in Discord's Developer Mode."
    )


def defaults(rules: str, starting_chips: str) -> Settings:
    """Return the settings that a server has until its admins change them."""
    settings = Settings()
    for name, text in (("rules", rules), ("starting_chips", starting_chips)):
        try:
            settings = settings.changed(name, text)
        except BlackjackError as error:
            raise BlackjackError(f"BLACKJACK_{name.upper()} (or --{name.replace('_', '-')}): {error}") from None
    return settings
