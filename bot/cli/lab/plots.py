"""Draw the studies' results and simulated bankrolls with Matplotlib."""

import io
import textwrap
from collections.abc import Mapping
from math import ceil, sqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, PercentFormatter

from engine.lab.counting_study import CountingStudy
from engine.lab.studies import BettingStudy, RulesStudy, StrategiesStudy, VarianceStudy
from engine.solver.draws import Floats

Study = VarianceStudy | StrategiesStudy | RulesStudy | BettingStudy | CountingStudy

_BLUE, _ORANGE, _GREY = "#0b62a8", "#d9770b", "#6b7280"
_MOST_POINTS = 500


def draw(study: Study, caption: str) -> bytes:
    """Return a study's two panels as a PNG."""
    figure = Figure(figsize=(10, 7 if isinstance(study, RulesStudy) else 4.4), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(2, 1) if isinstance(study, RulesStudy) else None)
    match study:
        case VarianceStudy():
            _variance(study, left, right)
        case StrategiesStudy():
            _strategies(study, left, right)
        case RulesStudy():
            _rules(study, left, right)
            caption = f"Left panel: {caption.removeprefix('rules: ')}. Right panel: always simple."
        case BettingStudy():
            _betting(study, left, right)
        case CountingStudy():
            _counting(study, left, right)
    return _finish(figure, [left, right], caption)


def draw_bankrolls(bankrolls: Mapping[str, list[Floats]], least_bet: int, caption: str) -> bytes:
    """Return a PNG with a panel for each way of betting, and a line in it for each player's chips."""
    columns = min(ceil(sqrt(len(bankrolls))), 3)
    rows = ceil(len(bankrolls) / columns)
    figure, panels = Figure(figsize=(10, 1 + 3.4 * rows), layout="constrained"), list[Axes]()
    for name, paths in bankrolls.items():
        panel = figure.add_subplot(rows, columns, len(panels) + 1, sharey=panels[0] if panels else None)
        games = np.linspace(0, len(paths[0]) - 1, _MOST_POINTS).round().astype(int)
        for path in paths:
            panel.plot(games, path[games], color=_ORANGE if path[-1] < least_bet else _BLUE, linewidth=0.8, alpha=0.6)
        panel.axhline(paths[0][0], color=_GREY, linewidth=0.8)
        ruined = sum(path[-1] < least_bet for path in paths)
        panel.set_title(
            f"{textwrap.fill(name, 100 // columns)}\n{ruined} of these {len(paths)} ruined", parse_math=False
        )
        panel.set(xlabel="games", ylabel="chips")
        panel.locator_params("x", nbins=3, integer=True)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_formatter("{x:,.0f}")
        panels.append(panel)
    return _finish(figure, panels, caption)


def _finish(figure: Figure, panels: list[Axes], caption: str) -> bytes:
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_axisbelow(True)
        panel.grid(alpha=0.25)
    figure.supxlabel(textwrap.fill(caption, 130), color=_GREY, fontsize="medium", parse_math=False)
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=100)
    return file.getvalue()


def _variance(study: VarianceStudy, left: Axes, right: Axes) -> None:
    games = [spread.games for spread in study.spreads]
    left.plot(games, [spread.predicted for spread in study.spreads], color=_GREY, label="the 1/√M law")
    left.plot(games, [spread.deviation for spread in study.spreads], "o", color=_BLUE, label="measured")
    left.set(title="Standard deviation of the share won", xlabel="games in a run, M", xscale="log")
    if any(spread.predicted for spread in study.spreads):
        left.set_yscale("log")
    left.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    left.yaxis.set_minor_formatter(lambda share, _: f"{100 * share:g}%" if f"{share:e}"[0] in "25" else "")
    left.legend()
    right.plot(games, [spread.dealer_won_more for spread in study.spreads], "o-", color=_BLUE)
    right.set(
        title="Runs in which the dealer has won more games",
        xlabel="games in a run, M",
        xscale="log",
        ylim=(-0.03, 1.03),
    )
    right.yaxis.set_major_formatter(PercentFormatter(1))
    if study.games_until_dealer_leads:
        right.axvline(study.games_until_dealer_leads, color=_ORANGE, ls="--", label="all of ten runs, 19 times in 20")
        if study.games_range:
            right.axvspan(*study.games_range, color=_ORANGE, alpha=0.15, label="its 95% interval")
        right.legend(loc="lower left")
    for panel in (left, right):
        panel.xaxis.set_major_formatter("{x:,.0f}")


