"""Define `study NAME`, which answers a question in words, with its figures and a picture."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.environment import RulesOption
from bot.cli.lab import options
from bot.cli.lab.options import parse_number, read_limits, read_strategy, seed_or_new
from engine import ParseError, Rules

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

    from bot.cli.lab.plots import Study
    from engine.lab.counting_study import CountingStudy

app = typer.Typer(no_args_is_help=True)
_COUNTS = "hi-lo, hi-opt-1, hi-opt-2, omega-2, zen, halves, ko, or ten tags for A, 2 to 9 and T."
_PLAYS_SHOWN = 20
Png = Annotated[Path | None, typer.Option(metavar="FILE", help="Where to draw the chart. By default study-NAME.png.")]


@app.callback()
def study() -> None:
    """Answer a question about the game, with a chart.

    \b
    Example:
      blackjack study variance --rules simple
    """


@app.command()
def variance(
    rules_text: RulesOption = "classic",
    strategy: options.StrategyText = None,
    games: Annotated[str, typer.Option(metavar="M", help="The games in each run.")] = "100,000",
    runs: Annotated[str, typer.Option(metavar="N", help="How many runs.")] = "100",
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    png: Png = None,
    as_json: options.AsJson = False,
) -> None:
    """Are 1,000 games enough?

    \b
    Example:
      blackjack study variance --rules simple --games 10,000 --runs 50
    """
    from bot.cli.console import progress_bar
    from bot.cli.lab import output
    from engine.lab import study_variance

    rules, seed, target = Rules.parse(rules_text), seed_or_new(seed), _plot_path("variance", png)
    (name, player), length, times = (
        read_strategy(rules, strategy),
        parse_number("--games", games),
        parse_number("--runs", runs),
    )
    with progress_bar("Playing", length * times) as progress:
        result = study_variance(rules, player, length, runs=times, seed=seed, jobs=jobs, progress=progress)
    grid = output.table("Games", "Deviation of the share won", "Predicted", "Dealer won more", labels=0)
    for spread in result.spreads:
        grid.add_row(
            f"{spread.games:,}", f"{spread.deviation:.2%}", f"{spread.predicted:.2%}", f"{spread.dealer_won_more:.0%}"
        )
    each_run = output.table("Games", *map(str, range(1, min(times, 10) + 1)), labels=0)
    for spread in result.spreads:
        each_run.add_row(f"{spread.games:,}", *(f"{share:.1%}" for share in spread.first_runs))
    figures: list[RenderableType] = [grid, "The share won in each of the first runs", each_run]
    _report(result, {"rules": str(rules), "strategy": name, "runs": times, "seed": seed}, figures, target, as_json)


@app.command()
def strategies(rules_text: RulesOption = "classic", png: Png = None, as_json: options.AsJson = False) -> None:
    """On what total should a player stay?

    \b
    Example:
      blackjack study strategies --rules simple
    """
    from bot.cli.lab import output
    from engine.lab import study_strategies

    rules, target = Rules.parse(rules_text), _plot_path("strategies", png)
    result = study_strategies(rules)
    grid = output.table("Stay on", "Wins", "Pushes", "Losses", "Return", labels=0)
    for total, odds in result.thresholds.items():
        grid.add_row(
            str(total), f"{odds.win:.2%}", f"{odds.push:.2%}", f"{odds.loss:.2%}", f"{odds.expected_return:+.2%}"
        )
    _report(result, {"rules": str(rules)}, [grid], target, as_json)


@app.command("rules")
def each_rule(rules_text: RulesOption = "classic", png: Png = None, as_json: options.AsJson = False) -> None:
    """What is each rule worth?

    \b
    Example:
      blackjack study rules --rules vegas
    """
    from bot.cli.console import progress_bar
    from bot.cli.lab import output
    from engine.lab.studies import OVERRIDES, study_rules

    rules, target = Rules.parse(rules_text), _plot_path("rules", png)
    with progress_bar("Solving", len(OVERRIDES)) as progress:
        result = study_rules(rules, progress=progress)
    changes = output.table("Change", "Points", "Return")
    for override, gain in result.changes.items():
        changes.add_row(result.label(override), f"{100 * gain:+z.3f}", f"{result.best_play + gain:+.3%}")
    steps = output.table("Staying on 16", "Wins", "Losses", "Return", "Best play")
    for text, step in result.steps.items():
        odds = step.textbook
        steps.add_row(
            text, f"{odds.win:.2%}", f"{odds.loss:.2%}", f"{odds.expected_return:+.2%}", f"{step.best_play:+.2%}"
        )
    _report(result, {"rules": str(rules)}, [changes, steps], target, as_json)


@app.command()
def betting(
    rules_text: RulesOption = "classic",
    strategy: options.StrategyText = None,
    games: Annotated[str, typer.Option(metavar="N", help="The games in each sitting.")] = "100",
    sittings: Annotated[str, typer.Option(metavar="N", help="How many sittings.")] = "100,000",
    bankroll: options.Bankroll = None,
    min_bet: options.MinBet = None,
    max_bet: options.MaxBet = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    png: Png = None,
    as_json: options.AsJson = False,
) -> None:
    """Can you win money while losing more games?

    \b
    Example:
      blackjack study betting --rules vegas --bankroll 2,000
    """
    from bot.cli.console import progress_bar
    from bot.cli.lab import output
    from engine.lab import study_betting

    rules, seed, target = Rules.parse(rules_text), seed_or_new(seed), _plot_path("betting", png)
    length, times = parse_number("--games", games), parse_number("--sittings", sittings)
    (name, player), limits = read_strategy(rules, strategy), read_limits(bankroll, min_bet, max_bet)
    with progress_bar("Playing", length * times) as progress:
        result = study_betting(
            rules, player, length, sittings=times, limits=limits, seed=seed, jobs=jobs, progress=progress
        )
    parts: list[RenderableType] = [
        output.sittings_heading(times, length, limits),
        output.sittings_table(result.systems),
    ]
    _report(result, {"rules": str(rules), "strategy": name, "seed": seed}, parts, target, as_json)


@app.command()
def counting(
    rules_text: RulesOption = "classic",
    count_texts: Annotated[
        list[str] | None, typer.Option("--count", metavar="NAME", help=f"{_COUNTS} By default hi-lo.")
    ] = None,
    csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the index plays, for simulate --indices; - prints only that."),
    ] = None,
    png: Png = None,
    as_json: options.AsJson = False,
) -> None:
    """Can counting cards beat these rules?

    \b
    Example:
      blackjack study counting --rules vegas --count hi-lo --csv plays.csv
    """
    from bot.cli.console import progress_bar
    from bot.cli.lab import output
    from engine.lab.counting_study import GAMES, study_counting
    from engine.lab.counts import read_count
    from engine.lab.files import plays_csv
    from engine.lab.indices import index_plays

    rules, counts = Rules.parse(rules_text), {read_count(text) for text in count_texts or ["hi-lo"]}
    if len(counts) > 1:
        raise ParseError("A study is of one count. Run it for each, or compare them with simulate --count A --count B.")
    count, target = counts.pop(), _plot_path("counting", png)
    if csv and str(csv) != "-":
        output.check_target(csv)
    with output.working("Deriving the index plays"):
        plays = plays_csv(index_plays(rules, count))
    if str(csv) == "-":
        print(plays, end="")
        return
    if csv:
        output.write_file(csv, plays.encode())
    with progress_bar("Playing", GAMES) as progress:
        result = study_counting(rules, count, progress=progress)
    fit = (
        f"Betting correlation {result.betting_correlation:z.2f}, playing efficiency {result.playing_efficiency:.2f}, "
        f"insurance correlation {result.insurance_correlation:z.2f}."
    )
    if not result.is_balanced:
        fit += f" The count is unbalanced: start each shoe at {result.start:g}, and go by the running count."
    figures: list[RenderableType] = [_tags_table(result), fit, _levels_table(result)]
    if result.indices:
        figures.append(_index_plays_table(result))
    if len(result.indices) > _PLAYS_SHOWN:
        figures.append(f"Those are the first {_PLAYS_SHOWN} of {len(result.indices)}. --csv FILE writes them all.")
    _report(result, {"rules": str(rules), "count": count.name}, figures, target, as_json)


def _tags_table(study: "CountingStudy") -> "Table":
    from bot.cli.lab import output

    grid = output.table("Card", "Tag", "Points for one removed")
    for card, tag in study.tags.items():
        grid.add_row(card, f"{tag:+g}" if tag else "0", f"{100 * study.effects[card]:+z.3f}")
    return grid


def _levels_table(study: "CountingStudy") -> "Table":
    from bot.cli.lab import output

    grid = output.table(study.scale.capitalize(), "Rounds", "Basic strategy", "With index plays", "Best play", labels=0)
    for level in study.usual_levels:
        returns = (f"{each:+.2%}" for each in (level.basic, level.indexed, level.expected_return))
        grid.add_row(str(level.count), f"{level.frequency:.1%}", *returns)
    return grid


def _index_plays_table(study: "CountingStudy") -> "Table":
    from bot.cli.lab import output

    grid = output.table("Hand", "Against", "Move", "Else", f"From {study.scale}", "Points", labels=4)
    for play in study.indices[:_PLAYS_SHOWN]:
        grid.add_row(play.hand, play.upcard, play.move, play.below, str(play.index), f"{100 * play.worth:.4f}")
    return grid


def _plot_path(name: str, png: Path | None) -> Path | None:
    """Return where a study's picture goes, or None if Matplotlib is missing and none was asked for."""
    from bot.cli.lab import output

    if not output.can_draw(png):
        return None
    png = png or Path(f"study-{name}.png")
    output.check_target(png)
    return png


def _report(
    result: "Study", setting: dict[str, object], figures: "list[RenderableType]", png: Path | None, as_json: bool
) -> None:
    """Print a study's figures and answer, or its JSON, and then draw its picture."""
    from bot.cli.lab import output

    caption = "; ".join(f"{key}: {value}" for key, value in setting.items())
    if as_json:
        output.show_json({**setting, **result.to_dict()})
    else:
        output.show(caption, *figures, result.answer)
    if png:
        from bot.cli.lab.plots import draw

        output.write_file(png, draw(result, caption))
    else:
        output.note(output.NO_MATPLOTLIB)
