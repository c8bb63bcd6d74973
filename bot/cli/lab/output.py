"""Print the lab's results to standard output, as tables or JSON, and its notes to standard error."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from math import floor, log10
from pathlib import Path
from typing import Any

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from bot.cli.console import plain_console
from bot.cli.lab.options import pluralize
from engine import ParseError
from engine.lab import Estimate, Limits, Sittings, Summary, Winnings
from engine.lab.estimate import Z95
from engine.lab.simulation import Ramp


def show(*parts: RenderableType) -> None:
    """Print with a blank line between the parts."""
    console = plain_console()
    for number, part in enumerate(parts):
        if number:
            console.line()
        console.print(part)


def note(text: object) -> None:
    """Print a remark to standard error, apart from the results."""
    plain_console(stderr=True).print(str(text), soft_wrap=True)


def show_json(result: Mapping[str, object]) -> None:
    print(json.dumps(to_json(result)))


def to_json(value: object) -> Any:
    """Return one of the lab's results in JSON's types."""
    if isinstance(value, Summary):
        counts = {"games": value.games, "wins": value.wins, "pushes": value.pushes, "losses": value.losses}
        return counts | {"return": value.mean_return, "stderr": value.stderr, "estimates": to_json(value.estimates)}
    if isinstance(value, Estimate):
        return value._asdict()
    if is_dataclass(value):
        return {field.name.removeprefix("expected_"): to_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    return list(map(to_json, value)) if isinstance(value, list) else value


def check_target(path: Path) -> None:
    """Refuse before the work what `write_file` would most likely refuse after it."""
    with _writing(path):
        if path.is_dir():
            raise ParseError(f"{path} is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise ParseError(f"Cannot write {path}: its folder is missing. Check the path.")


def write_file(path: Path, content: bytes) -> None:
    """Write a file, and say so on standard error."""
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
    """Return an empty table whose first `labels` columns hold words, and the rest figures."""
    columns = [
        Column(heading, justify="left" if number < labels else "right", overflow="fold")
        for number, heading in enumerate(headings)
    ]
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def summaries_table(summaries: Mapping[str, Summary]) -> Table:
    """Return the table of each strategy's wins, pushes, losses and return."""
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
        f"{pluralize(sittings, 'sitting')} of {pluralize(games, 'game')}, with {pluralize(limits.bankroll, 'chip')} "
        f"and bets of {limits.min_bet:,} to {limits.max_bet:,}"
    )


def sittings_table(systems: Mapping[str, Sittings]) -> Table:
    """Return the table of how each betting system fared."""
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
    """Return how many decimals show two digits of the margin."""
    return max(1 - floor(log10(margin)), 1) if margin else 1


def winnings_report(count: str, ramp: Ramp, plays: int, by_strategy: Mapping[str, Winnings]) -> list[RenderableType]:
    """Return the heading and the table of a counter's winnings, with a warning if they mean little."""
    steps = ",".join(f"{level}:{bet}" for level, bet in ramp.items())
    heading = f"The same games, counting {count}, with bets of {steps} and {pluralize(plays, 'index play')}"
    bankroll = next(iter(by_strategy.values())).bankroll
    rows: dict[str, Callable[[Winnings], str]] = {
        "Rounds played": lambda won: f"{won.played:.1%}",
        "Mean bet": lambda won: f"{won.mean_bet:,.2f}",
        "Win per 100 rounds": lambda won: f"{won.win_rate:+,.3f} ±{Z95 * won.win_rate_stderr:,.3f}",
        "Deviation per 100 rounds": lambda won: f"{won.deviation:,.2f}",
        "N0, in rounds": lambda won: f"{won.n0:,.0f}" if won.n0 else "none",
        "SCORE": lambda won: f"{won.score:,.1f}" if won.score else "none",
        f"Risk of ruin with {pluralize(bankroll, 'chip')}": lambda won: f"{won.risk_of_ruin:.2%}",
    }
    grid = table("Strategy", *by_strategy)
    for name, cell in rows.items():
        grid.add_row(name, *map(cell, by_strategy.values()))
    if not all(won.played for won in by_strategy.values()):
        return [heading, "The count never came to a bet. Lower the ramp, play more games, or deal the shoe deeper."]
    if any(abs(won.win_rate) <= Z95 * won.win_rate_stderr or not won.deviation for won in by_strategy.values()):
        return [heading, grid, "These games are too few to tell who has the edge, or to trust the last three rows."]
    return [heading, grid]
