"""How the lab's commands talk: results to standard output, progress and notes to standard error."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from math import floor, log10
from pathlib import Path
from typing import Any

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from bot.cli.console import plain_console
from bot.cli.lab.options import counted
from engine import ParseError
from engine.lab import Estimate, Limits, Sittings, Summary


def show(*parts: RenderableType) -> None:
    """Print with a blank line between the parts."""
    console = plain_console()
    for number, part in enumerate(parts):
        if number:
            console.line()
        console.print(part)


def note(text: object) -> None:
    plain_console(stderr=True).print(str(text), soft_wrap=True)


def show_json(result: Mapping[str, object]) -> None:
    print(json.dumps(plain(result)))


def plain(value: object) -> Any:
    """The lab's results as JSON's types."""
    if isinstance(value, Summary):
        counts = {"games": value.games, "wins": value.wins, "pushes": value.pushes, "losses": value.losses}
        return counts | {"return": value.mean_return, "stderr": value.stderr, "estimates": plain(value.estimates)}
    if isinstance(value, Estimate):
        return value._asdict()
    if is_dataclass(value):
        return {field.name.removeprefix("expected_"): plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, list) else value


def check_target(path: Path) -> None:
    """Refuse before the work what `write_file` would most likely refuse after it."""
    with _writing(path):
        if path.is_dir():
            raise ParseError(f"{path} is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise ParseError(f"Cannot write {path}: its folder is missing. Check the path.")


def write_file(path: Path, content: bytes) -> None:
    with _writing(path):
        path.write_bytes(content)
    note(f"Wrote {path}")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ParseError(f"Cannot write {path}: {error.strerror}. Check the path.") from None


def table(*headings: str, labels: int = 1) -> Table:
    """The first `labels` columns hold words, and the rest figures."""
    columns = [
        Column(heading, justify="left" if number < labels else "right", overflow="fold")
        for number, heading in enumerate(headings)
    ]
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def summaries_table(summaries: Mapping[str, Summary]) -> Table:
    grid = table("Strategy", "Result", "Games", "Share", "95% interval", labels=2)
    for strategy, summary in summaries.items():
        counts = (f"{summary.wins:,}", f"{summary.pushes:,}", f"{summary.losses:,}", "")
        for (name, estimate), count in zip(summary.estimates.items(), counts, strict=True):
            style = f"{'' if count else '+'}.{_decimals(100 * _margin(estimate))}%"
            value, low, high = (format(figure, style) for figure in estimate)
            interval = f"{low} to {high}" if _margin(estimate) else "too few games"
            grid.add_row(strategy if name == "wins" else "", name, count, value, interval)
    return grid


def sittings_heading(sittings: int, games: int, limits: Limits) -> str:
    return (
        f"{counted(sittings, 'sitting')} of {counted(games, 'game')}, with {counted(limits.bankroll, 'chip')} "
        f"and bets of {limits.min_bet:,} to {limits.max_bet:,}"
    )


def sittings_table(systems: Mapping[str, Sittings]) -> Table:
    grid = table("Betting", "End ahead", "Ahead on fewer wins", "Ruined", "Mean result")
    for name, system in systems.items():
        shares = (system.ahead, system.ahead_on_fewer_wins, system.ruin)
        margin = f" ±{_margin(system.result):,.1f}" if _margin(system.result) else ""
        result = f"{system.result.value:+,.1f}{margin}"
        grid.add_row(name, *(f"{share.value:.1%} ±{100 * _margin(share):.1f}" for share in shares), result)
    return grid


def _margin(estimate: Estimate) -> float:
    return max(estimate.high - estimate.value, estimate.value - estimate.low)


def _decimals(margin: float) -> int:
    """Enough to show two digits of the margin."""
    return max(1 - floor(log10(margin)), 1) if margin else 1
