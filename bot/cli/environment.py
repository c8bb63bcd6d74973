"""Reads the host's settings. A flag comes first, then the environment, and then `.env` in the working folder."""

import difflib
import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import unquote, urlsplit

import dotenv
import typer

from bot.casino.decoding import MEGABYTE
from bot.casino.host import backups
from bot.casino.settings import Settings, read_id, read_switch
from bot.cli.files import expanded, read_text
from bot.model import ALL_SHARDS, Shards
from engine import BlackjackError
from engine.text import quote

NAMES = (
    *("DISCORD_TOKEN", "DISCORD_TOKEN_FILE", "DISCORD_GUILD_ID", "BLACKJACK_DB", "BLACKJACK_BACKUPS"),
    *("BLACKJACK_RULES", "BLACKJACK_STARTING_CHIPS", "BLACKJACK_ANYWHERE", "BLACKJACK_SHARDS", "HTTPS_PROXY"),
)
FILE = Path(".env")
DEFAULT_DATABASE = Path("blackjack.db")
SERVICE_FILE, SERVICE_FOLDER = Path("/etc/blackjack.env"), Path("/var/lib/blackjack")
"""deploy/blackjack.service has its settings in this file, and its data in this folder."""


def _use_database(typed: Path) -> Path:
    """Return the database that a command works on, and point its backups at the host's folder for them."""
    path = expanded(typed)
    if settings_file(path.parent) == SERVICE_FILE:
        chosen = settings(SERVICE_FILE).get("BLACKJACK_BACKUPS", Setting("", "")).value
    else:
        chosen = os.environ.get("BLACKJACK_BACKUPS", "")
    choose_backup_folder(path, chosen)
    return path


DatabaseOption = Annotated[
    Path, typer.Option("--db", envvar="BLACKJACK_DB", metavar="FILE", help="The database.", callback=_use_database)
]
RulesOption = Annotated[
    str, typer.Option("--rules", metavar="RULES", envvar="BLACKJACK_RULES", help="A rule set, as in vegas,decks=2.")
]

_MOST_SHARDS = 1000  # Each takes one of the day's 1,000 logins.
_PREFIXES = ("BLACKJACK_", "DISCORD_")
_OTHERS = ("HTTP_PROXY", "NO_PROXY")  # Close to one of ours, and no slip.
_OTHER_WORDS = {
    **dict.fromkeys(("DATABASE", "DATABASE_PATH", "DB_PATH", "DB_FILE"), "BLACKJACK_DB"),
    **dict.fromkeys(("BACKUP_DIR", "BACKUP_FOLDER", "BACKUP_PATH"), "BLACKJACK_BACKUPS"),
    **dict.fromkeys(("SERVER", "SERVER_ID"), "DISCORD_GUILD_ID"),
    **dict.fromkeys(("SHARD_ID", "SHARD_IDS", "SHARD_COUNT"), "BLACKJACK_SHARDS"),
    "CHIPS": "BLACKJACK_STARTING_CHIPS",
}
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
    found = settings(settings_file())
    for name in NAMES:
        os.environ.pop(name, None)
    os.environ.update({name: setting.value for name, setting in found.items()})


def settings_file(folder: Path = Path()) -> Path:
    """Return the file of settings: `.env`, or for the systemd service's folder the service's, if it may be read."""
    is_service = os.path.realpath(folder) == os.path.realpath(SERVICE_FOLDER)
    return SERVICE_FILE if is_service and os.access(SERVICE_FILE, os.R_OK) else FILE


def saved_text(file: Path) -> str:
    """Return the text of a file of settings, which is empty if there is no such file."""
    return read_text(file, MEGABYTE) if file.is_file() else ""


def settings(file: Path | None) -> dict[str, Setting]:
    """Return the settings that are set. The file fills in what the environment leaves empty."""
    saved, found = _saved(file), {}
    given = {**os.environ, "HTTPS_PROXY": os.environ.get("HTTPS_PROXY") or os.environ.get("https_proxy", "")}
    where = file and file.absolute()
    for name in NAMES:
        if value := _unquoted(given.get(name, "").strip()):
            overrides = f", which overrides {where}" if saved.get(name) not in (None, "", value) else ""
            found[name] = Setting(value, f"the environment{overrides}")
        elif value := saved.get(name, ""):
            found[name] = Setting(value, str(where))
    if "HTTPS_PROXY" in found and _is_discord_exempt(saved):
        del found["HTTPS_PROXY"]
    return found


def _is_discord_exempt(saved: dict[str, str]) -> bool:
    """Return whether NO_PROXY has Discord in it."""
    import urllib.request  # Late: it is slow to load.

    exempt = urllib.request.getproxies_environment().get("no") or saved.get("NO_PROXY", "")
    return bool(urllib.request.proxy_bypass_environment("discord.com", {"no": exempt}))  # type: ignore[attr-defined]


def unknown_names(file: Path | None) -> Iterator[tuple[str, str | None]]:
    """Yield each name that looks like one of the bot's settings and is none, with the one that was probably meant."""
    saved = _saved(file)
    for name in sorted({*saved, *(name for name in os.environ if name.startswith(_PREFIXES))} - {*NAMES, *_OTHERS}):
        if not re.fullmatch(r"[A-Z_]{2,40}\d?", name):  # Anything else may be a secret on a line of its own.
            continue
        stems = {_stem(each): each for each in NAMES} | _OTHER_WORDS
        close = difflib.get_close_matches(_stem(name), stems, n=1, cutoff=0.7)
        if close or name.startswith(_PREFIXES):
            yield name, stems[close[0]] if close else None


