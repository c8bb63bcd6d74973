"""Print the lab's results to standard output, as tables or JSON, and its notes to standard error."""

import importlib.util
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import floor, log10
from pathlib import Path

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from bot.cli.console import plain_console
from bot.cli.lab.options import pluralize
from engine import ParseError
from engine.figures import plain
from engine.lab import Estimate, Limits, Sittings, Summary, Winnings
from engine.lab.estimate import Z95

NO_MATPLOTLIB = "Drawing the chart needs Matplotlib. Install the extra 'lab'."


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
    print(json.dumps(plain(result)))


@contextmanager
def working(label: str) -> Iterator[None]:
    """Show a spinner in a terminal, during work that cannot say how far it has come."""
    with plain_console(stderr=True).status(label):
        yield


def can_draw(png: Path | None) -> bool:
    """Say whether Matplotlib is there. Refuse a picture that was asked for and cannot be made."""
    has_matplotlib = importlib.util.find_spec("matplotlib") is not None
    if png:
        if not has_matplotlib:
            raise ParseError(NO_MATPLOTLIB)
        check_target(png)
    return has_matplotlib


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


def winnings_report(by_name: Mapping[str, Winnings]) -> list[RenderableType]:
    """Return the table of each counter's winnings, and a note on each whose games mean little."""
    notes, shown = [], {name: won for name, won in by_name.items() if won.played}
    for name, won in by_name.items():
        whose = f"{name}: " if len(by_name) > 1 else ""
        if not won.played:
            notes.append(f"{whose}The count never came to a bet. Lower the ramp, play more games, or deal deeper.")
        elif won.more_games:
            notes.append(
                f"{whose}These games are too few to tell a win from a loss. "
                f"It would take about {won.more_games:,} more: raise --games."
            )
    bankroll = pluralize(next(iter(by_name.values())).bankroll, "chip")
    rows: dict[str, Callable[[Winnings], str]] = {
        "Rounds played": lambda won: f"{won.played:.1%}",
        "Mean bet": lambda won: f"{won.mean_bet:,.2f}",
        "Win per 100 rounds": lambda won: f"{won.win_rate:+,.3f} ±{Z95 * won.win_rate_stderr:,.3f}",
        "Deviation per 100 rounds": lambda won: f"{won.deviation:,.2f}",
        "N0, in rounds": lambda won: _with_interval(won, won.n0, won.n0_interval, ",.0f"),
        "SCORE": lambda won: _with_interval(won, won.score, won.score_interval, ",.1f"),
        f"Risk of ruin with {bankroll}": lambda won: _with_interval(
            won, won.risk_of_ruin, won.risk_of_ruin_interval, ".2%"
        ),
    }
    grid = table("Strategy", *shown)
    for name, cell in rows.items():
        grid.add_row(name, *map(cell, shown.values()))
    return [grid, *notes] if shown else [*notes]


def _with_interval(won: Winnings, value: float | None, interval: tuple[float, float] | None, style: str) -> str:
    """Return a figure with its 95% interval on a second line, or say why there is none."""
    if value is None or interval is None:
        return "unknown" if won.risk_of_ruin is None else "none"
    low, high = (format(end, style) for end in interval)
    return low if low == high else f"{value:{style}}\n{low} to {high}"
