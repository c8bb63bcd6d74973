"""Define the options that the lab's commands share, and read their values."""

import os
import re
import runpy
import secrets
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

import engine
from bot.cli.files import MEGABYTE, read_text
from engine import BlackjackError, Move, ParseError, Rules, View
from engine.integers import parse_whole
from engine.text import quote

if TYPE_CHECKING:
    from engine.lab import IndexPlay, Limits
    from engine.lab.strategies import Player

_Parsed = TypeVar("_Parsed")

STRATEGIES = "basic, stay-on-N, mimic-dealer, never-bust, CHART.csv or FILE.py:FUNCTION."
DEFAULT_STRATEGY = "By default basic, or stay-on-16 under simple."

StrategyText = Annotated[str | None, typer.Option(metavar="NAME", help=f"{STRATEGIES} {DEFAULT_STRATEGY}")]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="The same seed deals the same games. By default a new one.")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="The cores to use. By default all.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write the result as JSON.")]
Bankroll = Annotated[str | None, typer.Option(metavar="CHIPS", help="The chips to start with. By default 1,000.")]
MinBet = Annotated[str | None, typer.Option(metavar="CHIPS", help="The table's least bet. By default 5.")]
MaxBet = Annotated[str | None, typer.Option(metavar="CHIPS", help="The table's greatest bet. By default 500.")]


def parse_number(option: str, text: str) -> int:
    """Read an option's whole number, such as 1,000,000 or 1e6. The lab checks its range."""
    number = parse_whole(text)
    if number is None:
        raise ParseError(f"{option} cannot be {quote(text)}. Write a whole number, like 1000, 1,000,000 or 1e6.")
    return number


def pluralize(number: int, noun: str) -> str:
    """Return a number with its noun, such as `1 game` or `1,000 games`."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def seed_or_new(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed


def read_limits(bankroll: str | None, min_bet: str | None, max_bet: str | None) -> "Limits":
    """Return the limits that the options give, with the default for each that is left out."""
    from engine.lab import Limits

    given = {"bankroll": bankroll, "min_bet": min_bet, "max_bet": max_bet}
    return Limits(
        **{key: parse_number(f"--{key.replace('_', '-')}", text) for key, text in given.items() if text is not None}
    )


def split_names(texts: list[str]) -> list[str]:
    """Return the values of an option that may be repeated or list names with commas. A file's name stays whole."""
    is_file = os.path.isfile  # Unlike Path's, it never raises.
    return [part.strip() for text in texts for part in ([text] if is_file(text) else text.split(","))]


def read_strategy(rules: Rules, text: str | None) -> tuple[str, "Player"]:
    """Return the name and the player of a strategy, given as a name, a chart's file or `FILE.py:FUNCTION`."""
    from engine.lab.files import is_path
    from engine.lab.strategies import default_strategy, player_for
    from engine.solver import Chart

    if text is None:
        text = default_strategy(rules)
    if match := re.fullmatch(r"(.+\.py)(?::(.*))?", text):
        return text, _load_function(Path(match[1]), match[2] or "")
    if text != "-" and not is_path(text):
        return text, player_for(rules, text)
    return text, _parse_file(text, lambda content: player_for(rules, Chart.parse(content, rules)))


def read_indices(text: str) -> "str | tuple[IndexPlay, ...]":
    """Return the plays of the file that `--indices` names, or else its text."""
    from engine.lab.files import is_path, parse_plays

    return _parse_file(text, parse_plays) if text == "-" or is_path(text) else text


def _parse_file(name: str, parse: Callable[[str], _Parsed]) -> _Parsed:
    from bot.cli.console import plain_warnings

    content = read_text(Path(name), MEGABYTE)
    try:
        with plain_warnings():
            return parse(content)
    except ParseError as error:
        raise ParseError(f"{name}: {error}") from None


def _load_function(path: Path, name: str) -> "Player":
    from engine.solver import Chart

    read_text(path, MEGABYTE)  # Refuses a missing file in one line.
    with _users_code(path):
        function: Player | None = runpy.run_path(str(path)).get(name)
    if not callable(function):
        problem = f"has no function {quote(name)}" if name else "needs a function's name"
        raise ParseError(f"{path} {problem}. Name one that it defines, as in {path}:play.")

    def play(view: View) -> Move | str:
        with _users_code(path):
            return function(view)

    return function if isinstance(function, Chart) else play


@contextmanager
def _users_code(path: Path) -> Iterator[None]:
    """Report an error in a user's file by its traceback, less the lines of this program."""
    try:
        yield
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        ours = (__file__, f"{Path(engine.__file__).parent}{os.sep}", "<frozen ")
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        raise BlackjackError(f"The strategy in {path} failed.\n{''.join(report.format()).rstrip()}") from None