def describe_unknown(name: str, meant: str | None) -> str:
    return f"{name} is not a setting, and is ignored. " + (f"Did you mean {meant}?" if meant else "See .env.example.")


def misnamed_token(file: Path | None) -> str:
    """Return a sentence, after a space, that points out a variable which seems to hold the token. It may be empty."""
    given = _saved(file) | {name: value for name, value in os.environ.items() if value}
    name = next((name for name in ("TOKEN", "BOT_TOKEN", "DISCORD_BOT_TOKEN") if given.get(name)), None)
    return f" {name} is set: if that is the bot's token, rename it to DISCORD_TOKEN." if name else ""


def _stem(name: str) -> str:
    return re.sub(r"^(BLACKJACK|DISCORD)_", "", name)


def _saved(file: Path | None) -> dict[str, str]:
    return _parse(saved_text(file)) if file else {}


def choose_backup_folder(database: Path, text: str) -> None:
    """Apply the text of BLACKJACK_BACKUPS to a database. A relative path starts at the bot's working folder."""
    working_folder = SERVICE_FOLDER if settings_file(database.parent) == SERVICE_FILE else Path.cwd()
    backups.choose_folder(database, working_folder / expanded(Path(text)) if text else None)


def read_proxy(text: str) -> str:
    """Return the proxy's address with its scheme, or refuse the text without quoting it."""
    address = text if "://" in text else f"http://{text}"
    with suppress(ValueError):
        parts = urlsplit(address)
        is_whole = parts.hostname and parts.port != 0 and not (parts.path.strip("/") or parts.query or parts.fragment)
        if parts.scheme in ("http", "https") and is_whole and ":" not in unquote(parts.username or ""):
            return address
    raise BlackjackError(
        "HTTPS_PROXY is not an HTTP proxy's address. Write it as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, "
        "with any / ? or # in the password as %2F %3F or %23. To do without it, set NO_PROXY=discord.com."
    )


def use_proxy(text: str) -> None:
    """Send this process's connections to Discord through a proxy, or with empty text through none."""
    os.environ["HTTPS_PROXY"] = text and read_proxy(text)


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


def has_token() -> bool:
    """Return whether a token, or a file for one, is set. `load` must have run."""
    return bool(os.environ.get("DISCORD_TOKEN") or os.environ.get("DISCORD_TOKEN_FILE"))


def token() -> str:
    """Return the bot's token, from DISCORD_TOKEN or from its file. `load` must have run."""
    return find_token(os.environ.get("DISCORD_TOKEN", ""), os.environ.get("DISCORD_TOKEN_FILE", ""))


def find_token(text: str, file_name: str) -> str:
    """Return the token, given the values of DISCORD_TOKEN and DISCORD_TOKEN_FILE. No refusal quotes either."""
    if not file_name:
        return read_token(text)
    if text:
        raise BlackjackError("Both DISCORD_TOKEN and DISCORD_TOKEN_FILE are set. Empty one of them.")
    try:
        return read_token(read_text(expanded(Path(file_name)), MEGABYTE))
    except BlackjackError as error:  # The token itself may have been put in place of the path.
        cause = str(error).replace(file_name, "the file").replace("DISCORD_TOKEN is", "What it holds is")
        raise BlackjackError(f"DISCORD_TOKEN_FILE: {cause}") from None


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


def read_shards(text: str, source: str) -> Shards:
    """Return the shards in text such as `0-3/8` or `2/4`, or all if it is empty. A refusal names `source`."""
    if not text.strip():
        return ALL_SHARDS
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?/\s*(\d{1,9})\s*", text, re.ASCII)
    if not found:
        advice = "write this process's shards, a slash and the number of all shards, as in 2/4 or 0-3/8"
    else:
        shards = Shards(int(found[1]), int(found[2] or found[1]), int(found[3]))
        if not 1 <= shards.total <= _MOST_SHARDS:
            advice = f"the number after the slash counts all shards, and must be from 1 to {_MOST_SHARDS:,}"
        elif shards.first > shards.last:
            advice = "write the lower shard first, as in 0-3/8"
        elif shards.last >= shards.total:
            advice = f"shards count from 0, so the last of {shards.total} is {shards.total - 1}"
        else:
            return shards
    raise BlackjackError(f"{source} is {quote(text)}: {advice}.")


def read_guild(text: str, source: str) -> int:
    """Return the server's id in the text. A refusal names `source` as where the text came from."""
    if guild_id := read_id(text.strip()):
        return guild_id
    raise BlackjackError(
        f"{source} is {quote(text)}, not a server's id: use Copy Server ID in Discord's Developer Mode."
    )


def read_member(text: str, source: str) -> int:
    """Return the member's id in the text. A refusal names `source` as where the text came from."""
    if user_id := read_id(text.strip()):
        return user_id
    raise BlackjackError(f"{source} is {quote(text)}, not a member's id: use Copy User ID in Discord's Developer Mode.")


def read_anywhere(text: str) -> bool:
    """Return whether the text of BLACKJACK_ANYWHERE lets members play outside the servers that have the bot."""
    try:
        return read_switch(text.strip())
    except BlackjackError as error:
        raise BlackjackError(f"BLACKJACK_ANYWHERE (or --anywhere): {error}") from None


def defaults(rules: str, starting_chips: str) -> Settings:
    """Return the settings that a server has until its admins change them."""
    settings = Settings()
    for name, text in (("rules", rules), ("starting_chips", starting_chips)):
        try:
            settings = settings.changed(name, text)
        except BlackjackError as error:
            raise BlackjackError(f"BLACKJACK_{name.upper()} (or --{name.replace('_', '-')}): {error}") from None
    return settings