def _strategies(study: StrategiesStudy, left: Axes, right: Axes) -> None:
    totals, odds = list(study.thresholds), study.thresholds.values()
    left.plot(totals, [each.loss for each in odds], "s-", color=_ORANGE, label="losses")
    left.plot(totals, [each.win for each in odds], "o-", color=_BLUE, label="wins")
    left.plot(totals, [each.push for each in odds], "^-", color=_GREY, label="pushes")
    left.set(title="Share of games")
    right.plot(totals, [each.expected_return for each in odds], "o-", color=_BLUE, label="a fixed threshold")
    right.axhline(study.best_play, color=_GREY, ls="--", label="the best play")
    right.set(title=f"Return: staying on {study.best} does best")
    for panel in (left, right):
        panel.set(xlabel="the total that the player stays on", xticks=totals)
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panel.legend()


def _rules(study: RulesStudy, left: Axes, right: Axes) -> None:
    points = {study.label(override): 100 * gain for override, gain in study.changes.items()}
    # A few changes are worth tens of times the rest, whose bars would vanish on an even scale.
    left.set_xscale("symlog", linthresh=1, linscale=1)
    _signed_bars(left, points, "{:+z.2f}")
    left.xaxis.set_major_locator(FixedLocator([-10, -3, -1, 0, 1, 3, 10, 30]))
    left.xaxis.set_major_formatter("{x:g}")
    left.xaxis.set_minor_locator(FixedLocator([]))
    left.set(title="What each change adds to the return")
    left.set(xlabel=f"points, from {study.best_play:+.2%} (logarithmic beyond ±1)")
    _paired_bars(
        right,
        [text if "," not in text else f"+ {text.rpartition(',')[2]}" for text in study.steps],
        {
            "staying on 16": [step.textbook.expected_return for step in study.steps.values()],
            "the best play": [step.best_play for step in study.steps.values()],
        },
    )
    right.margins(x=0.4)
    right.locator_params(axis="x", nbins=3)
    right.legend(loc="lower right", fontsize="small")
    right.set(title="In simple: soft aces, then\na blackjack that beats 21", xlabel="return")


def _betting(study: BettingStudy, left: Axes, right: Axes) -> None:
    systems = study.systems.values()
    shares = {
        "ahead on fewer wins than losses": [system.ahead_on_fewer_wins.value for system in systems],
        "ruined": [system.ruin.value for system in systems],
    }
    _paired_bars(left, list(study.systems), shares)
    left.set(title="How sittings end", xlabel="share of sittings")
    results = {name: system.result.value for name, system in study.systems.items()}
    _signed_bars(right, results, "{:+,.1f}", [system.result.high - system.result.value for system in systems])
    right.set(title="Mean result of a sitting", xlabel="chips, with the 95% interval")


def _counting(study: CountingStudy, left: Axes, right: Axes) -> None:
    effects = {f"{card} (tag {tag:g})": 100 * study.effects[card] for card, tag in study.tags.items()}
    _signed_bars(left, effects, "{:+z.3f}")
    left.set(title=f"Effects of removal: the tags correlate {study.betting_correlation:z.2f}")
    left.set(xlabel="points of return, for one card out of the shoe")
    levels = study.usual_levels
    counts, rounds = [level.count for level in levels], right.twinx()
    rounds.bar(counts, [level.frequency for level in levels], color=_GREY, alpha=0.25)
    rounds.set(ylabel="bars: share of rounds")
    rounds.spines["top"].set_visible(False)
    right.plot(counts, [level.indexed for level in levels], "o-", color=_BLUE, ms=4, label="with index plays")
    right.plot(counts, [level.basic for level in levels], ".--", color=_ORANGE, label="basic strategy")
    right.axhline(0, color=_GREY, linewidth=0.8)
    right.set(title="Return at each count", xlabel=f"{study.scale}, rounded down", zorder=1, facecolor="none")
    right.locator_params("x", integer=True, min_n_ticks=1)
    right.legend(loc="upper left")
    for panel in (right, rounds):
        panel.yaxis.set_major_formatter(PercentFormatter(1))


def _signed_bars(panel: Axes, values: dict[str, float], style: str, margins: list[float] | None = None) -> None:
    colours = [_BLUE if value > 0 else _ORANGE for value in values.values()]
    bars = panel.barh(list(values), list(values.values()), color=colours, xerr=margins)
    panel.bar_label(bars, fmt=style, padding=3)
    panel.axvline(0, color=_GREY, linewidth=0.8)
    panel.use_sticky_edges = False
    panel.margins(x=0.2, y=0.02)
    panel.invert_yaxis()


def _paired_bars(panel: Axes, names: list[str], series: dict[str, list[float]]) -> None:
    for (label, shares), shift, colour in zip(series.items(), (-0.2, 0.2), (_BLUE, _GREY), strict=True):
        bars = panel.barh([row + shift for row in range(len(names))], shares, 0.38, color=colour, label=label)
        panel.bar_label(bars, fmt="{:.1%}", padding=3)
    panel.set_yticks(range(len(names)), names)
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    panel.margins(x=0.25)
    panel.set_ylim(len(names) + 0.2, -0.6)  # Downwards, with room for the legend.
    panel.legend(loc="lower right", ncols=2, fontsize="small")
